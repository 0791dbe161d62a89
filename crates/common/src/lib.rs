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

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
mod detached_signature;
mod executor;
#[doc(hidden)]
pub mod fork;
#[doc(hidden)]
pub mod guard;
mod options;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod random;
mod shared_impls;
mod signature_format;

#[cfg(feature = "alloc")]
pub use detached_signature::Signature;
pub use executor::Executor;
pub use options::{Options, TopTree};
#[doc(hidden)]
pub use signature_format::{SignatureFormat, UnknownLength};
#[doc(hidden)]
pub use {rand_core, signature, zeroize};
