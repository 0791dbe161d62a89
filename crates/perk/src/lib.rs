//! PERK, a post-quantum signature scheme, and the constant-time [sorting](sort) that it rests on.
//! The code is unaudited.
//!
//! **PERK is no standard**: see "The schemes" in the repository's `docs/security.md`.
//!
//! This crate has all twelve parameter sets of v1.1 (whose bytes v2.0 shares) and of v1.0, but not
//! the redesign of v2.2. No key or signature says which set or version it is of.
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
//! Signing takes at most 8 MiB of heap, and verifying on one thread at most 512 KiB. In an optimised
//! build (`opt-level` 1 or more) every set runs on a 256 KiB stack. Making or reading a secret key,
//! and signing, overwrite the stack that they used, on the pool's threads too and also when they
//! unwind; the tests check that. At `opt-level` 0 allow 1 MiB, and only a part of that is wiped.
//! The general registers are not wiped, and [`sort`] called by itself leaves its spills on the stack.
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
