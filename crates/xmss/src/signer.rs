//! A key joined to its store: the order in which an index is spent and a signature released.

use core::fmt;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sha2::{Digest, Sha256};

use crate::cache::{Cache, Change, SharedCache};
use crate::lock::Lock;
use crate::reservation::process;
use crate::signing_key::Draft;
use crate::taken::Taken;
use crate::{Error, Options, Reservation, SignError, Signature, SigningKey, Store, VerifyingKey};

/// Signs with a key whose index a [`Store`] keeps. With the feature `std`, threads can share one.
///
/// For each signature the store first marks the index as used. The signature is then computed,
/// verified, recorded, and only then returned. The [crate's front page](crate) has an example.
///
/// Dropping a signer may call its store, to [save the cache](Store::save_cache).
pub struct Signer<S: Store> {
    key: SigningKey,
    store: S,
    options: Options,
    taken: Lock<Taken>,
    is_prepared: AtomicBool,
    has_unsaved_leaves: AtomicBool,
}

impl<S: Store> Signer<S> {
    /// Joins `key` to `store`, which must be the only one that this key ever has.
    pub fn new(key: SigningKey, store: S, options: Options) -> Self {
        Self {
            key,
            store,
            options,
            taken: Lock::default(),
            is_prepared: false.into(),
            has_unsaved_leaves: false.into(),
        }
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey {
        self.key.verifying_key()
    }

    /// The store.
    pub fn store(&self) -> &S {
        &self.store
    }

    /// Loads the cached nodes, or rebuilds and saves them, without spending an index. The first
    /// signature does this by itself; call it before many threads start, or each may rebuild them.
    pub fn prepare(&self) -> Result<(), SignError<S::Error>> {
        // Loaded first, the cache cannot be ahead of the index.
        let stored = self.stored_cache();
        let unused = self.store.unused().map_err(SignError::Store)?;
        if unused.is_empty() {
            return Err(SignError::Exhausted);
        }
        if unused.start >= self.verifying_key().parameter_set().capacity() {
            return Err(Error::IndexOutOfRange.into());
        }
        let was_missing = stored.is_none();
        let mut cache = stored.unwrap_or_else(|| self.key.snapshot());
        let change = self.key.move_cache(&mut cache, unused.start, &self.options)?;
        self.key.cache.replace(&cache);
        self.save(&cache, if was_missing { Change::Tree } else { change });
        self.is_prepared.store(true, Relaxed);
        Ok(())
    }

    /// Signs `message` at the next index.
    pub fn sign(&self, message: &[u8]) -> Result<Signature, SignError<S::Error>> {
        self.sign_stream()?.finish_with(&[message])
    }

    /// Spends the next index on a message that arrives in parts.
    pub fn sign_stream(&self) -> Result<Signing<'_, S>, SignError<S::Error>> {
        let (cache, indices) = self.take(1)?;
        self.start(indices.start, cache, None)
    }

    /// Marks the next `count` indices as used in one step, or all that are left if those are
    /// fewer. Signing from them then asks the store only to [record](Store::record) each signature.
    pub fn reserve(&self, count: u64) -> Result<Reservation<'_, S>, SignError<S::Error>> {
        let (cache, indices) =
            if count == 0 { (self.key.snapshot(), 0..0) } else { self.take(count)? };
        Ok(Reservation::new(self, cache, indices))
    }

    fn take(&self, count: u64) -> Result<(Cache, core::ops::Range<u64>), SignError<S::Error>> {
        if !self.is_prepared.load(Relaxed) {
            self.prepare()?;
        }
        // Taken before the indices, the snapshot cannot have left their trees behind.
        let cache = self.key.snapshot();
        let indices = self.store.reserve(count).map_err(SignError::Store)?;
        if indices.is_empty() {
            return Err(SignError::Exhausted);
        }
        let is_new = self.taken.with(|taken| taken.insert(indices.clone()));
        if is_new { Ok((cache, indices)) } else { Err(SignError::IndexReused) }
    }

    /// `index` must be spent already. The moved cache is offered to `reserved` too.
    pub(crate) fn start<'a>(
        &'a self,
        index: u64,
        cache: Cache,
        reserved: Option<&'a SharedCache>,
    ) -> Result<Signing<'a, S>, SignError<S::Error>> {
        let draft = self.key.draft(index)?;
        Ok(Signing {
            signer: self,
            draft,
            sha256: Sha256::new(),
            cache,
            reserved,
            process: process(),
        })
    }

    fn stored_cache(&self) -> Option<Cache> {
        Cache::open(&self.key, &self.store.load_cache()?)
    }

    fn save(&self, cache: &Cache, change: Change) {
        match change {
            Change::None => {}
            Change::Leaves => self.has_unsaved_leaves.store(true, Relaxed),
            Change::Tree => self.store.save_cache(&cache.seal(&self.key)),
        }
    }
}

impl<S: Store> Drop for Signer<S> {
    fn drop(&mut self) {
        if *self.has_unsaved_leaves.get_mut()
            && let Some(bytes) = self.key.cache_bytes()
        {
            self.store.save_cache(&bytes);
        }
    }
}

impl<S: Store> fmt::Debug for Signer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("key", &self.key).finish_non_exhaustive()
    }
}

impl<S: Store> AsRef<VerifyingKey> for Signer<S> {
    fn as_ref(&self) -> &VerifyingKey {
        self.verifying_key()
    }
}

impl<S: Store> signature::KeypairRef for Signer<S> {
    type VerifyingKey = VerifyingKey;
}

impl<S: Store> signature::MultipartSigner<Signature> for Signer<S> {
    fn try_multipart_sign(&self, message: &[&[u8]]) -> signature::Result<Signature> {
        Ok(self.sign_stream()?.finish_with(message)?)
    }
}

impl<S: Store> signature::Signer<Signature> for Signer<S> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature> {
        Ok(Self::sign(self, message)?)
    }
}

impl<S: Store> signature::SignerMut<Signature> for Signer<S> {
    fn try_sign(&mut self, message: &[u8]) -> signature::Result<Signature> {
        signature::Signer::try_sign(self, message)
    }
}

/// A signature that waits for the rest of its message. Its index is spent even if it is dropped.
///
/// ```
/// # use tatu_xmss::{Signature, Signer, file::FileStore};
/// fn sign_file(signer: &Signer<FileStore>, path: &str) -> Result<Signature, Box<dyn std::error::Error>> {
///     let mut file = std::fs::File::open(path)?;
///     let mut signing = signer.sign_stream()?;
///     std::io::copy(&mut file, &mut signing)?;
///     Ok(signing.finish()?)
/// }
/// ```
#[must_use = "the index is spent, and only `finish` makes a signature of it"]
pub struct Signing<'a, S: Store> {
    signer: &'a Signer<S>,
    draft: Draft,
    /// For the store's record.
    sha256: Sha256,
    cache: Cache,
    reserved: Option<&'a SharedCache>,
    /// A fork copies the draft, and each copy could take another message.
    process: u32,
}

impl<S: Store> Signing<'_, S> {
    /// The index of this signature.
    pub fn index(&self) -> u64 {
        self.draft.index
    }

    /// Takes the next part of the message. With threads, parts of 64 KiB or more are hashed for
    /// the signature and for the record at the same time.
    pub fn update(&mut self, part: &[u8]) {
        let (message, sha256) = (&mut self.draft.message, &mut self.sha256);
        #[cfg(feature = "rayon")]
        if part.len() >= 64 << 10 && self.signer.options.threads() > 1 {
            rayon::join(|| message.update(part), || sha256.update(part));
            return;
        }
        message.update(part);
        sha256.update(part);
    }

    /// Computes, verifies, records and returns the signature.
    pub fn finish(self) -> Result<Signature, SignError<S::Error>> {
        let Self { signer, draft, sha256, mut cache, reserved, process: owner } = self;
        if process() != owner {
            return Err(SignError::Forked);
        }
        let (index, set) = (draft.index, signer.verifying_key().parameter_set());
        if !cache.has_trees_for(set, index) {
            // Another process may have built them.
            cache = signer
                .stored_cache()
                .filter(|stored| stored.has_trees_for(set, index))
                .unwrap_or(cache);
        }
        let change = signer.key.move_cache(&mut cache, index, &signer.options)?;
        let signature = signer.key.complete(draft, &mut cache, &signer.options)?;
        reserved.into_iter().chain([&signer.key.cache]).for_each(|shared| shared.offer(&cache));
        signer.save(&cache, change);
        signer.store.record(index, &sha256.finalize().into()).map_err(SignError::Store)?;
        Ok(signature)
    }

    pub(crate) fn finish_with(mut self, parts: &[&[u8]]) -> Result<Signature, SignError<S::Error>> {
        parts.iter().for_each(|part| self.update(part));
        self.finish()
    }
}

impl<S: Store> fmt::Debug for Signing<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signing").field("index", &self.index()).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
impl<S: Store> std::io::Write for Signing<'_, S> {
    fn write(&mut self, part: &[u8]) -> std::io::Result<usize> {
        self.update(part);
        Ok(part.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hazmat::{Derivation, MemoryStore, key_from_seeds};

    #[test]
    fn only_the_process_that_began_a_signature_finishes_it() {
        let (set, options) = ("XMSSMT-SHA2_20/4_192".parse().unwrap(), Options::new());
        let key = key_from_seeds(set, &[7; 72], Derivation::default(), &options).unwrap();
        let signer = Signer::new(key, MemoryStore::new(0..2), options);
        let inherited = Signing { process: !process(), ..signer.sign_stream().unwrap() };
        assert!(matches!(inherited.finish(), Err(SignError::Forked)));
        assert!(signer.sign_stream().unwrap().finish().is_ok());
    }
}
