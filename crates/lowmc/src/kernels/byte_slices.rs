//! The layout for as many blocks as a vector has bytes. Each vector holds the same byte of every
//! block.
//!
//! The matrix is stored as entries. An entry lists the 16 values that a nibble of input can add to a
//! byte of output, and a shuffle picks one of them for each block. So a secret selects a byte within
//! a register, and never an address.
//!
//! Say four columns of the matrix hold the bytes `w, x, y, z` in eight rows. Their entry is
//! `0, z, y, y+z, x, .., w+x+y+z`, and a block whose four input bits are `0110` picks `x+y`.

use tatu_simd_util::bytes::{Bytes, Shuffle};

use super::machine::{Kind, Layout, Packed};
use super::sbox::Layer;
use super::tiles::{self, Tiled};
use super::{squares, transpose};
use crate::Matrix;

/// The parts of a layout in which memory holds runs of the same byte of each block.
macro_rules! runs_of_bytes {
    () => {
        #[inline(always)]
        fn vectorize(self, work: impl FnOnce()) {
            self.0.vectorize(work);
        }

        fn pack(matrix: &Matrix) -> Packed {
            tiles::pack::<Self>(matrix)
        }

        #[inline(always)]
        fn spread(bits: &[u8], memory: &mut [u8]) {
            let mut runs = memory.chunks_exact_mut(Self::BLOCKS);
            for (&byte, run) in bits.iter().zip(&mut runs) {
                run.fill(byte);
            }
        }

        #[inline(always)]
        fn enter(self, strings: &[u8], length: usize, memory: &mut [u8], to: usize, spare: usize) {
            if Self::BLOCKS == S::Bytes::LEN && squares::fit(Self::BLOCKS, strings, length) {
                return squares::to_runs(self.0, strings, length, &mut memory[to..]);
            }
            transpose::to_runs(self.0, Self::BLOCKS, strings, length, memory, to, spare);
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
            if Self::BLOCKS == S::Bytes::LEN && squares::fit(Self::BLOCKS, strings, length) {
                return squares::from_runs(self.0, strings, length, &memory[from..]);
            }
            transpose::from_runs(self.0, Self::BLOCKS, strings, length, memory, from, spare);
        }
    };
}

pub(super) use runs_of_bytes;

#[derive(Clone, Copy)]
pub(super) struct ByteSlices<S>(pub(super) S);

impl<S: Shuffle> Layout for ByteSlices<S> {
    const KIND: Kind = Kind::ByteSlices(S::Bytes::LEN);
    const BLOCKS: usize = S::Bytes::LEN;
    const SPARE: usize = 2 * Self::OPERAND_LEN;
    const SPREADS_QUICKLY: bool = true;
    runs_of_bytes!();

    #[inline(always)]
    fn substitute(self, layer: &Layer<'_>, memory: &mut [u8], from: usize, to: usize) {
        layer.on_byte_triples(self.0, memory, from, to);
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
        let (width, low) = (S::Bytes::LEN, S::Bytes::splat(self.0, 15));
        for memory in groups.iter_mut() {
            let (state, mut nibbles) = memory.split_at_mut(spare);
            let mut input = &state[from..][..matrix.inputs.div_ceil(2) * width];
            while let Some(bytes) = input.split_off(..width)
                && let Some(nibbles) = nibbles.split_off_mut(..2 * width)
            {
                let bytes = S::Bytes::load(self.0, bytes);
                (bytes.shift_right_u16(4) & low).store(nibbles);
                (bytes & low).store(&mut nibbles[width..]);
            }
        }
        tiles::multiply(self, matrix, groups, spare, to);
    }
}

impl<S: Shuffle> Tiled for ByteSlices<S> {
    type Simd = S;
    const ROWS: usize = 8;
    const COLUMNS: usize = 4;
    const ENTRY_LEN: usize = 16;
    const OPERAND_LEN: usize = S::Bytes::LEN;
    const OUTPUT_LEN: usize = S::Bytes::LEN;

    fn write_entry(matrix: &Matrix, row: usize, column: usize, entry: &mut [u8]) {
        let columns = transpose::bits(core::array::from_fn(|i| matrix.bits(row + i, column, 4)));
        for nibble in 1..16usize {
            entry[nibble] =
                entry[nibble & (nibble - 1)] ^ columns[7 - nibble.trailing_zeros() as usize];
        }
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn load_entry(self, bytes: &[u8]) -> S::Bytes {
        S::Bytes::splat_lane(self.0, bytes.try_into().expect("an entry is a lane"))
    }

    #[inline(always)]
    fn load_operand(self, bytes: &[u8]) -> S::Bytes {
        S::Bytes::load(self.0, bytes)
    }

    #[inline(always)]
    fn apply(self, table: S::Bytes, nibbles: S::Bytes) -> S::Bytes {
        table.shuffle(nibbles)
    }
}
