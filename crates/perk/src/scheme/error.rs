//! What can go wrong.

use core::fmt;

/// Why a key or signature was refused, or could not be made.
///
/// ```
/// use tatu_perk::{Error, IFast3, VerifyingKey};
///
/// let refusal = VerifyingKey::from_bytes(IFast3, &[0; 9]);
/// assert_eq!(refusal, Err(Error::KeyLength { expected: 148, found: 9 }));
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
    /// A public key has a padding bit set, or an entry above 1020.
    KeyEncoding,
    /// The public half of a secret key is not its own, or is of the other version.
    KeyMismatch,
    /// The public seed gives linearly dependent vectors, which has a probability below 2^-760.
    DependentVectors,
    /// A signature has a padding bit set, an entry above 1020, or a false permutation.
    SignatureEncoding,
    /// The signature is not this key's signature of this message.
    InvalidSignature,
    /// The random number generator failed.
    Rng,
    /// A signature that was begun before a fork was to be finished in the child.
    Forked,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName => f.write_str("no PERK parameter set has that name"),
            Self::KeyLength { expected, found } => {
                write!(f, "the key has {found} bytes instead of {expected}")
            }
            Self::SeedLength { expected, found } => {
                write!(f, "the seeds have {found} bytes instead of {expected}")
            }
            Self::SignatureLength { expected, found } => {
                write!(f, "the signature has {found} bytes instead of {expected}")
            }
            Self::KeyEncoding => {
                f.write_str("the key has a padding bit set or an entry above 1020")
            }
            Self::KeyMismatch => f.write_str("the secret key's public half is not its own"),
            Self::DependentVectors => f.write_str("the public seed gives dependent vectors"),
            Self::SignatureEncoding => f.write_str("the signature's encoding is malformed"),
            Self::InvalidSignature => f.write_str("the signature does not match key and message"),
            Self::Rng => f.write_str("the random number generator failed"),
            Self::Forked => {
                f.write_str("a signature begun before a fork cannot be finished after it")
            }
        }
    }
}

impl core::error::Error for Error {}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}
