//! Verifying with type codes that are fixed at compile time.
//!
//! The crate's main [`VerifyingKey`](crate::VerifyingKey) reads the codes from the key, so it links
//! the code of every hash and width. The key type in this module runs the same code. On a
//! microcontroller it links one pair of codes only, and no formatting or panic code. The repository's
//! `docs/devices.md` lists the code sizes.
//!
//! The key may have several levels, provided that all have the same codes.
//!
//! ```
//! use tatu_lms::Error;
//! use tatu_lms::fixed::{Sha256_M32_H10_W8, VerifyingKey};
//!
//! fn is_genuine(raw_key: &[u8], image: &[u8], signature: &[u8]) -> Result<(), Error> {
//!     VerifyingKey::from_bytes(Sha256_M32_H10_W8, raw_key)?.verify(image, signature)
//! }
//! # assert!(is_genuine(&[], &[], &[]).is_err());
//! ```

mod sets;

use core::fmt;

pub use sets::*;
use tatu_simd_util::Backend;

use crate::Error;
use crate::encoding::TreeKey;
use crate::verification::Pending;

/// A public key with the codes of `P`, which stays where it lies, such as in flash.
///
/// The [module](self) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerifyingKey<'a, P: Parameters> {
    set: P,
    bytes: &'a [u8],
}

impl<'a, P: Parameters> VerifyingKey<'a, P> {
    /// Takes a raw key in [either framing](crate#the-two-framings). Its codes must be those of `set`.
    #[inline(always)]
    pub fn from_bytes(set: P, bytes: &'a [u8]) -> Result<Self, Error> {
        TreeKey::of_either_framing::<P>(bytes)?;
        Ok(Self { set, bytes })
    }

    /// Checks that `signature`, in either framing, is this key's signature of `message`.
    #[inline(always)]
    pub fn verify(self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let mut pending = Pending::<P>::start(Backend::detect(), self.bytes, signature)?;
        pending.update(message);
        pending.finish()
    }

    /// Starts to check `signature` against a message that arrives in parts.
    #[inline(always)]
    pub fn verify_stream(self, signature: &'a [u8]) -> Result<Verification<'a, P>, Error> {
        Pending::start(Backend::detect(), self.bytes, signature).map(Verification)
    }
}

/// A verification that waits for the rest of its message.
///
/// ```
/// use tatu_lms::Error;
/// use tatu_lms::fixed::{Sha256_M24_H15_W4, VerifyingKey};
///
/// fn check(key: &[u8], pages: &[[u8; 512]], signature: &[u8]) -> Result<(), Error> {
///     let key = VerifyingKey::from_bytes(Sha256_M24_H15_W4, key)?;
///     let mut verification = key.verify_stream(signature)?;
///     pages.iter().for_each(|page| verification.update(page));
///     verification.finish()
/// }
/// ```
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verification<'a, P: Parameters>(Pending<'a, P>);

impl<P: Parameters> Verification<'_, P> {
    /// The index that the signature claims, unless it needs more than 64 bits. It means nothing unless
    /// [`finish`](Self::finish) succeeds.
    pub fn index(&self) -> Option<u64> {
        self.0.index
    }

    /// Takes the next part of the message.
    #[inline(always)]
    pub fn update(&mut self, part: &[u8]) {
        self.0.update(part);
    }

    /// Gives the verdict.
    #[inline(always)]
    pub fn finish(mut self) -> Result<(), Error> {
        self.0.finish()
    }
}

impl<P: Parameters> fmt::Debug for Verification<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verification").field("index", &self.index()).finish_non_exhaustive()
    }
}
