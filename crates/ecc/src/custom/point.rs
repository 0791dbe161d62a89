//! Points of a caller's curve.

use core::borrow::Borrow;
use core::ops;

use subtle::Choice;
use tatu_modmul::{Multiplier, Residue};

use super::bytes::with_bytes_of;
use super::jacobian::{Affine, Jacobian};
use super::operators::{binary, group_element};
use super::system::{Parts, System};
use super::{Curve, Scalar, reveal, windows};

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

binary!(Add::add, AddAssign::add_assign, |a: Point, b: Point| a.jacobian.add(&b.jacobian, a.curve));
binary!(Sub::sub, SubAssign::sub_assign, |a: Point, b: Point| (-b + a).jacobian);
binary!(Mul::mul, MulAssign::mul_assign, |a: Point, k: Scalar| {
    with_bytes_of(&k.residue, |k| windows::multiply(&a.jacobian, k, a.curve))
});
group_element!(Point { jacobian }, is_identity, |a| Jacobian { y: -a.y, ..a });
