//! The hash chains of Winternitz one-time signatures.
//!
//! A message is cut into digits, and each digit says how far its chain is walked. So the walks differ
//! in length. To keep the lanes full, the longest walks go first, and a lane that ends one walk starts
//! the next. With two lanes and walks of 5, 3 and 2 steps, one lane takes the 5 while the other takes
//! the 3 and then the 2.
//!
//! The digits are public, so they may show in timing.

use tatu_simd_util::hash::{COMPACT, LaneHash};

const MAX_LANES: usize = 16;

/// A loop of at most nine turns, which is as many digits as a byte or a checksum has. A build for size
/// would keep a real loop, which takes more of a bootloader's flash than the two or three turns it needs.
macro_rules! unrolled {
    ($index:ident in 0..$end:expr => $body:block) => {
        unrolled!($index, $end, $body, 0 1 2 3 4 5 6 7 8)
    };
    ($index:ident, $end:expr, $body:block, $($turn:literal)+) => {$(
        let $index: usize = $turn;
        if $index < $end $body
    )+};
}

/// Digits of one width. A chain has `POSITIONS` values, and a byte of the message has `PER_BYTE` digits.
/// The four aliases are all the widths there are.
#[derive(Debug)]
pub enum Digits<const POSITIONS: usize, const PER_BYTE: usize> {}

/// Digits of one bit.
pub type Base2 = Digits<2, 8>;
/// Digits of two bits.
pub type Base4 = Digits<4, 4>;
/// Digits of four bits, which XMSS and SLH-DSA use.
pub type Base16 = Digits<16, 2>;
/// Digits of eight bits.
pub type Base256 = Digits<256, 1>;

/// A request to move one value along its chain.
#[derive(Debug)]
pub struct Walk<A> {
    /// The value's index.
    pub slot: usize,
    /// The bytes of the first step's address.
    pub address: A,
    /// How far the value moves.
    pub steps: u8,
}

impl<const POSITIONS: usize, const PER_BYTE: usize> Digits<POSITIONS, PER_BYTE> {
    /// The position of a chain's public end, which is also the largest digit.
    pub const END: u8 = (POSITIONS - 1) as u8;
    const BITS: usize = 8 / PER_BYTE;

    /// How many chains sign a message of `n` bytes: one for each digit of the message and its checksum.
    pub const fn chains(n: usize) -> usize {
        let largest_checksum = n * PER_BYTE * Self::END as usize;
        n * PER_BYTE + largest_checksum.ilog2() as usize / Self::BITS + 1
    }

    /// Writes the digits of `message` and then those of their checksum, the highest first. `digits`
    /// must have the length that [`chains`](Self::chains) gives.
    ///
    /// ```
    /// let mut digits = [0; 6];
    /// tatu_common::chains::Base16::write(&[0x0f, 0xa1], &mut digits);
    /// assert_eq!(digits, [0, 15, 10, 1, 2, 2]);
    /// ```
    #[inline(always)]
    pub fn write(message: &[u8], digits: &mut [u8]) {
        let mut checksum = 0;
        for (group, byte) in digits.as_chunks_mut::<PER_BYTE>().0.iter_mut().zip(message) {
            let mut sum = 0;
            unrolled!(place in 0..PER_BYTE => {
                group[place] = byte >> (Self::BITS * (PER_BYTE - 1 - place)) & Self::END;
                sum += group[place];
            });
            checksum += u16::from(PER_BYTE as u8 * Self::END - sum);
        }
        let length = digits.len();
        unrolled!(place in 0..length - PER_BYTE * message.len() => {
            digits[length - 1 - place] = (checksum >> (Self::BITS * place)) as u8 & Self::END;
        });
    }

    /// The number and the digit of each chain that has steps to take, those with the most steps first.
    /// `order` is work space, and is as long as `digits`. A microcontroller has no lanes to fill, so
    /// there every chain comes in its own order.
    ///
    /// ```
    /// let mut order = [0; 3];
    /// let chains = tatu_common::chains::Base16::longest_first(&[9, 15, 2], |digit| 15 - digit, &mut order);
    /// assert!(chains.eq([(2, 2), (0, 9)]));
    /// ```
    #[inline(always)]
    pub fn longest_first(
        digits: &[u8],
        steps: impl Fn(u8) -> u8,
        order: &mut [u16],
    ) -> impl Iterator<Item = (usize, u8)> {
        let count = if COMPACT { digits.len() } else { Self::sort(digits, steps, order) };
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

    /// Puts the chains' numbers in `order` by a counting sort, and returns how many have steps to take.
    #[inline]
    fn sort(digits: &[u8], steps: impl Fn(u8) -> u8, order: &mut [u16]) -> usize {
        let length = |digit| usize::from(steps(digit)) % POSITIONS;
        let mut places = [0u16; POSITIONS];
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
                *entry = chain as u16;
            }
            *place += 1;
        }
        moving
    }
}

/// Moves `values` as the walks ask. `advance(address, value, steps)` moves the address and the value
/// by so many steps in every lane, and must be `#[inline(always)]`.
#[inline(always)]
pub fn walk<H: LaneHash, A: AsRef<[u8]>, const N: usize>(
    hash: H,
    mut walks: impl Iterator<Item = Walk<A>>,
    values: &mut [[u8; N]],
    advance: impl Fn(&mut H::Piece, &mut H::Piece, u8),
) {
    const { assert!(H::LANES <= MAX_LANES) };
    /// The count of steps that marks a lane with no walk. The last walks take at most 255 steps from
    /// it, so it stays above the count of every real walk.
    const IDLE: u16 = u16::MAX;

    let (mut address, mut value) = (hash.splat(&[]), hash.splat(&[]));
    let (mut slots, mut steps_left) = ([usize::MAX; MAX_LANES], [0; MAX_LANES]);
    loop {
        // A mask of the free lanes avoids a branch for each lane, which the CPU could not predict.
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
                (slots[lane], steps_left[lane]) = (walk.slot, walk.steps.into());
                hash.set_lane(&mut address, lane, walk.address.as_ref());
                hash.set_lane(&mut value, lane, start);
            }
        }
        let mut steps = IDLE;
        for lane in 0..H::LANES {
            steps = steps.min(steps_left[lane]);
        }
        if steps > u8::MAX.into() {
            return;
        }
        advance(&mut address, &mut value, steps as u8);
        for lane in 0..H::LANES {
            steps_left[lane] -= steps;
        }
    }
}
