//! The traits that points and scalars share.

/// Implements a binary operator and its assigning form, for values and references on either side,
/// from one expression on references.
macro_rules! binary {
    ($Op:ident::$op:ident, $Assign:ident::$assign:ident, |$a:ident: $Left:ident, $b:ident: $Right:ident| $body:expr) => {
        impl<'c, M: Multiplier, R: Borrow<$Right<'c, M>>> ops::$Op<R> for &$Left<'c, M> {
            type Output = $Left<'c, M>;

            #[track_caller]
            fn $op(self, other: R) -> Self::Output {
                let ($a, $b): (_, &$Right<'c, M>) = (self, other.borrow());
                $a.curve.assert_same($b.curve);
                $Left::new($a.curve, $body)
            }
        }

        impl<'c, M: Multiplier, R: Borrow<$Right<'c, M>>> ops::$Op<R> for $Left<'c, M> {
            type Output = Self;

            #[track_caller]
            fn $op(self, other: R) -> Self {
                ops::$Op::$op(&self, other)
            }
        }

        impl<'c, M: Multiplier, R: Borrow<$Right<'c, M>>> ops::$Assign<R> for $Left<'c, M> {
            #[track_caller]
            fn $assign(&mut self, other: R) {
                *self = ops::$Op::$op(&*self, other);
            }
        }
    };
}

/// Implements the rest for a type with the fields `curve` and `$value`, which subtracts. `$is_zero`
/// tests for the neutral element, and `$negation` gives the opposite's value.
macro_rules! group_element {
    ($Type:ident { $value:ident }, $is_zero:ident, |$a:ident| $negation:expr) => {
        impl<M: Multiplier> Clone for $Type<'_, M> {
            fn clone(&self) -> Self {
                Self::new(self.curve, self.$value.clone())
            }
        }

        impl<M: Multiplier> ops::Neg for $Type<'_, M> {
            type Output = Self;

            fn neg(self) -> Self {
                let $a = self.$value;
                Self::new(self.curve, $negation)
            }
        }

        impl<'c, M: Multiplier> ops::Neg for &$Type<'c, M> {
            type Output = $Type<'c, M>;

            fn neg(self) -> Self::Output {
                -self.clone()
            }
        }

        impl<M: Multiplier> subtle::ConstantTimeEq for $Type<'_, M> {
            #[track_caller]
            fn ct_eq(&self, other: &Self) -> Choice {
                (self - other).$is_zero()
            }
        }

        /// Only the answer shows.
        impl<M: Multiplier> PartialEq for $Type<'_, M> {
            #[track_caller]
            fn eq(&self, other: &Self) -> bool {
                // This reveals whether they are equal, which is what the caller asked.
                super::reveal((self - other).$is_zero())
            }
        }

        impl<M: Multiplier> Eq for $Type<'_, M> {}

        /// Its residues wipe themselves.
        impl<M: Multiplier> zeroize::ZeroizeOnDrop for $Type<'_, M> {}

        impl<M: Multiplier> core::fmt::Debug for $Type<'_, M> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(concat!(stringify!($Type), "(..)"))
            }
        }
    };
}

pub(super) use {binary, group_element};
