//! Operators for every mix of values and references.

/// Implements a binary operator, and its assigning form, from one expression on references.
macro_rules! operator {
    ($trait:ident::$method:ident, $assign_trait:ident::$assign:ident, |$a:ident: $left:ident, $b:ident: $right:ident| $body:expr) => {
        impl<C: $crate::Curve> core::ops::$trait<&$right<C>> for &$left<C> {
            type Output = $left<C>;

            fn $method(self, $b: &$right<C>) -> $left<C> {
                let $a = self;
                $body
            }
        }

        impl<C: $crate::Curve> core::ops::$trait<$right<C>> for &$left<C> {
            type Output = $left<C>;

            fn $method(self, other: $right<C>) -> $left<C> {
                core::ops::$trait::$method(self, &other)
            }
        }

        impl<C: $crate::Curve> core::ops::$trait<&$right<C>> for $left<C> {
            type Output = Self;

            fn $method(self, other: &$right<C>) -> Self {
                core::ops::$trait::$method(&self, other)
            }
        }

        impl<C: $crate::Curve> core::ops::$trait<$right<C>> for $left<C> {
            type Output = Self;

            fn $method(self, other: $right<C>) -> Self {
                core::ops::$trait::$method(&self, &other)
            }
        }

        impl<C: $crate::Curve> core::ops::$assign_trait<&$right<C>> for $left<C> {
            fn $assign(&mut self, other: &$right<C>) {
                *self = core::ops::$trait::$method(&*self, other);
            }
        }

        impl<C: $crate::Curve> core::ops::$assign_trait<$right<C>> for $left<C> {
            fn $assign(&mut self, other: $right<C>) {
                *self = core::ops::$trait::$method(&*self, &other);
            }
        }
    };
}

/// Implements negation, and equality in `subtle`'s form and the usual one, from expressions on
/// references. The second gives a `Mask`.
macro_rules! negation_and_equality {
    ($type:ident, |$x:ident| $negation:expr, |$a:ident, $b:ident| $is_equal:expr) => {
        impl<C: $crate::Curve> core::ops::Neg for &$type<C> {
            type Output = $type<C>;

            fn neg(self) -> $type<C> {
                let $x = self;
                $negation
            }
        }

        impl<C: $crate::Curve> core::ops::Neg for $type<C> {
            type Output = Self;

            fn neg(self) -> Self {
                -&self
            }
        }

        impl<C: $crate::Curve> subtle::ConstantTimeEq for $type<C> {
            fn ct_eq(&self, $b: &Self) -> subtle::Choice {
                let $a = self;
                $crate::operators::choice($is_equal)
            }
        }

        /// Only the answer shows, not where they differ.
        impl<C: $crate::Curve> PartialEq for $type<C> {
            fn eq(&self, $b: &Self) -> bool {
                let $a = self;
                // This reveals whether they are equal, which is what the caller asked.
                $is_equal.declassify()
            }
        }

        impl<C: $crate::Curve> Eq for $type<C> {}
    };
}

pub(crate) use {negation_and_equality, operator};

pub(crate) fn choice(condition: tatu_simd_util::ct::Mask) -> subtle::Choice {
    (condition.select(1, 0) as u8).into()
}
