//! What can go wrong.

use core::fmt;

/// Why a key or signature was refused, or could not be made.
///
/// ```
/// use tatu_slh_dsa::{Error, Sha2_128s, VerifyingKey};
///
/// let refusal = VerifyingKey::from_bytes(Sha2_128s, &[0; 9]);
/// assert_eq!(refusal, Err(Error::KeyLength { expected: 32, found: 9 }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No parameter set has that name.
    UnknownName,
    /// A key does not have its parameter set's length.
    KeyLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// Seeds or signing randomness do not have the parameter set's length.
    SeedLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length they have.
        found: usize,
    },
    /// A signature does not have its parameter set's length.
    SignatureLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// A digest does not have its pre-hash function's length.
    DigestLength {
        /// The length that the function gives.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// A context has more than 255 bytes.
    ContextLength {
        /// The length it has.
        found: usize,
    },
    /// A key's OID is not SLH-DSA's, or is that of another set than the key's type names.
    OtherAlgorithm,
    /// A key's algorithm has parameters, or its public key is no whole number of bytes.
    KeyEncoding,
    /// The public half of a secret key is not its own: the key is damaged, or of another set.
    KeyMismatch,
    /// The key is restricted to another [`Mode`](crate::Mode) or pre-hash function.
    WrongMode,
    /// The message was not the same when it was read for the second time.
    MessageChanged,
    /// The signature is not this key's signature of this message in this context.
    InvalidSignature,
    /// The random number generator failed.
    Rng,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName => f.write_str("no SLH-DSA parameter set has that name"),
            Self::KeyLength { expected, found } => {
                write!(f, "the key has {found} bytes instead of {expected}")
            }
            Self::SeedLength { expected, found } => {
                write!(f, "the seeds have {found} bytes instead of {expected}")
            }
            Self::SignatureLength { expected, found } => {
                write!(f, "the signature has {found} bytes instead of {expected}")
            }
            Self::DigestLength { expected, found } => {
                write!(f, "the digest has {found} bytes instead of {expected}")
            }
            Self::ContextLength { found } => {
                write!(f, "the context has {found} bytes, and may have 255 at most")
            }
            Self::OtherAlgorithm => f.write_str("the key is of another algorithm or parameter set"),
            Self::KeyEncoding => f.write_str("the key is not encoded as RFC 9909 says"),
            Self::KeyMismatch => f.write_str("the secret key's public half is not its own"),
            Self::WrongMode => {
                f.write_str("the key is restricted to another mode or pre-hash function")
            }
            Self::MessageChanged => f.write_str("the message changed between its two readings"),
            Self::InvalidSignature => {
                f.write_str("the signature does not match key, message and context")
            }
            Self::Rng => f.write_str("the random number generator failed"),
        }
    }
}

impl core::error::Error for Error {}

/// With the feature `alloc`, the result has this error as its source.
impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        tatu_common::refusal(error)
    }
}
