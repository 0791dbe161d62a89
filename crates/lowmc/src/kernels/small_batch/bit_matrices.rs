//! Multiplying a small batch with 8 × 8 bit matrices. This is the product of
//! [`ByteMatrices`](crate::kernels::affine), with the state's bytes in an order that suits the
//! S-boxes.
//!
//! A *run* is the same byte of eight blocks, and a vector holds eight runs. A state takes three
//! vectors: the first holds the bytes 0, 3, 6 and so on, the second 1, 4, 7, and the third 2, 5, 8.
//! Three consecutive bytes contain eight whole S-boxes, and in this order they lie at the same
//! position in the three vectors.

use alloc::vec::Vec;

use tatu_simd_util::bytes::{Affine, Bytes, TABLE_LEN};

use super::method::{Method, ROUNDS, Spread};
use crate::Matrix;
use crate::kernels::sbox::{change_of_triple, places_of_eight_boxes};

const RUN: usize = 8;
const VECTOR: usize = 64;

/// A state of eight blocks in memory.
type Runs = [u8; TABLE_LEN];

/// `GROUPS` groups of eight blocks, which share each load of a matrix.
#[derive(Clone, Copy)]
pub(in crate::kernels) struct BitMatrices<S, const GROUPS: usize>(pub(in crate::kernels) S);

/// Where the run of a block's `byte` starts.
const fn run_of(byte: usize) -> usize {
    byte % 3 * VECTOR + byte / 3 * RUN
}

/// The lookups that take eight strings of `len` bytes to their runs, and back. Runs beyond `len`
/// come from the last entry, which such strings leave zero.
const fn transpositions(len: usize) -> [Runs; 2] {
    let (mut to_runs, mut to_strings, mut i) =
        ([TABLE_LEN as u8 - 1; TABLE_LEN], [0; TABLE_LEN], 0);
    while i < RUN * len {
        let place = run_of(i % len) + i / len;
        (to_runs[place], to_strings[i]) = (i as u8, place as u8);
        i += 1;
    }
    [to_runs, to_strings]
}

impl<S: Affine, const GROUPS: usize> Method for BitMatrices<S, GROUPS> {
    const STREAM: usize = 1;
    const BLOCKS: usize = RUN * GROUPS;

    #[inline(always)]
    fn vectorize(self, work: impl FnOnce()) {
        self.0.vectorize(work);
    }

    /// For each byte of input, the bit matrices that take it to each run of the output.
    fn pack(matrix: &Matrix, first: usize, bits: usize, _: bool, bytes: &mut Vec<u8>) {
        for column in (0..bits).step_by(8) {
            let mut entries = [0; TABLE_LEN];
            for row in 0..bits {
                entries[run_of(row / 8) + row % 8] = matrix.bits(first + row, column, 8);
            }
            bytes.extend(entries);
        }
    }

    #[inline(always)]
    fn spread(slot: &[u8], spread: &mut Spread) {
        for (byte, &value) in slot.iter().enumerate() {
            spread[run_of(byte)..][..RUN].fill(value);
        }
    }

    #[inline(always)]
    fn encrypt<const BITS: usize, const LANES: usize>(
        self,
        matrices: &[u8],
        slots: &[Spread; ROUNDS + 1],
        keys: Option<&[u8]>,
        blocks: &mut [u8],
    ) {
        let (simd, len) = (self.0, BITS.div_ceil(8));
        let [to_runs, to_strings] = const { &transpositions(BITS.div_ceil(8)) };
        let mut matrices = matrices.as_chunks().0.chunks_exact(len);
        let mut next_matrix = || matrices.next().expect("a matrix is left");
        let [mut key_runs, mut runs] = [[[0; TABLE_LEN]; GROUPS]; 2];
        let mut state = [[S::Bytes::splat(simd, 0); 3]; GROUPS];
        for group in 0..GROUPS {
            let strings = group * RUN * len..(group + 1) * RUN * len;
            if let Some(keys) = keys {
                store(self.look_up(to_runs, &keys[strings.clone()]), &mut key_runs[group]);
            }
            state[group] = self.look_up(to_runs, &blocks[strings]);
        }
        for (round, slot) in slots.iter().enumerate() {
            for group in 0..GROUPS {
                let change =
                    change_of_triple(simd, false, state[group], places_of_eight_boxes(simd));
                let mut outputs = state[group];
                for i in 0..3 {
                    let constant = S::Bytes::load(simd, &slot[i * VECTOR..]);
                    outputs[i] = outputs[i] ^ change[i];
                    state[group][i] =
                        if round == 0 { state[group][i] ^ constant } else { constant };
                }
                store(outputs, &mut runs[group]);
            }
            let key_matrix = next_matrix();
            if keys.is_some() {
                self.add_product(&mut state, key_matrix, &key_runs);
            }
            if round > 0 {
                self.add_product(&mut state, next_matrix(), &runs);
            }
        }
        for (group, strings) in blocks.chunks_exact_mut(RUN * len).enumerate() {
            let runs = &mut runs[group];
            store(state[group], runs);
            store(self.look_up(to_strings, runs), runs);
            strings.copy_from_slice(&runs[..RUN * len]);
        }
    }
}

impl<S: Affine, const GROUPS: usize> BitMatrices<S, GROUPS> {
    /// The `bytes`, followed by zeros, in the order of `indices`.
    #[inline(always)]
    fn look_up(self, indices: &Runs, bytes: &[u8]) -> [S::Bytes; 3] {
        let mut table = [[0; TABLE_LEN]];
        table[0][..bytes.len()].copy_from_slice(bytes);
        let mut vectors = [S::Bytes::splat(self.0, 0); 3];
        for i in 0..3 {
            [vectors[i]] = S::Bytes::load(self.0, &indices[i * VECTOR..]).lookup(&table, TABLE_LEN);
        }
        vectors
    }

    #[inline(always)]
    fn add_product(
        self,
        sums: &mut [[S::Bytes; 3]; GROUPS],
        matrix: &[Runs],
        inputs: &[Runs; GROUPS],
    ) {
        // Keeps the compiler from taking the runs out of vectors, where a load would fill one for free.
        let inputs = core::hint::black_box(inputs);
        for (byte, entries) in matrix.iter().enumerate() {
            for group in 0..GROUPS {
                let run = self.0.splat_group(inputs[group].as_chunks().0[run_of(byte) / RUN]);
                for i in 0..3 {
                    let entry = S::Bytes::load(self.0, &entries[i * VECTOR..]);
                    sums[group][i] = sums[group][i] ^ self.0.multiply(entry, run);
                }
            }
        }
    }
}

#[inline(always)]
fn store<B: Bytes>(vectors: [B; 3], runs: &mut Runs) {
    for i in 0..3 {
        vectors[i].store(&mut runs[i * VECTOR..]);
    }
}
