//! What can go wrong.

use core::fmt;

/// Why a key or signature was refused, or could not be made.
///
/// ```
/// use tatu_lms::{Error, VerifyingKey};
///
/// assert_eq!(VerifyingKey::from_bytes(&[0; 56]), Err(Error::UnknownLmsCode(0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No parameter set has that name.
    UnknownName,
    /// No LMS type has this code.
    UnknownLmsCode(u32),
    /// No LM-OTS type has this code.
    UnknownOtsCode(u32),
    /// The two codes of a tree, or the levels of a parameter set, name different hashes.
    MixedHashes,
    /// A key has this many levels, which is not one to eight.
    LevelCount(u32),
    /// A key of this set would have more than 2^63 indices.
    TooTall,
    /// A key is too short or too long for its type codes.
    #[non_exhaustive]
    KeyLength {
        /// The length it has.
        found: usize,
    },
    /// The seeds are not a hash value and a 16-byte identifier.
    #[non_exhaustive]
    SeedLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length they have.
        found: usize,
    },
    /// A signature does not have the length that the type codes give it.
    #[non_exhaustive]
    SignatureLength {
        /// The length that it needs in HSS's framing.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// A signature ends before its lowest level begins.
    Truncated,
    /// A signature counts other levels than its key has.
    OtherLevels,
    /// A signature has other type codes than its key, or a key than the type that should hold it.
    OtherSet,
    /// An index is beyond the last that the key or the tree has.
    IndexOutOfRange,
    /// The signature is not this key's signature of this message.
    InvalidSignature,
    /// A key's encoding is malformed.
    Encoding,
    /// A well-formed key belongs to another algorithm.
    OtherAlgorithm,
    /// The secret seed does not give the key's public root.
    KeyMismatch,
    /// The random number generator failed.
    Rng,
    /// The progress callback asked to stop.
    Cancelled,
    /// A new signature failed its own verification, and was withheld.
    Fault,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName => f.write_str("no LMS or HSS parameter set has that name"),
            Self::UnknownLmsCode(code) => write!(f, "no LMS type has the code {code}"),
            Self::UnknownOtsCode(code) => write!(f, "no LM-OTS type has the code {code}"),
            Self::MixedHashes => f.write_str("the type codes name different hashes"),
            Self::LevelCount(count) => write!(f, "HSS has one to eight levels, and not {count}"),
            Self::TooTall => f.write_str("a key that signs can have at most 2^63 indices"),
            Self::KeyLength { found } => {
                write!(f, "the key has {found} bytes, which does not fit its type codes")
            }
            Self::SeedLength { expected, found } => {
                write!(f, "SEED and I have {found} bytes instead of {expected}")
            }
            Self::SignatureLength { expected, found } => {
                write!(f, "the signature has {found} bytes instead of {expected}")
            }
            Self::Truncated => f.write_str("the signature ends before its lowest level"),
            Self::OtherLevels => f.write_str("the signature and the key count different levels"),
            Self::OtherSet => f.write_str("the type codes are those of another parameter set"),
            Self::IndexOutOfRange => f.write_str("the index is beyond the key's last"),
            Self::InvalidSignature => f.write_str("the signature does not match key and message"),
            Self::Encoding => f.write_str("the key's encoding is malformed"),
            Self::OtherAlgorithm => f.write_str("the key is not an LMS or HSS key"),
            Self::KeyMismatch => f.write_str("the secret seed does not give the key's public root"),
            Self::Rng => f.write_str("the random number generator failed"),
            Self::Cancelled => f.write_str("the work was cancelled"),
            Self::Fault => {
                f.write_str("the new signature failed its own verification and was withheld")
            }
        }
    }
}

impl core::error::Error for Error {}

#[cfg(feature = "alloc")]
#[doc(hidden)]
impl From<tatu_common::merkle::Cancelled> for Error {
    fn from(_: tatu_common::merkle::Cancelled) -> Self {
        Self::Cancelled
    }
}

/// With the feature `alloc`, the result has this error as its source.
impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        tatu_common::refusal(error)
    }
}
