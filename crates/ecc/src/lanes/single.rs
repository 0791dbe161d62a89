//! One product of a point, with the independent products of each formula side by side in four lanes.
//!
//! A point is one quad, `[Z^2, Y, Z, X]`, and it is carried. A doubling takes three rounds of products
//! and an addition four. Between the rounds, the numbers change lanes. Each `let [..] = LANES` names what
//! the lanes of the quad above it hold. Only IFMA is fast enough for this to beat scalar code.

use tatu_modmul::fields::Element;
use tatu_simd_util::ct::Mask;
use tatu_simd_util::digits::{Digits, Lanes};

use super::field::Use::{Addend, Carried};
use super::field::{Arithmetic, LaneField};
use super::odd::OddScalar;
use super::quads::{LANES, NONE, Quads};
use super::radix::SparsePrime;
use crate::curve_group::Plain;
use crate::digits::{Digit, ROW, WINDOW};
use crate::named::Parameters;
use crate::prime::Jacobian;

const ZZ: usize = 0;
const Y: usize = 1;
const Z: usize = 2;
const X: usize = 3;

/// Doubles `point` so many times.
#[inline(never)]
#[rustfmt::skip]
pub(super) fn double<A: Quads>(field: &A, point: &mut A::Quad, count: usize) {
    field.vectorize(#[inline(always)] || {
        let (mut old, zeros) = (*point, &field.zeros());
        for _ in 0..count {
            let first = &field.products([(&old, [ZZ, Y, Y, X]), (&old, [ZZ, Y, Z, X])], zeros);
            let [zzzz, yy, yz, xx] = LANES;
            let factors = &field.sums::<4, 3>(Carried, &[
                (&old,  [NONE,       NONE,    NONE,    (1, X)]),
                (first, [(-3, zzzz), (2, yy), (2, yz), NONE]),
                (first, [(3, xx),    NONE,    NONE,    NONE]),
            ]);
            let [slope, yy2, z, x] = LANES;
            let second =
                &field.products([(factors, [slope, yy2, z, x]), (factors, [slope, yy2, z, yy2])], zeros);
            let [slope_squared, yyyy4, zz, xyy2] = LANES;

            // The new `Y` is the slope times this gap, less `8·Y^4`. The other lanes multiply by zero.
            let gap = &field.sums::<2, 1>(Carried, &[
                (second, [NONE, (4, xyy2),           NONE, NONE]),
                (second, [NONE, (2, xyy2),           NONE, NONE]),
                (second, [NONE, (-1, slope_squared), NONE, NONE]),
            ]);
            let rest = &field.sums::<5, 4>(Addend, &[
                (factors, [NONE,    NONE,        (1, z), NONE]),
                (second,  [NONE,    (-2, yyyy4), NONE,   (-4, xyy2)]),
                (second,  [(1, zz), NONE,        NONE,   (1, slope_squared)]),
            ]);
            old = field.products([(factors, [slope; 4]), (gap, LANES)], rest);
        }
        *point = old;
    });
}

/// The sum is right unless the two points are equal, or one of them is the identity.
#[inline(never)]
#[rustfmt::skip]
pub(super) fn add<A: Quads>(field: &A, point: &mut A::Quad, other: &A::Quad) {
    field.vectorize(#[inline(always)] || {
        let (own, zeros) = (&*point, &field.zeros());
        let first = &field.products([(own, [ZZ, Y, Z, X]), (other, [X, Z, Y, ZZ])], zeros);
        let [u2, y1z2, y2z1, u1] = LANES;

        let left = &field.sums::<2, 1>(Carried, &[
            (own,   [NONE,     NONE,      NONE,      (1, Z)]),
            (first, [(1, u2),  (1, y1z2), (1, y2z1), NONE]),
            (first, [(-1, u1), NONE,      NONE,      NONE]),
        ]);
        let [run, ..] = LANES;
        let right = &field.sums::<0, 0>(Addend, &[
            (other, [NONE,     (1, ZZ), NONE,    (1, Z)]),
            (own,   [NONE,     NONE,    (1, ZZ), NONE]),
            (left,  [(1, run), NONE,    NONE,    NONE]),
        ]);
        let second = &field.products([(left, LANES), (right, LANES)], zeros);
        let [run_squared, s1, s2, z1z2] = LANES;

        let factors = &field.sums::<2, 1>(Carried, &[
            (left,   [(1, run), NONE,    NONE,     NONE]),
            (first,  [NONE,     (1, u1), NONE,     NONE]),
            (second, [NONE,     NONE,    (1, s2),  (1, z1z2)]),
            (second, [NONE,     NONE,    (-1, s1), NONE]),
        ]);
        let [run, _, rise, _] = LANES;
        let right = &field.sums::<0, 0>(Addend, &[
            (second,  [(1, run_squared), (1, run_squared), NONE,      NONE]),
            (factors, [NONE,             NONE,             (1, rise), (1, run)]),
        ]);
        let third = &field.products([(factors, LANES), (right, LANES)], zeros);
        let [run_cubed, start, rise_squared, z] = LANES;

        // The rise is multiplied by `start` less the new `X`.
        let left = &field.sums::<0, 0>(Addend, &[
            (factors, [NONE,   (1, rise), NONE,    NONE]),
            (second,  [NONE,   NONE,      (1, s1), NONE]),
            (third,   [(1, z), NONE,      NONE,    NONE]),
        ]);
        let right = &field.sums::<2, 1>(Carried, &[
            (third, [(1, z), (1, run_cubed),     (1, run_cubed), NONE]),
            (third, [NONE,   (3, start),         NONE,           NONE]),
            (third, [NONE,   (-1, rise_squared), NONE,           NONE]),
        ]);
        let fourth = &field.products([(left, LANES), (right, LANES)], zeros);
        let [zz, lift, height, _] = LANES;

        *point = field.sums::<4, 3>(Carried, &[
            (third,  [NONE,    NONE,         (1, z), (1, rise_squared)]),
            (third,  [NONE,    NONE,         NONE,   (-2, start)]),
            (third,  [NONE,    NONE,         NONE,   (-1, run_cubed)]),
            (fourth, [(1, zz), (1, lift),    NONE,   NONE]),
            (fourth, [NONE,    (-1, height), NONE,   NONE]),
        ]);
    });
}

/// The negative of a sum, or of a point that has just entered the lanes.
#[inline(always)]
pub(super) fn negative<A: Quads>(field: &A, point: &A::Quad) -> A::Quad {
    field.sums::<6, 1>(Carried, &[(point, [(1, ZZ), (-1, Y), (1, Z), (1, X)])])
}

/// `scalar` times any point, in constant time.
pub(super) fn multiply<C, D: Digits, const N: usize>(
    field: &LaneField<C::Base, D, N>,
    point: &Jacobian<C::Base>,
    scalar: &Plain<C>,
) -> Jacobian<C::Base>
where
    C: Parameters<Base: SparsePrime>,
{
    let mut sum = field.enter(&[point.z.square(), point.y, point.z, point.x]);
    let (mut row, mut twice, mut term) = ([sum; ROW], sum, sum);
    double(field, &mut twice, 1);
    for entry in &mut row[1..] {
        add(field, &mut sum, &twice);
        *entry = sum;
    }

    let (scalar, top) = (OddScalar::<C>::new(scalar), OddScalar::<C>::DIGITS - 1);
    look_up(field, &mut sum, &row, scalar.digit(top));
    for index in (0..top).rev() {
        look_up(field, &mut term, &row, scalar.digit(index));
        double(field, &mut sum, WINDOW);
        if index == 0 {
            twice = sum;
        }
        add(field, &mut sum, &term);
    }
    double(field, &mut twice, 1);
    field.assign_where(&[scalar.ends_in_doubling().select(u64::MAX, 0); 4], &mut sum, &twice);
    let mut coordinates = [Element::ZERO; 4];
    field.leave(&sum, &mut coordinates);
    Jacobian { x: coordinates[X], y: coordinates[Y], z: coordinates[Z] }
}

/// Sets `term` to the digit times the point whose odd multiples are `row`. Every entry is read.
#[inline(never)]
fn look_up<F: SparsePrime, D: Digits, const N: usize>(
    field: &LaneField<F, D, N>,
    term: &mut [Lanes<D>; N],
    row: &[[Lanes<D>; N]; ROW],
    digit: Digit,
) {
    field.vectorize(
        #[inline(always)]
        || {
            let mut entry = field.zeros();
            for (size, multiple) in (0..).zip(row) {
                let mask = field.splat(Mask::equal(size, digit.size).select(u64::MAX, 0));
                for i in 0..N {
                    entry[i] = entry[i] | (multiple[i] & mask);
                }
            }
            let sign = field.splat(Mask::from_low_bit(digit.is_negative).select(u64::MAX, 0));
            *term = field.select(sign, &negative(field, &entry), &entry);
        },
    );
}
