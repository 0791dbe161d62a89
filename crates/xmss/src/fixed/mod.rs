//! Verifying with a parameter set that is fixed at compile time.
//!
//! The crate's main [`VerifyingKey`](crate::VerifyingKey) reads the parameter set from the key, so it
//! links the code of all 77 sets. The key type in this module runs the same code, but links it for
//! one set only. On a microcontroller it also links no formatting or panic code. The repository's
//! `docs/devices.md` lists the code sizes.
//!
//! ```
//! use tatu_xmss::Error;
//! use tatu_xmss::fixed::{Sha2_10_256, VerifyingKey};
//!
//! fn is_genuine(raw_key: &[u8], image: &[u8], signature: &[u8]) -> Result<(), Error> {
//!     VerifyingKey::from_bytes(Sha2_10_256, raw_key)?.verify(image, signature)
//! }
//! # assert!(is_genuine(&[], &[], &[]).is_err());
//! ```

mod sets;

use core::fmt;

pub use sets::*;
use tatu_simd_util::Backend;

use crate::Error;
use crate::verification::Pending;

/// A public key of the set `P`, which stays where it lies, such as in flash.
///
/// The [module](self) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerifyingKey<'a, P: Parameters> {
    set: P,
    bytes: &'a [u8],
}

impl<'a, P: Parameters> VerifyingKey<'a, P> {
    /// Takes a raw key: OID, root and public seed. The OID must be that of `set`.
    #[inline(always)]
    pub fn from_bytes(set: P, bytes: &'a [u8]) -> Result<Self, Error> {
        match bytes.first_chunk().map(|oid| u32::from_be_bytes(*oid)) {
            Some(oid) if oid != P::SET.oid() => Err(Error::OtherSet),
            _ if bytes.len() == const { P::SET.public_key_len() } => Ok(Self { set, bytes }),
            _ => Err(Error::KeyLength { found: bytes.len() }),
        }
    }

    /// Checks that `signature` is this key's signature of `message`.
    pub fn verify(self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let mut verification = self.verify_stream(signature)?;
        verification.update(message);
        verification.finish()
    }

    /// Starts to check `signature` against a message that arrives in parts.
    #[inline(always)]
    pub fn verify_stream(self, signature: &'a [u8]) -> Result<Verification<'a, P>, Error> {
        // Checking the length once more shows it to the optimiser, which then drops every other check.
        let root_and_seed = &Self::from_bytes(self.set, self.bytes)?.bytes[4..];
        Pending::start(P::SET, Backend::detect(), root_and_seed, signature).map(Verification)
    }
}

/// A verification that waits for the rest of its message.
///
/// ```
/// use tatu_xmss::Error;
/// use tatu_xmss::fixed::{Sha2_16_256, VerifyingKey};
///
/// fn check(key: &[u8], pages: &[[u8; 512]], signature: &[u8]) -> Result<(), Error> {
///     let mut verification = VerifyingKey::from_bytes(Sha2_16_256, key)?.verify_stream(signature)?;
///     pages.iter().for_each(|page| verification.update(page));
///     verification.finish()
/// }
/// ```
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verification<'a, P: Parameters>(Pending<'a, P::Verifier>);

impl<P: Parameters> Verification<'_, P> {
    /// The index that the signature claims. It means nothing unless [`finish`](Self::finish) succeeds.
    pub fn index(&self) -> u64 {
        self.0.claim.index
    }

    /// Takes the next part of the message.
    #[inline(always)]
    pub fn update(&mut self, part: &[u8]) {
        self.0.message.update(part);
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
