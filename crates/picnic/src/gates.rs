//! Evaluates a round's S-boxes on shares, 21 S-boxes at once. Their 63 bits fit in one word, so no
//! S-box crosses a word boundary.
//!
//! An S-box has the bits `c, b, a`, in that order, and its three AND gates are `ab, bc, ca`. Its
//! *change* is its output XOR its input. Each bit of the change is the sum of a linear part and a
//! gate:
//!
//! | place | linear part | gate |
//! |---|---|---|
//! | `c` | `a + b` | `ab` |
//! | `b` | `a` | `ca` |
//! | `a` | 0 | `bc` |
//!
//! The linear part works on each share alone. Only the gates differ between the proof systems.

use tatu_simd_util::{Backend, Kernel, Simd, Vector};

use crate::lanes::{LANES, Row, first_word};

const BITS_AT_ONCE: usize = 63;
/// The first bit of each of 21 boxes.
const FIRST_BITS: u64 = 0x9249_2492_4924_9248;

/// What a proof system does with the S-boxes of a round.
pub(crate) trait Gates {
    /// Does it for a few boxes in a few lanes. Mark the implementation `#[inline(always)]`.
    fn apply<S: Simd>(&mut self, boxes: Boxes<S>);
}

/// Applies `gates` to a round of `bits` bits, in the first `count` lanes.
pub(crate) fn run(backend: Backend, bits: usize, count: usize, gates: impl Gates) {
    debug_assert!(bits.is_multiple_of(3) && count <= LANES);
    backend.run(Round { bits, count, gates });
}

struct Round<G> {
    bits: usize,
    count: usize,
    gates: G,
}

impl<G: Gates> Kernel for Round<G> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        for start in (0..self.bits).step_by(BITS_AT_ONCE) {
            let all = !(u64::MAX >> (self.bits - start).min(BITS_AT_ONCE));
            let at_c = S::U64::splat(simd, FIRST_BITS & all);
            let (at_b, at_a) = (at_c.shift_right(1), at_c.shift_right(2));
            for vector in 0..self.count.min(LANES).div_ceil(S::U64::LANES) {
                let lane = vector * S::U64::LANES;
                self.gates.apply(Boxes { simd, lane, start, at_c, at_b, at_a });
            }
        }
    }
}

/// Up to 21 boxes in one vector of lanes. A word has their bits at its top, and zeros after them.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<S: Simd> {
    simd: S,
    lane: usize,
    /// The bits of the round that come before these boxes.
    start: usize,
    at_c: S::U64,
    at_b: S::U64,
    at_a: S::U64,
}

impl<S: Simd> Boxes<S> {
    /// These boxes' bits of a round that starts at bit `offset` of the strings.
    #[inline(always)]
    pub(crate) fn get(self, rows: &[Row], offset: usize) -> S::U64 {
        let ([first, second], shift) = self.place(rows, offset);
        let (high, low) = (self.load(&rows[first]), self.load(&rows[second]));
        // In two steps, since a shift by 64 is not allowed.
        self.keep(high.shift_left(shift) | low.shift_right(1).shift_right(63 - shift))
    }

    /// XORs `bits` into the place that [`get`](Self::get) reads.
    #[inline(always)]
    pub(crate) fn add(self, rows: &mut [Row], offset: usize, bits: S::U64) {
        let ([first, second], shift) = self.place(rows, offset);
        let (high, low) = (bits.shift_right(shift), bits.shift_left(1).shift_left(63 - shift));
        (self.load(&rows[first]) ^ high).store(&mut rows[first][self.lane..]);
        (self.load(&rows[second]) ^ low).store(&mut rows[second][self.lane..]);
    }

    /// These boxes' bits of one state, in every lane. At least eight bytes must follow the state.
    #[inline(always)]
    pub(crate) fn splat(self, state: &[u8]) -> S::U64 {
        let (bytes, shift) = (&state[self.start / 8..][..9], self.start % 8);
        let word = first_word(bytes) << shift | u64::from(bytes[8]) << shift >> 8;
        self.keep(S::U64::splat(self.simd, word))
    }

    /// The gates `ab, bc, ca`, each with its first factor from `x` and its second from `y`.
    #[inline(always)]
    pub(crate) fn and(self, x: S::U64, y: S::U64) -> S::U64 {
        self.gather(x.shift_left(2), x, x.shift_right(2))
            & self.gather(y.shift_left(1), y.shift_right(1), y)
    }

    /// A share of the boxes' change, from shares of their input and of their gates.
    #[inline(always)]
    pub(crate) fn change(self, x: S::U64, gates: S::U64) -> S::U64 {
        self.linear_change(x) ^ self.reorder(gates)
    }

    #[inline(always)]
    pub(crate) fn linear_change(self, x: S::U64) -> S::U64 {
        let next = x.shift_left(1);
        ((next ^ x.shift_left(2)) & self.at_c) | (next & self.at_b)
    }

    /// Exchanges each box's last two bits: that puts gates in their places, and takes them out.
    #[inline(always)]
    pub(crate) fn reorder(self, z: S::U64) -> S::U64 {
        self.gather(z, z.shift_left(1), z.shift_right(1))
    }

    #[inline(always)]
    fn gather(self, for_c: S::U64, for_b: S::U64, for_a: S::U64) -> S::U64 {
        (for_c & self.at_c) | (for_b & self.at_b) | (for_a & self.at_a)
    }

    #[inline(always)]
    fn keep(self, word: S::U64) -> S::U64 {
        word & (self.at_c | self.at_b | self.at_a)
    }

    /// The two rows that the bits can lie in, and where they start in the first. If that is the last
    /// row, they end in it too.
    #[inline(always)]
    fn place(self, rows: &[Row], offset: usize) -> ([usize; 2], u32) {
        let bit = offset + self.start;
        ([bit / 64, (bit / 64 + 1).min(rows.len() - 1)], (bit % 64) as u32)
    }

    #[inline(always)]
    fn load(self, row: &Row) -> S::U64 {
        S::U64::load(self.simd, &row[self.lane..])
    }
}
