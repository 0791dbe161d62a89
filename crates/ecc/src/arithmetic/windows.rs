//! Constant-time multiplication with signed 5-bit windows. Every entry of a row is read each time.
//!
//! The fast addition fails on equal points and on the identity. The identity is tracked by a mask.
//! Equal points can meet only in the last addition, which therefore uses the complete law:
//!
//! - From the top, the sum so far is `32·t` with `0 < 32·t <= k / 32 + 32`, and the digit is within
//!   ±16, so they differ, and by less than `n`.
//! - From the bottom, the sum so far is at most `32^i / 2` in size and the digit's multiple from
//!   `32^i` to `16·32^i`, so they differ, and by less than `32^(i + 1) <= 2^(bits - 1) < n`.

use core::marker::PhantomData;

use tatu_modmul::fields::{Element, Field, Limbs, Rows, word_from_bit};
use tatu_simd_util::ct::Mask;
use tatu_simd_util::{Backend, table};

use super::{Affine, Jacobian, Plain, progression};
use crate::parameters::{Parameters, ROW, WINDOW, windows};

/// `count` bits from `lowest` up, for a count below 64. Past the limbs they are zero.
#[inline(always)]
pub(super) fn bits(limbs: &[u64], lowest: usize, count: usize) -> u64 {
    word_from_bit(limbs, lowest) & ((1 << count) - 1)
}

/// The size of digit `index`, and 1 if it is negative: its window as a signed number, plus the bit
/// below it (Booth).
#[inline(always)]
pub(super) fn digit(scalar: &[u64], index: usize) -> (u64, u64) {
    let window = match index {
        0 => bits(scalar, 0, WINDOW) << 1,
        _ => bits(scalar, WINDOW * index - 1, WINDOW + 1),
    };
    let is_negative = window >> WINDOW;
    let folded = (window ^ is_negative.wrapping_neg()) & ((1 << WINDOW) - 1);
    (folded.wrapping_add(1) >> 1, is_negative)
}

/// `scalar` times any point of the subgroup.
pub(super) fn multiply<C: Parameters, R: Rows>(
    backend: Backend,
    point: &Jacobian<C::Base, R>,
    scalar: &Plain<C>,
) -> Jacobian<C::Base, R> {
    let (rows, mut room) = (point.z.rows, [[C::Base::ZERO; 2]; ROW]);
    for (entry, multiple) in room.iter_mut().zip(progression::multiples(point)) {
        *entry = [multiple.x.limbs, multiple.y.limbs];
    }
    let (row, scalar) = (Limbs::flatten(room.as_flattened()), scalar.as_ref());
    let top = windows::<C::Order>() - 1;
    let mut sum = Sum::new(Term::look_up(backend, rows, row, digit(scalar, top)));
    for index in (1..top).rev() {
        let term = Term::look_up(backend, rows, row, digit(scalar, index));
        sum.point.double(WINDOW);
        sum.add(&term);
    }
    sum.point.double(WINDOW);
    let mut product = sum.finish(Term::look_up(backend, rows, row, digit(scalar, 0)));
    product.z = Element::select(point.z.is_zero(), point.z, product.z);
    product
}

pub(super) fn fill_table<F: Field, R: Rows>(mut point: Jacobian<F, R>, table: &mut [u64]) {
    for row in table.chunks_exact_mut(ROW * Affine::<F>::LIMBS) {
        let multiples = progression::multiples(&point);
        multiples.iter().enumerate().for_each(|(index, multiple)| multiple.write(row, index));
        point = multiples[ROW - 1].to_jacobian();
        point.double(1);
    }
}

/// `scalar` times the point of `table`, with no doubling.
pub(super) fn multiply_table<C: Parameters, R: Rows>(
    backend: Backend,
    rows: R,
    table: &[u64],
    scalar: &Plain<C>,
) -> Jacobian<C::Base, R> {
    const { assert!(C::Order::BITS % WINDOW != 0, "the bound in the module's comment needs this") };
    let (top, row_len) = (windows::<C::Order>() - 1, ROW * Affine::<C::Base>::LIMBS);
    let term = |index| {
        Term::look_up(backend, rows, &table[index * row_len..], digit(scalar.as_ref(), index))
    };
    let (mut sum, mut next) = (Sum::new(term(0)), term(1));
    for index in 2..=top {
        // A row ahead, so that its loads overlap the addition.
        let this = core::mem::replace(&mut next, term(index));
        sum.add(&this);
    }
    sum.finish(next)
}

/// A digit times a point.
struct Term<F: Field, R: Rows> {
    point: Affine<F, R>,
    is_identity: Mask,
}

impl<F: Field, R: Rows> Term<F, R> {
    #[inline(always)]
    fn look_up(backend: Backend, rows: R, row: &[u64], (size, is_negative): (u64, u64)) -> Self {
        let mut entry = [F::ZERO; 2];
        // A row starts at the multiple 1. For 0 the index is past its end, which gives zeros.
        let index = size.wrapping_sub(1);
        table::scan(backend, RowOf::<F>(PhantomData), row, index, Limbs::flatten_mut(&mut entry));
        let [x, y] = entry.map(|limbs| Element { limbs, rows });
        let y = Element::select(Mask::from_low_bit(is_negative), -y, y);
        Self { point: Affine { x, y }, is_identity: Mask::equal(size, 0) }
    }

    fn to_jacobian(&self) -> Jacobian<F, R> {
        let identity = Jacobian::IDENTITY.on(self.point.x.rows);
        Jacobian::select(self.is_identity, &identity, &self.point.to_jacobian())
    }
}

/// A sum of terms, which is the identity only while all of them were.
struct Sum<F: Field, R: Rows> {
    point: Jacobian<F, R>,
    is_identity: Mask,
}

impl<F: Field, R: Rows> Sum<F, R> {
    fn new(first: Term<F, R>) -> Self {
        Self { point: first.to_jacobian(), is_identity: first.is_identity }
    }

    #[inline(always)]
    fn add(&mut self, term: &Term<F, R>) {
        let sum = self.point.add_distinct(&term.point);
        let sum = Jacobian::select(self.is_identity, &term.point.to_jacobian(), &sum);
        self.point = Jacobian::select(term.is_identity, &self.point, &sum);
        self.is_identity = self.is_identity & term.is_identity;
    }

    fn finish(&self, last: Term<F, R>) -> Jacobian<F, R> {
        self.point.add(&last.to_jacobian())
    }
}

/// The shape of a row of affine points.
#[derive(Clone, Copy)]
struct RowOf<F>(PhantomData<F>);

impl<F: Field> table::Shape for RowOf<F> {
    #[inline(always)]
    fn entries(self) -> usize {
        ROW
    }

    #[inline(always)]
    fn entry_len(self) -> usize {
        Affine::<F>::LIMBS
    }
}
