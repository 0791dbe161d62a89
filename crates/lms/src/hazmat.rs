//! Dangerous functions. They make it easy to sign twice at the same index, after which anyone can
//! forge signatures.
//!
//! ```
//! use tatu_lms::{Options, hazmat};
//!
//! let (set, options) = ("LMS-SHAKE_M24_H5_W2/H5_W4".parse()?, Options::new());
//! let key = hazmat::key_from_seeds(set, &[7; 40], &options)?;
//! let copy = hazmat::import_secret(&hazmat::export_secret(&key))?;
//! let signature = hazmat::sign_at(&copy, 1000, b"release 1000", &options)?;
//! key.verifying_key().verify(b"release 1000", &signature)?;
//! # Ok::<(), tatu_lms::Error>(())
//! ```

use alloc::vec::Vec;

pub use tatu_state::MemoryStore;
use zeroize::Zeroizing;

use crate::signing_key::empty_cache;
use crate::{Error, Options, ParameterSet, Signature, SigningKey, VerifyingKey};

/// The key of `seeds`, which are the top tree's `SEED ‖ I`. The same seeds give the same key, which
/// knows nothing of the indices that it has used before. They also give the same top tree under
/// other lower levels, so never use them with two parameter sets.
///
/// This builds the top tree only; the lower levels wait for the first signature.
pub fn key_from_seeds(
    set: ParameterSet,
    seeds: &[u8],
    options: &Options,
) -> Result<SigningKey, Error> {
    SigningKey::from_seeds(set, seeds, options)
}

/// A key's secret, without any index: the raw public key in HSS's framing, the LMS and LM-OTS codes of
/// each lower level from the top down, and `SEED`.
pub fn export_secret(key: &SigningKey) -> Zeroizing<Vec<u8>> {
    Zeroizing::new([&key.verifying_key().encode_with_levels(), &key.seed[..]].concat())
}

/// Reads what [`export_secret`] wrote. It builds no tree, so a seed that does not belong to the public
/// key is noticed at the first signature.
pub fn import_secret(bytes: &[u8]) -> Result<SigningKey, Error> {
    let mut seed = bytes;
    let public = VerifyingKey::decode_with_levels(&mut seed)?;
    if seed.len() != public.known.hash_len() {
        return Err(Error::KeyLength { found: bytes.len() });
    }
    let cache = empty_cache(public.known)?;
    Ok(SigningKey::from_parts(public, seed, cache))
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
