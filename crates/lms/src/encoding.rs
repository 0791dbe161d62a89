//! Takes keys and signatures apart, without hashing (RFC 8554, sections 5.3, 5.4, 6.1 and 6.2).
//!
//! ```text
//! tree key       = LMS code ‖ LM-OTS code ‖ I ‖ root
//! tree signature = q ‖ LM-OTS code ‖ C ‖ a value of each chain ‖ LMS code ‖ path
//! HSS key        = levels ‖ tree key
//! HSS signature  = levels - 1 ‖ for each lower tree: tree signature of its key ‖ its key
//!                  ‖ tree signature of the message
//! ```
//!
//! Codes and counts have four bytes, big-endian. Nothing here can panic, so a boot ROM links no code for that.

#![allow(
    missing_debug_implementations,
    unreachable_pub,
    reason = "these are public only for a sealed trait"
)]

use tatu_common::SignatureFormat;

use crate::level::ID_LEN;
use crate::params::MAX_LEVELS;
use crate::{Error, Level, ParameterSet};

/// The bytes with which HSS counts levels.
pub(crate) const COUNT_LEN: usize = 4;

/// The pairs of type codes that a verifier takes.
pub trait Codes {
    /// The only level, if there is only one. The optimiser then drops the code for all others.
    const ONLY: Option<Level>;
}

/// Takes every pair.
pub(crate) enum AnyCodes {}

impl Codes for AnyCodes {
    const ONLY: Option<Level> = None;
}

/// One tree's public key.
#[derive(Clone, Copy)]
pub(crate) struct TreeKey<'a> {
    level: Level,
    pub(crate) id: &'a [u8; ID_LEN],
    pub(crate) root: &'a [u8],
}

impl<'a> TreeKey<'a> {
    /// Reads a key in either framing, and gives its number of levels too.
    #[inline(always)]
    pub(crate) fn of_either_framing<C: Codes>(mut bytes: &'a [u8]) -> Result<(Self, u32), Error> {
        let wrong_length = Error::KeyLength { found: bytes.len() };
        // A bare key has 48 or 56 bytes.
        let is_bare = bytes.len().is_multiple_of(8);
        let levels = if is_bare { 1 } else { take_u32(&mut bytes).ok_or(wrong_length)? };
        if !matches!(bytes.len(), 48 | 56) {
            return Err(wrong_length);
        }
        if !(1..=MAX_LEVELS as u32).contains(&levels) {
            return Err(Error::LevelCount(levels));
        }
        let key = Self::take::<C>(&mut bytes, wrong_length)?;
        if bytes.is_empty() { Ok((key, levels)) } else { Err(wrong_length) }
    }

    /// Takes a key off the front of `rest`.
    #[inline(always)]
    fn take<C: Codes>(rest: &mut &'a [u8], too_short: Error) -> Result<Self, Error> {
        let codes = *take_array(rest).ok_or(too_short)?;
        let level = match C::ONLY {
            Some(only) if u64::from_ne_bytes(only.codes()) == u64::from_ne_bytes(codes) => only,
            Some(_) => return Err(Error::OtherSet),
            None => Level::decode(codes)?,
        };
        let id = take_array(rest).ok_or(too_short)?;
        Ok(Self { level, id, root: take(rest, level.hash_len()).ok_or(too_short)? })
    }

    #[inline(always)]
    pub(crate) fn level<C: Codes>(&self) -> Level {
        if let Some(only) = C::ONLY { only } else { self.level }
    }
}

/// One tree's signature.
#[derive(Clone, Copy)]
pub(crate) struct TreeSignature<'a> {
    /// `q`.
    pub(crate) leaf: u32,
    /// `C`.
    pub(crate) randomizer: &'a [u8],
    pub(crate) values: &'a [u8],
    pub(crate) path: &'a [u8],
}

impl<'a> TreeSignature<'a> {
    /// Takes a signature off the front of `rest`.
    #[inline(always)]
    fn take(level: Level, rest: &mut &'a [u8], too_short: Error) -> Result<Self, Error> {
        let n = level.hash_len();
        let check_code = |found: Option<u32>, code| match found {
            Some(found) if found == code => Ok(()),
            Some(_) => Err(Error::OtherSet),
            None => Err(too_short),
        };
        let leaf = take_u32(rest).ok_or(too_short)?;
        check_code(take_u32(rest), level.ots_code())?;
        let randomizer = take(rest, n).ok_or(too_short)?;
        let values = take(rest, level.chains() * n).ok_or(too_short)?;
        check_code(take_u32(rest), level.lms_code())?;
        let path = take(rest, level.height() as usize * n).ok_or(too_short)?;
        if leaf >> level.height() != 0 {
            return Err(Error::IndexOutOfRange);
        }
        Ok(Self { leaf, randomizer, values, path })
    }
}

/// Reads a signature one level at a time, from the top.
pub(crate) struct Reader<'a> {
    whole_len: usize,
    rest: &'a [u8],
    lower_levels: u32,
}

/// The key of a lower tree, and its bytes, which are what the tree above has signed.
pub(crate) type LowerKey<'a> = (TreeKey<'a>, &'a [u8]);

impl<'a> Reader<'a> {
    /// Starts on a signature in either framing, for a key of so many `levels`.
    #[inline(always)]
    pub(crate) fn new(top: Level, levels: u32, signature: &'a [u8]) -> Result<Self, Error> {
        let (found, mut rest) = (signature.len(), signature);
        if levels > 1 || found != top.bare_signature_len() {
            let expected = COUNT_LEN + top.bare_signature_len();
            match take_u32(&mut rest) {
                Some(count) if count == levels - 1 => {}
                // This may be a bare signature that was cut or padded, in which `q` is no count.
                _ if levels == 1 && found != expected => {
                    return Err(Error::SignatureLength { expected, found });
                }
                Some(_) => return Err(Error::OtherLevels),
                None => return Err(Error::Truncated),
            }
        }
        Ok(Self { whole_len: found, rest, lower_levels: levels - 1 })
    }

    /// The signature of the next tree, which has this `level`, and the key that it signs. After the
    /// lowest level there is no key, and nothing may be left.
    #[inline(always)]
    pub(crate) fn next<C: Codes>(
        &mut self,
        level: Level,
    ) -> Result<(TreeSignature<'a>, Option<LowerKey<'a>>), Error> {
        let expected = self.whole_len - self.rest.len() + level.bare_signature_len();
        let wrong_length = Error::SignatureLength { expected, found: self.whole_len };
        let is_lowest = self.lower_levels == 0;
        if is_lowest && expected != self.whole_len {
            return Err(wrong_length);
        }
        let signature = TreeSignature::take(level, &mut self.rest, Error::Truncated)?;
        if is_lowest {
            return Ok((signature, None));
        }
        self.lower_levels -= 1;
        let mut start = self.rest;
        let key = TreeKey::take::<C>(&mut self.rest, Error::Truncated)?;
        let bytes =
            take(&mut start, key.level::<C>().bare_public_key_len()).ok_or(Error::Truncated)?;
        Ok((signature, Some((key, bytes))))
    }
}

impl SignatureFormat for ParameterSet {
    fn check_signature(bytes: &[u8]) -> signature::Result<()> {
        let word = |at: usize| bytes.get(at..).and_then(|mut rest| take_u32(&mut rest));
        // With no key, the top level is the one whose two codes stand where that level puts them.
        let is_top = |level: &Level| {
            (word(8), word(level.one_time_len()))
                == (Some(level.ots_code()), Some(level.lms_code()))
        };
        let mut level = Level::all().find(is_top).ok_or(Error::OtherSet)?;
        let levels = word(0).unwrap_or_default().saturating_add(1);
        if levels > MAX_LEVELS as u32 {
            return Err(Error::LevelCount(levels).into());
        }
        let rest = &bytes[COUNT_LEN..];
        let mut reader = Reader { whole_len: bytes.len(), rest, lower_levels: levels - 1 };
        while let (_, Some((lower, _))) = reader.next::<AnyCodes>(level)? {
            level = lower.level;
        }
        Ok(())
    }
}

/// The [bare](crate#the-two-framings) form of a signature that is in HSS's framing. It is `None` if the
/// signature has several levels, or is bare already.
///
/// ```
/// # use tatu_lms::{Options, hazmat};
/// # let key = hazmat::key_from_seeds("LMS-SHA256_M24_H5_W4".parse()?, &[7; 40], &Options::new())?;
/// # let signature = hazmat::sign_at(&key, 3, b"firmware", &Options::new())?;
/// let bare = tatu_lms::bare_signature(&signature).unwrap();
/// assert_eq!(bare.len(), signature.len() - 4);
/// key.verifying_key().verify(b"firmware", bare)?;
/// # Ok::<(), tatu_lms::Error>(())
/// ```
pub fn bare_signature(signature: &[u8]) -> Option<&[u8]> {
    // The first signature of a tree starts with a zero too. A bare one has three words, and then
    // values whose lengths are multiples of 8.
    signature.strip_prefix(&[0; COUNT_LEN]).filter(|bare| bare.len() % 8 == 4)
}

#[inline(always)]
fn take<'a>(rest: &mut &'a [u8], length: usize) -> Option<&'a [u8]> {
    let (head, tail) = rest.split_at_checked(length)?;
    *rest = tail;
    Some(head)
}

#[inline(always)]
pub(crate) fn take_array<'a, const N: usize>(rest: &mut &'a [u8]) -> Option<&'a [u8; N]> {
    take(rest, N)?.first_chunk()
}

#[inline(always)]
fn take_u32(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_be_bytes(*take_array(rest)?))
}
