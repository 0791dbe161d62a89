//! Eight blocks, with one byte for each bit of the state.
//!
//! The 16 sums of four such bytes fill one lane of a register. A byte shuffle whose indices are the
//! matrix's nibbles then does four columns of many rows: the method of four Russians.

use tatu_simd_util::bytes::{Bytes, Shuffle};

use super::machine::{Layout, Packed};
use super::sbox::Layer;
use super::tiles::{self, Tiled};
use super::{Kind, transpose};
use crate::Matrix;

/// For each of the four terms of a sum, the shuffle that puts it where it is wanted and zeros
/// elsewhere. A second lane makes the next table.
const TERMS: [[u8; 32]; 4] = {
    let mut terms = [[0x80; 32]; 4];
    let mut i = 0;
    while i < 4 * 32 {
        let (term, lane, nibble) = (i / 32, i / 16 % 2, i % 16);
        if nibble & (8 >> term) != 0 {
            terms[term][i % 32] = (4 * lane + term) as u8;
        }
        i += 1;
    }
    terms
};

#[derive(Clone, Copy)]
pub(super) struct EightWay<S>(pub(super) S);

impl<S: Shuffle> Layout for EightWay<S> {
    const KIND: Kind = Kind::EightWay(S::Bytes::LEN);
    const BLOCKS: usize = 8;
    const SPARE: usize = 2 * Self::OPERAND_LEN;

    #[inline(always)]
    fn vectorize(self, work: impl FnOnce()) {
        self.0.vectorize(work);
    }

    fn pack(matrix: &Matrix) -> Packed {
        tiles::pack::<Self>(matrix)
    }

    #[inline(always)]
    fn spread(bits: &[u8], memory: &mut [u8]) {
        for (bytes, &byte) in memory.as_chunks_mut().0.iter_mut().zip(bits) {
            *bytes = transpose::widen(byte);
        }
    }

    #[inline(always)]
    fn enter(self, strings: &[u8], length: usize, memory: &mut [u8], to: usize, spare: usize) {
        transpose::to_runs(self.0, 8, strings, length, memory, to, spare);
        transpose_bits(&mut memory[to..][..8 * length]);
    }

    #[inline(always)]
    fn leave(
        self,
        strings: &mut [u8],
        length: usize,
        memory: &mut [u8],
        from: usize,
        spare: usize,
    ) {
        transpose_bits(&mut memory[from..][..8 * length]);
        transpose::from_runs(self.0, 8, strings, length, memory, from, spare);
    }

    #[inline(always)]
    fn multiply<const GROUPS: usize>(
        self,
        matrix: &Packed,
        groups: &mut [&mut [u8]; GROUPS],
        from: usize,
        to: usize,
        spare: usize,
    ) {
        let (simd, width) = (self.0, S::Bytes::LEN);
        let mut terms = [self.zero(); 4];
        for term in 0..4 {
            terms[term] = S::Bytes::load(simd, &TERMS[term]);
        }
        for memory in groups.iter_mut() {
            let (state, tables) = memory.split_at_mut(spare);
            let tables = &mut tables[..(16 * matrix.inputs).next_multiple_of(width)];
            for (input, tables) in
                state[from..].windows(16).step_by(width / 4).zip(tables.chunks_exact_mut(width))
            {
                let input = S::Bytes::splat_lane(simd, input.try_into().expect("a window of 16"));
                let first_half = input.shuffle(terms[0]) ^ input.shuffle(terms[1]);
                (first_half ^ input.shuffle(terms[2]) ^ input.shuffle(terms[3])).store(tables);
            }
        }
        tiles::multiply(self, matrix, groups, spare, to);
    }

    #[inline(always)]
    fn substitute(self, layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize) {
        for at in (0..layer.length).step_by(S::Bytes::LEN) {
            let window = &memory[from + at - 2..][..4 + S::Bytes::LEN];
            let mut around = [self.zero(); 5];
            for offset in 0..5 {
                around[offset] = S::Bytes::load(self.0, &window[offset..]);
            }
            layer.apply(around, layer.vector_masks(self.0, at)).store(&mut memory[to + at..]);
        }
    }
}

#[inline(always)]
fn transpose_bits(runs: &mut [u8]) {
    for run in runs.as_chunks_mut().0 {
        *run = transpose::bits(*run);
    }
}

impl<S: Shuffle> Tiled for EightWay<S> {
    type Vector = S::Bytes;
    const ROWS: usize = S::Bytes::LEN;
    const COLUMNS: usize = 4;
    const ENTRY_LEN: usize = S::Bytes::LEN;
    const OPERAND_LEN: usize = 16;
    const OUTPUT_LEN: usize = S::Bytes::LEN;

    fn write_entry(matrix: &Matrix, row: usize, column: usize, entry: &mut [u8]) {
        for (i, nibble) in entry.iter_mut().enumerate() {
            *nibble = matrix.bits(row + i, column, 4);
        }
    }

    #[inline(always)]
    fn zero(self) -> S::Bytes {
        S::Bytes::splat(self.0, 0)
    }

    #[inline(always)]
    fn load_entry(self, bytes: &[u8]) -> S::Bytes {
        S::Bytes::load(self.0, bytes)
    }

    #[inline(always)]
    fn load_operand(self, bytes: &[u8]) -> S::Bytes {
        S::Bytes::splat_lane(self.0, bytes.try_into().expect("an operand is a lane"))
    }

    #[inline(always)]
    fn apply(self, nibbles: S::Bytes, sums: S::Bytes) -> S::Bytes {
        sums.shuffle(nibbles)
    }

    #[inline(always)]
    fn add_to(self, sum: S::Bytes, output: &mut [u8]) {
        (sum ^ S::Bytes::load(self.0, output)).store(output);
    }
}
