//! How a point is held.

use subtle::Choice;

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
        $crate::custom::coordinates::coordinates!(@all $(#[$doc])* $name, x, y, z $(, $extra)*);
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

        impl<M: tatu_modmul::Multiplier> $crate::custom::coordinates::Parts for $name<'_, M> {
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

coordinates! {
    /// The point `(x, y)`. `z` is 1, or 0 for the identity.
    Affine
}

coordinates! {
    /// The point `(x / z^2, y / z^3)`.
    Jacobian
}
