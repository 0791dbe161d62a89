//! `cargo compare`: times each case and its peers in alternating rounds, and keeps the minima.

mod contender;
mod external;
mod report;

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use tatu_benches::{Case, Peer, Result, all_cases, exit_status};
use tatu_simd_util::Backend;

use contender::Contender;
use external::External;
use report::{Report, Timing};

const DEFAULT_ROUNDS: u32 = 5;
/// In a round, the sides in this process take turns for this long each, and then the others run once.
const ROUND_PER_SIDE: Duration = Duration::from_millis(200);
/// Unless `--rounds` is given, a case that has taken this long starts no third or later round.
const PATIENCE: Duration = Duration::from_secs(8);

/// Times each case and its peers in alternating rounds, after checking that their outputs agree,
/// and prints the least time per operation of each.
#[derive(Parser)]
#[command(bin_name = "cargo compare")]
struct Arguments {
    /// Run only the cases whose name contains this; a final `$` ties it to the end of the name
    filter: Option<String>,
    /// Print one JSON object for each case and peer
    #[arg(long)]
    json: bool,
    /// The instruction set of tatu's side
    #[arg(long, value_name = "NAME", default_value_t)]
    backend: Backend,
    /// Add a shell command that prints `CASE NANOSECONDS` lines; TATU_CASE names the case wanted
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<External>,
    /// How many rounds there are [default: 5, or as few as 2 for a slow case]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroU32>,
    /// Leave out the peers that are crates
    #[arg(long)]
    no_crate_peers: bool,
}

fn main() -> ExitCode {
    exit_status(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Result<()> {
    let cases = all_cases();
    let filter = arguments.filter.as_deref().unwrap_or_default();
    let chosen: Vec<_> = cases.iter().filter(|case| matches(case.name(), filter)).collect();
    if chosen.is_empty() {
        let names: Vec<_> = cases.iter().map(Case::name).collect();
        return Err(format!("no case matches {filter}; there are:\n{}", names.join("\n")).into());
    }

    let report = Report::begin(arguments.json, arguments.backend)?;
    let mut heard = HashSet::new();
    for case in chosen {
        let (ours_ns, peers) = race(case, contenders(case, &cases, arguments)?, arguments)?;
        report.case(case.name(), ours_ns, &peers)?;
        heard.extend(peers.into_iter().map(|peer| peer.name));
    }
    for external in arguments.external.iter().filter(|external| !heard.contains(external.name())) {
        eprintln!("warning: {} printed a time for none of these cases", external.name());
    }
    Ok(())
}

fn matches(name: &str, filter: &str) -> bool {
    filter.strip_suffix('$').map_or_else(|| name.contains(filter), |end| name.ends_with(end))
}

/// The sides that run in this process, ours first, once their outputs are seen to agree.
fn contenders(case: &Case, cases: &[Case], arguments: &Arguments) -> Result<Vec<Contender>> {
    let backend = arguments.backend;
    let mut sides = vec![Contender::new("tatu", case, || case.work(backend))];
    if let Some(name) = case.single_threaded_twin() {
        let twin = cases.iter().find(|twin| twin.name() == name);
        let twin = twin.ok_or_else(|| format!("{} needs a case {name}", case.name()))?;
        sides.push(Contender::new("own-1t", twin, || twin.work(backend)));
    }
    let enter = |peer: &Peer| Contender::new(peer.name(), case, || peer.work(backend));
    let (floors, crates): (Vec<_>, Vec<_>) = case.peers().iter().partition(|peer| peer.is_floor());
    if !arguments.no_crate_peers {
        sides.extend(crates.into_iter().map(enter));
    }

    let expected = sides[0].output();
    for peer in &mut sides[1..] {
        if peer.output() != expected {
            return Err(format!("{}: {} gives another output", case.name(), peer.name()).into());
        }
    }
    sides.extend(floors.into_iter().map(enter));
    Ok(sides)
}

/// Gives every side its turns, and returns our best time and each peer's.
fn race(
    case: &Case,
    mut sides: Vec<Contender>,
    arguments: &Arguments,
) -> Result<(f64, Vec<Timing>)> {
    let mut externals: Vec<_> =
        arguments.external.iter().map(|external| (external, f64::INFINITY)).collect();
    let start = Instant::now();
    for round in 0..arguments.rounds.map_or(DEFAULT_ROUNDS, NonZeroU32::get) {
        if arguments.rounds.is_none() && round >= 2 && start.elapsed() > PATIENCE {
            break;
        }
        let end = Instant::now() + ROUND_PER_SIDE * sides.len() as u32;
        while Instant::now() < end {
            sides.iter_mut().for_each(Contender::take_turn);
        }
        for (external, best_ns) in &mut externals {
            *best_ns = external.time(case.name())?.map_or(*best_ns, |ns| best_ns.min(ns));
        }
        // One that does not know the case is not asked again.
        externals.retain(|(_, best_ns)| best_ns.is_finite());
    }

    let inside = sides[1..].iter().map(|peer| (peer.name(), peer.best_ns()));
    let outside = externals.iter().map(|(external, best_ns)| (external.name(), *best_ns));
    let peers = inside.chain(outside).map(|(name, ns)| Timing { name: name.to_owned(), ns });
    Ok((sides[0].best_ns(), peers.collect()))
}
