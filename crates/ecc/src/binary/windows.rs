//! Constant-time multiplication from a point's [table](super::rows), with no doubling. Every entry
//! of a row is read each time.
//!
//! The fast addition formula fails on equal points and on the identity. A mask keeps track of the
//! identity. By the bound in `prime/windows.rs`, equal points can meet only in the last addition, so
//! that addition uses the complete addition law.

use core::marker::PhantomData;

use tatu_simd_util::carryless::Carryless;
use tatu_simd_util::ct::Mask;
use tatu_simd_util::{Backend, table};

use super::element::Element;
use super::lopez_dahab::{Affine, Equation, LopezDahab};
use super::polynomials::{Field, Limbs};
use super::rows::row_len;
use crate::digits::{Digit, ROW, WINDOW};

pub(super) fn multiply<F: Field, K: Carryless>(
    backend: Backend,
    token: K,
    equation: &Equation,
    table: &[u64],
    scalar: &[u64],
) -> LopezDahab<F, K> {
    let identity = LopezDahab::load(token, &Default::default());
    let term = |index: usize| {
        let (digit, mut entry) = (Digit::at(scalar, index * WINDOW, WINDOW), [Limbs::default(); 2]);
        let entry = &mut entry.as_flattened_mut()[..2 * F::LIMBS];
        // A row starts at the multiple 1. For 0 the index is past its end, which gives zeros.
        let (row, column) = (&table[index * row_len::<F>()..], digit.size.wrapping_sub(1));
        table::scan(backend, RowOf::<F>(PhantomData), row, column, entry);
        let (x, y) = (Element::new(token, entry), Element::new(token, &entry[F::LIMBS..]));
        let point = Affine { x, y: y + x.only_if(Mask::from_low_bit(digit.is_negative)) };
        (point, Mask::equal(digit.size, 0))
    };
    let last = table.len() / row_len::<F>() - 1;
    let (mut sum, mut is_empty) = (identity, Mask::from_low_bit(1));
    for (point, is_identity) in (0..last).map(term) {
        let next = LopezDahab::select(is_empty, &point.lift(), &sum.mixed_chord(&point, equation));
        sum = LopezDahab::select(is_identity, &sum, &next);
        is_empty = is_empty & is_identity;
    }
    let (point, is_identity) = term(last);
    sum.add(&LopezDahab::select(is_identity, &identity, &point.lift()), equation)
}

#[derive(Clone, Copy)]
struct RowOf<F>(PhantomData<F>);

impl<F: Field> table::Shape for RowOf<F> {
    #[inline(always)]
    fn entries(self) -> usize {
        ROW
    }

    #[inline(always)]
    fn entry_len(self) -> usize {
        2 * F::LIMBS
    }
}
