//! What can go wrong.

use core::fmt;

/// Why an input was refused, or an operation failed.
///
/// ```
/// use tatu_ecc::{Error, P256, Point};
///
/// assert_eq!(Point::<P256>::from_coordinates(&[1], &[1]), Err(Error::NotOnCurve));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are no SEC1 point of this curve: the first byte or the length is wrong.
    PointEncoding,
    /// A coordinate is not below the prime, or the point is not on the curve.
    NotOnCurve,
    /// The point is on the curve, but is no multiple of the generator.
    NotInSubgroup,
    /// The point is the identity, which is no key and no shared secret.
    Identity,
    /// A scalar is not below the order, or a secret key or nonce is 0.
    ScalarOutOfRange,
    /// A secret key has not the length of the curve's scalars.
    KeyLength {
        /// The length in bytes that it must have.
        expected: usize,
    },
    /// The bytes are no signature for this curve.
    SignatureEncoding,
    /// The signature is not valid for this key and message.
    InvalidSignature,
    /// A hash has fewer than 16 bytes, and so is no digest of a safe hash function.
    HashTooShort,
    /// The random number generator failed.
    Rng,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PointEncoding => {
                "this is no SEC1 point of the curve: its first byte or length is wrong"
            }
            Self::NotOnCurve => "the point is not on the curve",
            Self::NotInSubgroup => "the point is not in the generator's subgroup",
            Self::Identity => "the point is the identity",
            Self::ScalarOutOfRange => {
                "the scalar is 0 where it may not be, or is not below the order"
            }
            Self::KeyLength { expected } => return write!(f, "a secret key has {expected} bytes"),
            Self::SignatureEncoding => "this is no well-formed signature for the curve",
            Self::InvalidSignature => "the signature is not valid for this key and message",
            Self::HashTooShort => "the hash has fewer than 16 bytes",
            Self::Rng => "the random number generator failed",
        })
    }
}

impl core::error::Error for Error {}

impl From<Error> for signature::Error {
    #[cfg(feature = "alloc")]
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }

    #[cfg(not(feature = "alloc"))]
    fn from(_: Error) -> Self {
        Self::new()
    }
}
