//! A key joined to its store, which spends an index before anything is signed at it.

use core::fmt;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use spki::DynSignatureAlgorithmIdentifier;
use tatu_common::merkle::Change;

use crate::shared::{Newest, Shared};
use crate::taken::Taken;
use crate::{Reservation, SignError, Signing, StatefulKey, Store};

/// The result of a call on the signer of a key `K` in a store `S`.
pub(crate) type SignResult<T, K, S> =
    Result<T, SignError<<K as StatefulKey>::Error, <S as Store>::Error>>;

/// Signs with a key whose index a [`Store`] keeps. With the feature `std`, threads can share one.
///
/// For each signature the store first marks the index as used. The signature is then computed,
/// verified, recorded, and only then returned. The [crate's front page](crate) has an example.
///
/// Dropping a signer may call its store, to [save the cache](Store::save_cache).
pub struct Signer<K: StatefulKey, S: Store> {
    pub(crate) key: K,
    pub(crate) store: S,
    pub(crate) options: K::Options,
    pub(crate) cache: Newest<K::Cache>,
    taken: Shared<Taken>,
    is_prepared: AtomicBool,
    has_unsaved_work: AtomicBool,
}

impl<K: StatefulKey, S: Store> Signer<K, S> {
    /// Joins `key` to `store`, which must be the only one that this key ever has.
    pub fn new(key: K, store: S, options: K::Options) -> Self {
        Self {
            cache: Newest::new(key.cache()),
            key,
            store,
            options,
            taken: Shared::default(),
            is_prepared: false.into(),
            has_unsaved_work: false.into(),
        }
    }

    /// The public key.
    pub fn verifying_key(&self) -> &K::VerifyingKey {
        self.key.public()
    }

    /// The store.
    pub fn store(&self) -> &S {
        &self.store
    }

    /// Loads the cached nodes, or rebuilds and saves them, without spending an index. The first
    /// signature does this by itself; call it before many threads start, or each may rebuild them.
    pub fn prepare(&self) -> Result<(), SignError<K::Error, S::Error>> {
        // The cache is loaded before the index is read, so it cannot be ahead of the index.
        let stored = self.stored_cache();
        let unused = self.store.unused().map_err(SignError::Store)?;
        if unused.is_empty() {
            return Err(SignError::Exhausted);
        }
        let was_missing = stored.is_none();
        let mut cache = stored.unwrap_or_else(|| self.cache.snapshot());
        let change = self.key.move_cache(&mut cache, unused.start, &self.options)?;
        self.cache.replace(unused.start, &cache);
        self.save(&cache, if was_missing { Change::Major } else { change });
        self.is_prepared.store(true, Relaxed);
        Ok(())
    }

    /// Signs `message` at the next index.
    pub fn sign(&self, message: &[u8]) -> Result<K::Signature, SignError<K::Error, S::Error>> {
        self.sign_stream()?.finish_with(&[message])
    }

    /// Spends the next index on a message that arrives in parts.
    pub fn sign_stream(&self) -> SignResult<Signing<'_, K, S>, K, S> {
        let (cache, indices) = self.take(1)?;
        Signing::start(self, indices.start, cache, None)
    }

    /// Marks the next `count` indices as used in one step, or all that are left if those are
    /// fewer. Signing from them then asks the store only to [record](Store::record) each signature.
    pub fn reserve(&self, count: u64) -> SignResult<Reservation<'_, K, S>, K, S> {
        let (cache, indices) =
            if count == 0 { (self.cache.snapshot(), 0..0) } else { self.take(count)? };
        Ok(Reservation::new(self, cache, indices))
    }

    fn take(&self, count: u64) -> SignResult<(K::Cache, Range<u64>), K, S> {
        if !self.is_prepared.load(Relaxed) {
            self.prepare()?;
        }
        // The snapshot is taken before the indices, so it cannot have left their trees behind.
        let cache = self.cache.snapshot();
        let indices = self.store.reserve(count).map_err(SignError::Store)?;
        if indices.is_empty() {
            return Err(SignError::Exhausted);
        }
        let is_new = self.taken.with(|taken| taken.insert(indices.clone()));
        if is_new { Ok((cache, indices)) } else { Err(SignError::IndexReused) }
    }

    pub(crate) fn stored_cache(&self) -> Option<K::Cache> {
        self.key.decode_cache(&self.store.load_cache()?)
    }

    pub(crate) fn save(&self, cache: &K::Cache, change: Change) {
        match change {
            Change::None => {}
            Change::Minor => self.has_unsaved_work.store(true, Relaxed),
            Change::Major => self.store.save_cache(&self.key.encode_cache(cache)),
        }
    }
}

impl<K: StatefulKey, S: Store> Drop for Signer<K, S> {
    fn drop(&mut self) {
        if *self.has_unsaved_work.get_mut() {
            self.save(&self.cache.snapshot(), Change::Major);
        }
    }
}

impl<K: StatefulKey, S: Store> fmt::Debug for Signer<K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("key", &self.key).finish_non_exhaustive()
    }
}

impl<K: StatefulKey, S: Store> signature::MultipartSigner<K::Signature> for Signer<K, S> {
    fn try_multipart_sign(&self, message: &[&[u8]]) -> signature::Result<K::Signature> {
        Ok(self.sign_stream()?.finish_with(message)?)
    }
}

tatu_common::forward!(impl[K: StatefulKey, S: Store] Signer<K::Signature> for Signer<K, S>);
tatu_common::forward!(impl[K: StatefulKey, S: Store] KeypairRef for Signer<K, S> { verifying_key() -> K::VerifyingKey });

impl<K: StatefulKey, S: Store> signature::SignerMut<K::Signature> for Signer<K, S> {
    fn try_sign(&mut self, message: &[u8]) -> signature::Result<K::Signature> {
        signature::Signer::try_sign(self, message)
    }
}

/// With this, `x509-cert`'s builders take a signer as it is.
impl<K: StatefulKey, S: Store> DynSignatureAlgorithmIdentifier for Signer<K, S>
where
    K::VerifyingKey: DynSignatureAlgorithmIdentifier,
{
    fn signature_algorithm_identifier(&self) -> spki::Result<spki::AlgorithmIdentifierOwned> {
        self.verifying_key().signature_algorithm_identifier()
    }
}
