//! The code that tatu's schemes share above the level of vectors. The code is unaudited.
//!
//! You do not need to depend on this crate. Each scheme's crate exports the two types that its users
//! meet, [`Options`] and `Signature`. The rest is hidden from these pages, because it serves only
//! tatu's own crates and may change in any release.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `alloc` | `Signature` |
//! | `std` | the check for a forked process |
//! | `rayon` | threads |
//! | `spki` | the trait that puts a `Signature` into a certificate |
//! | `stateful` | the trees of a stateful scheme, their cache, and the options that report their progress |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[doc(hidden)]
pub mod chains;
#[cfg(feature = "alloc")]
mod detached_signature;
mod executor;
#[doc(hidden)]
pub mod fork;
#[doc(hidden)]
pub mod guard;
#[doc(hidden)]
pub mod merkle;
mod options;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod random;
mod refusal;
mod shared_impls;
mod signature_format;
#[cfg(feature = "stateful")]
mod tree_options;

#[cfg(all(feature = "stateful", target_has_atomic = "ptr"))]
use alloc::sync::Arc;

#[cfg(feature = "alloc")]
pub use detached_signature::Signature;
pub use executor::Executor;
pub use options::{Options, TopTree};
#[cfg(all(feature = "stateful", not(target_has_atomic = "ptr")))]
use portable_atomic_util::Arc;
#[doc(hidden)]
pub use refusal::refusal;
#[doc(hidden)]
pub use signature_format::{SignatureFormat, UnknownLength};
#[cfg(feature = "stateful")]
pub use tree_options::{Progress, Strategy, TreeBuilding};
#[doc(hidden)]
pub use {rand_core, signature, zeroize};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
