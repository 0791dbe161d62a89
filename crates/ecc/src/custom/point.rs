//! Points of a caller's curve.

use subtle::Choice;
use tatu_modmul::{Multiplier, Residue};

use super::bytes::with_bytes_of;
use super::coordinates::{Affine, Jacobian, Parts};
use super::curve::Curve;
use super::operators::{binary, group_element};
use super::scalar::Scalar;
use super::system::System;
use super::windows;
use crate::operators::reveal;

/// A point whose order is the generator's, or the identity. Arithmetic on it is constant-time and
/// has no exceptions. It is wiped on drop, and hidden from `Debug`.
///
/// It is a multiple of the generator unless the order divides both the cofactor and `p - 1`, when a
/// curve can have other points of that order. The [module's page](super) has an example.
///
/// # Panics
///
/// Combining or comparing values of curves with different parameters panics.
pub struct Point<'c, M: Multiplier> {
    pub(crate) curve: &'c Curve<'c, M>,
    pub(crate) jacobian: Jacobian<'c, M>,
}

impl<M: Multiplier> Curve<'_, M> {
    /// The generator.
    pub fn generator(&self) -> Point<'_, M> {
        Point::new(self, System::from_affine(&self.generator, &self.equation))
    }

    /// The point at infinity.
    pub fn identity(&self) -> Point<'_, M> {
        Point::new(self, System::identity(&self.equation))
    }
}

impl<'c, M: Multiplier> Point<'c, M> {
    /// Whether this is the point at infinity.
    pub fn is_identity(&self) -> Choice {
        self.jacobian.is_identity()
    }

    /// `x` and `y`. The identity has none, and whether this is it is not hidden.
    pub fn coordinates(&self) -> Option<[Residue<'c, M>; 2]> {
        let Affine { x, y, z } = self.jacobian.normalize();
        // This reveals whether the point is the identity, as the `Option` must.
        (!reveal(z.is_zero())).then_some([x, y])
    }

    pub(crate) fn new(curve: &'c Curve<'c, M>, jacobian: Jacobian<'c, M>) -> Self {
        Self { curve, jacobian }
    }

    /// Whether `n` times this is the identity.
    pub(super) fn vanishes_at_order(&self) -> bool {
        // This reveals whether the point is in the subgroup, which is true of every point that is kept.
        reveal((self * Scalar::new(self.curve, -self.curve.order.one()) + self).is_identity())
    }
}

binary!(Add, |a: Point, b: Point| a.jacobian.add(&b.jacobian, &a.curve.equation));
binary!(Sub, |a: Point, b: Point| (-b + a).jacobian);
binary!(Mul, |a: Point, k: Scalar| {
    let bits = a.curve.order().bits();
    with_bytes_of(&k.residue, |k| windows::multiply(&a.jacobian, k, bits, &a.curve.equation))
});
group_element!(Point { jacobian }, is_identity, |a| Jacobian { y: -a.y, ..a });
