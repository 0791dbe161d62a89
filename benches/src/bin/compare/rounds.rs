//! Paired rounds: how two sides take turns.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use tatu_benches::Result;
use tatu_figures::{Round, median};

use crate::contender::Side;

/// The least length of a sample: far above the clock's grain, yet short beside a burst of noise, so
/// that a burst falls on both sides alike.
pub(crate) const SAMPLE: Duration = Duration::from_millis(4);
/// A round takes a sample of each side in turn until it has lasted this long.
const ROUND: Duration = Duration::from_millis(70);
const DEFAULT_ROUNDS: u32 = 7;
/// Unless a count is given, a pair that has taken this long stops at an odd number, from three.
const PATIENCE: Duration = Duration::from_secs(6);

/// Times both sides. Their samples are equally long: at least one pass of the slower.
pub(crate) fn paired(
    ours: &mut dyn Side,
    peer: &mut dyn Side,
    count: Option<NonZeroU32>,
) -> Result<Vec<Round>> {
    let (start, length) = (Instant::now(), SAMPLE.max(ours.pass()).max(peer.pass()));
    let (mut rounds, mut we_go_first) = (Vec::new(), true);
    for done in 0..count.map_or(DEFAULT_ROUNDS, NonZeroU32::get) {
        if count.is_none() && done >= 3 && done % 2 == 1 && start.elapsed() > PATIENCE {
            break;
        }
        ours.relocate();
        peer.relocate();
        let (end, mut ours_ns, mut peer_ns) = (Instant::now() + ROUND, Vec::new(), Vec::new());
        while ours_ns.is_empty() || Instant::now() < end {
            if we_go_first {
                ours_ns.push(ours.sample(length)?);
                peer_ns.push(peer.sample(length)?);
            } else {
                peer_ns.push(peer.sample(length)?);
                ours_ns.push(ours.sample(length)?);
            }
            we_go_first = !we_go_first;
        }
        rounds.push(Round { ours_ns: median(ours_ns), peer_ns: median(peer_ns) });
    }
    Ok(rounds)
}

/// The median time of a side that has no peer.
pub(crate) fn alone(ours: &mut dyn Side, count: Option<NonZeroU32>) -> Result<f64> {
    let samples = (0..count.map_or(DEFAULT_ROUNDS, NonZeroU32::get)).map(|_| {
        ours.relocate();
        ours.sample(ROUND / 2)
    });
    Ok(median(samples.collect::<Result<Vec<_>>>()?))
}
