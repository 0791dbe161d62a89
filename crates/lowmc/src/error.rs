//! What can go wrong.

use core::fmt;

/// The largest block size, key size and number of rounds.
pub(crate) const LIMIT: usize = 1024;

/// Why parameters, keys or blocks were refused. A refused call changes nothing.
///
/// ```
/// use tatu_lowmc::{Error, Parameters};
///
/// assert_eq!(Parameters::new(128, 128, 43, 4), Err(Error::Sboxes { most: 42 }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A name is not of the form `n-k-r` or `n-k-r-mM`.
    MalformedName,
    /// A name `n-k-r` is not one of the six, so it does not say how many S-boxes there are.
    UnknownName,
    /// The block size is not from 3 to 1024 bits.
    BlockBits,
    /// The key size is not from 1 to 1024 bits.
    KeyBits,
    /// There are no S-boxes, or more than fit a block.
    Sboxes {
        /// A third of the block size.
        most: usize,
    },
    /// There are not from 1 to 1024 rounds.
    Rounds,
    /// The keys are not one key, or one for each block.
    KeyLength {
        /// The bytes that they need.
        expected: usize,
        /// The bytes that they have.
        found: usize,
    },
    /// The data is not a whole number of blocks.
    DataLength {
        /// The bytes in a block.
        block_len: usize,
        /// The bytes that the data has.
        found: usize,
    },
    /// An unused bit at the end of a key is set.
    KeyPadding {
        /// Which key, from 0.
        index: usize,
    },
    /// An unused bit at the end of a block is set.
    BlockPadding {
        /// Which block, from 0.
        index: usize,
    },
    /// A name ends in one number of S-boxes, and another was given with it.
    ConflictingSboxes,
    /// The input of a matrix or an S-box layer does not have its length.
    InputLength {
        /// The bytes that it needs.
        expected: usize,
        /// The bytes that it has.
        found: usize,
    },
    /// An unused bit at the end of the input of a matrix or an S-box layer is set.
    InputPadding,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MalformedName => f.write_str("an instance is named n-k-r, such as 129-129-4, or with its S-boxes as in 256-80-12-m49"),
            Self::UnknownName => {
                f.write_str("outside the six Picnic instances, the number of S-boxes must be given")
            }
            Self::BlockBits => write!(f, "the block size must be from 3 to {LIMIT} bits"),
            Self::KeyBits => write!(f, "the key size must be from 1 to {LIMIT} bits"),
            Self::Sboxes { most } => {
                write!(
                    f,
                    "the number of S-boxes must be from 1 to {most}, a third of the block size"
                )
            }
            Self::Rounds => write!(f, "the number of rounds must be from 1 to {LIMIT}"),
            Self::KeyLength { expected, found } => {
                write!(f, "there are {found} bytes of key instead of {expected}")
            }
            Self::DataLength { block_len, found } => {
                write!(f, "{found} bytes are not a whole number of {block_len}-byte blocks")
            }
            Self::ConflictingSboxes => f.write_str("the name has another number of S-boxes than was given"),
            Self::InputLength { expected, found } => write!(f, "the input has {found} bytes instead of {expected}"),
            Self::InputPadding => f.write_str("the input has a padding bit set"),
            Self::KeyPadding { index } => write!(f, "key {index} has a padding bit set"),
            Self::BlockPadding { index } => write!(f, "block {index} has a padding bit set"),
        }
    }
}

impl core::error::Error for Error {}
