//! Multiplication with nothing stored beforehand.

use alloc::vec;
use alloc::vec::Vec;

use subtle::Choice;
use tatu_modmul::Multiplier;

use super::accumulator::Accumulator;
use super::coordinates::with_system;
use super::{Coordinates, Width, recoding};
use crate::custom::bytes::bit;
use crate::custom::coordinates::{Affine, Jacobian};
use crate::custom::system::System;
use crate::custom::{Curve, Point, Scalar};

/// How [`multiply_vartime`] goes through a scalar of `l` bits. Each method has about `l` doublings.
/// The [module's page](super) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Double-and-add from the top bit: `l / 2` mixed additions.
    LeftToRight,
    /// Double-and-add from the bottom bit: `l / 2` full additions.
    RightToLeft,
    /// Addition and subtraction by the non-adjacent form: `l / 3` mixed additions.
    Naf,
    /// The windowed non-adjacent form: `l / (w + 1)` mixed additions, from `2^(w - 2)` odd
    /// multiples that are made affine with one inversion.
    WindowNaf(Width),
    /// The windowed mutual opposite form, at the same cost.
    WindowMof(Width),
}

/// `scalar` times `point`. The [module's page](super) has an example.
#[track_caller]
pub fn multiply_vartime<'c, M: Multiplier>(
    point: &Point<'c, M>,
    scalar: &Scalar<'c, M>,
    method: Method,
    coordinates: Coordinates,
) -> Point<'c, M> {
    let (curve, point) = (point.curve, point.jacobian.normalize());
    let (digits, width) = scalar.with_bytes_for(curve, |k| match method {
        Method::LeftToRight | Method::RightToLeft => {
            (recoding::binary_vartime(k), Width::NARROWEST)
        }
        Method::Naf => (recoding::naf_vartime(k), Width::NARROWEST),
        Method::WindowNaf(width) => (recoding::wnaf_vartime(k, width), width),
        Method::WindowMof(width) => (recoding::wmof_vartime(k, width), width),
    });
    with_system!(coordinates, |S| match method {
        Method::RightToLeft => from_bottom::<M, S<M>>(&point, &digits, curve),
        _ => from_top::<M, S<M>>(&odd_multiples::<M, S<M>>(point, width, curve), &digits, curve),
    })
}

/// The sum of two products, with shared doublings and a mixed addition for every second bit. The
/// [module's page](super) has an example.
#[track_caller]
pub fn joint_multiply_vartime<'c, M: Multiplier>(
    [(p, a), (q, b)]: [(&Point<'c, M>, &Scalar<'c, M>); 2],
    coordinates: Coordinates,
) -> Point<'c, M> {
    let curve = p.curve;
    // Read in base 3, a column is 1 to 4 in size. Those become the digits 1, 3, 5 and 7.
    let addends = [q.clone(), p - q, p.clone(), p + q].map(|point| point.jacobian);
    let addends = Jacobian::normalize_all(&addends);
    let columns =
        a.with_bytes_for(curve, |a| b.with_bytes_for(curve, |b| recoding::jsf_vartime(a, b)));
    let digits: Vec<i8> =
        columns.iter().map(|[a, b]| 3 * a + b).map(|d| 2 * d - d.signum()).collect();
    with_system!(coordinates, |S| from_top::<M, S<M>>(&addends, &digits, curve))
}

/// `scalar` times `point` by Montgomery's ladder, in constant time: a full addition and a doubling
/// for every bit of the order. The [module's page](super) has an example.
#[track_caller]
pub fn ladder<'c, M: Multiplier>(
    point: &Point<'c, M>,
    scalar: &Scalar<'c, M>,
    coordinates: Coordinates,
) -> Point<'c, M> {
    let (curve, point) = (point.curve, point.jacobian.normalize());
    scalar.with_bytes_for(curve, |scalar| {
        with_system!(coordinates, |S| climb::<M, S<M>>(&point, scalar, curve))
    })
}

fn climb<'c, M: Multiplier, S: System<'c, M>>(
    point: &Affine<'c, M>,
    scalar: &[u8],
    curve: &'c Curve<'c, M>,
) -> Point<'c, M> {
    let (mut low, mut high) =
        (S::identity(&curve.equation), S::from_affine(point, &curve.equation));
    for place in (0..curve.order().bits()).rev() {
        let is_set = Choice::from(bit(scalar, place));
        // The two differ by the point, so they are equal only if both are the identity.
        let sum = low.settle_identities(&high, low.chord(&high, &curve.equation).sum);
        low.assign_if(&high, is_set);
        high = low.double(&curve.equation);
        low = high.clone();
        low.assign_if(&sum, is_set);
        high.assign_if(&sum, !is_set);
    }
    Point::new(curve, low.into_jacobian())
}

/// Horner's rule. An odd digit `d` stands for `addends[|d| / 2]`, with the sign of `d`.
fn from_top<'c, M: Multiplier, S: System<'c, M>>(
    addends: &[Affine<'c, M>],
    digits: &[i8],
    curve: &'c Curve<'c, M>,
) -> Point<'c, M> {
    let mut product = Accumulator::<M, S>::identity(curve);
    for &digit in digits.iter().rev() {
        product.double();
        product.add_signed_vartime(&addends[usize::from(digit.unsigned_abs() / 2)], digit);
    }
    product.finish()
}

fn from_bottom<'c, M: Multiplier, S: System<'c, M>>(
    point: &Affine<'c, M>,
    bits: &[i8],
    curve: &'c Curve<'c, M>,
) -> Point<'c, M> {
    let (mut product, mut power) =
        (Accumulator::identity(curve), S::from_affine(point, &curve.equation));
    for &bit in bits {
        if bit == 1 {
            product.add_vartime(&power);
        }
        power = power.double(&curve.equation);
    }
    product.finish()
}

/// 1, 3, 5 and so on times `point`, for every digit of that width.
fn odd_multiples<'c, M: Multiplier, S: System<'c, M>>(
    point: Affine<'c, M>,
    width: Width,
    curve: &'c Curve<'c, M>,
) -> Vec<Affine<'c, M>> {
    if width == Width::NARROWEST {
        return vec![point];
    }
    let mut multiple = Accumulator::<M, S>::at(&point, curve);
    let (step, mut all) = (
        multiple.sum.double(&curve.equation),
        vec![Jacobian::from_affine(&point, &curve.equation)],
    );
    for _ in 1..1 << (width.bits() - 2) {
        multiple.add_vartime(&step);
        all.push(multiple.sum.clone().into_jacobian());
    }
    Jacobian::normalize_all(&all)
}
