//! A product of any point in each lane, in constant time.

use core::array::from_fn;

use tatu_modmul::fields::Element;
use tatu_simd_util::Vector;
use tatu_simd_util::digits::{Digits, Lanes, Widening};
use tatu_simd_util::wiped::WipedBuffer;

use super::crossing::MOST_LANES;
use super::field::{Arithmetic, LaneField};
use super::formulas::{self, Chord, Pair, Point, Scratch};
use super::odd::OddScalar;
use super::radix::SparsePrime;
use crate::curve_group::Plain;
use crate::digits::{Digit, ROW, WINDOW};
use crate::formulas::invert_in_place;
use crate::named::Parameters;
use crate::prime::Jacobian;

/// Replaces each point by its product with its scalar. A point may be the identity.
pub(super) fn multiply<C, D: Digits, const N: usize>(
    field: &LaneField<C::Base, D, N>,
    points: &mut [Jacobian<C::Base>],
    scalars: &[Plain<C>],
) where
    C: Parameters<Base: SparsePrime>,
{
    let lanes = Lanes::<D>::LANES;
    let mut words = WipedBuffer::zeroed(3 * ROW * N * lanes);
    let numbers = Lanes::<D>::view_mut(field.digits.simd(), &mut words).as_chunks_mut::<N>().0;
    let (row, runs) = numbers.split_at_mut(2 * ROW);
    let row = row.as_chunks_mut().0;
    let (chord, scratch) = (&mut Chord::new(field.zero()), &mut Scratch::new(field.zero()));
    let (one, term) = (field.enter(&[Element::ONE]), &mut [*field.zero(); 2]);

    for (points, scalars) in points.chunks_mut(lanes).zip(scalars.chunks(lanes)) {
        // Lanes with no point of their own repeat the last one.
        let own = |lane: usize| lane.min(points.len() - 1);
        let scalars: [_; MOST_LANES] = from_fn(|lane| OddScalar::<C>::new(&scalars[own(lane)]));
        let enter = |coordinate: fn(&Jacobian<C::Base>) -> Element<C::Base>| {
            field.enter(&from_fn::<_, MOST_LANES, _>(|lane| coordinate(&points[own(lane)])))
        };
        let mut sum = Point { x: enter(|p| p.x), y: enter(|p| p.y), z: enter(|p| p.z) };
        formulas::odd_multiples(field, &sum, (row, runs), (chord, scratch), |number| {
            invert(field, number)
        });

        let digits = |index| from_fn(|lane| scalars[lane].digit(index));
        let top = OddScalar::<C>::DIGITS - 1;
        look_up(field, term, row, &digits(top));
        sum = Point { x: term[0], y: field.product_of(&term[1], &one), z: one };
        for index in (1..top).rev() {
            look_up(field, term, row, &digits(index));
            formulas::double(field, &mut sum, WINDOW, scratch);
            formulas::add_affine(field, &mut sum, term, chord, scratch);
        }
        look_up(field, term, row, &digits(0));
        formulas::double(field, &mut sum, WINDOW, scratch);
        let mut doubled = sum;
        formulas::double(field, &mut doubled, 1, scratch);
        formulas::add_affine(field, &mut sum, term, chord, scratch);
        let masks = scalars.map(|scalar| scalar.ends_in_doubling().select(u64::MAX, 0));
        for (own, other) in
            [(&mut sum.x, &doubled.x), (&mut sum.y, &doubled.y), (&mut sum.z, &doubled.z)]
        {
            field.assign_where(&masks, own, other);
        }

        let is_identity: [_; MOST_LANES] = from_fn(|lane| points[own(lane)].z.is_zero());
        field.leave_points(&sum, points);
        for (point, is_identity) in points.iter_mut().zip(is_identity) {
            point.z = Element::select(is_identity, Element::ZERO, point.z);
        }
    }
}

/// The lanes share one inversion in scalar code, which takes far less than a power would.
fn invert<F: SparsePrime, D: Digits, const N: usize>(
    field: &LaneField<F, D, N>,
    number: &[Lanes<D>; N],
) -> [Lanes<D>; N] {
    let [mut numbers, mut scratch] = [[Element::ZERO; MOST_LANES]; 2];
    let numbers = &mut numbers[..Lanes::<D>::LANES];
    field.leave(number, numbers);
    invert_in_place(numbers, &mut scratch, |product| product.invert());
    field.enter(numbers)
}

/// Sets `term` to each lane's digit times its point. Every entry of the row is read, under masks that differ by lane.
#[inline(never)]
fn look_up<F: SparsePrime, D: Digits, const N: usize>(
    field: &LaneField<F, D, N>,
    term: &mut Pair<[Lanes<D>; N]>,
    row: &[Pair<[Lanes<D>; N]>],
    digits: &[Digit; MOST_LANES],
) {
    let (sizes, signs) = (digits.map(|d| d.size), digits.map(|d| d.is_negative.wrapping_neg()));
    field.vectorize(
        #[inline(always)]
        || {
            let (simd, mut masks) = (field.digits.simd(), [field.splat(0); ROW]);
            for i in 0..ROW {
                // Only an equal size borrows, and the shift then leaves ones over a whole digit.
                let difference = Lanes::<D>::load(simd, &sizes) ^ field.splat(i as u64);
                masks[i] = difference.wrapping_add(field.splat(u64::MAX)).shift_right(8);
            }
            let row = &row[..ROW];
            for coordinate in 0..2 {
                for i in 0..N {
                    let mut digit = field.splat(0);
                    for size in 0..ROW {
                        digit = digit | (row[size][coordinate][i] & masks[size]);
                    }
                    term[coordinate][i] = digit;
                }
            }
        },
    );
    field.negate_where(&signs, &mut term[1]);
}
