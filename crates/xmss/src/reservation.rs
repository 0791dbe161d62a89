//! Signing in bulk from an interval that is already marked as used.

use core::fmt;
use core::ops::Range;

use crate::cache::{Cache, SharedCache};
use crate::lock::Lock;
use crate::{SignError, Signature, Signer, Signing, Store};

/// Indices that the store has marked as used, and that can now be signed at from memory. Those
/// that are left when it is dropped are lost. With the feature `std`, threads can share one.
///
/// ```
/// # use tatu_xmss::{Options, Signer, SigningKey, hazmat::MemoryStore};
/// # let key = SigningKey::generate("XMSSMT-SHA2_20/4_256".parse()?, &mut getrandom::SysRng, &Options::new())?;
/// # let signer = Signer::new(key, MemoryStore::new(0..100), Options::new());
/// let reservation = signer.reserve(2)?;
/// reservation.sign(b"first")?;
/// reservation.sign(b"second")?;
/// assert!(reservation.sign(b"third").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "the reserved indices are lost when it is dropped"]
pub struct Reservation<'a, S: Store> {
    signer: &'a Signer<S>,
    indices: Lock<Range<u64>>,
    /// Its own, as the signer's may move on to later trees.
    cache: SharedCache,
    process: u32,
}

impl<'a, S: Store> Reservation<'a, S> {
    pub(crate) fn new(signer: &'a Signer<S>, cache: Cache, indices: Range<u64>) -> Self {
        Self {
            signer,
            indices: Lock::new(indices),
            cache: SharedCache::new(cache),
            process: process(),
        }
    }

    /// How many indices are left.
    pub fn remaining(&self) -> u64 {
        self.indices.with(|indices| indices.end - indices.start)
    }

    /// Signs `message` at the next reserved index.
    pub fn sign(&self, message: &[u8]) -> Result<Signature, SignError<S::Error>> {
        self.sign_stream()?.finish_with(&[message])
    }

    /// Spends the next reserved index on a message that arrives in parts.
    pub fn sign_stream(&self) -> Result<Signing<'_, S>, SignError<S::Error>> {
        if process() != self.process {
            return Err(SignError::Forked);
        }
        let cache = self.cache.snapshot().expect("a reservation starts with a cache");
        let index = self.indices.with(Iterator::next).ok_or(SignError::Exhausted)?;
        self.signer.start(index, cache, Some(&self.cache))
    }
}

/// Tells a forked process from its parent, where there is forking.
pub(crate) fn process() -> u32 {
    #[cfg(all(feature = "std", unix))]
    return std::process::id();
    #[cfg(not(all(feature = "std", unix)))]
    0
}

impl<S: Store> fmt::Debug for Reservation<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reservation").field("remaining", &self.remaining()).finish_non_exhaustive()
    }
}
