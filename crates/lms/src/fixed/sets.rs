//! The pairs of type codes as types.

use core::fmt::Debug;

use tatu_simd_util::hash::stream::{Sha256, Shake256};

use crate::Level;
use crate::encoding::Codes;
use crate::verification::Verifier;

/// A pair of type codes as a type. It is sealed.
///
/// [`Sha256_M32_H10_W8`] is `LMS-SHA256_M32_H10_W8`.
///
/// ```
/// use tatu_lms::fixed::{Parameters, Sha256_M32_H10_W8};
///
/// let signature = [0u8; Sha256_M32_H10_W8::LEVEL.bare_signature_len()];
/// assert_eq!(signature.len(), 1452);
/// ```
pub trait Parameters: Verifier + Copy + Debug + Eq + Send + Sync + 'static {
    /// The pair as a value.
    const LEVEL: Level;
}

macro_rules! sets {
    ($($Function:ident $lms:literal: $($Set:ident $ots:literal)+;)+) => {$($(
        #[doc = concat!("The LMS type ", $lms, " with the LM-OTS type ", $ots, ".")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types, reason = "it is the standard's name")]
        pub struct $Set;

        impl Parameters for $Set {
            const LEVEL: Level = match Level::from_codes($lms, $ots) {
                Ok(level) => level,
                Err(_) => panic!("the codes are not a pair"),
            };
        }

        impl Codes for $Set {
            const ONLY: Option<Level> = Some(Self::LEVEL);
        }

        impl Verifier for $Set {
            type Function = $Function;
        }
    )+)+};
}

sets! {
    Sha256 5: Sha256_M32_H5_W1 1  Sha256_M32_H5_W2 2  Sha256_M32_H5_W4 3  Sha256_M32_H5_W8 4;
    Sha256 6: Sha256_M32_H10_W1 1  Sha256_M32_H10_W2 2  Sha256_M32_H10_W4 3  Sha256_M32_H10_W8 4;
    Sha256 7: Sha256_M32_H15_W1 1  Sha256_M32_H15_W2 2  Sha256_M32_H15_W4 3  Sha256_M32_H15_W8 4;
    Sha256 8: Sha256_M32_H20_W1 1  Sha256_M32_H20_W2 2  Sha256_M32_H20_W4 3  Sha256_M32_H20_W8 4;
    Sha256 9: Sha256_M32_H25_W1 1  Sha256_M32_H25_W2 2  Sha256_M32_H25_W4 3  Sha256_M32_H25_W8 4;
    Sha256 10: Sha256_M24_H5_W1 5  Sha256_M24_H5_W2 6  Sha256_M24_H5_W4 7  Sha256_M24_H5_W8 8;
    Sha256 11: Sha256_M24_H10_W1 5  Sha256_M24_H10_W2 6  Sha256_M24_H10_W4 7  Sha256_M24_H10_W8 8;
    Sha256 12: Sha256_M24_H15_W1 5  Sha256_M24_H15_W2 6  Sha256_M24_H15_W4 7  Sha256_M24_H15_W8 8;
    Sha256 13: Sha256_M24_H20_W1 5  Sha256_M24_H20_W2 6  Sha256_M24_H20_W4 7  Sha256_M24_H20_W8 8;
    Sha256 14: Sha256_M24_H25_W1 5  Sha256_M24_H25_W2 6  Sha256_M24_H25_W4 7  Sha256_M24_H25_W8 8;
    Shake256 15: Shake_M32_H5_W1 9  Shake_M32_H5_W2 10  Shake_M32_H5_W4 11  Shake_M32_H5_W8 12;
    Shake256 16: Shake_M32_H10_W1 9  Shake_M32_H10_W2 10  Shake_M32_H10_W4 11  Shake_M32_H10_W8 12;
    Shake256 17: Shake_M32_H15_W1 9  Shake_M32_H15_W2 10  Shake_M32_H15_W4 11  Shake_M32_H15_W8 12;
    Shake256 18: Shake_M32_H20_W1 9  Shake_M32_H20_W2 10  Shake_M32_H20_W4 11  Shake_M32_H20_W8 12;
    Shake256 19: Shake_M32_H25_W1 9  Shake_M32_H25_W2 10  Shake_M32_H25_W4 11  Shake_M32_H25_W8 12;
    Shake256 20: Shake_M24_H5_W1 13  Shake_M24_H5_W2 14  Shake_M24_H5_W4 15  Shake_M24_H5_W8 16;
    Shake256 21: Shake_M24_H10_W1 13  Shake_M24_H10_W2 14  Shake_M24_H10_W4 15  Shake_M24_H10_W8 16;
    Shake256 22: Shake_M24_H15_W1 13  Shake_M24_H15_W2 14  Shake_M24_H15_W4 15  Shake_M24_H15_W8 16;
    Shake256 23: Shake_M24_H20_W1 13  Shake_M24_H20_W2 14  Shake_M24_H20_W4 15  Shake_M24_H20_W8 16;
    Shake256 24: Shake_M24_H25_W1 13  Shake_M24_H25_W2 14  Shake_M24_H25_W4 15  Shake_M24_H25_W8 16;
}
