//! What coordinate systems have in common, and the handling of their exceptions.
//!
//! Exceptions are settled by masks, so sums are right on the whole curve. The formulas that are
//! complete for odd orders would not do: they fail where two points differ by one of order 2.

use subtle::Choice;
use tatu_modmul::{Multiplier, Residue};

use super::Curve;
use super::jacobian::{Affine, Jacobian};

/// A point's coordinates. In every system the identity is whatever has `z = 0`.
pub(crate) trait Parts: Clone {
    fn is_identity(&self) -> Choice;
    fn make_identity(&mut self);
    fn assign_if(&mut self, other: &Self, condition: Choice);
    fn negate_if(&mut self, condition: Choice);
}

/// Defines a struct of `x`, `y`, `z` and any further residues, with its [`Parts`].
macro_rules! coordinates {
    ($(#[$doc:meta])* $name:ident $(, $extra:ident)*) => {
        $crate::custom::system::coordinates!(@all $(#[$doc])* $name, x, y, z $(, $extra)*);
    };
    (@all $(#[$doc:meta])* $name:ident $(, $part:ident)+) => {
        $(#[$doc])*
        pub(crate) struct $name<'c, M: tatu_modmul::Multiplier> {
            $(pub(crate) $part: tatu_modmul::Residue<'c, M>,)+
        }

        impl<M: tatu_modmul::Multiplier> Clone for $name<'_, M> {
            fn clone(&self) -> Self {
                Self { $($part: self.$part.clone()),+ }
            }
        }

        impl<M: tatu_modmul::Multiplier> $crate::custom::system::Parts for $name<'_, M> {
            fn is_identity(&self) -> subtle::Choice {
                self.z.is_zero()
            }

            fn make_identity(&mut self) {
                self.z = self.z.multiplier().zero();
            }

            fn assign_if(&mut self, other: &Self, condition: subtle::Choice) {
                $(self.$part.conditional_assign(&other.$part, condition);)+
            }

            fn negate_if(&mut self, condition: subtle::Choice) {
                self.y.conditional_assign(&-&self.y, condition);
            }
        }
    };
}

pub(crate) use coordinates;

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
    fn from_affine(point: &Affine<'c, M>, curve: &Curve<'c, M>) -> Self;

    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only `methods` converts"))]
    fn into_jacobian(self) -> Jacobian<'c, M>;

    /// Right for every point.
    fn double(&self, curve: &Curve<'c, M>) -> Self;

    fn chord(&self, other: &Self, curve: &Curve<'c, M>) -> Chord<Self>;

    /// The cheaper chord that `z = 1` allows.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only tables are affine"))]
    fn mixed_chord(&self, other: &Affine<'c, M>, curve: &Curve<'c, M>) -> Chord<Self>;

    fn identity(curve: &Curve<'c, M>) -> Self {
        Self::from_affine(&curve.infinity(), curve)
    }

    /// Right for every two points.
    fn add(&self, other: &Self, curve: &Curve<'c, M>) -> Self {
        self.settle(other, self.chord(other, curve), curve)
    }

    /// Makes the chord through `self` and `other` right in every case.
    fn settle(&self, other: &Self, mut chord: Chord<Self>, curve: &Curve<'c, M>) -> Self {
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

pub(crate) fn twice<M: Multiplier>(x: Residue<'_, M>) -> Residue<'_, M> {
    x.clone() + x
}

pub(crate) fn thrice<M: Multiplier>(x: Residue<'_, M>) -> Residue<'_, M> {
    &x + &x + x
}
