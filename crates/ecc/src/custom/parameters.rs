//! The numbers that define a curve, and what can be wrong with them.

use core::fmt;

use tatu_modmul::Multiplier;
use tatu_simd_util::wiped::with_scratch;

use super::bytes::{add_product, trim_vartime, with_bytes_of};

/// A curve but for its prime, which is the modulus of its field. Numbers are big-endian, and may be
/// short or have leading zeros. The [module's page](super) has an example.
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a> {
    /// The coefficient of `x`, below the prime.
    pub a: &'a [u8],
    /// The constant term, below the prime.
    pub b: &'a [u8],
    /// The generator's `x` and `y`.
    pub generator: [&'a [u8]; 2],
    /// The generator's order `n`, a prime.
    pub order: &'a [u8],
    /// The number of points over `n`.
    pub cofactor: &'a [u8],
}

impl Parameters<'_> {
    /// Whether `N`, the cofactor times the order, is within `2·sqrt(p)` of `p + 1`. With
    /// `q = p - 1`, that is `q^2 + N^2 <= 2qN + 4N`.
    pub(super) fn meets_hasse_bound(&self, field: &impl Multiplier) -> bool {
        let (order, cofactor) = (trim_vartime(self.order), trim_vartime(self.cofactor));
        let len = field.modulus().byte_len() + 2;
        if order.len() + cofactor.len() > len {
            return false;
        }
        with_scratch(len, |count| {
            add_product(count, order, cofactor);
            with_bytes_of(&-field.one(), |q| {
                with_scratch(2 * len + 1, |left| {
                    add_product(left, q, q);
                    add_product(left, count, count);
                    with_scratch(left.len(), |right| {
                        [q, q, &[4][..]].iter().for_each(|term| add_product(right, term, count));
                        left <= right
                    })
                })
            })
        })
    }
}

/// Why a curve was refused.
///
/// ```
/// use tatu_ecc::P521;
/// use tatu_ecc::custom::{ParameterError, prime_of};
/// use tatu_ecc::tatu_modmul::Fixed;
///
/// assert_eq!(prime_of::<P521, Fixed<8>>(), Err(ParameterError::SizeTooSmall));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterError {
    /// The field's modulus is not a prime above 3.
    FieldNotPrime,
    /// `a` or `b` is not below the prime.
    UnreducedCoefficient,
    /// `4a^3 + 27b^2` is 0.
    Singular,
    /// A coordinate of the generator is not below the prime, or it is not on the curve.
    GeneratorNotOnCurve,
    /// The order is not a prime.
    OrderNotPrime,
    /// The generator has another order.
    WrongOrder,
    /// The cofactor times the order is outside Hasse's bound.
    WrongCofactor,
    /// The prime or the order does not fit the multiplier's size. The order can have a bit more
    /// than the prime.
    SizeTooSmall,
    /// The field's modulus is not the named curve's prime.
    WrongField,
}

impl fmt::Display for ParameterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FieldNotPrime => "the field's modulus is not a prime above 3",
            Self::UnreducedCoefficient => "a and b must be below the prime",
            Self::Singular => "the curve is singular: 4a^3 + 27b^2 is 0",
            Self::GeneratorNotOnCurve => "the generator is not on the curve",
            Self::OrderNotPrime => "the order is not a prime",
            Self::WrongOrder => "the generator does not have the given order",
            Self::WrongCofactor => "the cofactor times the order is outside Hasse's bound",
            Self::SizeTooSmall => "the prime or the order needs a size with more limbs",
            Self::WrongField => "the field's modulus is not the named curve's prime",
        })
    }
}

impl core::error::Error for ParameterError {}
