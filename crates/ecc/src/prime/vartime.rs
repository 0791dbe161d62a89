//! Multiplication by public scalars, which branches on them and indexes tables with them.

use core::array::from_fn;

use tatu_modmul::fields::{Field, Limbs, Rows};

use super::jacobian::{Affine, Jacobian};
use super::progression::{ODD_ROW, odd_multiples_vartime};
use super::windows::width_of;
use crate::curve_group::Plain;
use crate::digits::{Digit, Number, sliding_digits_vartime, windows};
use crate::named::Parameters;

/// The terms that share their doublings. Their multiples lie on the stack.
const TERMS_AT_ONCE: usize = 12;

/// `scalars[0]` times the generator plus `scalars[1]` times `point`.
pub(super) fn combine<C: Parameters, R: Rows>(
    odd_multiples_of_generator: &[u64],
    point: &Affine<C::Base, R>,
    [first, second]: [&Plain<C>; 2],
) -> Jacobian<C::Base, R> {
    let mut of_point = [[C::Base::ZERO; 2]; ODD_ROW];
    odd_multiples_vartime(&point.to_jacobian(), &mut of_point);
    let of_point = Limbs::flatten(of_point.as_flattened());
    interleave::<C, R, 2>(point.x.rows, [(odd_multiples_of_generator, first), (of_point, second)])
}

pub(super) fn sum_of_products<C: Parameters, R: Rows>(
    rows: R,
    terms: &[(Jacobian<C::Base>, Plain<C>)],
) -> Jacobian<C::Base, R> {
    let (mut sum, zero) = (Jacobian::IDENTITY.on(rows), C::Order::ZERO);
    let mut tables = [[[C::Base::ZERO; 2]; ODD_ROW]; TERMS_AT_ONCE];
    for terms in terms.chunks(TERMS_AT_ONCE) {
        let mut scalars = [&zero; TERMS_AT_ONCE];
        for (i, (point, scalar)) in terms.iter().enumerate() {
            if !point.is_identity_vartime() {
                odd_multiples_vartime(&point.on(rows), &mut tables[i]);
                scalars[i] = scalar;
            }
        }
        let terms = from_fn(|i| (Limbs::flatten(tables[i].as_flattened()), scalars[i]));
        sum.add_vartime(&interleave::<C, R, TERMS_AT_ONCE>(rows, terms));
    }
    sum
}

/// A sum of products with shared doublings (Straus). Each point comes as its odd multiples, whose
/// number sets the width of its digits.
#[inline(never)]
fn interleave<C: Parameters, R: Rows, const N: usize>(
    rows: R,
    terms: [(&[u64], &Plain<C>); N],
) -> Jacobian<C::Base, R> {
    let mut terms = terms.map(|(multiples, scalar)| {
        let width = (multiples.len() / Affine::<C::Base>::LIMBS).trailing_zeros() as usize + 2;
        let mut digits = sliding_digits_vartime(scalar.as_ref(), C::Order::BITS, width);
        (multiples, digits.next(), digits)
    });
    let (mut sum, mut doubled_to) = (Jacobian::IDENTITY.on(rows), 0usize);
    while let Some(place) = terms.iter().filter_map(|(_, next, _)| Some(next.as_ref()?.0)).max() {
        sum.double(doubled_to.saturating_sub(place));
        doubled_to = place;
        for (multiples, next, digits) in &mut terms {
            if let Some((_, digit)) = next.take_if(|(at, _)| *at == place) {
                *next = digits.next();
                let multiple = Affine::read(rows, multiples, digit.size as usize / 2);
                sum.add_affine_vartime(&multiple.signed_vartime(digit));
            }
        }
    }
    sum.double(doubled_to);
    sum
}

pub(super) fn combine_tables<C: Parameters, R: Rows>(
    rows: R,
    terms: [(&[u64], &Plain<C>); 2],
) -> Jacobian<C::Base, R> {
    let mut sum = Jacobian::IDENTITY.on(rows);
    for (table, scalar) in terms {
        let width = width_of::<C>(table);
        for index in 0..windows(C::Order::BITS, width) {
            let digit = Digit::at(scalar.as_ref(), index * width, width);
            if let Some(column) = (digit.size as usize).checked_sub(1) {
                let multiple = Affine::read(rows, table, (index << (width - 1)) + column);
                sum.add_affine_vartime(&multiple.signed_vartime(digit));
            }
        }
    }
    sum
}

/// Whether `n` times `point`, which may have any order, is the identity.
pub(super) fn is_in_subgroup<C: Parameters, R: Rows>(point: &Affine<C::Base, R>) -> bool {
    let mut sum = point.to_jacobian();
    for place in (0..C::Order::BITS - 1).rev() {
        sum.double(1);
        if C::Order::PRIME.as_ref().bits(place, 1) == 1 {
            sum.add_affine_vartime(point);
        }
    }
    sum.is_identity_vartime()
}

impl<F: Field, R: Rows> Affine<F, R> {
    /// The point with the sign of `digit`.
    #[inline(always)]
    pub(super) fn signed_vartime(self, digit: Digit) -> Self {
        if digit.is_negative == 1 { Self { y: -self.y, ..self } } else { self }
    }
}

impl<F: Field, R: Rows> Jacobian<F, R> {
    #[inline(always)]
    pub(super) fn is_identity_vartime(&self) -> bool {
        // This reveals whether the point is the identity. All points are public here.
        self.z.is_zero().declassify()
    }

    #[inline(always)]
    pub(super) fn add_affine_vartime(&mut self, other: &Affine<F, R>) {
        self.follow_vartime(self.add_distinct(other), || other.to_jacobian());
    }

    pub(super) fn add_vartime(&mut self, other: &Self) {
        if !other.is_identity_vartime() {
            self.follow_vartime(self.add_distinct_jacobian(other), || *other);
        }
    }

    /// Becomes the sum with `other`, given what the addition of distinct points made of it.
    #[inline(always)]
    fn follow_vartime(&mut self, chord: Self, other: impl FnOnce() -> Self) {
        // This reveals whether two of the points are equal or opposite. All are public here.
        if !chord.is_identity_vartime() {
            *self = chord;
        } else if self.is_identity_vartime() {
            *self = other();
        } else if chord.x.is_zero().declassify() {
            self.double(1);
        } else {
            *self = chord;
        }
    }
}
