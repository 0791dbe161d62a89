//! The layout for eight blocks. Each byte holds the same state bit of all eight.
//!
//! Products use the method of four Russians. The 16 possible sums of four such bytes fill one 16-byte
//! lane of a register. A byte shuffle, with the matrix's nibbles as its indices, then handles four
//! columns of many rows at once.
//!
//! For the state bytes `w, x, y, z` the lane is `0, z, y, y+z, x, .., w+x+y+z`. A row with `0110` in
//! those columns picks entry 6, `x+y`. That is what the four columns add to the row's output bit, in
//! all eight blocks.

use tatu_simd_util::bytes::{Bytes, Shuffle};

use super::machine::{Kind, Layout, Packed};
use super::regions::regions;
use super::sbox::{Layer, load_masks};
use super::tiles::{self, Tiled};
use super::{squares, transpose};
use crate::Matrix;

/// The shuffles that make two vectors of tables, if a vector has `lanes` lanes.
///
/// The sum of the first two gives each lane 0, `b`, `a` and `a + b` for four pairs of bytes. Each
/// further two pick from two of those pairs, and their sum is a table in each lane.
const fn table_shuffles(lanes: usize) -> [[u8; 32]; 6] {
    const ZERO: u8 = 0x80;
    let mut shuffles = [[ZERO; 32]; 6];
    let mut i = 0;
    while i < 16 * lanes {
        let (lane, place) = (i / 16, i as u8 % 16);
        let pair = 4 * (place / 8 * lanes as u8 + lane as u8) + place / 4 % 2 * 2;
        shuffles[0][i] = if place & 2 != 0 { pair } else { ZERO };
        shuffles[1][i] = if place & 1 != 0 { pair + 1 } else { ZERO };
        (shuffles[2][i], shuffles[3][i]) = (place / 4, 4 + place % 4);
        (shuffles[4][i], shuffles[5][i]) = (8 + place / 4, 12 + place % 4);
        i += 1;
    }
    shuffles
}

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
        if squares::fit(8, strings, length) {
            return squares::to_bits(self.0.narrow(), strings, length, &mut memory[to..]);
        }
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
        if squares::fit(8, strings, length) {
            return squares::from_bits(self.0.narrow(), strings, length, &memory[from..]);
        }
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
        for memory in groups.iter_mut() {
            let (state, tables) = memory.split_at_mut(spare);
            make_tables(self.0.narrow(), matrix.inputs, &state[from..], tables);
        }
        tiles::multiply(self, matrix, groups, spare, to);
    }

    #[inline(always)]
    fn substitute(self, layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize) {
        let width = S::Bytes::LEN;
        let length = layer.length.next_multiple_of(width);
        let (mut input, mut output) = regions(memory, from - 2..from + length + 2, to..to + length);
        let mut masks = layer.masks;
        while let Some(output) = output.split_off_mut(..width) {
            let window = &input[..4 + width];
            let mut around = [self.zero(); 5];
            for offset in 0..5 {
                around[offset] = S::Bytes::load(self.0, &window[offset..]);
            }
            layer.apply(around, load_masks(self.0, masks, 0)).store(output);
            (input, masks) =
                (&input[width..], [&masks[0][width..], &masks[1][width..], &masks[2][width..]]);
        }
    }
}

/// Writes the 16 sums of each of the first `count` sets of four bytes.
#[inline(always)]
fn make_tables<S: Shuffle>(simd: S, count: usize, mut state: &[u8], tables: &mut [u8]) {
    let width = S::Bytes::LEN;
    let indices = const { &table_shuffles(S::Bytes::LEN / 16) };
    let mut shuffles = [S::Bytes::splat(simd, 0); 6];
    for i in 0..6 {
        shuffles[i] = S::Bytes::load(simd, &indices[i]);
    }
    let mut tables = &mut tables[..(16 * count).next_multiple_of(2 * width)];
    while let Some(tables) = tables.split_off_mut(..2 * width) {
        let input =
            S::Bytes::splat_lane(simd, state.first_chunk().expect("a region has room after it"));
        state = &state[width / 2..];
        let pairs = input.shuffle(shuffles[0]) ^ input.shuffle(shuffles[1]);
        (pairs.shuffle(shuffles[2]) ^ pairs.shuffle(shuffles[3])).store(tables);
        (pairs.shuffle(shuffles[4]) ^ pairs.shuffle(shuffles[5])).store(&mut tables[width..]);
    }
}

#[inline(always)]
fn transpose_bits(runs: &mut [u8]) {
    for run in runs.as_chunks_mut().0 {
        *run = transpose::bits(*run);
    }
}

impl<S: Shuffle> Tiled for EightWay<S> {
    type Simd = S;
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
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn load_operand(self, bytes: &[u8]) -> S::Bytes {
        S::Bytes::splat_lane(self.0, bytes.try_into().expect("an operand is a lane"))
    }

    #[inline(always)]
    fn apply(self, nibbles: S::Bytes, sums: S::Bytes) -> S::Bytes {
        sums.shuffle(nibbles)
    }
}
