//! LMS and HSS, the stateful hash-based signatures of RFC 8554, RFC 9858 and NIST SP 800-208, with
//! all 80 pairs of type codes and up to eight levels. The code is unaudited.
//!
//! **If two messages are signed at the same index, anyone can forge signatures**: see the
//! repository's `docs/signing-releases.md`. For that reason a `SigningKey` cannot sign by itself. A
//! `Signer` pairs the key with a `Store`, which saves the next index durably before a signature is
//! released. `file::FileStore` is a store that keeps the index in a file.
//!
//! ```
//! use tatu_lms::{Options, SigningKey, file::FileStore};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("release.key");
//!
//! let set = "LMS-SHA256_M24_H10_W4".parse()?;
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
//! | none | verification, with no heap; [`fixed`] has it for a boot ROM |
//! | `alloc` | key generation and signing |
//! | `std` (default) | the file store, `io::Write` for streams, and signers that threads can share |
//! | `encryption` | key files under a passphrase |
//! | `rayon` | `Options::parallel` |
//!
//! # The two framings
//!
//! HSS puts four bytes in front of a key and of a signature, which count the levels. X.509, CMS, Java
//! and wolfBoot use that framing even for a single tree, and it is what this crate writes. NIST's test
//! vectors and some boot ROMs use the *bare* tree, without those bytes.
//!
//! The lengths tell the two apart, so every call that reads a key or verifies takes either. A signature
//! of one level therefore has two valid encodings; check its length if you need it to have only one.
//! [`VerifyingKey::as_bare_bytes`] and [`bare_signature`] give the bare forms.
//!
//! # The cost of a signature
//!
//! A signer caches the top 17 rows of each tree. For trees up to height 15 that is the whole tree, so
//! the signer only looks nodes up. In a tree of height 20 it recomputes 16 leaves on every 16th
//! signature, and in one of height 25 it recomputes 512 on every 512th.
//!
//! With several levels, the signer builds each level's next tree in such steps while the current tree
//! is in use, and caches the signatures of the upper levels. Whole trees are recomputed only if the
//! cache is lost or the index skips far ahead. Every secret and randomizer is derived from the key's
//! seed, so a lower tree that is built again is signed with the same bytes.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod encoding;
mod error;
pub mod fixed;
mod hash;
mod level;
mod ots;
mod params;
mod public_key_info;
mod verification;
mod verifying_key;

#[cfg(feature = "alloc")]
mod builder;
#[cfg(feature = "std")]
pub mod file;
#[cfg(feature = "alloc")]
pub mod hazmat;
#[cfg(feature = "alloc")]
mod secret;
#[cfg(feature = "alloc")]
mod signer;
#[cfg(feature = "alloc")]
mod signing_key;

pub use encoding::bare_signature;
pub use error::Error;
pub use level::Level;
pub use params::ParameterSet;
pub use public_key_info::OID;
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
/// use tatu_lms::{Error, Options, SigningKey};
///
/// let impatient = Options::new().progress(|_| ControlFlow::Break(()));
/// let key = SigningKey::generate("LMS-SHA256_M32_H25_W8".parse()?, &mut getrandom::SysRng, &impatient);
/// assert_eq!(key.unwrap_err(), Error::Cancelled);
/// # Ok::<(), Error>(())
/// ```
#[cfg(feature = "alloc")]
pub type Options = tatu_common::Options<tatu_common::TreeBuilding>;

/// A detached signature in HSS's framing. It dereferences to its bytes, which are all that
/// [`VerifyingKey::verify`] needs.
///
/// `try_from` accepts any bytes in that framing whose type codes and lengths agree with each other.
///
/// ```
/// use tatu_lms::Signature;
///
/// let mut bytes = [0; 1296];
/// assert!(Signature::try_from(&bytes[..]).is_err());
/// (bytes[11], bytes[1135]) = (4, 5);
/// assert!(Signature::try_from(&bytes[..]).is_ok());
/// ```
#[cfg(feature = "alloc")]
pub type Signature = tatu_common::Signature<ParameterSet>;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
