//! What all coordinate systems have in common, and the handling of their formulas' exceptional cases.
//!
//! Masks select the right result in each exceptional case, so sums are correct on the whole curve.
//! The formulas that are complete on curves of odd order would not be enough here: they fail when two
//! points differ by a point of order 2.

use subtle::Choice;
use tatu_modmul::Multiplier;

use super::coordinates::{Affine, Jacobian, Parts};
use super::equation::Equation;

/// The sum of two points, neither of them the identity.
pub(crate) struct Chord<S> {
    /// Right unless the points are equal.
    pub(crate) sum: S,
    pub(crate) are_equal: Choice,
}

#[cfg(feature = "alloc")]
impl<S> Chord<S> {
    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Chord<T> {
        Chord { sum: convert(self.sum), are_equal: self.are_equal }
    }
}

/// The formulas of a coordinate system, all of them constant-time.
pub(crate) trait System<'c, M: Multiplier>: Parts {
    fn from_affine(point: &Affine<'c, M>, curve: &Equation<'c, M>) -> Self;

    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only `methods` converts"))]
    fn into_jacobian(self) -> Jacobian<'c, M>;

    /// Right for every point.
    fn double(&self, curve: &Equation<'c, M>) -> Self;

    fn chord(&self, other: &Self, curve: &Equation<'c, M>) -> Chord<Self>;

    /// The cheaper chord that `z = 1` allows.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only tables are affine"))]
    fn mixed_chord(&self, other: &Affine<'c, M>, curve: &Equation<'c, M>) -> Chord<Self>;

    fn identity(curve: &Equation<'c, M>) -> Self {
        let (one, z) = (curve.field.one(), curve.field.zero());
        Self::from_affine(&Affine { x: one.clone(), y: one, z }, curve)
    }

    /// Right for every two points.
    fn add(&self, other: &Self, curve: &Equation<'c, M>) -> Self {
        self.settle(other, self.chord(other, curve), curve)
    }

    /// Makes the chord through `self` and `other` right in every case.
    fn settle(&self, other: &Self, mut chord: Chord<Self>, curve: &Equation<'c, M>) -> Self {
        chord.sum.assign_if(&other.double(curve), chord.are_equal);
        self.settle_identities(other, chord.sum)
    }

    /// Makes `sum` right where `self` or `other` is the identity.
    fn settle_identities(&self, other: &Self, mut sum: Self) -> Self {
        sum.assign_if(other, self.is_identity());
        sum.assign_if(self, other.is_identity());
        sum
    }
}
