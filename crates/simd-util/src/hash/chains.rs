//! The chains of WOTS+ with w = 16, which XMSS and SLH-DSA share.
//!
//! A message's digits say how far each chain is walked, so the walks differ in length. To keep the
//! lanes full, a lane that ends one walk takes up the next, and the longest go first. With two lanes
//! and walks of 5, 3 and 2 steps, one lane takes the 5 while the other takes the 3 and then the 2.
//!
//! The digits are public, so they may show in timing.

use super::{COMPACT, LaneHash};

/// The position of a chain's public end.
pub const CHAIN_END: u8 = 15;
const POSITIONS: usize = CHAIN_END as usize + 1;
const MAX_LANES: usize = 16;

/// A request to move one value along its chain.
#[derive(Debug)]
pub struct Walk<A> {
    /// Which value.
    pub slot: usize,
    /// The bytes of the first step's address.
    pub address: A,
    /// At most [`CHAIN_END`].
    pub steps: u8,
}

/// Writes the nibbles of `message`, high one first, and then the three of their checksum.
///
/// ```
/// let mut digits = [0; 7];
/// tatu_simd_util::hash::chains::write_digits(&[0x0f, 0xa1], &mut digits);
/// assert_eq!(digits, [0, 15, 10, 1, 0, 2, 2]);
/// ```
#[inline(always)]
pub fn write_digits(message: &[u8], digits: &mut [u8]) {
    let mut checksum = 0;
    for (pair, byte) in digits.as_chunks_mut().0.iter_mut().zip(message) {
        *pair = [byte >> 4, byte & 15];
        checksum += u16::from(2 * CHAIN_END - pair[0] - pair[1]);
    }
    if let Some(last) = digits.last_chunk_mut() {
        *last = [(checksum >> 8) as u8, (checksum >> 4) as u8 & 15, checksum as u8 & 15];
    }
}

/// The number and digit of each chain that has steps to take, those with the most first. `order` is
/// room for a counting sort, as long as `digits`. A microcontroller has no lanes to fill, and gets every
/// chain in turn.
///
/// ```
/// use tatu_simd_util::hash::chains::longest_first;
///
/// let mut order = [0; 3];
/// assert!(longest_first(&[9, 15, 2], |digit| 15 - digit, &mut order).eq([(2, 2), (0, 9)]));
/// ```
#[inline(always)]
pub fn longest_first(
    digits: &[u8],
    steps: impl Fn(u8) -> u8,
    order: &mut [u8],
) -> impl Iterator<Item = (usize, u8)> {
    let count = if COMPACT { digits.len() } else { sort(digits, steps, order) };
    let mut place = 0;
    core::iter::from_fn(
        #[inline(always)]
        move || {
            let chain = if COMPACT { place } else { usize::from(*order[..count].get(place)?) };
            place += 1;
            Some((chain, *digits.get(chain)?))
        },
    )
}

/// Puts the chains' numbers in `order`, and returns how many of them have steps to take.
#[inline]
fn sort(digits: &[u8], steps: impl Fn(u8) -> u8, order: &mut [u8]) -> usize {
    let length = |digit| usize::from(steps(digit)) % POSITIONS;
    let mut places = [0u8; POSITIONS];
    for &digit in digits {
        places[length(digit)] += 1;
    }
    // The count of each length becomes the count of all longer ones, which is its first place.
    let mut longer = 0;
    for place in places.iter_mut().rev() {
        (*place, longer) = (longer, longer + *place);
    }
    let moving = usize::from(places[0]);
    for (chain, &digit) in digits.iter().enumerate() {
        let place = &mut places[length(digit)];
        if let Some(entry) = order.get_mut(usize::from(*place)) {
            *entry = chain as u8;
        }
        *place += 1;
    }
    moving
}

/// Moves `values` as the walks ask. `step(address, value)`, which must be `#[inline(always)]`, takes
/// both one step on in every lane.
#[inline(always)]
pub fn walk<H: LaneHash, A: AsRef<[u8]>, const N: usize>(
    hash: H,
    mut walks: impl Iterator<Item = Walk<A>>,
    values: &mut [[u8; N]],
    step: impl Fn(&mut H::Piece, &mut H::Piece),
) {
    const { assert!(H::LANES <= MAX_LANES) };
    /// The steps left in a lane that has no walk. It stays above any walk's for as long as the last
    /// walks take.
    const IDLE: u8 = u8::MAX;

    let (mut address, mut value) = (hash.splat(&[]), hash.splat(&[]));
    let (mut slots, mut steps_left) = ([usize::MAX; MAX_LANES], [0; MAX_LANES]);
    loop {
        // Going by a mask spares a branch for each lane, which could not be predicted.
        let mut free = 0u32;
        for lane in 0..H::LANES {
            free |= u32::from(steps_left[lane] == 0) << lane;
        }
        while free != 0 {
            let lane = free.trailing_zeros() as usize % H::LANES;
            free &= free - 1;
            if let Some(end) = values.get_mut(slots[lane]) {
                hash.get_lane(&value, lane, end);
            }
            steps_left[lane] = IDLE;
            if let Some(walk) = walks.next()
                && let Some(start) = values.get(walk.slot)
            {
                (slots[lane], steps_left[lane]) = (walk.slot, walk.steps);
                hash.set_lane(&mut address, lane, walk.address.as_ref());
                hash.set_lane(&mut value, lane, start);
            }
        }
        let mut steps = IDLE;
        for lane in 0..H::LANES {
            steps = steps.min(steps_left[lane]);
        }
        if steps > CHAIN_END {
            return;
        }
        for _ in 0..steps {
            step(&mut address, &mut value);
        }
        for lane in 0..H::LANES {
            steps_left[lane] -= steps;
        }
    }
}
