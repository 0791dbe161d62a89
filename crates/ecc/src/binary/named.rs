//! The named curves over binary fields, whose numbers are in `named_table.rs`.

use tatu_modmul::fields::{Prime, Saturated, limbs_from_hex};

use super::lopez_dahab::Equation;
use super::polynomials::{Degree233, Degree283, Field, Limbs};
use crate::named::{Modulo, ORDER, Subgroup, limbs_of};

/// What defines a curve over a binary field.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Parameters: Subgroup {
    /// The coordinates' field.
    type Base: Field;
    const EQUATION: &Equation;
    const GENERATOR: [Limbs; 2];
}

/// An entry with no `b` is a Koblitz curve.
macro_rules! table {
    ($($(#[$doc:meta])* $curve:ident {
        name: $name:literal, field: $field:ident, cofactor: $cofactor:literal,
        $(b: $b:literal, fourth_root_of_b: $root:literal,)?
        n: $n:literal, x: $x:literal, y: $y:literal,
    })+) => {
        $(
            $(#[$doc])*
            ///
            /// **SP 800-186 deprecates the binary curves.** The [crate's front page](crate) has an example.
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum $curve {}

            impl Prime<{ limbs_of($n) }> for Modulo<$curve, ORDER> {
                const VALUE: [u64; limbs_of($n)] = limbs_from_hex($n);
            }

            impl Subgroup for $curve {
                type Order = Saturated<Modulo<$curve, ORDER>, { limbs_of($n) }>;
                const COFACTOR: Option<[u64; limbs_of($n)]> = Some(limbs_from_hex($cofactor));
            }

            impl Parameters for $curve {
                type Base = $field;
                const EQUATION: &Equation = &[
                    $(Equation::Random { b: limbs_from_hex($b), fourth_root_of_b: limbs_from_hex($root) },)?
                    Equation::Koblitz,
                ][0];
                const GENERATOR: [Limbs; 2] = [limbs_from_hex($x), limbs_from_hex($y)];
            }
        )+

        /// Hands a line for each curve to the macro `$consumer`.
        macro_rules! with_binary_curves {
            ($consumer:ident) => { $consumer! { $($curve: $name;)+ } };
        }

        pub(crate) use with_binary_curves;
    };
}

include!("named_table.rs");
