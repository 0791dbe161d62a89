//! Secret keys, and the computation of a signature at a given index.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;
use tatu_simd_util::valgrind::mark_public;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::builder::Builder;
use crate::cache::{Cache, Change, SharedCache};
use crate::hash::{Stream, with_hasher};
use crate::secret::{Derivation, Secret, with_wiped_stack, with_wiped_stack_for};
use crate::{Error, Options, ParameterSet, Signature, VerifyingKey};

/// A secret key. It has no index, so it signs only through a [`Signer`](crate::Signer); and it
/// cannot be cloned, so it can be given to one store only.
///
/// The [crate's front page](crate) has an example.
///
/// ```compile_fail
/// fn copy(key: &tatu_xmss::SigningKey) -> tatu_xmss::SigningKey {
///     key.clone()
/// }
/// ```
pub struct SigningKey {
    public: VerifyingKey,
    pub(crate) secret: Secret,
    pub(crate) cache: SharedCache,
}

impl SigningKey {
    /// Makes a new key. This computes one tree per layer, so its time doubles with each step of
    /// a tree's height.
    pub fn generate<R: TryCryptoRng + ?Sized>(
        set: ParameterSet,
        rng: &mut R,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut seeds = Zeroizing::new(vec![0; 3 * set.hash_len()]);
        rng.try_fill_bytes(&mut seeds).map_err(|_| Error::Rng)?;
        let key = Self::from_seeds(set, &seeds, Derivation::default(), options)?;
        let mut cache = key.snapshot();
        key.move_cache(&mut cache, 0, options)?;
        key.cache.offer(&cache);
        Ok(key)
    }

    /// The public half.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.public
    }

    /// Builds the top tree only, which is all that the public key needs.
    pub(crate) fn from_seeds(
        set: ParameterSet,
        seeds: &[u8],
        derivation: Derivation,
        options: &Options,
    ) -> Result<Self, Error> {
        let n = set.hash_len();
        if seeds.len() != 3 * n {
            return Err(Error::SeedLength { expected: 3 * n, found: seeds.len() });
        }
        let secret = Secret::new(&seeds[..2 * n], derivation);
        let mut public_seed = seeds[2 * n..].to_vec();
        // Reveals `PUB_SEED`, which is part of the public key.
        mark_public(&mut public_seed[..]);
        let mut cache = Cache::empty(set);
        let public = with_builder(set, &secret, &public_seed, options, |builder| {
            Ok(VerifyingKey::from_parts(set, cache.build_top(builder)?, &public_seed))
        })?;
        Ok(Self { public, secret, cache: SharedCache::new(cache) })
    }

    pub(crate) fn from_parts(public: VerifyingKey, secret: Secret) -> Self {
        Self { public, secret, cache: SharedCache::default() }
    }

    pub(crate) fn snapshot(&self) -> Cache {
        self.cache.snapshot().unwrap_or_else(|| Cache::empty(self.public.parameter_set()))
    }

    /// The stored form of the nodes that the key has in memory.
    pub(crate) fn cache_bytes(&self) -> Option<Vec<u8>> {
        self.cache.snapshot().map(|cache| cache.seal(self))
    }

    pub(crate) fn cache_tag(&self, bytes: &[u8]) -> [u8; 32] {
        with_wiped_stack(|| self.secret.cache_tag(&self.public.fingerprint(), bytes))
    }

    pub(crate) fn move_cache(
        &self,
        cache: &mut Cache,
        index: u64,
        options: &Options,
    ) -> Result<Change, Error> {
        let change = self.with_builder(options, |builder| cache.move_to(builder, index))?;
        (cache.root() == self.public.root()).then_some(change).ok_or(Error::KeyMismatch)
    }

    /// Starts the signature at `index`.
    pub(crate) fn draft(&self, index: u64) -> Result<Draft, Error> {
        let set = self.public.parameter_set();
        if index >= set.capacity() {
            return Err(Error::IndexOutOfRange);
        }
        let randomizer = with_wiped_stack(|| self.secret.randomizer(set.family, index));
        let randomizer = &randomizer[..set.hash_len()];
        let head = [&index.to_be_bytes()[8 - set.index_len()..], randomizer].concat();
        let message = Stream::for_message(set.family, randomizer, self.public.root(), index);
        Ok(Draft { index, head, message })
    }

    /// Completes and verifies a signature. `cache` must have been moved to its index.
    pub(crate) fn complete(
        &self,
        mut draft: Draft,
        cache: &mut Cache,
        options: &Options,
    ) -> Result<Signature, Error> {
        let set = self.public.parameter_set();
        let digest = &draft.message.finish();
        // A withheld signature could still help a forger, so it is wiped.
        let mut bytes = Zeroizing::new(vec![0; set.signature_len()]);
        let (head, layers) = bytes.split_at_mut(draft.head.len());
        head.copy_from_slice(&draft.head);
        let is_valid = self.with_builder(options, |builder| {
            cache.sign(builder, &digest[..set.hash_len()], layers);
            self.public.reaches_root(builder.hasher, draft.index, digest, layers)
        });
        is_valid.then(|| Signature(core::mem::take(&mut *bytes))).ok_or(Error::Fault)
    }

    fn with_builder<R>(&self, options: &Options, work: impl FnOnce(&Builder<'_>) -> R) -> R {
        let set = self.public.parameter_set();
        with_builder(set, &self.secret, self.public.public_seed(), options, work)
    }
}

/// The entry of all work on trees and chains, which leaves this thread's stack clean.
fn with_builder<R>(
    set: ParameterSet,
    secret: &Secret,
    public_seed: &[u8],
    options: &Options,
    work: impl FnOnce(&Builder<'_>) -> R,
) -> R {
    with_wiped_stack_for(set.family, || {
        with_hasher(options.backend, set.family, public_seed, |hasher| {
            work(&Builder { set, secret, hasher, options })
        })
    })
}

/// A signature whose message is still being hashed.
pub(crate) struct Draft {
    pub(crate) index: u64,
    /// The encoded index and the randomizer.
    head: Vec<u8>,
    pub(crate) message: Stream,
}

impl AsRef<VerifyingKey> for SigningKey {
    fn as_ref(&self) -> &VerifyingKey {
        &self.public
    }
}

impl signature::KeypairRef for SigningKey {
    type VerifyingKey = VerifyingKey;
}

impl ZeroizeOnDrop for SigningKey {}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}
