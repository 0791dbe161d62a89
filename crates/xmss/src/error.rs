//! What can go wrong.

use core::fmt;

/// Why a key or signature was refused, or could not be made.
///
/// ```
/// use tatu_xmss::{Error, Scheme, VerifyingKey};
///
/// assert_eq!(VerifyingKey::from_bytes(Scheme::Xmss, &[0; 68]), Err(Error::UnknownOid(0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No parameter set has that name.
    UnknownName,
    /// No parameter set of the scheme has this OID.
    UnknownOid(u32),
    /// A key is too short or too long for its parameter set.
    #[non_exhaustive]
    KeyLength {
        /// The length it has.
        found: usize,
    },
    /// The seeds are not three times the hash length.
    #[non_exhaustive]
    SeedLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length they have.
        found: usize,
    },
    /// A signature does not have its parameter set's length.
    #[non_exhaustive]
    SignatureLength {
        /// The length that the parameter set needs.
        expected: usize,
        /// The length it has.
        found: usize,
    },
    /// An index is beyond the last that the key has.
    IndexOutOfRange,
    /// The signature is not this key's signature of this message.
    InvalidSignature,
    /// A key's encoding is malformed.
    Encoding,
    /// A well-formed key belongs to another algorithm.
    OtherAlgorithm,
    /// The secret seeds do not give the key's public root.
    KeyMismatch,
    /// The random number generator failed.
    Rng,
    /// The progress callback asked to stop.
    Cancelled,
    /// A new signature failed its own verification, and was withheld.
    Fault,
    /// A key's OID is not that of the set which its type names.
    OtherSet,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName => f.write_str("no XMSS or XMSS^MT parameter set has that name"),
            Self::UnknownOid(oid) => write!(f, "no parameter set has the OID {oid:#010x}"),
            Self::KeyLength { found } => {
                write!(f, "the key has {found} bytes, which does not fit its parameter set")
            }
            Self::SeedLength { expected, found } => {
                write!(f, "the seeds have {found} bytes instead of {expected}")
            }
            Self::SignatureLength { expected, found } => {
                write!(f, "the signature has {found} bytes instead of {expected}")
            }
            Self::IndexOutOfRange => f.write_str("the index is beyond the key's last"),
            Self::InvalidSignature => f.write_str("the signature does not match key and message"),
            Self::Encoding => f.write_str("the key's encoding is malformed"),
            Self::OtherAlgorithm => f.write_str("the key is not an XMSS or XMSS^MT key"),
            Self::OtherSet => f.write_str("the key is of another parameter set"),
            Self::KeyMismatch => f.write_str("the secret seeds do not give the key's public root"),
            Self::Rng => f.write_str("the random number generator failed"),
            Self::Cancelled => f.write_str("the work was cancelled"),
            Self::Fault => f.write_str(
                "the new signature failed its own verification and was withheld: \
                 suspect this machine's memory",
            ),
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
