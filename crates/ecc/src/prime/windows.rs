//! Constant-time multiplication with signed windows. Each lookup reads every entry of its table row.
//!
//! The fast addition formula fails on equal points and on the identity. A mask keeps track of the
//! identity. In a single scalar multiplication, equal points can meet only in the last addition,
//! which therefore uses the complete addition law. To see why, let `k` be the scalar, `n` the group's
//! order, and `W` two to the power of the window's width. In every earlier addition, the two points
//! are different multiples of the base point:
//!
//! - Working from the top digit, the sum so far is `W·t` with `0 < W·t <= k / W + W`, and the digit
//!   is within `±W / 2`. So the two differ, and their difference is less than `n`.
//! - Working from the bottom digit, the sum so far is at most `W^i / 2` in absolute value, and the
//!   digit's multiple is between `W^i` and `W^(i + 1) / 2`. So the two differ, and their difference
//!   is less than `W^(i + 1) <= 2^(bits - 1) < n`. This bound needs a width that does not divide the
//!   bit length of the order.

use core::marker::PhantomData;

use tatu_modmul::fields::{Element, Field, Limbs, Rows};
use tatu_simd_util::ct::Mask;
use tatu_simd_util::{Backend, table};

use super::jacobian::{Affine, Entry, Jacobian};
use super::progression;
use crate::curve_group::{FEW_TERMS, Plain};
use crate::digits::{Digit, ROW, WINDOW, windows};
use crate::named::Parameters;

/// The limbs of a table: for each window `i`, the first `W / 2` multiples of `W^i` times a point.
pub(super) const fn table_len<C: Parameters>(width: usize) -> usize {
    (windows(C::Order::BITS, width) * Affine::<C::Base>::LIMBS) << (width - 1)
}

/// The width of a table's windows. The generator's may be wider than the others'.
pub(crate) fn width_of<C: Parameters>(table: &[u64]) -> usize {
    const { assert!(C::Order::BITS % WINDOW != 0, "the bound in the module's comment needs this") };
    (WINDOW..).find(|&width| table_len::<C>(width) == table.len()).expect("it is a whole table")
}

/// `scalar` times any point of the subgroup.
pub(super) fn multiply<C: Parameters, R: Rows>(
    backend: Backend,
    point: &Jacobian<C::Base, R>,
    scalar: &Plain<C>,
) -> Jacobian<C::Base, R> {
    let (rows, mut row) = (point.z.rows, [[C::Base::ZERO; 2]; ROW]);
    progression::multiples(point, &mut row);
    let term = |index| Term::of_row(backend, rows, &row, scalar.as_ref(), index);
    let top = windows(C::Order::BITS, WINDOW) - 1;
    let mut sum = Sum::new(term(top));
    for index in (1..top).rev() {
        let term = term(index);
        sum.point.double(WINDOW);
        sum.add(&term);
    }
    sum.point.double(WINDOW);
    let mut product = sum.finish(term(0));
    product.z = Element::select(point.z.is_zero(), point.z, product.z);
    product
}

/// The sum of a few products, with shared doublings (Straus). Any two points may meet in it.
pub(super) fn sum_of_products<C: Parameters, R: Rows>(
    backend: Backend,
    rows: R,
    terms: &[(Jacobian<C::Base>, Plain<C>)],
) -> Jacobian<C::Base, R> {
    let mut tables = [[[C::Base::ZERO; 2]; ROW]; FEW_TERMS];
    for ((point, _), row) in terms.iter().zip(&mut tables[..terms.len()]) {
        progression::multiples(&point.on(rows), row);
    }
    let mut sum = Jacobian::IDENTITY.on(rows);
    for index in (0..windows(C::Order::BITS, WINDOW)).rev() {
        sum.double(WINDOW);
        for ((point, scalar), row) in terms.iter().zip(&tables) {
            let term = Term::of_row(backend, rows, row, scalar.as_ref(), index);
            let next = sum.add_affine(&term.point);
            let next = Jacobian::select(sum.z.is_zero(), &term.point.to_jacobian(), &next);
            sum = Jacobian::select(term.is_identity | point.z.is_zero(), &sum, &next);
        }
    }
    sum
}

pub(super) fn fill_table<F: Field, R: Rows>(mut point: Jacobian<F, R>, table: &mut [u64]) {
    let mut row = [[F::ZERO; 2]; ROW];
    for limbs in table.chunks_exact_mut(ROW * Affine::<F>::LIMBS) {
        progression::multiples(&point, &mut row);
        // The lanes read a table's limbs as unsigned digits of a number below the prime.
        row.as_flattened_mut().iter_mut().for_each(|number| *number = F::canonical(number));
        limbs.copy_from_slice(Limbs::flatten(row.as_flattened()));
        point = Affine::from_entry(point.z.rows, &row[ROW - 1]).to_jacobian();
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
    let width = width_of::<C>(table);
    let term = |index| {
        let row = &table[(index * Affine::<C::Base>::LIMBS) << (width - 1)..];
        Term::look_up(backend, rows, row, width, Digit::at(scalar.as_ref(), index * width, width))
    };
    let (mut sum, mut next) = (Sum::new(term(0)), term(1));
    for index in 2..windows(C::Order::BITS, width) {
        // A row ahead, so that its loads overlap the addition.
        let this = core::mem::replace(&mut next, term(index));
        sum.add(&this);
    }
    sum.finish(next)
}

/// The entry of `row` for the size of `digit`, in constant time.
#[inline(always)]
pub(crate) fn scan_row<F: Field>(
    backend: Backend,
    row: &[u64],
    width: usize,
    digit: Digit,
) -> Entry<F> {
    let (mut entry, shape) = ([F::ZERO; 2], RowOf::<F>(1 << (width - 1), PhantomData));
    // A row starts at the multiple 1. For 0 the index is past its end, which gives zeros.
    table::scan(backend, shape, row, digit.size.wrapping_sub(1), Limbs::flatten_mut(&mut entry));
    entry
}

/// A digit times a point.
struct Term<F: Field, R: Rows> {
    point: Affine<F, R>,
    is_identity: Mask,
}

impl<F: Field, R: Rows> Term<F, R> {
    /// For window `index` of `scalar`, from the point's own multiples.
    #[inline(always)]
    fn of_row(
        backend: Backend,
        rows: R,
        row: &[Entry<F>; ROW],
        scalar: &[u64],
        index: usize,
    ) -> Self {
        let digit = Digit::at(scalar, index * WINDOW, WINDOW);
        Self::look_up(backend, rows, Limbs::flatten(row.as_flattened()), WINDOW, digit)
    }

    #[inline(always)]
    fn look_up(backend: Backend, rows: R, row: &[u64], width: usize, digit: Digit) -> Self {
        let Affine { x, y } = Affine::from_entry(rows, &scan_row::<F>(backend, row, width, digit));
        let y = Element::select(Mask::from_low_bit(digit.is_negative), -y, y);
        Self { point: Affine { x, y }, is_identity: Mask::equal(digit.size, 0) }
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

/// The shape of a row of so many affine points.
#[derive(Clone, Copy)]
struct RowOf<F>(usize, PhantomData<F>);

impl<F: Field> table::Shape for RowOf<F> {
    #[inline(always)]
    fn entries(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn entry_len(self) -> usize {
        Affine::<F>::LIMBS
    }
}
