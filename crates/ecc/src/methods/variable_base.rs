//! Multiplication with nothing stored beforehand.

use alloc::vec::Vec;

use subtle::Choice;
use tatu_modmul::Multiplier;

use super::accumulator::Accumulator;
use super::chains::{self, RunningSum};
use super::coordinates::with_system;
use super::{Coordinates, Method, recoding};
use crate::custom::bytes::bit;
use crate::custom::coordinates::{Affine, Jacobian};
use crate::custom::system::System;
use crate::custom::{Curve, Point, Scalar};

/// `scalar` times `point`. The [module's page](super) has an example.
#[track_caller]
pub fn multiply_vartime<'c, M: Multiplier>(
    point: &Point<'c, M>,
    scalar: &Scalar<'c, M>,
    method: Method,
    coordinates: Coordinates,
) -> Point<'c, M> {
    let (curve, point) = (point.curve, point.jacobian.normalize());
    scalar.with_bytes_for(curve, |scalar| {
        with_system!(coordinates, |S| {
            chains::multiply(Accumulator::<M, S<M>>::identity(curve), point, scalar, method)
                .finish()
        })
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
    with_system!(coordinates, |S| {
        let identity = Accumulator::<M, S<M>>::identity(curve);
        chains::from_top(identity, &addends, &digits, Accumulator::double).finish()
    })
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
