//! The matrix product that all vector layouts use. A few vectors of output stay in registers during a
//! pass over the whole input, and the matrix is read once, in order.

use tatu_simd_util::bytes::{Bytes, Shuffle};
use tatu_simd_util::wiped::WipedBuffer;

use super::machine::Packed;
use crate::Matrix;

/// The most vectors of output in a tile. Two groups of them leave room in 16 registers.
const TALLEST: usize = 5;

type Vector<T> = <<T as Tiled>::Simd as Shuffle>::Bytes;

/// A product made of *entries*, each of which adds a few columns' share to one vector of output.
pub(super) trait Tiled: Copy {
    type Simd: Shuffle;
    /// The rows and columns of the matrix that an entry covers.
    const ROWS: usize;
    const COLUMNS: usize;
    /// The bytes of an entry, of the input that it meets, and of the output that it adds to.
    const ENTRY_LEN: usize;
    const OPERAND_LEN: usize;
    const OUTPUT_LEN: usize;

    fn write_entry(matrix: &Matrix, row: usize, column: usize, entry: &mut [u8]);
    fn simd(self) -> Self::Simd;
    fn load_operand(self, bytes: &[u8]) -> Vector<Self>;
    fn apply(self, entry: Vector<Self>, operand: Vector<Self>) -> Vector<Self>;

    #[inline(always)]
    fn zero(self) -> Vector<Self> {
        Bytes::splat(self.simd(), 0)
    }

    #[inline(always)]
    fn load_entry(self, bytes: &[u8]) -> Vector<Self> {
        Bytes::load(self.simd(), bytes)
    }

    #[inline(always)]
    fn add_to(self, sum: Vector<Self>, output: &mut [u8]) {
        (sum ^ Bytes::load(self.simd(), output)).store(output);
    }
}

pub(super) fn pack<T: Tiled>(matrix: &Matrix) -> Packed {
    let (outputs, inputs) =
        (matrix.rows().div_ceil(T::ROWS), matrix.columns().div_ceil(T::COLUMNS));
    let run = outputs.div_ceil(outputs.div_ceil(TALLEST));
    let mut bytes = WipedBuffer::zeroed(outputs * inputs * T::ENTRY_LEN);
    let mut entries = bytes.chunks_exact_mut(T::ENTRY_LEN);
    for first in (0..outputs).step_by(run) {
        for input in 0..inputs {
            for (output, entry) in (first..outputs.min(first + run)).zip(&mut entries) {
                T::write_entry(matrix, output * T::ROWS, input * T::COLUMNS, entry);
            }
        }
    }
    Packed { bytes, outputs, inputs, run }
}

/// Adds the product of `matrix` and the operands at `from` to `to`.
#[inline(always)]
pub(super) fn multiply<T: Tiled, const GROUPS: usize>(
    tiled: T,
    matrix: &Packed,
    groups: &mut [&mut [u8]; GROUPS],
    from: usize,
    mut to: usize,
) {
    let (mut entries, mut outputs) = (&matrix.bytes[..], matrix.outputs);
    while outputs > 0 {
        let height = outputs.min(matrix.run);
        debug_assert!(height <= TALLEST);
        let tile;
        (tile, entries) = entries.split_at(height * matrix.inputs * T::ENTRY_LEN);
        match height {
            1 => multiply_tile::<T, GROUPS, 1>(tiled, tile, matrix.inputs, groups, from, to),
            2 => multiply_tile::<T, GROUPS, 2>(tiled, tile, matrix.inputs, groups, from, to),
            3 => multiply_tile::<T, GROUPS, 3>(tiled, tile, matrix.inputs, groups, from, to),
            4 => multiply_tile::<T, GROUPS, 4>(tiled, tile, matrix.inputs, groups, from, to),
            _ => multiply_tile::<T, GROUPS, TALLEST>(tiled, tile, matrix.inputs, groups, from, to),
        }
        (outputs, to) = (outputs - height, to + height * T::OUTPUT_LEN);
    }
}

#[inline(always)]
fn multiply_tile<T: Tiled, const GROUPS: usize, const HEIGHT: usize>(
    tiled: T,
    tile: &[u8],
    inputs: usize,
    groups: &mut [&mut [u8]; GROUPS],
    from: usize,
    to: usize,
) {
    let mut sums = [[tiled.zero(); HEIGHT]; GROUPS];
    let mut operands = [&[][..]; GROUPS];
    for group in 0..GROUPS {
        operands[group] = &groups[group][from..][..inputs * T::OPERAND_LEN];
    }
    // Two inputs a turn halve the loop's overhead, and let a three-way XOR take both.
    let mut tile = tile;
    while let Some(entries) = tile.split_off(..2 * HEIGHT * T::ENTRY_LEN) {
        accumulate::<T, GROUPS, HEIGHT, 2>(tiled, entries, &mut operands, &mut sums);
    }
    if !tile.is_empty() {
        accumulate::<T, GROUPS, HEIGHT, 1>(tiled, tile, &mut operands, &mut sums);
    }
    for group in 0..GROUPS {
        let outputs = &mut groups[group][to..][..HEIGHT * T::OUTPUT_LEN];
        for row in 0..HEIGHT {
            tiled.add_to(sums[group][row], &mut outputs[row * T::OUTPUT_LEN..][..T::OUTPUT_LEN]);
        }
    }
}

/// Adds the share of the next `INPUTS` operands, and moves past them.
#[inline(always)]
fn accumulate<T: Tiled, const GROUPS: usize, const HEIGHT: usize, const INPUTS: usize>(
    tiled: T,
    entries: &[u8],
    operands: &mut [&[u8]; GROUPS],
    sums: &mut [[Vector<T>; HEIGHT]; GROUPS],
) {
    let entries = &entries[..INPUTS * HEIGHT * T::ENTRY_LEN];
    let mut taken = [&[][..]; GROUPS];
    for group in 0..GROUPS {
        (taken[group], operands[group]) = operands[group].split_at(INPUTS * T::OPERAND_LEN);
    }
    for input in 0..INPUTS {
        let mut loaded = [tiled.zero(); GROUPS];
        for group in 0..GROUPS {
            loaded[group] =
                tiled.load_operand(&taken[group][input * T::OPERAND_LEN..][..T::OPERAND_LEN]);
        }
        for row in 0..HEIGHT {
            let entry =
                tiled.load_entry(&entries[(input * HEIGHT + row) * T::ENTRY_LEN..][..T::ENTRY_LEN]);
            for group in 0..GROUPS {
                sums[group][row] = sums[group][row] ^ tiled.apply(entry, loaded[group]);
            }
        }
    }
}
