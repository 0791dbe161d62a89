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
    #[non_exhaustive]
    KeyLength {
        /// The length in bytes that it must have.
        expected: usize,
    },
    /// A key file is damaged, or is none of PKCS#8, SEC1 and SubjectPublicKeyInfo.
    KeyEncoding,
    /// The text has no PEM block with a key.
    NoKey,
    /// The text has several different keys.
    SeveralKeys,
    /// The file has a public key where a secret key is needed.
    NotSecretKey,
    /// The file has a secret key where a public key is needed.
    NotPublicKey,
    /// The key is encrypted, in PKCS#8's way or with PEM headers.
    EncryptedKey,
    /// The public key that is stored with a secret key is not its own.
    KeyMismatch,
    /// The file does not say which curve the key is on.
    UnnamedCurve,
    /// The key is on another curve.
    #[non_exhaustive]
    OtherCurve {
        /// Such as `secp256k1`, if the curve is a common one.
        name: Option<&'static str>,
    },
    /// The key is for another algorithm.
    #[non_exhaustive]
    OtherAlgorithm {
        /// Such as `RSA`, if the algorithm is a common one.
        name: Option<&'static str>,
    },
    /// The key is in a format that is not read.
    #[non_exhaustive]
    OtherFormat {
        /// Such as `OpenSSH`.
        name: &'static str,
    },
    /// The bytes are no signature for this curve.
    SignatureEncoding,
    /// The signature is not valid for this key and message.
    InvalidSignature,
    /// A hash has fewer than 16 bytes, and so is no digest of a safe hash function.
    HashTooShort,
    /// An output is too short.
    #[non_exhaustive]
    OutputLength {
        /// The fewest bytes that it may have.
        needed: usize,
    },
    /// The random number generator failed.
    Rng,
    /// Two lists of a batch differ in length, and so do not pair up.
    #[non_exhaustive]
    BatchLengths {
        /// The length of the first.
        left: usize,
        /// The length of the second.
        right: usize,
    },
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
            Self::KeyEncoding => "the key is damaged or cut short, or is not PKCS#8, SEC1 or SPKI",
            Self::NoKey => "there is no PEM block with a key",
            Self::SeveralKeys => "the file holds several different keys",
            Self::NotSecretKey => "this is a public key, and a secret key is needed",
            Self::NotPublicKey => "this is a secret key, and a public key is needed",
            Self::EncryptedKey => "the key is encrypted",
            Self::KeyMismatch => "the stored public key does not match the secret key",
            Self::UnnamedCurve => "the key does not name its curve",
            Self::OtherCurve { name: None } => "the key is on another curve",
            Self::OtherCurve { name: Some(name) } => {
                return write!(f, "the key is on another curve, {name}");
            }
            Self::OtherAlgorithm { name: None } => "the key's algorithm is not supported",
            Self::OtherAlgorithm { name: Some(name) } => {
                return write!(f, "the key's algorithm, {name}, is not supported");
            }
            Self::OtherFormat { name } => {
                return write!(f, "the key is in the {name} format, which is not supported");
            }
            Self::SignatureEncoding => "this is no well-formed signature for the curve",
            Self::InvalidSignature => "the signature is not valid for this key and message",
            Self::HashTooShort => "the hash has fewer than 16 bytes",
            Self::BatchLengths { left, right } => {
                return write!(
                    f,
                    "a batch's lists have {left} and {right} items, and do not pair up"
                );
            }
            Self::OutputLength { needed } => {
                return write!(f, "the output needs at least {needed} bytes");
            }
            Self::Rng => "the random number generator failed",
        })
    }
}

impl core::error::Error for Error {}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        tatu_common::refusal(error)
    }
}
