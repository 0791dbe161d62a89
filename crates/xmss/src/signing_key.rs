//! Secret keys and their generation.

use rand_core::TryCryptoRng;
use tatu_common::guard;
use tatu_common::merkle::{Cache, CacheKey, Shape};
use tatu_common::random::secret_bytes;
use tatu_simd_util::valgrind::mark_public;
use tatu_state::{Shared, StatefulKey};

use crate::builder::Builder;
use crate::hash::with_hasher;
use crate::params::MAX_N;
use crate::secret::{Derivation, Secret};
use crate::{Error, Options, ParameterSet, VerifyingKey};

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
    /// The nodes that generation left, or that `hazmat::sign_at` last used.
    pub(crate) cache: Shared<Cache>,
}

impl SigningKey {
    /// Makes a new key. This computes one tree per layer, so its time doubles with each step of
    /// a tree's height.
    pub fn generate<R: TryCryptoRng + ?Sized>(
        set: ParameterSet,
        rng: &mut R,
        options: &Options,
    ) -> Result<Self, Error> {
        let seeds =
            guard::HASH_TREES.run(|| secret_bytes(rng, 3 * set.hash_len())).ok_or(Error::Rng)?;
        let key = Self::from_seeds(set, &seeds, Derivation::default(), options)?;
        let mut cache = key.cache();
        key.move_cache(&mut cache, 0, options)?;
        key.cache.with(|kept| *kept = cache);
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
        let mut cache = empty_cache(set);
        let public = with_builder(set, &secret, &public_seed, options, |builder| {
            cache.build_top(builder).map(|root| VerifyingKey::from_parts(set, root, &public_seed))
        })?;
        Ok(Self { public, secret, cache: Shared::new(cache) })
    }

    pub(crate) fn from_parts(public: VerifyingKey, secret: Secret) -> Self {
        let cache = Shared::new(empty_cache(public.parameter_set()));
        Self { public, secret, cache }
    }

    pub(crate) fn cache_key(&self) -> CacheKey<'_> {
        let (derivation, identity) = ([self.secret.derivation as u8], self.public.fingerprint());
        let label = [&b"tatu xmss cache key"[..], &derivation, &identity].concat();
        CacheKey { header: b"TATUXMSC\x01", secret: self.secret.seeds(), label }
    }

    pub(crate) fn with_builder<R>(
        &self,
        options: &Options,
        work: impl FnOnce(&Builder<'_>) -> R,
    ) -> R {
        let set = self.public.parameter_set();
        with_builder(set, &self.secret, self.public.public_seed(), options, work)
    }
}

fn empty_cache(set: ParameterSet) -> Cache {
    let (height, node_len) = (set.tree_height(), set.hash_len());
    let shape = Shape { height, node_len, one_time_len: set.chains() * node_len };
    Cache::new((0..set.layers()).map(|_| shape))
}

/// The entry of all work on trees and chains, which leaves this thread's stack clean.
fn with_builder<R>(
    set: ParameterSet,
    secret: &Secret,
    public_seed: &[u8],
    options: &Options,
    work: impl FnOnce(&Builder<'_>) -> R,
) -> R {
    let work = || {
        with_hasher(options.backend, set.family, public_seed, |hasher| {
            work(&Builder { set, secret, hasher, options })
        })
    };
    if set.hash_len() == MAX_N {
        guard::WIDE_HASH_TREES.run(work)
    } else {
        guard::HASH_TREES.run(work)
    }
}

tatu_common::signing_key_traits!([] SigningKey, with the public key VerifyingKey);
