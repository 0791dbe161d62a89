//! The traits that custom points and scalars both implement, besides the operators that all curves
//! share.

/// [`operator`](crate::operators::operator) for values that must be of one curve.
macro_rules! binary {
    ($Op:ident, |$a:ident: $Left:ident, $b:ident: $Right:ident| $body:expr) => {
        $crate::operators::operator!(['c, M: Multiplier] $Op,
            #[track_caller] |$a: $Left<'c, M>, $b: $Right<'c, M>| {
                $a.curve.assert_same($b.curve);
                $Left::new($a.curve, $body)
            }
        );
    };
}

/// Implements the rest for a type with the fields `curve` and `$value`, which subtracts. `$is_neutral`
/// tests for the neutral element, and `$negation` gives the opposite's value.
macro_rules! group_element {
    ($Type:ident { $value:ident }, $is_neutral:ident, |$a:ident| $negation:expr) => {
        $crate::operators::negation_and_equality!(['c, M: Multiplier] #[track_caller] $is_neutral,
            |element: $Type<'c, M>| {
                let $a = element.$value.clone();
                $Type::new(element.curve, $negation)
            }
        );

        impl<M: Multiplier> Clone for $Type<'_, M> {
            fn clone(&self) -> Self {
                Self::new(self.curve, self.$value.clone())
            }
        }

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
