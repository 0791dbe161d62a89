//! Signing in bulk from an interval that is already marked as used.

use core::fmt;
use core::ops::Range;

use tatu_common::fork::Process;

use crate::shared::{Newest, Shared};
use crate::signer::SignResult;
use crate::{SignError, Signer, Signing, StatefulKey, Store};

/// Indices that the store has marked as used, and that can now be signed at from memory. Those
/// that are left when it is dropped are lost. With the feature `std`, threads can share one.
///
/// The [crate's front page](crate) has an example.
#[must_use = "the reserved indices are lost when it is dropped"]
pub struct Reservation<'a, K: StatefulKey, S: Store> {
    signer: &'a Signer<K, S>,
    indices: Shared<Range<u64>>,
    /// The signer's own cache may move on to later trees, so the reservation keeps one too.
    cache: Newest<K::Cache>,
    process: Process,
}

impl<'a, K: StatefulKey, S: Store> Reservation<'a, K, S> {
    pub(crate) fn new(signer: &'a Signer<K, S>, cache: K::Cache, indices: Range<u64>) -> Self {
        let (indices, cache) = (Shared::new(indices), Newest::new(cache));
        Self { signer, indices, cache, process: Process::current() }
    }

    /// How many indices are left.
    pub fn remaining(&self) -> u64 {
        self.indices.with(|indices| indices.end - indices.start)
    }

    /// Signs `message` at the next reserved index.
    pub fn sign(&self, message: &[u8]) -> Result<K::Signature, SignError<K::Error, S::Error>> {
        self.sign_stream()?.finish_with(&[message])
    }

    /// Spends the next reserved index on a message that arrives in parts.
    pub fn sign_stream(&self) -> SignResult<Signing<'_, K, S>, K, S> {
        if !self.process.is_current() {
            return Err(SignError::Forked);
        }
        let cache = self.cache.snapshot();
        let index = self.indices.with(Iterator::next).ok_or(SignError::Exhausted)?;
        Signing::start(self.signer, index, cache, Some(&self.cache))
    }
}

impl<K: StatefulKey, S: Store> fmt::Debug for Reservation<'_, K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reservation").field("remaining", &self.remaining()).finish_non_exhaustive()
    }
}
