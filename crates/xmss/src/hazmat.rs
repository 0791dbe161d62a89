//! Dangerous functions. They make it easy to sign twice at the same index, after which anyone can
//! forge signatures.
//!
//! ```
//! use tatu_xmss::{Options, hazmat};
//!
//! let (set, options) = ("XMSSMT-SHAKE256_20/4_192".parse()?, Options::new());
//! let key = hazmat::key_from_seeds(set, &[7; 72], hazmat::Derivation::default(), &options)?;
//! let copy = hazmat::import_secret(&hazmat::export_secret(&key))?;
//! let signature = hazmat::sign_at(&copy, 1000, b"release 1000", &options)?;
//! key.verifying_key().verify(b"release 1000", &signature)?;
//! # Ok::<(), tatu_xmss::Error>(())
//! ```

use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::path::Path;

pub use tatu_state::MemoryStore;
#[cfg(feature = "std")]
use tatu_state::file::SecretField;
use zeroize::Zeroizing;

#[cfg(feature = "std")]
use crate::file::{FileError, FileStore};
pub use crate::import::{
    ImportError, Imported, import_foreign, is_xmss_algorithm, looks_like_raw_secret_key,
};
pub use crate::secret::Derivation;
use crate::secret::Secret;
use crate::{Error, Options, ParameterSet, Scheme, Signature, SigningKey, VerifyingKey};

/// The key of `seeds`, which are `SK_SEED ‖ SK_PRF ‖ PUB_SEED`. The same seeds give the same key,
/// which knows nothing of the indices that it has used before.
///
/// This builds the top tree only; the lower layers of XMSS^MT wait for the first signature.
pub fn key_from_seeds(
    set: ParameterSet,
    seeds: &[u8],
    derivation: Derivation,
    options: &Options,
) -> Result<SigningKey, Error> {
    SigningKey::from_seeds(set, seeds, derivation, options)
}

/// A key's secret, without any index: one byte for the scheme (0 for XMSS, 1 for XMSS^MT), one for
/// the [`Derivation`] (0 for SP 800-208, 1 for legacy), the raw public key, `SK_SEED` and `SK_PRF`.
pub fn export_secret(key: &SigningKey) -> Zeroizing<Vec<u8>> {
    let public = key.verifying_key();
    let kind = [public.parameter_set().scheme() as u8, key.secret.derivation as u8];
    Zeroizing::new([&kind, public.as_bytes(), key.secret.seeds()].concat())
}

/// Reads what [`export_secret`] wrote. It builds no tree, so seeds that do not belong to the public
/// key are noticed at the first signature.
pub fn import_secret(bytes: &[u8]) -> Result<SigningKey, Error> {
    let wrong_length = Error::KeyLength { found: bytes.len() };
    let (&[scheme, derivation], rest) = bytes.split_first_chunk().ok_or(wrong_length)?;
    let scheme = *[Scheme::Xmss, Scheme::XmssMt].get(usize::from(scheme)).ok_or(Error::Encoding)?;
    let rules = [Derivation::Sp800_208, Derivation::Legacy];
    let derivation = *rules.get(usize::from(derivation)).ok_or(Error::Encoding)?;
    let oid = u32::from_be_bytes(*rest.first_chunk().ok_or(wrong_length)?);
    let set = ParameterSet::from_oid(scheme, oid)?;
    if rest.len() != set.public_key_len() + 2 * set.hash_len() {
        return Err(wrong_length);
    }
    let (public, seeds) = rest.split_at(set.public_key_len());
    let public = VerifyingKey::from_bytes(scheme, public)?;
    Ok(SigningKey::from_parts(public, Secret::new(seeds, derivation)))
}

/// [`FileStore::create`] for a key that has signed before, and has used no index from `next_index`
/// on. It is refused if the folder holds that key already. [`import_foreign`] has an example.
#[cfg(feature = "std")]
pub fn create_store_at(
    path: impl AsRef<Path>,
    key: SigningKey,
    next_index: u64,
    log: Option<&Path>,
) -> Result<FileStore, FileError> {
    FileStore::import(path.as_ref(), &key, SecretField::new(&key, None), next_index, log)
}

/// Signs at `index`, which the caller promises never to use for another message.
pub fn sign_at(
    key: &SigningKey,
    index: u64,
    message: &[u8],
    options: &Options,
) -> Result<Signature, Error> {
    tatu_state::sign_at(key, &key.cache, index, message, options)
}
