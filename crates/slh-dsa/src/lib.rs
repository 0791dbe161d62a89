//! SLH-DSA, the stateless hash-based signatures of FIPS 205 (formerly SPHINCS+), in all twelve
//! parameter sets. The code is unaudited.
//!
//! ```
//! use tatu_slh_dsa::signature::{Signer, Verifier};
//! use tatu_slh_dsa::{ParameterSet, Sha2_128f, SigningKey, VerifyingKey};
//!
//! let key = SigningKey::generate(Sha2_128f, &mut getrandom::SysRng)?;
//! let signature = key.sign(b"firmware 1.0");
//!
//! // A set is a type, as above, or a value that is read at run time.
//! let set: ParameterSet = "SLH-DSA-SHA2-128f".parse()?;
//! let public = VerifyingKey::from_bytes(set, key.verifying_key().as_bytes())?;
//! assert!(public.verify(b"firmware 1.0", &signature).is_ok());
//! assert!(public.verify(b"firmware 6.6", &signature).is_err());
//! # Ok::<(), tatu_slh_dsa::Error>(())
//! ```
//!
//! Use a [`Message`] to add a context string, or to sign a digest through the pre-hash interface.
//! Signing mixes in fresh randomness (it is *hedged*), unless the function has `deterministic` in its
//! name. Keys are read and written as in RFC 9909, through the traits of `spki` and `pkcs8`.
//!
//! A program that names its parameter set as a type links only that set and its hash functions.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | none | verification and reading public keys, with no heap |
//! | `alloc` | key generation, signing, PKCS#8 and PEM |
//! | `std` (default) | `io::Write` for streams; on Unix and Windows `signature::Signer`, which draws on the system's generator |
//! | `rayon` | `Options::parallel` |
//!
//! # Memory
//!
//! Signing takes at most 1 MiB of heap, and 64 KiB more for each further thread. In an optimised
//! build (`opt-level` 1 or more) every set runs on a 128 KiB stack, which is wiped of secrets
//! afterwards.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

// The standard's parts, from the bottom up.
mod address;
mod fors;
mod hash;
mod hypertree;
mod internal;
mod wots;
mod xmss;

mod error;
mod key_info;
mod message;
mod mode;
mod params;
mod per_set;
mod verifying_key;

#[cfg(feature = "alloc")]
mod forest;
#[cfg(feature = "alloc")]
pub mod hazmat;
#[cfg(feature = "alloc")]
mod signer;
#[cfg(feature = "alloc")]
mod signing_key;
#[cfg(feature = "alloc")]
mod two_passes;

pub use error::Error;
pub use message::{Message, PreHash};
pub use mode::Mode;
pub use params::{ParameterSet, types::*};
pub use per_set::Parameters;
pub use tatu_simd_util::{Backend, BackendError};
pub use verifying_key::{Verification, VerifyingKey};
#[cfg(feature = "alloc")]
pub use {
    pkcs8,
    signing_key::SigningKey,
    two_passes::{FirstPass, SecondPass},
};
pub use {rand_core, signature, spki, zeroize};

/// Which instructions and threads do the work. The default is the fastest backend, on the calling
/// thread. No option changes a result.
///
/// With the feature `rayon`, `parallel` shares key generation and signing among the threads of the
/// caller's pool. Verifying stays on the calling thread. So does key generation in an `f` set, whose one
/// small tree only just fills the lanes.
///
/// With the feature `alloc`, `keep_top_tree` makes a secret key keep its top layer's tree. That saves about
/// a tenth of each signature's work in an `s` set, and a twentieth in an `f` set. It takes this memory:
///
/// | sets | memory |
/// |---|---|
/// | 128s, 256s | 17 KiB |
/// | 192s | 25 KiB |
/// | 128f, 192f, 256f | 2 KiB at most |
///
/// ```
/// use tatu_slh_dsa::{Options, Sha2_128f, SigningKey};
///
/// let options = Options::new().keep_top_tree();
/// let key = SigningKey::generate_with(Sha2_128f, &mut getrandom::SysRng, options)?;
/// # Ok::<(), tatu_slh_dsa::Error>(())
/// ```
pub type Options = tatu_common::Options<tatu_common::TopTree>;

/// A detached signature. It dereferences to its bytes, which are all that verifying needs.
///
/// `try_from` checks only the length. That must be the length of `P`'s signatures, or of any set's if
/// `P` is [`ParameterSet`].
///
/// ```
/// use tatu_slh_dsa::{Sha2_128f, Sha2_128s, Signature};
///
/// assert!(Signature::<Sha2_128s>::try_from(&[0; 7856][..]).is_ok());
/// assert!(Signature::<Sha2_128f>::try_from(&[0; 7856][..]).is_err());
/// ```
#[cfg(feature = "alloc")]
pub type Signature<P = ParameterSet> = tatu_common::Signature<P>;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
