//! PERK, a post-quantum signature scheme, and the constant-time [sorting](sort) that it rests on.
//! The code is unaudited.
//!
//! **PERK is not a standard**: see "The schemes" in the repository's `docs/security.md`.
//!
//! This crate has all twelve parameter sets of v1.0 and v1.1. Version 2.0 produces the same bytes as
//! v1.1. The redesigned scheme of v2.2 is not included. Keys and signatures do not record their
//! parameter set or version.
//!
//! ```
//! use getrandom::SysRng;
//! use tatu_perk::{IFast3, SigningKey, VerifyingKey};
//!
//! let key = SigningKey::generate(IFast3, &mut SysRng)?;
//! let signature = key.sign(&mut SysRng, b"hello")?;
//!
//! // A set is a type, as above, or a value that is read at run time.
//! let set: tatu_perk::ParameterSet = "PERK-I-fast3".parse()?;
//! let public = VerifyingKey::from_bytes(set, key.verifying_key().as_bytes())?;
//! public.verify(b"hello", &signature)?;
//! # Ok::<(), tatu_perk::Error>(())
//! ```
//!
//! Signing takes at most 8 MiB of heap, and verifying on one thread takes at most 512 KiB. In an
//! optimised build (`opt-level` 1 or more) every set runs on a 256 KiB stack. At `opt-level` 0, allow
//! 1 MiB of stack, of which only a part is wiped.
//!
//! Generating a secret key, reading one, and signing all overwrite the stack that they used. They do
//! so on the thread pool's threads too, and also when a panic unwinds; the tests check this. The
//! general-purpose registers are not wiped. If you call [`sort`] directly, any values that it spills
//! stay on the stack.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | none | [`sort`] |
//! | `alloc` | PERK |
//! | `std` (default) | `io::Write` for streams |
//! | `rayon` | `Options::parallel` |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
mod scheme;
pub mod sort;

#[cfg(feature = "alloc")]
pub use scheme::*;
pub use tatu_simd_util::{Backend, BackendError};
pub use {rand_core, signature, zeroize};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
