//! Picnic, the post-quantum signature that proves knowledge of a LowMC key: all twelve parameter
//! sets of v3.0. The code is unaudited.
//!
//! **Picnic is not a standard, and a picnic3 signature reveals its signing key**: `docs/security.md`
//! in the repository has the warning in full. You can verify picnic3 signatures like any others, but
//! key generation and signing for those sets are available only in [`hazmat`].
//!
//! ```
//! use getrandom::SysRng;
//! use tatu_picnic::signature::{RandomizedSigner, Verifier};
//! use tatu_picnic::{L1Fs, ParameterSet, SigningKey, VerifyingKey};
//!
//! let key = SigningKey::generate(L1Fs, &mut SysRng)?;
//! let signature = key.try_sign_with_rng(&mut SysRng, b"hello")?;
//! key.verifying_key().verify(b"hello", &signature)?;
//!
//! // A set is a type, as above, or a value that is read at run time.
//! let set: ParameterSet = "picnic-L1-FS".parse()?;
//! let public = VerifyingKey::from_bytes(set, key.verifying_key().as_bytes())?;
//! public.verify_message(b"hello", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A proof consists of a few hundred independent repetitions. They run 32 at a time, in vector lanes,
//! for both Keccak and LowMC.
//!
//! Every set works within 16 MiB of heap, including its LowMC instance. The instance is generated on
//! first use, which takes up to a tenth of a second, and is then kept. In an optimised build
//! (`opt-level` 1 or more) every set runs on a 256 KiB stack, which is wiped of secrets afterwards.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `alloc` | nothing: the crate always needs a heap |
//! | `std` (default) | `io::Write` for streams |
//! | `rayon` | `Options::parallel` |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod error;
mod gates;
mod hash;
pub mod hazmat;
mod kkw;
mod lanes;
mod params;
mod passes;
mod proof;
mod reader;
mod signature_format;
mod signing_key;
mod statement;
mod verifying_key;
mod zkbpp;

pub use error::Error;
pub use params::{ParameterSet, Parameters, types::*};
pub use passes::{FirstPass, SecondPass};
pub use signing_key::SigningKey;
pub use tatu_simd_util::{Backend, BackendError};
pub use verifying_key::{Verification, VerifyingKey};
pub use {rand_core, signature, zeroize};

/// Which instructions and threads do the work. The default is the fastest backend, on the calling
/// thread. No option changes a result.
///
/// With the feature `rayon`, `parallel` shares the repetitions, 32 at a time, among the threads of the
/// caller's pool. The challenge is one serial hash, which limits the gain, most of all in the UR sets.
///
/// ```
/// use tatu_picnic::{Backend, L1Fs, Options, SigningKey};
///
/// let options = Options::new().backend(Backend::Portable);
/// let key = SigningKey::generate_with(L1Fs, &mut getrandom::SysRng, options)?;
/// # Ok::<(), tatu_picnic::Error>(())
/// ```
pub type Options = tatu_common::Options;

/// A detached signature. It dereferences to its bytes, which are all that
/// [`VerifyingKey::verify_message`] needs.
///
/// `try_from` checks the length and the padding. They must be right for `P`, or for any set if `P` is
/// [`ParameterSet`].
///
/// ```
/// use tatu_picnic::signature::Signer;
/// use tatu_picnic::{L1Fs, L1Ur, Signature, SigningKey};
///
/// let bytes = SigningKey::generate(L1Fs, &mut getrandom::SysRng)?.sign(b"hello").to_vec();
/// assert!(Signature::<L1Fs>::try_from(&bytes[..]).is_ok());
/// assert!(Signature::<L1Ur>::try_from(&bytes[..]).is_err());
/// # Ok::<(), tatu_picnic::Error>(())
/// ```
pub type Signature<P = ParameterSet> = tatu_common::Signature<P>;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
