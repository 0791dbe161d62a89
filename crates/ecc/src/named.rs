//! The named curves over prime fields, all of which are `y^2 = x^3 - 3x + b`. A curve needs only an
//! entry in `named_table.rs`, from which its type, arithmetic, tables and key files all come.
//!
//! The NIST curves are those of SP 800-186. The supersingular one is RELIC's `SS_P1536`.

use tatu_modmul::fields::{self, Field, Prime, Saturated, limbs_from_hex};

/// The multiples of a curve's generator.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Subgroup {
    /// The scalars' field, whose prime is the generator's order `n`.
    type Order: Field;
    /// The number of points over `n`, reduced modulo `n`. `None` stands for 1.
    const COFACTOR: Option<<Self::Order as Field>::Limbs>;
}

/// What defines a curve over a prime field. Numbers are plain, in no field's own form.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Parameters: Subgroup {
    /// The coordinates' field.
    type Base: Field;
    const B: <Self::Base as Field>::Limbs;
    const GENERATOR: [<Self::Base as Field>::Limbs; 2];
}

/// `Modulo<C, ORDER>` names the order of `C`, and `Modulo<C, BASE>` the prime of its field.
#[derive(Clone, Copy, Debug)]
#[allow(unreachable_pub)]
pub struct Modulo<C, const IS_ORDER: bool>(C);

pub(crate) const ORDER: bool = true;
const BASE: bool = false;

/// The limbs that a number in hexadecimal takes.
pub(crate) const fn limbs_of(hex: &str) -> usize {
    hex.len().div_ceil(16)
}

/// The field modulo `$hex`, unless a tuned one is given, and the `impl` that gives it its prime.
macro_rules! field {
    (type $curve:ident, $role:ident, $hex:literal, $tuned:ty) => {
        $tuned
    };
    (type $curve:ident, $role:ident, $hex:literal) => {
        Saturated<Modulo<$curve, $role>, { limbs_of($hex) }>
    };
    (impl $curve:ident, $role:ident, $hex:literal) => {
        impl Prime<{ limbs_of($hex) }> for Modulo<$curve, $role> {
            const VALUE: [u64; limbs_of($hex)] = limbs_from_hex($hex);
        }
    };
}

/// Reads the table. In an entry:
///
/// - `window` is the width of the digits of the generator's table.
/// - `compile: inline` leaves the curve's arithmetic to be compiled by the programs that use it.
/// - `oid` names the curve in key files. With it comes the least primitive root modulo `n`, which the
///   traits of the feature `group` ask for.
/// - `field` is tuned code for the prime `p`. Without it the curve gets Montgomery's general method.
macro_rules! table {
    ($($(#[$doc:meta])* $curve:ident {
        name: $name:literal, hash: $hash:ident, window: $window:literal, $(compile: $inline:meta,)?
        $(oid: $oid:literal, primitive_root: $root:literal,)?
        $(field: $field:ty,)? p: $p:literal,
        n: $n:literal, b: $b:literal, x: $x:literal, y: $y:literal, $(cofactor: $cofactor:literal,)?
    })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum $curve {}

            field!(impl $curve, ORDER, $n);
            field!(impl $curve, BASE, $p);

            impl Subgroup for $curve {
                type Order = field!(type $curve, ORDER, $n);
                const COFACTOR: Option<[u64; limbs_of($n)]> =
                    [$(Some(limbs_from_hex($cofactor)),)? None][0];
            }

            impl Parameters for $curve {
                type Base = field!(type $curve, BASE, $p $(, $field)?);
                const B: <Self::Base as Field>::Limbs = limbs_from_hex($b);
                const GENERATOR: [<Self::Base as Field>::Limbs; 2] =
                    [limbs_from_hex($x), limbs_from_hex($y)];
            }
        )+

        /// Hands a line for each curve to the macro `$consumer`.
        macro_rules! with_prime_curves {
            ($consumer:ident) => { $consumer! { $($curve: $name, $hash $(, #[$inline])?;)+ } };
        }

        /// Likewise for those with an OID.
        #[allow(unused_macros, reason = "only some features use it")]
        macro_rules! with_nist_curves {
            ($consumer:ident) => { $consumer! { $($($curve: $oid, $root;)?)+ } };
        }

        #[allow(unused_imports)]
        pub(crate) use {with_nist_curves, with_prime_curves};
    };
}

include!("named_table.rs");
