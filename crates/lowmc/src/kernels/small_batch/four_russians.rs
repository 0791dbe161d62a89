//! Multiplying a small batch with byte shuffles. This is the product of
//! [`EightWay`](crate::kernels::eight_way), arranged so that no data moves between 16-byte lanes.
//!
//! A byte holds one bit from each of eight blocks, so a lane holds 16 bits of their state. A *table*
//! holds the 16 possible sums of four such bytes, and one shuffle looks up its entries for 16 rows.
//!
//! A vector of two lanes holds either two groups of eight blocks, or one group twice. In the second
//! case each lane handles half of the columns, and the two sums are added at the end.

use alloc::vec::Vec;

use tatu_simd_util::bytes::{Bytes, Shuffle};

use super::method::{MOST_BITS, Method, ROUNDS, Spread};
use crate::Matrix;
use crate::kernels::squares::{interleave, turn, turn_bits};
use crate::kernels::transpose;

pub(super) const LANE: usize = 16;
/// The index that makes a shuffle give zero.
pub(super) const ZERO: u8 = 0x80;

pub(super) type Narrow<S> = <<S as Shuffle>::Narrow as Shuffle>::Bytes;

/// The two tables of eight state bytes. With one group twice, the first vector has one in each lane.
type Tables<S> = [Narrow<S>; 2];

/// `GROUPS` groups of eight blocks, in vectors of at most two lanes.
#[derive(Clone, Copy)]
pub(in crate::kernels) struct FourRussians<S, const GROUPS: usize>(pub(in crate::kernels) S);

/// `PLANES[place][lane]` picks, from that lane of three, the bits at that place of their 16 boxes.
const PLANES: [[[u8; LANE]; 3]; 3] = {
    let (mut indices, mut bit) = ([[[ZERO; LANE]; 3]; 3], 0);
    while bit < 3 * LANE {
        indices[bit % 3][bit / LANE][bit / 3] = (bit % LANE) as u8;
        bit += 1;
    }
    indices
};

/// In a lane that has `x, x+y, y` and a spare byte for each of four pairs, `PAIRS[0][table]` picks the
/// share of that table's first pair in each entry, and `PAIRS[1][table]` that of its second.
const PAIRS: [[[u8; LANE]; 2]; 2] = {
    let (mut indices, mut i) = ([[[ZERO; LANE]; 2]; 2], 0);
    while i < 4 * LANE {
        let (pair, entry) = (i / LANE, i % LANE);
        let two_bits = if pair % 2 == 0 { entry / 4 } else { entry % 4 };
        if two_bits != 0 {
            indices[pair % 2][pair / 2][entry] = 4 * pair as u8 + [2, 0, 1][two_bits - 1];
        }
        i += 1;
    }
    indices
};

/// [`Method::pack`]: for each `tables` times four columns, and each 16 rows, the nibbles of each table.
/// S-boxes' outputs come as three planes: all `c` bits, all `b` bits and all `a` bits.
pub(super) fn pack_nibbles(
    tables: usize,
    matrix: &Matrix,
    first: usize,
    bits: usize,
    takes_key: bool,
    bytes: &mut Vec<u8>,
) {
    let planes = if takes_key { 1 } else { 3 };
    for plane in 0..planes {
        let nibble = |row: usize, column: usize| {
            let bit = |i| matrix.bits(first + row, planes * (column + i) + plane, 1);
            if row < bits { (0..4).fold(0, |nibble, i| nibble << 1 | bit(i)) } else { 0 }
        };
        for start in (0..bits / planes).step_by(4 * tables) {
            for top in (0..bits).step_by(LANE) {
                for table in 0..tables {
                    bytes.extend((top..top + LANE).map(|row| nibble(row, start + 4 * table)));
                }
            }
        }
    }
}

impl<S: Shuffle, const GROUPS: usize> Method for FourRussians<S, GROUPS> {
    const STREAM: usize = 0;
    const BLOCKS: usize = 8 * GROUPS;

    #[inline(always)]
    fn vectorize(self, work: impl FnOnce()) {
        self.0.vectorize(work);
    }

    fn pack(matrix: &Matrix, first: usize, bits: usize, takes_key: bool, bytes: &mut Vec<u8>) {
        pack_nibbles(2, matrix, first, bits, takes_key, bytes);
    }

    #[inline(always)]
    fn spread(slot: &[u8], spread: &mut Spread) {
        for (bytes, &byte) in spread.as_chunks_mut().0.iter_mut().zip(slot) {
            *bytes = transpose::widen(byte);
        }
    }

    #[inline(always)]
    fn encrypt<const BITS: usize, const LANES: usize>(
        self,
        mut matrices: &[u8],
        slots: &[Spread; ROUNDS + 1],
        keys: Option<&[u8]>,
        blocks: &mut [u8],
    ) {
        let (simd, zero) = (self.0.narrow(), self.zero());
        let mut next_matrix = |columns: usize| {
            matrices.split_off(..columns.div_ceil(8) * LANES * 2 * LANE).expect("a matrix is left")
        };
        let mut key_tables = [[zero; 2]; MOST_BITS / 8];
        if let Some(keys) = keys {
            let lanes = self.enter::<BITS, LANES>(keys);
            for i in 0..LANES {
                self.make_tables(lanes[i], &mut key_tables[2 * i..]);
            }
        }
        let mut state = self.enter::<BITS, LANES>(blocks);
        let mut plane_tables = [[[zero; 2]; MOST_BITS / 3 / 8]; 3];
        for (round, slot) in slots.iter().enumerate() {
            let (mut sums, key_matrix) = ([zero; LANES], next_matrix(BITS));
            if round > 0 {
                let planes = self.substitute(&state);
                for i in 0..LANES {
                    let (plane, third) = (i / (LANES / 3), i % (LANES / 3));
                    self.make_tables(planes[i], &mut plane_tables[plane][2 * third..]);
                }
                state = sums;
            }
            if keys.is_some() {
                self.add_product(&mut sums, key_matrix, &key_tables, BITS);
            }
            if round > 0 {
                for tables in &plane_tables {
                    self.add_product(&mut sums, next_matrix(BITS / 3), tables, BITS / 3);
                }
            }
            for i in 0..LANES {
                let constant = Bytes::splat_lane(simd, &slot.as_chunks().0[i]);
                state[i] = state[i] ^ self.add_halves(sums[i]) ^ constant;
            }
        }
        self.leave::<BITS, LANES>(state, blocks);
    }
}

impl<S: Shuffle, const GROUPS: usize> FourRussians<S, GROUPS> {
    /// Whether the lanes hold one group twice.
    const IS_TWICE: bool = Narrow::<S>::LEN > GROUPS * LANE;

    #[inline(always)]
    pub(super) fn zero(self) -> Narrow<S> {
        Bytes::splat(self.0.narrow(), 0)
    }

    #[inline(always)]
    pub(super) fn in_each_lane(self, lane: &[u8; LANE]) -> Narrow<S> {
        Bytes::splat_lane(self.0.narrow(), lane)
    }

    /// Something for both tables of eight state bytes, as [`Tables`] has them.
    #[inline(always)]
    fn for_table(self, lanes: &[[u8; LANE]; 2], table: usize) -> Narrow<S> {
        if Self::IS_TWICE {
            Bytes::load(self.0.narrow(), lanes.as_flattened())
        } else {
            self.in_each_lane(&lanes[table])
        }
    }

    /// The S-boxes' outputs, as three planes that each take a third of the lanes.
    #[inline(always)]
    pub(super) fn substitute<const LANES: usize>(
        self,
        state: &[Narrow<S>; LANES],
    ) -> [Narrow<S>; LANES] {
        let mut all = *state;
        for third in 0..LANES / 3 {
            let mut planes = [self.zero(); 3];
            for place in 0..3 {
                for i in 0..3 {
                    let bits = state[3 * third + i].shuffle(self.in_each_lane(&PLANES[place][i]));
                    planes[place] = planes[place] ^ bits;
                }
            }
            let [c, b, a] = planes;
            let outputs = [c ^ (a | b), b ^ a ^ (a & c), a ^ (b & c)];
            for place in 0..3 {
                all[place * LANES / 3 + third] = outputs[place];
            }
        }
        all
    }

    /// Writes the tables of a lane's first eight bytes, and of its last eight.
    #[inline(always)]
    fn make_tables(self, lane: Narrow<S>, tables: &mut [Tables<S>]) {
        let halves = lane.interleave(lane ^ lane.shift_right_u16(8));
        for half in 0..2 {
            for table in 0..if Self::IS_TWICE { 1 } else { 2 } {
                tables[half][table] = halves[half].shuffle(self.for_table(&PAIRS[0], table))
                    ^ halves[half].shuffle(self.for_table(&PAIRS[1], table));
            }
        }
    }

    #[inline(always)]
    fn add_product<const LANES: usize>(
        self,
        sums: &mut [Narrow<S>; LANES],
        matrix: &[u8],
        tables: &[Tables<S>],
        columns: usize,
    ) {
        let entries = matrix.as_chunks().0.as_chunks().0.as_chunks::<LANES>().0;
        let whole = columns / 8;
        for (entries, tables) in entries[..whole].iter().zip(tables) {
            self.add_columns(sums, entries, tables, if Self::IS_TWICE { 1 } else { 2 });
        }
        // Of 43 or 129 columns, the rest needs only a first table.
        debug_assert!(columns % 8 <= 4);
        if !columns.is_multiple_of(8) {
            self.add_columns(sums, &entries[whole], &tables[whole], 1);
        }
    }

    #[inline(always)]
    fn add_columns<const LANES: usize>(
        self,
        sums: &mut [Narrow<S>; LANES],
        entries: &[[[u8; LANE]; 2]; LANES],
        tables: &Tables<S>,
        count: usize,
    ) {
        for i in 0..LANES {
            for table in 0..count {
                sums[i] = sums[i] ^ tables[table].shuffle(self.for_table(&entries[i], table));
            }
        }
    }

    #[inline(always)]
    fn add_halves(self, sum: Narrow<S>) -> Narrow<S> {
        if !Self::IS_TWICE {
            return sum;
        }
        let mut halves = [[0; LANE]; 2];
        sum.store(halves.as_flattened_mut());
        self.in_each_lane(&halves[0]) ^ self.in_each_lane(&halves[1])
    }

    /// Transposes the strings. Their first 16 bytes are one square, and of 24 bytes the last 16 are
    /// another. The last bit of 129 is moved by itself.
    #[inline(always)]
    pub(super) fn enter<const BITS: usize, const LANES: usize>(
        self,
        strings: &[u8],
    ) -> [Narrow<S>; LANES] {
        let (simd, len) = (self.0.narrow(), BITS.div_ceil(8));
        let mut state = [self.zero(); LANES];
        for square in 0..BITS / 96 {
            let (start, mut rows) = (8 * square, [self.zero(); 8]);
            for i in 0..8 {
                rows[i] = Bytes::load_lanes(simd, &strings[i * len + start..], Self::stride(len));
            }
            let rows = interleave(interleave(interleave(turn_bits(simd, rows))));
            for i in 4 * square..8 {
                state[start / 2 + i] = rows[i];
            }
        }
        if BITS % 2 == 1 {
            let mut bits = [0; 2];
            for block in 0..Self::BLOCKS {
                bits[block / 8] |= (strings[(block + 1) * len - 1] & 0x80) >> (block % 8);
            }
            let mut picks = [ZERO; 2 * LANE];
            (picks[0], picks[LANE]) = (0, GROUPS as u8 - 1);
            let bits: Narrow<S> = Bytes::splat_u16(simd, u16::from_le_bytes(bits));
            state[LANES - 1] = bits.shuffle(Bytes::load(simd, &picks));
        }
        state
    }

    /// Undoes [`enter`](Self::enter).
    #[inline(always)]
    pub(super) fn leave<const BITS: usize, const LANES: usize>(
        self,
        state: [Narrow<S>; LANES],
        strings: &mut [u8],
    ) {
        let len = BITS.div_ceil(8);
        for square in 0..BITS / 96 {
            let (start, mut rows) = (8 * square, [self.zero(); 8]);
            rows.copy_from_slice(&state[start / 2..][..8]);
            let rows = turn_bits(self.0.narrow(), turn(rows));
            for i in 0..8 {
                rows[i].store_lanes(&mut strings[i * len + start..], Self::stride(len));
            }
        }
        if BITS % 2 == 1 {
            let mut bits = [0; 2 * LANE];
            state[LANES - 1].store(&mut bits);
            for block in 0..Self::BLOCKS {
                strings[(block + 1) * len - 1] = bits[block / 8 * LANE] << (block % 8) & 0x80;
            }
        }
    }

    /// How far a second lane's string lies after the first's.
    #[inline(always)]
    fn stride(len: usize) -> usize {
        (GROUPS - 1) * 8 * len
    }
}
