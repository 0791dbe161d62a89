//! The layout for a single block, which is kept as its plain bytes. Each output bit is the parity of
//! a matrix row ANDed with the state.
//!
//! For example, the row `1100 1010` and the state `1010 1010` give the parity of `1000 1010`, which
//! is 1. For a longer row, the ANDs of all its bytes are XORed together, and the parity is taken once
//! at the end.

use tatu_simd_util::bytes::{Bytes, Shuffle};
use tatu_simd_util::ct::barrier;
use tatu_simd_util::wiped::WipedBuffer;

use super::machine::{Kind, Layout, Packed};
use super::regions::regions;
use super::sbox::Layer;
use super::tiles::{self, Tiled};
use crate::Matrix;

/// The parts of a layout that do not depend on how the product is computed.
macro_rules! one_block {
    () => {
        const BLOCKS: usize = 1;
        const SPARE: usize = 0;

        #[inline(always)]
        fn spread(bits: &[u8], memory: &mut [u8]) {
            memory.copy_from_slice(bits);
        }

        #[inline(always)]
        fn enter(self, string: &[u8], _: usize, memory: &mut [u8], to: usize, _: usize) {
            memory[to..][..string.len()].copy_from_slice(string);
        }

        #[inline(always)]
        fn leave(self, string: &mut [u8], _: usize, memory: &mut [u8], from: usize, _: usize) {
            string.copy_from_slice(&memory[from..][..string.len()]);
        }

        #[inline(always)]
        fn substitute(self, layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize) {
            substitute(layer, memory, from, to);
        }
    };
}

#[inline(always)]
fn substitute(layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize) {
    let count = layer.length.div_ceil(8);
    let (input, output) = regions(memory, from..from + 8 * count + 8, to..to + 8 * count);
    let (input, output) = (input.as_chunks().0, output.as_chunks_mut().0);
    let [at_c, at_b, at_a] = layer.masks;
    let masks = at_c.as_chunks().0.iter().zip(at_b.as_chunks().0).zip(at_a.as_chunks().0);
    let (mut before, mut this) = (0, u64::from_be_bytes(input[0]));
    for ((output, after), ((at_c, at_b), at_a)) in output.iter_mut().zip(&input[1..]).zip(masks) {
        let after = u64::from_be_bytes(*after);
        let around = neighbours(before, this, after);
        let masks =
            [u64::from_be_bytes(*at_c), u64::from_be_bytes(*at_b), u64::from_be_bytes(*at_a)];
        *output = layer.apply(around, masks).to_be_bytes();
        (before, this) = (this, after);
    }
}

/// What [`change`](super::sbox::change) needs for the word `this`.
#[inline(always)]
pub(super) fn neighbours(before: u64, this: u64, after: u64) -> [u64; 5] {
    // The barriers keep the compiler from using x86's double shifts, which are slow on AMD's CPUs.
    [
        before << 62 | barrier(this >> 2),
        before << 63 | barrier(this >> 1),
        this,
        barrier(this << 1) | after >> 63,
        barrier(this << 2) | after >> 62,
    ]
}

/// Bit `i` is the parity of byte `i`.
#[inline(always)]
pub(super) fn parities<B: Bytes>(sum: B) -> u64 {
    // Each byte's parity gathers in its top bit, which nothing from a neighbour reaches.
    let sum = sum ^ sum.shift_left_u16(4);
    let sum = sum ^ sum.shift_left_u16(2);
    (sum ^ sum.shift_left_u16(1)).top_bits()
}

/// The portable product: a row at a time, in 64-bit words.
#[derive(Clone, Copy)]
pub(super) struct Words;

impl Layout for Words {
    const KIND: Kind = Kind::Words;
    one_block!();

    #[inline(always)]
    fn vectorize(self, work: impl FnOnce()) {
        work();
    }

    fn pack(matrix: &Matrix) -> Packed {
        let (outputs, inputs) = (matrix.rows().div_ceil(8), matrix.columns().div_ceil(64));
        let mut bytes = WipedBuffer::zeroed(64 * outputs * inputs);
        for (i, word) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
            *word = matrix.word(i / inputs, i % inputs).to_be_bytes();
        }
        Packed { bytes, outputs, inputs, run: 1 }
    }

    #[inline(always)]
    fn multiply<const GROUPS: usize>(
        self,
        matrix: &Packed,
        groups: &mut [&mut [u8]; GROUPS],
        from: usize,
        to: usize,
        _: usize,
    ) {
        for memory in groups {
            let (input, output) =
                regions(memory, from..from + 8 * matrix.inputs, to..to + matrix.outputs);
            let (rows, input) = (matrix.bytes.as_chunks().0, input.as_chunks().0);
            // The usual widths get loops of their own, which keep the input in registers.
            match input.len() {
                1 => multiply_words(rows, &input[..1], output),
                2 => multiply_words(rows, &input[..2], output),
                3 => multiply_words(rows, &input[..3], output),
                4 => multiply_words(rows, &input[..4], output),
                _ => multiply_words(rows, input, output),
            }
        }
    }
}

#[inline(always)]
fn multiply_words(rows: &[[u8; 8]], input: &[[u8; 8]], output: &mut [u8]) {
    for (byte, rows) in output.iter_mut().zip(rows.chunks_exact(8 * input.len())) {
        let mut bits = 0;
        for row in 0..8 {
            let words = rows[row * input.len()..][..input.len()].iter().zip(input);
            let sum = words
                .fold(0, |sum, (a, b)| sum ^ (u64::from_ne_bytes(*a) & u64::from_ne_bytes(*b)));
            // The barrier keeps the compiler from vectorising this, which is slower.
            bits = bits << 1 | barrier(sum).count_ones() & 1;
        }
        *byte ^= bits as u8;
    }
}

/// The vector product: a vector holds the same byte of many rows, and meets that byte of the state.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S>(pub(super) S);

impl<S: Shuffle> Layout for Vectors<S> {
    const KIND: Kind = Kind::Single(S::Bytes::LEN);
    one_block!();

    #[inline(always)]
    fn vectorize(self, work: impl FnOnce()) {
        self.0.vectorize(work);
    }

    fn pack(matrix: &Matrix) -> Packed {
        tiles::pack::<Self>(matrix)
    }

    #[inline(always)]
    fn multiply<const GROUPS: usize>(
        self,
        matrix: &Packed,
        groups: &mut [&mut [u8]; GROUPS],
        from: usize,
        to: usize,
        _: usize,
    ) {
        tiles::multiply(self, matrix, groups, from, to);
    }
}

impl<S: Shuffle> Tiled for Vectors<S> {
    type Simd = S;
    const ROWS: usize = S::Bytes::LEN;
    const COLUMNS: usize = 8;
    const ENTRY_LEN: usize = S::Bytes::LEN;
    const OPERAND_LEN: usize = 1;
    const OUTPUT_LEN: usize = S::Bytes::LEN / 8;

    fn write_entry(matrix: &Matrix, row: usize, column: usize, entry: &mut [u8]) {
        for (i, byte) in entry.iter_mut().enumerate() {
            // `top_bits` fills a byte from the bottom, and a block's bits run from the top.
            *byte = matrix.bits(row + (i ^ 7), column, 8);
        }
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn load_operand(self, bytes: &[u8]) -> S::Bytes {
        S::Bytes::splat(self.0, bytes[0])
    }

    #[inline(always)]
    fn apply(self, entry: S::Bytes, operand: S::Bytes) -> S::Bytes {
        entry & operand
    }

    #[inline(always)]
    fn add_to(self, sum: S::Bytes, output: &mut [u8]) {
        let mut word = [0; 8];
        word[..Self::OUTPUT_LEN].copy_from_slice(output);
        output.copy_from_slice(
            &(u64::from_le_bytes(word) ^ parities(sum)).to_le_bytes()[..Self::OUTPUT_LEN],
        );
    }
}
