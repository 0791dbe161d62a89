//! What this crate needs from a scheme.

use alloc::vec::Vec;
use core::fmt::Debug;

use tatu_common::Executor;
use tatu_common::merkle::Change;
use zeroize::Zeroizing;

use crate::Shared;

/// A secret key that signs at an index, and leaves it to a [`Signer`](crate::Signer) to choose the
/// index. The [crate's front page](crate) has an example.
///
/// Only tatu's own schemes implement this trait. Its methods are hidden because they can sign
/// twice at one index, and they may change in any release.
pub trait StatefulKey: Debug + Sized {
    /// The public key.
    type VerifyingKey: Clone;
    /// How signatures are computed. No option changes a result.
    type Options;
    /// A signature that has passed its check.
    type Signature;
    /// Why a signature could not be computed.
    type Error: core::error::Error + Send + Sync + 'static;
    /// The public values that keep a signature cheap. A clone shares their memory.
    #[doc(hidden)]
    type Cache: Clone;
    /// A signature whose message is still being hashed.
    #[doc(hidden)]
    type Draft: Send;

    #[doc(hidden)]
    fn public(&self) -> &Self::VerifyingKey;

    /// The cache that the key holds in memory, which may be empty.
    #[doc(hidden)]
    fn cache(&self) -> Self::Cache;

    /// The stored form of `cache`, authenticated under this key's secret.
    #[doc(hidden)]
    fn encode_cache(&self, cache: &Self::Cache) -> Vec<u8>;

    /// Returns `None` unless this key encoded `bytes`.
    #[doc(hidden)]
    fn decode_cache(&self, bytes: &[u8]) -> Option<Self::Cache>;

    /// Whether `cache` can move to `index` without long work.
    #[doc(hidden)]
    fn is_near(&self, cache: &Self::Cache, index: u64) -> bool;

    /// Computes all of the signature at `index` that does not depend on the message. This fails
    /// if the index is not the key's, or if the secret does not give the public key.
    #[doc(hidden)]
    fn move_cache(
        &self,
        cache: &mut Self::Cache,
        index: u64,
        options: &Self::Options,
    ) -> Result<Change, Self::Error>;

    /// Starts the signature at `index`.
    #[doc(hidden)]
    fn draft(&self, index: u64) -> Result<Self::Draft, Self::Error>;

    /// Hashes the next part of the message.
    #[doc(hidden)]
    fn update(draft: &mut Self::Draft, part: &[u8]);

    /// The threads that `options` allow.
    #[doc(hidden)]
    fn executor(options: &Self::Options) -> Executor;

    /// Ends the message and computes the signature. `cache` has been moved to the draft's index.
    #[doc(hidden)]
    fn sign(
        &self,
        draft: &mut Self::Draft,
        cache: &mut Self::Cache,
        options: &Self::Options,
    ) -> Zeroizing<Vec<u8>>;

    /// Verifies what `sign` made of `draft`. Bytes that fail are wiped, since a faulty signature
    /// could help a forger.
    #[doc(hidden)]
    fn check(
        &self,
        draft: Self::Draft,
        unchecked: Zeroizing<Vec<u8>>,
        options: &Self::Options,
    ) -> Result<Self::Signature, Self::Error>;
}

/// Signs at `index` with no store. `kept` is the key's cache in memory, which moves to that index.
#[doc(hidden)]
pub fn sign_at<K: StatefulKey>(
    key: &K,
    kept: &Shared<K::Cache>,
    index: u64,
    message: &[u8],
    options: &K::Options,
) -> Result<K::Signature, K::Error> {
    let (mut draft, mut cache) = (key.draft(index)?, key.cache());
    K::update(&mut draft, message);
    key.move_cache(&mut cache, index, options)?;
    let unchecked = key.sign(&mut draft, &mut cache, options);
    let signature = key.check(draft, unchecked, options)?;
    kept.with(|kept| *kept = cache);
    Ok(signature)
}

/// A key that a [`FileStore`](crate::file::FileStore) can keep. The [module](crate::file) has an
/// example. As with [`StatefulKey`], only tatu's own schemes implement it.
#[cfg(feature = "std")]
pub trait StoredKey: StatefulKey {
    /// The scheme's initials, at most six. They stand in the key file's first bytes.
    #[doc(hidden)]
    const NAME: &'static str;
    /// A longer cache file is not read.
    #[doc(hidden)]
    const MAX_CACHE_LEN: usize;

    /// The digest by which logs name the key.
    #[doc(hidden)]
    fn fingerprint(public: &Self::VerifyingKey) -> [u8; 32];

    /// How many indices the key has, which is a power of two. A public key that came without its
    /// secret may show fewer.
    #[doc(hidden)]
    fn capacity(public: &Self::VerifyingKey) -> u64;

    /// The secret and the public key, in at most 1024 bytes.
    #[doc(hidden)]
    fn export_secret(&self) -> Zeroizing<Vec<u8>>;

    /// Reads what `export_secret` wrote, without checking the secret against the public key.
    #[doc(hidden)]
    fn import_secret(bytes: &[u8]) -> Option<Self>;

    /// The public key and all its parameters, as they stand in the clear before an encrypted secret.
    #[doc(hidden)]
    fn encode_public(public: &Self::VerifyingKey) -> Vec<u8>;

    /// Takes what `encode_public` wrote off the front of `bytes`.
    #[doc(hidden)]
    fn decode_public(bytes: &mut &[u8]) -> Option<Self::VerifyingKey>;
}
