//! The portable layout for 128 blocks. Each *slice* holds the same bit of every block.
//!
//! Products use the method of four Russians. For each group of a few input slices, a table holds all
//! their possible sums, and each row of the matrix picks one entry from each table. The tables'
//! contents are secret, but the indices are public.
//!
//! For the slices `x, y, z` the table is `0, z, y, y+z, x, .., x+y+z`. A row with `101` in those
//! columns takes entry 5, `x+z`, so one addition handles three columns of 128 blocks.

use tatu_simd_util::wiped::WipedBuffer;

use super::machine::{Kind, Layout, Packed};
use super::sbox::Layer;
use super::transpose;
use crate::Matrix;

const SLICE_LEN: usize = 16;
/// The most slices in one table. Wider tables would leave the first-level cache.
const WIDEST: usize = 6;

/// As bytes, the compiler adds two in one instruction wherever there are vectors.
type Slice = [u8; SLICE_LEN];

#[inline(always)]
fn add(a: &Slice, b: &Slice) -> Slice {
    core::array::from_fn(|i| a[i] ^ b[i])
}

#[derive(Clone, Copy)]
pub(super) struct BitSlices;

impl Layout for BitSlices {
    const KIND: Kind = Kind::BitSlices;
    const BLOCKS: usize = 8 * SLICE_LEN;
    const SPARE: usize = ((8 * SLICE_LEN) << WIDEST).div_ceil(WIDEST);

    #[inline(always)]
    fn vectorize(self, work: impl FnOnce()) {
        work();
    }

    fn pack(matrix: &Matrix) -> Packed {
        let outputs = matrix.rows().next_multiple_of(8);
        // Per table, each sum is made once and each row takes one.
        let cost = |run: &usize| matrix.columns().div_ceil(*run) * ((1 << run) + outputs);
        let run = (1..=WIDEST).min_by_key(cost).unwrap_or(WIDEST);
        let inputs = matrix.columns().div_ceil(run);
        let mut bytes = WipedBuffer::zeroed(outputs * inputs);
        for (i, index) in bytes.iter_mut().enumerate() {
            *index = matrix.bits(i / (8 * inputs) * 8 + i % 8, i / 8 % inputs * run, run);
        }
        Packed { bytes, outputs, inputs, run }
    }

    fn spread(bits: &[u8], memory: &mut [u8]) {
        let masks = bits.iter().flat_map(|&byte| transpose::widen(byte));
        memory
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(masks)
            .for_each(|(slice, mask)| *slice = [mask; SLICE_LEN]);
    }

    fn enter(self, strings: &[u8], length: usize, memory: &mut [u8], to: usize, _: usize) {
        debug_assert!(strings.len() <= Self::BLOCKS * length);
        let slices = memory[to..].as_chunks_mut::<SLICE_LEN>().0.as_chunks_mut::<8>().0;
        for (eighth, strings) in strings.chunks(8 * length).enumerate() {
            for (byte, slices) in slices[..length].iter_mut().enumerate() {
                let run = core::array::from_fn(|block| {
                    strings.get(block * length + byte).map_or(0, |&byte| byte)
                });
                slices
                    .iter_mut()
                    .zip(transpose::bits(run))
                    .for_each(|(slice, bits)| slice[eighth] = bits);
            }
        }
    }

    fn leave(self, strings: &mut [u8], length: usize, memory: &mut [u8], from: usize, _: usize) {
        let slices = memory[from..].as_chunks::<SLICE_LEN>().0.as_chunks::<8>().0;
        for (eighth, strings) in strings.chunks_mut(8 * length).enumerate() {
            for (byte, slices) in slices[..length].iter().enumerate() {
                let run = transpose::bits(core::array::from_fn(|bit| slices[bit][eighth]));
                strings[byte..]
                    .iter_mut()
                    .step_by(length)
                    .zip(run)
                    .for_each(|(byte, value)| *byte = value);
            }
        }
    }

    fn multiply<const GROUPS: usize>(
        self,
        matrix: &Packed,
        groups: &mut [&mut [u8]; GROUPS],
        from: usize,
        to: usize,
        spare: usize,
    ) {
        debug_assert!(matrix.run <= WIDEST);
        for memory in groups {
            let (state, tables) = memory.split_at_mut(spare);
            let tables: &mut [Slice] = tables.as_chunks_mut().0;
            let input = state[from..].as_chunks().0.chunks_exact(matrix.run).take(matrix.inputs);
            for (slices, table) in input.zip(tables.chunks_exact_mut(1 << matrix.run)) {
                table[0] = [0; SLICE_LEN];
                for (bit, slice) in slices.iter().rev().enumerate() {
                    let (known, new) = table.split_at_mut(1 << bit);
                    new.iter_mut().zip(known).for_each(|(sum, known)| *sum = add(known, slice));
                }
            }
            let outputs = state[to..].as_chunks_mut().0.as_chunks_mut::<8>().0;
            for (outputs, indices) in
                outputs.iter_mut().zip(matrix.bytes.as_chunks::<8>().0.chunks_exact(matrix.inputs))
            {
                let mut sums = *outputs;
                for (table, indices) in indices.iter().enumerate() {
                    // At its widest, so that no index needs checking.
                    let table = &tables[table << matrix.run..][..1 << WIDEST];
                    for row in 0..8 {
                        sums[row] =
                            add(&sums[row], &table[usize::from(indices[row]) % (1 << WIDEST)]);
                    }
                }
                *outputs = sums;
            }
        }
    }

    fn substitute(self, layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize) {
        let slice = |bytes: &[u8], at: usize| {
            u128::from_ne_bytes(*bytes[at..].first_chunk().expect("there is a gap"))
        };
        for at in (0..layer.length).step_by(SLICE_LEN) {
            let around = core::array::from_fn(|offset| {
                slice(memory, from + at + offset * SLICE_LEN - 2 * SLICE_LEN)
            });
            let output = layer.apply(around, layer.masks.map(|mask| slice(mask, at)));
            memory[to + at..][..SLICE_LEN].copy_from_slice(&output.to_ne_bytes());
        }
    }
}
