//! The 80 pairs of type codes that a tree can have.

use core::fmt;

use tatu_simd_util::hash::stream::Name;

use crate::Error;

/// The longest hash value, `n`, of any tree.
pub(crate) const MAX_N: usize = 32;
/// The most chains, `p`, of any one-time key.
pub(crate) const MAX_CHAINS: usize = tatu_common::chains::Base2::chains(MAX_N);
/// The bytes of a tree's identifier, `I`.
pub(crate) const ID_LEN: usize = 16;

/// A hash function and its output length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Sha256M32,
    Sha256M24,
    ShakeM32,
    ShakeM24,
}

impl Family {
    /// In the order of their type codes.
    const ALL: [Self; 4] = [Self::Sha256M32, Self::Sha256M24, Self::ShakeM32, Self::ShakeM24];

    #[inline(always)]
    pub(crate) const fn n(self) -> usize {
        if matches!(self, Self::Sha256M32 | Self::ShakeM32) { 32 } else { 24 }
    }

    #[inline(always)]
    pub(crate) const fn function(self) -> Name {
        if matches!(self, Self::Sha256M32 | Self::Sha256M24) {
            Name::Sha256
        } else {
            Name::Shake256
        }
    }

    /// How the name of a parameter set begins.
    pub(crate) const fn prefix(self) -> &'static str {
        ["LMS-SHA256_M32_", "LMS-SHA256_M24_", "LMS-SHAKE_M32_", "LMS-SHAKE_M24_"][self as usize]
    }
}

/// Evaluates `$body` with `$Digits` as the type of a level's Winternitz digits.
macro_rules! with_digits {
    ($level:expr, $Digits:ident => $body:expr) => {
        with_digits!($level, $Digits, $body, 1 Base2, 2 Base4, 4 Base16, _ Base256)
    };
    ($level:expr, $Digits:ident, $body:expr, $($width:tt $Base:ident),+) => {
        match $level.width() {
            $($width => {
                type $Digits = tatu_common::chains::$Base;
                $body
            })+
        }
    };
}
pub(crate) use with_digits;

/// The parameters of the trees in one level of a key: an LMS type and an LM-OTS type with the same hash.
/// It displays as the name of the [`ParameterSet`](crate::ParameterSet) that has only this level.
///
/// ```
/// let level = tatu_lms::Level::from_codes(12, 7)?;
/// assert_eq!(level.to_string(), "LMS-SHA256_M24_H15_W4");
/// assert_eq!((level.hash_len(), level.height(), level.width()), (24, 15, 4));
/// assert_eq!((level.bare_public_key_len(), level.bare_signature_len()), (48, 1620));
/// # Ok::<(), tatu_lms::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Level {
    pub(crate) family: Family,
    height: u8,
    width: u8,
}

impl Level {
    /// All 80, in the order of their LMS codes and then of their LM-OTS codes.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (5..25).flat_map(|lms| (1..17).filter_map(move |ots| Self::from_codes(lms, ots).ok()))
    }

    /// The level with these two type codes, which open a bare public key.
    pub const fn from_codes(lms: u32, ots: u32) -> Result<Self, Error> {
        // Each family has five heights from the LMS code 5 on, and four widths from the LM-OTS code 1 on.
        let (tree, one_time) = (lms.wrapping_sub(5), ots.wrapping_sub(1));
        if tree >= 20 {
            Err(Error::UnknownLmsCode(lms))
        } else if one_time >= 16 {
            Err(Error::UnknownOtsCode(ots))
        } else if tree / 5 != one_time / 4 {
            Err(Error::MixedHashes)
        } else {
            let family = Family::ALL[tree as usize / 5];
            Ok(Self { family, height: 5 + tree as u8 % 5 * 5, width: 1 << (one_time % 4) })
        }
    }

    /// The LMS type code, which names the hash and the height.
    #[inline(always)]
    pub const fn lms_code(self) -> u32 {
        4 + 5 * self.family as u32 + self.height() / 5
    }

    /// The LM-OTS type code, which names the hash and the width.
    #[inline(always)]
    pub const fn ots_code(self) -> u32 {
        1 + 4 * self.family as u32 + self.width.trailing_zeros()
    }

    /// The bytes in a hash value or a seed, `n`: 24 or 32.
    #[inline(always)]
    pub const fn hash_len(self) -> usize {
        self.family.n()
    }

    /// The height of a tree, `h`: 5, 10, 15, 20 or 25.
    #[inline(always)]
    pub const fn height(self) -> u32 {
        self.height as u32
    }

    /// The bits that one chain signs, `w`: 1, 2, 4 or 8.
    #[inline(always)]
    pub const fn width(self) -> u32 {
        self.width as u32
    }

    /// The bytes in one tree's public key.
    #[inline(always)]
    pub const fn bare_public_key_len(self) -> usize {
        8 + ID_LEN + self.hash_len()
    }

    /// The bytes in one tree's signature.
    #[inline(always)]
    pub const fn bare_signature_len(self) -> usize {
        self.one_time_len() + self.height as usize * self.hash_len()
    }

    /// The bytes of a signature before its path: `q`, the LM-OTS code, `C`, the chains' values and the LMS code.
    #[inline(always)]
    pub(crate) const fn one_time_len(self) -> usize {
        12 + (1 + self.chains()) * self.hash_len()
    }

    /// The chains of a one-time key, `p`.
    #[inline(always)]
    pub(crate) const fn chains(self) -> usize {
        with_digits!(self, Digits => match self.hash_len() {
            32 => const { Digits::chains(32) },
            _ => const { Digits::chains(24) },
        })
    }

    /// The steps from a chain's start to its end.
    #[inline(always)]
    pub(crate) const fn steps(self) -> u8 {
        u8::MAX >> (8 - self.width)
    }

    /// Both codes, as they open a public key.
    #[inline(always)]
    pub(crate) const fn codes(self) -> [u8; 8] {
        ((self.lms_code() as u64) << 32 | self.ots_code() as u64).to_be_bytes()
    }

    /// Reads what [`codes`](Self::codes) gives.
    pub(crate) fn decode(codes: [u8; 8]) -> Result<Self, Error> {
        let both = u64::from_be_bytes(codes);
        Self::from_codes((both >> 32) as u32, both as u32)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}H{}_W{}", self.family.prefix(), self.height, self.width)
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
