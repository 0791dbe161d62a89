//! The operators and comparisons of every kind of point and scalar.

use subtle::Choice;
use tatu_simd_util::ct::Mask;

/// Implements a binary operator and its assigning form, for values and references on either side,
/// from one expression on references. The generic parameters come first, in brackets.
macro_rules! operator {
    ($generics:tt Add, $($rest:tt)+) => {
        $crate::operators::operator!($generics Add::add, AddAssign::add_assign, $($rest)+);
    };
    ($generics:tt Sub, $($rest:tt)+) => {
        $crate::operators::operator!($generics Sub::sub, SubAssign::sub_assign, $($rest)+);
    };
    ($generics:tt Mul, $($rest:tt)+) => {
        $crate::operators::operator!($generics Mul::mul, MulAssign::mul_assign, $($rest)+);
    };
    ([$($generics:tt)+] $Op:ident::$op:ident, $Assign:ident::$assign:ident,
        $(#[$mark:meta])* |$a:ident: $Left:ty, $b:ident: $Right:ty| $body:expr) => {
        impl<$($generics)+, R: core::borrow::Borrow<$Right>> core::ops::$Op<R> for &$Left {
            type Output = $Left;

            $(#[$mark])*
            fn $op(self, other: R) -> $Left {
                let ($a, $b): (&$Left, &$Right) = (self, other.borrow());
                $body
            }
        }

        impl<$($generics)+, R: core::borrow::Borrow<$Right>> core::ops::$Op<R> for $Left {
            type Output = Self;

            $(#[$mark])*
            fn $op(self, other: R) -> Self {
                core::ops::$Op::$op(&self, other)
            }
        }

        impl<$($generics)+, R: core::borrow::Borrow<$Right>> core::ops::$Assign<R> for $Left {
            $(#[$mark])*
            fn $assign(&mut self, other: R) {
                *self = core::ops::$Op::$op(&*self, other);
            }
        }
    };
}

/// Implements negation from an expression on a reference, and equality, in `subtle`'s form and the
/// usual one, by whether the difference `$is_neutral`.
macro_rules! negation_and_equality {
    ([$($generics:tt)+] $(#[$mark:meta])* $is_neutral:ident, |$a:ident: $Type:ty| $negation:expr) => {
        impl<$($generics)+> core::ops::Neg for &$Type {
            type Output = $Type;

            fn neg(self) -> $Type {
                let $a = self;
                $negation
            }
        }

        impl<$($generics)+> core::ops::Neg for $Type {
            type Output = Self;

            fn neg(self) -> Self {
                -&self
            }
        }

        impl<$($generics)+> subtle::ConstantTimeEq for $Type {
            $(#[$mark])*
            fn ct_eq(&self, other: &Self) -> subtle::Choice {
                (self - other).$is_neutral()
            }
        }

        /// Only the answer shows, not where they differ.
        impl<$($generics)+> PartialEq for $Type {
            $(#[$mark])*
            fn eq(&self, other: &Self) -> bool {
                // This reveals whether they are equal, which is what the caller asked.
                $crate::operators::reveal(subtle::ConstantTimeEq::ct_eq(self, other))
            }
        }

        impl<$($generics)+> Eq for $Type {}
    };
}

pub(crate) use {negation_and_equality, operator};

pub(crate) fn choice(condition: Mask) -> Choice {
    (condition.select(1, 0) as u8).into()
}

pub(crate) fn mask(condition: Choice) -> Mask {
    Mask::from_low_bit(condition.unwrap_u8().into())
}

/// Makes a secret condition public. Each caller says why it may.
pub(crate) fn reveal(condition: Choice) -> bool {
    mask(condition).declassify()
}
