//! Secret keys and their generation.

use alloc::boxed::Box;
use alloc::vec::Vec;

use rand_core::TryCryptoRng;
use tatu_common::guard;
use tatu_common::merkle::{Cache, CacheKey, Shape};
use tatu_common::random::secret_bytes;
use tatu_simd_util::valgrind::declassify;
use tatu_state::{Shared, StatefulKey};
use zeroize::Zeroizing;

use crate::builder::Builder;
use crate::encoding::take_array;
use crate::level::ID_LEN;
use crate::{Error, Level, Options, ParameterSet, VerifyingKey};

/// A secret key. It has no index, so it signs only through a [`Signer`](crate::Signer); and it
/// cannot be cloned, so it can be given to one store only.
///
/// The [crate's front page](crate) has an example.
///
/// ```compile_fail
/// fn copy(key: &tatu_lms::SigningKey) -> tatu_lms::SigningKey {
///     key.clone()
/// }
/// ```
pub struct SigningKey {
    /// It knows every level.
    public: VerifyingKey,
    /// The top tree's `SEED`, boxed so that moving a key leaves no copy.
    pub(crate) seed: Zeroizing<Box<[u8]>>,
    /// The nodes that generation left, or that `hazmat::sign_at` last used.
    pub(crate) cache: Shared<Cache>,
}

impl SigningKey {
    /// Makes a new key. This computes one tree for each level, so a tree that is five rows higher
    /// takes 32 times as long.
    pub fn generate<R: TryCryptoRng + ?Sized>(
        set: ParameterSet,
        rng: &mut R,
        options: &Options,
    ) -> Result<Self, Error> {
        let seeds = guard::HASH_TREES.run(|| secret_bytes(rng, set.hash_len() + ID_LEN));
        let key = Self::from_seeds(set, &seeds.ok_or(Error::Rng)?, options)?;
        let mut cache = key.cache();
        key.move_cache(&mut cache, 0, options)?;
        key.cache.with(|kept| *kept = cache);
        Ok(key)
    }

    /// The public half.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.public
    }

    /// The parameters of all levels.
    pub fn parameter_set(&self) -> ParameterSet {
        self.public.known
    }

    /// Builds the top tree only, which is all that the public key needs.
    pub(crate) fn from_seeds(
        set: ParameterSet,
        seeds: &[u8],
        options: &Options,
    ) -> Result<Self, Error> {
        let wrong_length =
            Error::SeedLength { expected: set.hash_len() + ID_LEN, found: seeds.len() };
        let halves = seeds.split_last_chunk().filter(|(seed, _)| seed.len() == set.hash_len());
        let (seed, id) = halves.ok_or(wrong_length)?;
        // Reveals `I`, which is part of the public key.
        let (id, mut cache) = (&declassify(*id), empty_cache(set)?);
        let root = cache.build_top(&Builder { set, id, seed, options })?;
        let public = VerifyingKey::from_parts(set, set.levels().len() as u32, id, root);
        Ok(Self::from_parts(public, seed, cache))
    }

    pub(crate) fn from_parts(public: VerifyingKey, seed: &[u8], cache: Cache) -> Self {
        Self { public, seed: Zeroizing::new(seed.into()), cache: Shared::new(cache) }
    }

    pub(crate) fn cache_key(&self) -> CacheKey<'_> {
        let label = [b"tatu lms cache key", &*self.public.encode_with_levels()].concat();
        CacheKey { header: b"TATULMSC\x01", secret: &self.seed, label }
    }

    pub(crate) fn builder<'a>(&'a self, options: &'a Options) -> Builder<'a> {
        Builder {
            set: self.parameter_set(),
            id: self.public.id_and_root().0,
            seed: &self.seed,
            options,
        }
    }
}

pub(crate) fn empty_cache(set: ParameterSet) -> Result<Cache, Error> {
    set.capacity().ok_or(Error::TooTall)?;
    Ok(Cache::new(set.levels().iter().rev().map(|level| Shape {
        height: level.height(),
        node_len: level.hash_len(),
        one_time_len: level.one_time_len(),
    })))
}

impl VerifyingKey {
    /// The raw key of a signer, and then the two codes of each lower level.
    pub(crate) fn encode_with_levels(&self) -> Vec<u8> {
        let lower = self.known.levels()[1..].iter().flat_map(|level| level.codes());
        self.as_bytes().iter().copied().chain(lower).collect()
    }

    /// Takes what [`encode_with_levels`](Self::encode_with_levels) wrote off the front of `rest`.
    pub(crate) fn decode_with_levels(rest: &mut &[u8]) -> Result<Self, Error> {
        let wrong_length = Error::KeyLength { found: rest.len() };
        let level_at = |rest: &mut &[u8]| Level::decode(*take_array(rest).ok_or(wrong_length)?);
        let top = ParameterSet::from(level_at(&mut rest.get(4..).ok_or(wrong_length)?)?);
        let mut key =
            Self::from_bytes(rest.split_off(..top.public_key_len()).ok_or(wrong_length)?)?;
        for _ in 1..key.levels() {
            key.known = key.known.above(level_at(rest)?)?;
        }
        key.known.capacity().map(|_| key).ok_or(Error::TooTall)
    }
}

tatu_common::signing_key_traits!([] SigningKey, with the public key VerifyingKey);
