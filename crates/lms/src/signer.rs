//! Stateful signing with an LMS key: the steps of a signature, and the signer that runs them in order.

use alloc::vec::Vec;

use tatu_common::merkle::{Cache, Change, TreeId};
use tatu_common::{Executor, guard};
use tatu_simd_util::hash::stream::{AnyFunction, Hashing, Update};
use tatu_state::StatefulKey;
use zeroize::Zeroizing;

use crate::builder::{start_message, tree_key};
use crate::hash::Digest;
use crate::secret::TreeSecret;
use crate::{Error, Level, Options, Signature, SigningKey, VerifyingKey};

/// Signs with a key whose index a [`Store`](crate::Store) keeps. With the feature `std`, threads
/// can share one. `x509-cert`'s builders take it as it is.
///
/// For each signature the store first marks the index as used. The signature is then computed,
/// verified, recorded, and only then returned. The [crate's front page](crate) has an example.
pub type Signer<S> = tatu_state::Signer<SigningKey, S>;

/// Indices that the store has marked as used, and that can now be signed at from memory. Those
/// that are left when it is dropped are lost. With the feature `std`, threads can share one.
///
/// ```
/// # use tatu_lms::{Options, Signer, SigningKey, hazmat::MemoryStore};
/// # let key = SigningKey::generate("LMS-SHA256_M24_H5_W4".parse()?, &mut getrandom::SysRng, &Options::new())?;
/// # let signer = Signer::new(key, MemoryStore::new(0..32), Options::new());
/// let reservation = signer.reserve(1)?;
/// reservation.sign(b"first")?;
/// assert!(reservation.sign(b"second").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type Reservation<'a, S> = tatu_state::Reservation<'a, SigningKey, S>;

/// A signature that waits for the rest of its message. Its index is spent even if it is dropped.
///
/// ```
/// # use tatu_lms::{Signature, Signer, file::FileStore};
/// fn sign_file(signer: &Signer<FileStore>, path: &str) -> Result<Signature, Box<dyn std::error::Error>> {
///     let mut file = std::fs::File::open(path)?;
///     let mut signing = signer.sign_stream()?;
///     std::io::copy(&mut file, &mut signing)?;
///     Ok(signing.finish()?)
/// }
/// ```
pub type Signing<'a, S> = tatu_state::Signing<'a, SigningKey, S>;

/// Why a [`Signer`] made no signature. `E` is its store's error.
pub type SignError<E> = tatu_state::SignError<Error, E>;

/// A signature whose message is still being hashed.
#[allow(missing_debug_implementations, reason = "no public path names it")]
pub struct Draft {
    index: u64,
    message: AnyFunction,
    /// The message's `Q`, once the message has ended.
    digest: Digest,
}

impl StatefulKey for SigningKey {
    type VerifyingKey = VerifyingKey;
    type Options = Options;
    type Signature = Signature;
    type Error = Error;
    type Cache = Cache;
    type Draft = Draft;

    fn public(&self) -> &VerifyingKey {
        self.verifying_key()
    }

    fn cache(&self) -> Cache {
        self.cache.with(|cache| cache.clone())
    }

    fn encode_cache(&self, cache: &Cache) -> Vec<u8> {
        cache.encode(&self.cache_key())
    }

    fn decode_cache(&self, bytes: &[u8]) -> Option<Cache> {
        self.cache().decode(&self.cache_key(), bytes)
    }

    fn is_near(&self, cache: &Cache, index: u64) -> bool {
        cache.has_trees_for(index)
    }

    fn move_cache(
        &self,
        cache: &mut Cache,
        index: u64,
        options: &Options,
    ) -> Result<Change, Error> {
        self.check_index(index)?;
        let change = cache.move_to(&self.builder(options), index)?;
        (cache.root() == self.public().id_and_root().1).then_some(change).ok_or(Error::KeyMismatch)
    }

    fn draft(&self, index: u64) -> Result<Draft, Error> {
        self.check_index(index)?;
        let (set, id) = (self.parameter_set(), self.public().id_and_root().0);
        let (tree, leaf) = TreeId::locate(0, self.lowest_level().height(), index);
        let start = || start_message(&TreeSecret::of(set, id, &self.seed, tree), leaf);
        Ok(Draft { index, message: guard::ONE_HASH.run(start), digest: [0; _] })
    }

    fn update(draft: &mut Draft, part: &[u8]) {
        draft.message.update(part);
    }

    fn executor(options: &Options) -> Executor {
        options.executor
    }

    fn sign(&self, draft: &mut Draft, cache: &mut Cache, options: &Options) -> Zeroizing<Vec<u8>> {
        let set = self.parameter_set();
        draft.digest = draft.message.finish_in_place();
        let mut bytes = Zeroizing::new(Vec::with_capacity(set.signature_len()));
        bytes.extend((self.public().levels() - 1).to_be_bytes());
        let builder = self.builder(options);
        for (tree, signature) in cache.signed_trees().rev() {
            let (level, id) = builder.level_and_id(tree.id);
            bytes.extend(signature);
            bytes.extend(tree_key(level, &id, tree.root()));
        }
        let lowest = bytes.len();
        bytes.resize(set.signature_len(), 0);
        let (one_time, path) = bytes[lowest..].split_at_mut(self.lowest_level().one_time_len());
        let (tree, leaf) = cache.write_path(&builder, path);
        guard::HASH_TREES
            .run(|| builder.sign_once(&builder.secret(tree), leaf, &draft.digest, one_time));
        bytes
    }

    fn check(
        &self,
        draft: Draft,
        mut unchecked: Zeroizing<Vec<u8>>,
        options: &Options,
    ) -> Result<Signature, Error> {
        // A faulty signature may hold secrets, which the check copies to the stack.
        let is_valid = guard::MANY_CHAINS.run(|| {
            let pending = self.public().start(options.backend, &unchecked);
            pending.is_ok_and(|it| it.index == Some(draft.index) && it.accepts(&draft.digest))
        });
        is_valid
            .then(|| Signature::from_signer(core::mem::take(&mut *unchecked)))
            .ok_or(Error::Fault)
    }
}

impl SigningKey {
    fn lowest_level(&self) -> Level {
        *self.parameter_set().levels().last().expect("a set has a level")
    }

    fn check_index(&self, index: u64) -> Result<(), Error> {
        (index >> self.parameter_set().height() == 0).then_some(()).ok_or(Error::IndexOutOfRange)
    }
}
