//! The layouts for CPUs that can multiply bytes by 8 × 8 bit matrices. Blocks are stored in *runs*,
//! each of which holds the same byte of every block.
//!
//! One instruction maps a byte of input either to eight bytes of output in 8 blocks, or to one byte
//! of output in 64 blocks. The second form wastes no work on padding.
//!
//! For example, with 8 blocks, the run for byte 2 is copied to all eight parts of a vector. Part `i`
//! of the matching matrix entry is the 8 × 8 square at rows `8i..8i+8` and columns `16..24`. So part
//! `i` of their product is what byte 2 adds to byte `i` of each block.

use tatu_simd_util::bytes::{Affine, Bytes};

use super::byte_slices::runs_of_bytes;
use super::machine::{Kind, Layout, Packed};
use super::sbox::Layer;
use super::tiles::{self, Tiled};
use super::{squares, transpose};
use crate::Matrix;

#[derive(Clone, Copy)]
pub(super) struct ByteMatrices<S, const BLOCKS: usize>(pub(super) S);

impl<S: Affine, const BLOCKS: usize> ByteMatrices<S, BLOCKS> {
    /// Fills a vector from a vector's worth of bytes, or from eight.
    #[inline(always)]
    fn repeat(self, bytes: &[u8]) -> S::Bytes {
        match bytes.try_into() {
            Ok(group) => self.0.splat_group(group),
            Err(_) => S::Bytes::load(self.0, bytes),
        }
    }
}

impl<S: Affine, const BLOCKS: usize> Layout for ByteMatrices<S, BLOCKS> {
    const KIND: Kind = Kind::Affine(BLOCKS);
    const BLOCKS: usize = BLOCKS;
    const SPARE: usize = BLOCKS;
    runs_of_bytes!();

    #[inline(always)]
    fn substitute(self, layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize) {
        layer.on_bytes(self.0, Self::BLOCKS, memory, from, to);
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

impl<S: Affine, const BLOCKS: usize> Tiled for ByteMatrices<S, BLOCKS> {
    type Simd = S;
    const ROWS: usize = 8 * S::Bytes::LEN / BLOCKS;
    const COLUMNS: usize = 8;
    const ENTRY_LEN: usize = Self::ROWS;
    const OPERAND_LEN: usize = BLOCKS;
    const OUTPUT_LEN: usize = S::Bytes::LEN;

    fn write_entry(matrix: &Matrix, row: usize, column: usize, entry: &mut [u8]) {
        for (i, byte) in entry.iter_mut().enumerate() {
            *byte = matrix.bits(row + i, column, 8);
        }
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn load_entry(self, bytes: &[u8]) -> S::Bytes {
        self.repeat(bytes)
    }

    #[inline(always)]
    fn load_operand(self, bytes: &[u8]) -> S::Bytes {
        self.repeat(bytes)
    }

    #[inline(always)]
    fn apply(self, matrices: S::Bytes, run: S::Bytes) -> S::Bytes {
        self.0.multiply(matrices, run)
    }
}
