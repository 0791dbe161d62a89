//! XMSS and XMSS^MT, the stateful hash-based signatures of RFC 8391 and NIST SP 800-208, in all
//! 77 parameter sets. The code is unaudited.
//!
//! **If two messages are signed at the same index, anyone can forge signatures**: see the
//! repository's `docs/signing-releases.md`. For that reason a `SigningKey` cannot sign by itself. A
//! `Signer` pairs the key with a `Store`, which saves the next index durably before a signature is
//! released. `file::FileStore` is a store that keeps the index in a file.
//!
//! ```
//! use tatu_xmss::{Options, SigningKey, file::FileStore};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("release.key");
//!
//! let set = "XMSSMT-SHA2_20/4_256".parse()?;
//! let key = SigningKey::generate(set, &mut getrandom::SysRng, &Options::new())?;
//! let public = key.verifying_key().clone();
//! FileStore::create(&path, key, None)?;
//!
//! let signer = FileStore::open(&path)?.signer(Options::new())?;
//! let signature = signer.sign(b"firmware 1.0")?;
//! assert!(public.verify(b"firmware 1.0", &signature).is_ok());
//! assert!(public.verify(b"firmware 6.6", &signature).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | none | verification, with no heap; [`fixed`] has it for a bootloader |
//! | `alloc` | key generation and signing |
//! | `std` (default) | the file store, `io::Write` for streams, and signers that threads can share |
//! | `encryption` | key files under a passphrase |
//! | `rayon` | `Options::parallel` |
//!
//! # The cost of a signature
//!
//! A signer caches the top 17 rows of each tree. For trees up to height 16 that is the whole tree, so
//! the signer only looks nodes up. In a tree of height 20, it recomputes 16 leaves on every 16th
//! signature.
//!
//! With XMSS^MT, the signer builds each layer's next tree, 16 leaves at a time, while the current
//! tree is in use. It also caches the signatures of the upper layers. The worst case comes at the
//! boundary between two subtrees, where each layer costs 16 leaves (32 in trees of height 20) and one
//! one-time signature. Whole trees are recomputed only if the cache is lost or the index skips far
//! ahead.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod address;
mod error;
pub mod fixed;
mod hash;
mod leaf;
mod params;
mod public_key_info;
mod verification;
mod verifying_key;
mod wots;

#[cfg(feature = "alloc")]
mod builder;
#[cfg(feature = "std")]
pub mod file;
#[cfg(feature = "alloc")]
pub mod hazmat;
#[cfg(feature = "alloc")]
mod import;
#[cfg(feature = "alloc")]
mod secret;
#[cfg(feature = "alloc")]
mod signer;
#[cfg(feature = "alloc")]
mod signing_key;

pub use error::Error;
pub use params::{ParameterSet, Scheme};
pub use tatu_simd_util::{Backend, BackendError};
pub use verifying_key::{Verification, VerifyingKey};
pub use {rand_core, signature, spki, zeroize};
#[cfg(feature = "alloc")]
pub use {
    signer::{Reservation, SignError, Signer, Signing},
    signing_key::SigningKey,
    tatu_common::{Progress, Strategy},
    tatu_state::Store,
};

/// Which instructions and threads do the work, and who hears of its progress. The default is the
/// fastest backend, on the calling thread, with no reports. No option changes a result.
///
/// With the feature `rayon`, `parallel` shares the building of trees among the threads of the caller's
/// pool, by a [`Strategy`]. `progress` takes a function that is told of each whole tree's [`Progress`],
/// and that can end the work with [`Error::Cancelled`].
///
/// ```
/// use std::ops::ControlFlow;
/// use tatu_xmss::{Error, Options, SigningKey};
///
/// let impatient = Options::new().progress(|_| ControlFlow::Break(()));
/// let key = SigningKey::generate("XMSS-SHA2_16_256".parse()?, &mut getrandom::SysRng, &impatient);
/// assert_eq!(key.unwrap_err(), Error::Cancelled);
/// # Ok::<(), Error>(())
/// ```
#[cfg(feature = "alloc")]
pub type Options = tatu_common::Options<tatu_common::TreeBuilding>;

/// A detached signature in the format of RFC 8391. It dereferences to its bytes, which are all that
/// [`VerifyingKey::verify`] needs.
///
/// `try_from` accepts any bytes that have the length of some parameter set's signatures.
///
/// ```
/// use tatu_xmss::Signature;
///
/// assert_eq!(Signature::try_from(&[0; 2500][..]).unwrap().len(), 2500);
/// assert!(Signature::try_from(&[0; 2499][..]).is_err());
/// ```
#[cfg(feature = "alloc")]
pub type Signature = tatu_common::Signature<ParameterSet>;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
