//! The table of a point's multiples. For each window `i` it has a row of the first 16 multiples of
//! `32^i` times the point. Each multiple is stored as the limbs of `x` followed by those of `y`. The
//! build script lays out the generators' tables in the same way.

use tatu_simd_util::carryless::Carryless;

use super::lopez_dahab::{Affine, Equation, LopezDahab};
use super::polynomials::Field;
use crate::digits::{ROW, WINDOW, windows};

pub(super) const fn row_len<F: Field>() -> usize {
    ROW * 2 * F::LIMBS
}

/// The limbs of a table for scalars of so many bits.
pub(crate) const fn table_len<F: Field>(bits: usize) -> usize {
    windows(bits, WINDOW) * row_len::<F>()
}

pub(crate) fn fill_table<F: Field, K: Carryless>(
    mut point: Affine<F, K>,
    equation: &Equation,
    table: &mut [u64],
) {
    for row in table.chunks_exact_mut(row_len::<F>()) {
        // The next row's point comes last, and shares this row's inversion.
        let mut multiples = [point.lift(); ROW + 1];
        for i in 1..ROW {
            multiples[i] = match i % 2 {
                1 => multiples[i / 2].double(equation),
                _ => multiples[i - 1].mixed_chord(&point, equation),
            };
        }
        multiples[ROW] = multiples[ROW - 1].double(equation);
        let mut affine = [point; ROW + 1];
        LopezDahab::normalize_all(&multiples, &mut affine);
        let coordinates = affine.iter().flat_map(Affine::stored);
        for (limbs, coordinate) in row.chunks_exact_mut(F::LIMBS).zip(coordinates) {
            limbs.copy_from_slice(&coordinate[..F::LIMBS]);
        }
        point = affine[ROW];
    }
}
