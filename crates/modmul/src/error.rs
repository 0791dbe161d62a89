//! What can go wrong.

use core::fmt;

/// Why a modulus or an operand was refused.
///
/// ```
/// use tatu_modmul::{Error, Fixed, Modulus};
///
/// let refusal = Modulus::<Fixed<1>>::from_be_bytes(&[1; 9]).unwrap_err();
/// assert!(matches!(refusal, Error::ModulusTooLarge { most_bits: 64, .. }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The modulus is 0 or 1.
    ModulusTooSmall,
    /// The modulus is even, and the method needs an odd one.
    EvenModulus,
    /// The modulus does not fit its size.
    #[non_exhaustive]
    ModulusTooLarge {
        /// The most bits that it may have.
        most_bits: usize,
    },
    /// An operand is not below the modulus.
    Unreduced,
    /// An output has fewer bytes than the modulus.
    #[non_exhaustive]
    OutputLength {
        /// The fewest bytes that it may have.
        needed: usize,
    },
    /// A multipartite method was given fewer than 2 parts or more than 8.
    #[non_exhaustive]
    PartsOutOfRange {
        /// How many it was given.
        parts: usize,
    },
    /// A threaded multiplier was given no threads.
    NoThreads,
    /// The two lists of a batch are not equally long.
    #[non_exhaustive]
    BatchLengths {
        /// The length of the first.
        left: usize,
        /// The length of the second.
        right: usize,
    },
    /// A residue met a multiplier, or another residue, of a different modulus or form.
    DifferentModuli,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ModulusTooSmall => f.write_str("the modulus must be at least 2"),
            Self::EvenModulus => {
                f.write_str("this method needs an odd modulus; Barrett's takes any")
            }
            Self::ModulusTooLarge { most_bits } => {
                write!(f, "the modulus has more than {most_bits} bits")
            }
            Self::Unreduced => {
                f.write_str("the operand is not below the modulus; `reduce` takes any")
            }
            Self::OutputLength { needed } => write!(f, "the output needs at least {needed} bytes"),
            Self::PartsOutOfRange { parts } => {
                write!(f, "a multipartite method takes 2 to 8 parts, not {parts}")
            }
            Self::NoThreads => f.write_str("at least one thread is needed; the caller counts"),
            Self::BatchLengths { left, right } => {
                write!(f, "a batch's lists must be equally long, but have {left} and {right} items")
            }
            Self::DifferentModuli => {
                f.write_str("the residue belongs to a different modulus or form")
            }
        }
    }
}

impl core::error::Error for Error {}
