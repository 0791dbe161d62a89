//! What can go wrong.

use core::fmt;

/// Why a key or signature was refused, or could not be made. The `signature` traits give it as the
/// source of their own error.
///
/// ```
/// use tatu_picnic::{Error, L1Fs, VerifyingKey};
///
/// let refusal = VerifyingKey::from_bytes(L1Fs, &[1; 9]);
/// assert_eq!(refusal, Err(Error::KeyLength { expected: 33, found: 9 }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No parameter set has that name.
    UnknownName,
    /// A picnic3 signature reveals its signing key, so those sets sign only in [`hazmat`](crate::hazmat).
    VerifyOnly,
    /// A key does not have its parameter set's length.
    KeyLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// The bytes for a new key do not have the parameter set's length.
    SeedLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length they have.
        found: usize,
    },
    /// A key's first byte is not its parameter set's id.
    KeyId {
        /// The parameter set's id.
        expected: u8,
        /// The key's first byte.
        found: u8,
    },
    /// A key has a padding bit set.
    KeyEncoding,
    /// A secret key does not take its public half's plaintext to the ciphertext.
    KeyMismatch,
    /// A signature does not have the length that its challenge implies.
    SignatureLength,
    /// A signature has a padding bit set, or a challenge of 3.
    SignatureEncoding,
    /// The signature is not this key's signature of this message.
    InvalidSignature,
    /// The random number generator failed.
    Rng,
    /// The message was not the same when it was read for the second time.
    MessageChanged,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName => f.write_str("no Picnic parameter set has that name"),
            Self::VerifyOnly => f.write_str(
                "picnic3 is for verifying only, since its signatures reveal the signing key",
            ),
            Self::KeyLength { expected, found } => {
                write!(f, "the key has {found} bytes instead of {expected}")
            }
            Self::SeedLength { expected, found } => {
                write!(f, "the key and plaintext have {found} bytes instead of {expected}")
            }
            Self::KeyId { expected, found } => {
                write!(f, "the key starts with the id {found} instead of its set's {expected}")
            }
            Self::KeyEncoding => f.write_str("the key has a padding bit set"),
            Self::KeyMismatch => f.write_str("the secret key's public half is not its own"),
            Self::SignatureLength => {
                f.write_str("the signature does not have the length that its challenge implies")
            }
            Self::SignatureEncoding => f.write_str("the signature's encoding is malformed"),
            Self::InvalidSignature => f.write_str("the signature does not match key and message"),
            Self::Rng => f.write_str("the random number generator failed"),
            Self::MessageChanged => f.write_str("the message changed between its two readings"),
        }
    }
}

impl core::error::Error for Error {}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}
