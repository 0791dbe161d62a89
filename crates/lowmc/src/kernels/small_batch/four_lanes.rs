//! The [shuffles' method](super::four_russians) in vectors of four 16-byte lanes. Only the products
//! use the full width. A vector holds the four tables made from 16 state bytes of one group of
//! blocks, so each lane handles a quarter of the columns, and the four sums are added at the end.

use alloc::vec::Vec;

use tatu_simd_util::bytes::{Bytes, Shuffle};

use super::four_russians::{FourRussians, LANE, Narrow, ZERO, pack_nibbles};
use super::method::{Method, ROUNDS, Spread};
use crate::Matrix;

const VECTOR: usize = 4 * LANE;

/// A vector for each group, in each 16 bytes of a state: their tables, or their rows' sums.
type Vectors<S, const GROUPS: usize, const LANES: usize> = [[<S as Shuffle>::Bytes; GROUPS]; LANES];

/// `GROUPS` groups of eight blocks, which share each load of a matrix.
#[derive(Clone, Copy)]
pub(in crate::kernels) struct FourLanes<S, const GROUPS: usize>(pub(in crate::kernels) S);

/// `TERMS[i]` picks each table's `i`th state byte, in the entries whose sums have it.
const TERMS: [[u8; VECTOR]; 4] = {
    let (mut indices, mut place) = ([[ZERO; VECTOR]; 4], 0);
    while place < 4 * VECTOR {
        let (i, table, entry) = (place / VECTOR, place % VECTOR / LANE, place % LANE);
        if entry & (8 >> i) != 0 {
            indices[i][place % VECTOR] = (4 * table + i) as u8;
        }
        place += 1;
    }
    indices
};

impl<S: Shuffle, const GROUPS: usize> Method for FourLanes<S, GROUPS> {
    const STREAM: usize = 2;
    const BLOCKS: usize = 8 * GROUPS;

    #[inline(always)]
    fn vectorize(self, work: impl FnOnce()) {
        self.0.vectorize(work);
    }

    fn pack(matrix: &Matrix, first: usize, bits: usize, takes_key: bool, bytes: &mut Vec<u8>) {
        pack_nibbles(4, matrix, first, bits, takes_key, bytes);
    }

    #[inline(always)]
    fn spread(slot: &[u8], spread: &mut Spread) {
        FourRussians::<S, GROUPS>::spread(slot, spread);
    }

    #[inline(always)]
    fn encrypt<const BITS: usize, const LANES: usize>(
        self,
        matrices: &[u8],
        slots: &[Spread; ROUNDS + 1],
        keys: Option<&[u8]>,
        blocks: &mut [u8],
    ) {
        debug_assert_eq!(S::Bytes::LEN, VECTOR);
        let (narrow, zero) = (FourRussians::<S, GROUPS>(self.0), S::Bytes::splat(self.0, 0));
        // The three planes of the S-boxes' outputs have as many lanes as the state.
        let mut matrices = matrices.as_chunks().0.as_chunks().0.as_chunks::<LANES>().0.iter();
        let mut next_matrix = || matrices.next().expect("a matrix is left");
        let key_tables = match keys {
            Some(keys) => Some(self.tables(&narrow.enter::<BITS, LANES>(keys))),
            None => None,
        };
        let mut state = narrow.enter::<BITS, LANES>(blocks);
        for (round, slot) in slots.iter().enumerate() {
            let (mut sums, key_matrix) = ([[zero; GROUPS]; LANES], next_matrix());
            // The key's product comes first, and so runs while the S-boxes are waited for.
            if let Some(tables) = &key_tables {
                self.add_product(&mut sums, key_matrix, tables);
            }
            if round > 0 {
                let tables = self.tables(&narrow.substitute(&state));
                self.add_product(&mut sums, next_matrix(), &tables);
                state = [narrow.zero(); LANES];
            }
            for i in 0..LANES {
                let constant = narrow.in_each_lane(&slot.as_chunks().0[i]);
                state[i] = state[i] ^ self.add_quarters(sums[i]) ^ constant;
            }
        }
        narrow.leave::<BITS, LANES>(state, blocks);
    }
}

impl<S: Shuffle, const GROUPS: usize> FourLanes<S, GROUPS> {
    #[inline(always)]
    fn tables<const LANES: usize>(self, state: &[Narrow<S>; LANES]) -> Vectors<S, GROUPS, LANES> {
        let mut lanes = [[[0; LANE]; 2]; LANES];
        for i in 0..LANES {
            state[i].store(lanes[i].as_flattened_mut());
        }
        // A load fills every lane for free, where the compiler would spend the one port that shuffles.
        let lanes = core::hint::black_box(&lanes);
        let mut tables = [[S::Bytes::splat(self.0, 0); GROUPS]; LANES];
        for i in 0..LANES {
            for group in 0..GROUPS {
                let bytes = S::Bytes::splat_lane(self.0, &lanes[i][group]);
                let mut table = S::Bytes::splat(self.0, 0);
                for term in &TERMS {
                    table = table ^ bytes.shuffle(S::Bytes::load(self.0, term));
                }
                tables[i][group] = table;
            }
        }
        tables
    }

    #[inline(always)]
    fn add_product<const LANES: usize>(
        self,
        sums: &mut Vectors<S, GROUPS, LANES>,
        matrix: &[[[u8; VECTOR]; LANES]; LANES],
        tables: &Vectors<S, GROUPS, LANES>,
    ) {
        // Three turns at once let a three-way XOR take two of them.
        for (entries, tables) in matrix.as_chunks::<3>().0.iter().zip(tables.as_chunks::<3>().0) {
            for i in 0..LANES {
                for turn in 0..3 {
                    let nibbles = S::Bytes::load(self.0, &entries[turn][i]);
                    for group in 0..GROUPS {
                        sums[i][group] = sums[i][group] ^ tables[turn][group].shuffle(nibbles);
                    }
                }
            }
        }
    }

    /// Each group's four lanes, added into its lane of a state.
    #[inline(always)]
    fn add_quarters(self, sums: [S::Bytes; GROUPS]) -> Narrow<S> {
        let (simd, mut halves) = (self.0.narrow(), [[0; 2 * LANE]; GROUPS]);
        for group in 0..GROUPS {
            let mut bytes = [0; VECTOR];
            sums[group].store(&mut bytes);
            let [low, high]: [Narrow<S>; 2] =
                [Bytes::load(simd, &bytes), Bytes::load(simd, &bytes[2 * LANE..])];
            (low ^ high).store(&mut halves[group]);
        }
        let (halves, stride) = (halves.as_flattened(), (GROUPS - 1) * 2 * LANE);
        let low: Narrow<S> = Bytes::load_lanes(simd, halves, stride);
        low ^ Bytes::load_lanes(simd, &halves[LANE..], stride)
    }
}
