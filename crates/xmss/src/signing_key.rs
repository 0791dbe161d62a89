//! Secret keys and their generation.

use rand_core::TryCryptoRng;
use tatu_common::guard;
use tatu_common::random::secret_bytes;
use tatu_simd_util::valgrind::mark_public;
use tatu_state::{Shared, StatefulKey};

use crate::builder::Builder;
use crate::cache::Cache;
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
        let mut cache = Cache::empty(set);
        let public = with_builder(set, &secret, &public_seed, options, |builder| {
            Ok(VerifyingKey::from_parts(set, cache.build_top(builder)?, &public_seed))
        })?;
        Ok(Self { public, secret, cache: Shared::new(cache) })
    }

    pub(crate) fn from_parts(public: VerifyingKey, secret: Secret) -> Self {
        let cache = Shared::new(Cache::empty(public.parameter_set()));
        Self { public, secret, cache }
    }

    pub(crate) fn cache_tag(&self, bytes: &[u8]) -> [u8; 32] {
        guard::HASH_TREES.run(|| self.secret.cache_tag(&self.public.fingerprint(), bytes))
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
