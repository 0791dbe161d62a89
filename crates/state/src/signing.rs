//! One signature, from its spent index to its release.

use core::fmt;

use sha2::{Digest, Sha256};
use tatu_common::Executor;
use tatu_common::fork::Process;

use crate::shared::Newest;
use crate::signer::SignResult;
use crate::{SignError, Signer, StatefulKey, Store};

/// A signature that waits for the rest of its message. Its index is spent even if it is dropped.
///
/// ```
/// # use tatu_state::{Signer, StatefulKey, Store};
/// fn sign_parts<K: StatefulKey, S: Store>(signer: &Signer<K, S>) -> Option<K::Signature> {
///     let mut signing = signer.sign_stream().ok()?;
///     signing.update(b"header");
///     signing.update(b"image");
///     signing.finish().ok()
/// }
/// ```
#[must_use = "the index is spent, and only `finish` makes a signature of it"]
pub struct Signing<'a, K: StatefulKey, S: Store> {
    signer: &'a Signer<K, S>,
    index: u64,
    draft: K::Draft,
    /// The message's digest for the store's record.
    sha256: Sha256,
    cache: K::Cache,
    /// The cache of the reservation that gave the index.
    reserved: Option<&'a Newest<K::Cache>>,
    /// A fork copies the draft, and each copy could take another message.
    process: Process,
}

impl<'a, K: StatefulKey, S: Store> Signing<'a, K, S> {
    /// The store must have spent `index` already.
    pub(crate) fn start(
        signer: &'a Signer<K, S>,
        index: u64,
        cache: K::Cache,
        reserved: Option<&'a Newest<K::Cache>>,
    ) -> SignResult<Self, K, S> {
        let (draft, sha256) = (signer.key.draft(index)?, Sha256::new());
        Ok(Self { signer, index, draft, sha256, cache, reserved, process: Process::current() })
    }

    /// The index of this signature.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// Takes the next part of the message. With threads, parts of 64 KiB or more are hashed for
    /// the signature and for the record at the same time.
    pub fn update(&mut self, part: &[u8]) {
        let (draft, sha256) = (&mut self.draft, &mut self.sha256);
        let is_long = part.len() >= 64 << 10;
        let executor = if is_long { K::executor(&self.signer.options) } else { Executor::new() };
        executor.join(|| K::update(draft, part), || sha256.update(part));
    }

    /// Computes, verifies, records and returns the signature.
    pub fn finish(self) -> Result<K::Signature, SignError<K::Error, S::Error>> {
        let Self { signer, index, mut draft, sha256, mut cache, reserved, process } = self;
        if !process.is_current() {
            return Err(SignError::Forked);
        }
        let (key, options) = (&signer.key, &signer.options);
        if !key.is_near(&cache, index) {
            // Another process may have done the long work.
            let stored = signer.stored_cache().filter(|stored| key.is_near(stored, index));
            cache = stored.unwrap_or(cache);
        }
        let change = key.move_cache(&mut cache, index, options)?;
        let unchecked = key.sign(&mut draft, &mut cache, options);
        let signature = key.check(draft, unchecked, options)?;
        reserved.into_iter().chain([&signer.cache]).for_each(|newest| newest.offer(index, &cache));
        signer.save(&cache, change);
        signer.store.record(index, &sha256.finalize().into()).map_err(SignError::Store)?;
        Ok(signature)
    }

    pub(crate) fn finish_with(mut self, parts: &[&[u8]]) -> SignResult<K::Signature, K, S> {
        parts.iter().for_each(|part| self.update(part));
        self.finish()
    }
}

impl<K: StatefulKey, S: Store> fmt::Debug for Signing<'_, K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signing").field("index", &self.index).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
tatu_common::forward!(impl[K: StatefulKey, S: Store] Write for Signing<'_, K, S>);
