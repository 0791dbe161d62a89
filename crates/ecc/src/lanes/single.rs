//! One product of a point, with the independent products of each formula side by side in four lanes.
//!
//! Every lane of a number holds the same value. A *round* gathers up to four pairs of factors into the
//! lanes of two numbers, multiplies once, and spreads each result over all lanes again. A doubling
//! takes three rounds and an addition four. Only IFMA is fast enough for this to beat scalar code.

use tatu_simd_util::Vector;
use tatu_simd_util::ct::Mask;
use tatu_simd_util::digits::{Digits, Lanes};

use super::crossing::MOST_LANES;
use super::field::Use::{Addend, Carried};
use super::field::{Arithmetic, LaneField};
use super::formulas::Point;
use super::odd::OddScalar;
use super::radix::SparsePrime;
use crate::curve_group::Plain;
use crate::digits::{Digit, ROW, WINDOW};
use crate::named::Parameters;
use crate::prime::Jacobian;

/// Arithmetic that can do four products at once.
pub(super) trait Rounds: Arithmetic {
    /// The factors need not be carried.
    fn round<const K: usize>(&self, pairs: [[&Self::Number; 2]; K]) -> [Self::Number; K];
}

/// `X`, `Y`, `Z` and `Z^2`. Nothing is carried but the last: `X` is less than `7p` with digits of at
/// most 6 units, and `Y` is at most `5p` with digits of at most 4.
pub(super) type Extended<T> = [T; 4];

#[inline(never)]
pub(super) fn double<A: Rounds>(field: &A, point: &mut Extended<A::Number>, count: usize) {
    field.vectorize(
        #[inline(always)]
        || {
            for _ in 0..count {
                let [x, y, z, zz] = &*point;
                let difference = field.sum_of::<2, 1>(Addend, &[(1, x), (-1, zz)]);
                let sum = field.sum_of::<0, 0>(Addend, &[(1, x), (1, zz)]);
                let [yy, yz, third] = field.round([[y, y], [y, z], [&difference, &sum]]);
                let z = field.sum_of::<0, 0>(Addend, &[(2, &yz)]);
                let yy2 = field.sum_of::<0, 0>(Addend, &[(2, &yy)]);
                let slope = field.sum_of::<0, 0>(Addend, &[(3, &third)]);
                let [xyy2, yyyy4, slope_squared, zz] =
                    field.round([[x, &yy2], [&yy2, &yy2], [&slope, &slope], [&z, &z]]);
                let x = field.sum_of::<5, 4>(Addend, &[(1, &slope_squared), (-4, &xyy2)]);
                let gap = field.sum_of::<7, 6>(Addend, &[(2, &xyy2), (-1, &x)]);
                let [lift] = field.round([[&slope, &gap]]);
                let y = field.sum_of::<3, 2>(Addend, &[(1, &lift), (-2, &yyyy4)]);
                *point = [x, y, z, zz];
            }
        },
    );
}

/// The sum is right unless the two points are equal, or one of them is the identity.
#[inline(never)]
pub(super) fn add<A: Rounds>(
    field: &A,
    point: &mut Extended<A::Number>,
    other: &Extended<A::Number>,
) {
    field.vectorize(
        #[inline(always)]
        || {
            let ([x1, y1, z1, zz1], [x2, y2, z2, zz2]) = (&*point, other);
            let [u1, u2, t1, t2] = field.round([[x1, zz2], [x2, zz1], [y1, z2], [y2, z1]]);
            let run = field.sum_of::<2, 1>(Addend, &[(1, &u2), (-1, &u1)]);
            let [s1, s2, run_squared, z] =
                field.round([[&t1, zz2], [&t2, zz1], [&run, &run], [z1, z2]]);
            let rise = field.sum_of::<2, 1>(Addend, &[(1, &s2), (-1, &s1)]);
            let [run_cubed, start, rise_squared, z] = field.round([
                [&run, &run_squared],
                [&u1, &run_squared],
                [&rise, &rise],
                [&z, &run],
            ]);
            let x =
                field.sum_of::<4, 3>(Addend, &[(1, &rise_squared), (-2, &start), (-1, &run_cubed)]);
            let gap = field.sum_of::<6, 5>(Addend, &[(1, &start), (-1, &x)]);
            let [lift, height, zz] = field.round([[&rise, &gap], [&s1, &run_cubed], [&z, &z]]);
            *point = [x, field.sum_of::<2, 1>(Addend, &[(1, &lift), (-1, &height)]), z, zz];
        },
    );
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
    let packed = field.enter(&[point.x, point.y, point.z, point.z.square()]);
    let mut row = [packed; ROW];
    let mut sum = look_up(field, &row, Digit { size: 0, is_negative: 0 });
    let mut twice = sum;
    double(field, &mut twice, 1);
    for entry in &mut row[1..] {
        add(field, &mut sum, &twice);
        *entry = field.vectorize(
            #[inline(always)]
            || field.gather(sum.each_ref()),
        );
    }

    let (scalar, top) = (OddScalar::<C>::new(scalar), OddScalar::<C>::DIGITS - 1);
    sum = look_up(field, &row, scalar.digit(top));
    for index in (0..top).rev() {
        double(field, &mut sum, WINDOW);
        if index == 0 {
            twice = sum;
        }
        add(field, &mut sum, &look_up(field, &row, scalar.digit(index)));
    }
    double(field, &mut twice, 1);
    let masks = [scalar.ends_in_doubling().select(u64::MAX, 0); MOST_LANES];
    let [x, y, z] = core::array::from_fn(|i| {
        field.assign_where(&masks, &mut sum[i], &twice[i]);
        field.vectorize(
            #[inline(always)]
            || field.sum_of::<0, 0>(Carried, &[(1, &sum[i])]),
        )
    });
    let mut product = [*point];
    field.leave_points(&Point { x, y, z }, &mut product);
    product[0]
}

/// An entry of the row has the four coordinates of a point in its four lanes, carried.
#[inline(never)]
fn look_up<F: SparsePrime, D: Digits, const N: usize>(
    field: &LaneField<F, D, N>,
    row: &[[Lanes<D>; N]; ROW],
    digit: Digit,
) -> Extended<[Lanes<D>; N]> {
    field.vectorize(
        #[inline(always)]
        || {
            let mut entry = [field.splat(0); N];
            for (size, multiple) in (0..).zip(row) {
                let mask = field.splat(Mask::equal(size, digit.size).select(u64::MAX, 0));
                for i in 0..N {
                    entry[i] = entry[i] | (multiple[i] & mask);
                }
            }
            let [x, y, z, zz] = field.spread(&entry);
            let sign = field.splat(Mask::from_low_bit(digit.is_negative).select(u64::MAX, 0));
            [x, field.select(sign, &field.sum_of::<5, 1>(Addend, &[(-1, &y)]), &y), z, zz]
        },
    )
}

impl<F: SparsePrime, D: Digits, const N: usize> LaneField<F, D, N> {
    /// A carried number whose lane `i` holds `numbers[i]`.
    #[inline(always)]
    fn gather<const K: usize>(&self, numbers: [&[Lanes<D>; N]; K]) -> [Lanes<D>; N] {
        let mut gathered = *numbers[0];
        for lane in 1..K {
            let mut mask = [0; MOST_LANES];
            mask[lane] = u64::MAX;
            gathered =
                self.select(Lanes::<D>::load(self.digits.simd(), &mask), numbers[lane], &gathered);
        }
        self.sum_of::<0, 0>(Carried, &[(1, &gathered)])
    }

    /// The first lanes of `number`, each in all lanes.
    #[inline(always)]
    fn spread<const K: usize>(&self, number: &[Lanes<D>; N]) -> [[Lanes<D>; N]; K] {
        let mut spread = [[self.splat(0); N]; K];
        for lane in 0..K {
            for i in 0..N {
                spread[lane][i] = self.splat(number[i].lanes()[lane]);
            }
        }
        spread
    }
}

impl<F: SparsePrime, D: Digits, const N: usize> Rounds for LaneField<F, D, N> {
    #[inline(always)]
    fn round<const K: usize>(&self, pairs: [[&Self::Number; 2]; K]) -> [Self::Number; K] {
        let (mut left, mut right) = ([pairs[0][0]; K], [pairs[0][1]; K]);
        for lane in 1..K {
            [left[lane], right[lane]] = pairs[lane];
        }
        let mut product = [self.splat(0); N];
        self.multiply(&mut product, [&self.gather(left), &self.gather(right)]);
        // A lone product is in every lane already.
        if K == 1 { [product; K] } else { self.spread(&product) }
    }
}
