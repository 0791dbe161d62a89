//! Stateful signing with an XMSS key: the steps of a signature, and the signer that runs them in
//! order.

use alloc::vec::Vec;

use tatu_common::merkle::{Cache, Change, Hypertree};
use tatu_common::{Executor, guard};
use tatu_state::StatefulKey;
use zeroize::Zeroizing;

use crate::hash::Stream;
use crate::params::MAX_N;
use crate::{Error, Options, Signature, SigningKey, VerifyingKey};

/// Signs with a key whose index a [`Store`](crate::Store) keeps. With the feature `std`, threads
/// can share one.
///
/// For each signature the store first marks the index as used. The signature is then computed,
/// verified, recorded, and only then returned. The [crate's front page](crate) has an example.
pub type Signer<S> = tatu_state::Signer<SigningKey, S>;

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
pub type Reservation<'a, S> = tatu_state::Reservation<'a, SigningKey, S>;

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
pub type Signing<'a, S> = tatu_state::Signing<'a, SigningKey, S>;

/// Why a [`Signer`] made no signature. `E` is its store's error.
pub type SignError<E> = tatu_state::SignError<Error, E>;

/// A signature whose message is still being hashed.
#[allow(missing_debug_implementations, reason = "no public path names it")]
pub struct Draft {
    index: u64,
    /// The encoded index and the randomizer.
    head: Vec<u8>,
    message: Stream,
    /// The message's digest, once the message has ended.
    digest: [u8; MAX_N],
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
        let change = self.with_builder(options, |builder| cache.move_to(builder, index))?;
        (cache.root() == self.public().root()).then_some(change).ok_or(Error::KeyMismatch)
    }

    fn draft(&self, index: u64) -> Result<Draft, Error> {
        self.check_index(index)?;
        let set = self.public().parameter_set();
        let randomizer = guard::HASH_TREES.run(|| self.secret.randomizer(set.family, index));
        let randomizer = &randomizer[..set.hash_len()];
        let head = [&index.to_be_bytes()[8 - set.index_len()..], randomizer].concat();
        let message = Stream::for_message(set.family, randomizer, self.public().root(), index);
        Ok(Draft { index, head, message, digest: [0; MAX_N] })
    }

    fn update(draft: &mut Draft, part: &[u8]) {
        draft.message.update(part);
    }

    fn executor(options: &Options) -> Executor {
        options.executor
    }

    fn sign(&self, draft: &mut Draft, cache: &mut Cache, options: &Options) -> Zeroizing<Vec<u8>> {
        let set = self.public().parameter_set();
        draft.digest = draft.message.finish();
        let mut bytes = Zeroizing::new(Vec::with_capacity(set.signature_len()));
        bytes.extend(&draft.head);
        bytes.resize(draft.head.len() + set.layer_len(), 0);
        let (one_time, path) =
            bytes[draft.head.len()..].split_at_mut(set.chains() * set.hash_len());
        self.with_builder(options, |builder| {
            let (tree, leaf) = cache.write_path(builder, path);
            builder.sign_root(tree, leaf, &draft.digest[..set.hash_len()], one_time);
        });
        cache.signed_trees().for_each(|(_, signature)| bytes.extend(signature));
        bytes
    }

    fn check(
        &self,
        draft: Draft,
        mut unchecked: Zeroizing<Vec<u8>>,
        options: &Options,
    ) -> Result<Signature, Error> {
        let layers = &unchecked[draft.head.len()..];
        let is_valid = self.with_builder(options, |builder| {
            self.public().reaches_root(builder.hasher, draft.index, &draft.digest, layers)
        });
        is_valid
            .then(|| Signature::from_signer(core::mem::take(&mut *unchecked)))
            .ok_or(Error::Fault)
    }
}

impl SigningKey {
    fn check_index(&self, index: u64) -> Result<(), Error> {
        let capacity = self.verifying_key().parameter_set().capacity();
        if index < capacity { Ok(()) } else { Err(Error::IndexOutOfRange) }
    }
}
