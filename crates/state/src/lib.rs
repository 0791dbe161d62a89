//! Durable state for keys that count their signatures. The code is unaudited.
//!
//! Such a key signs each message at an index of its own, and **two messages signed at one index
//! let anyone forge**. This crate keeps the index, and knows nothing of the scheme. You need not
//! name it: each scheme's crate exports the types that its users need.
//!
//! A scheme implements [`StatefulKey`]. A [`Signer`] then joins the key to a [`Store`], and does
//! the steps of a signature in the one safe order: reserve the index, sign, check the signature,
//! record it, and release it.
//!
//! ```
//! use tatu_state::{SignError, Signer, StatefulKey, Store};
//!
//! fn sign_all<K: StatefulKey, S: Store>(
//!     signer: &Signer<K, S>,
//!     messages: &[&[u8]],
//! ) -> Result<Vec<K::Signature>, SignError<K::Error, S::Error>> {
//!     let reservation = signer.reserve(messages.len() as u64)?;
//!     messages.iter().map(|message| reservation.sign(message)).collect()
//! }
//! ```
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | none | signers and the `Store` trait, which need a heap |
//! | `std` (default) | the file store, the audit of its logs, and signers that threads can share |
//! | `encryption` | key files under a passphrase |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "std")]
#[doc(hidden)]
pub mod audit;
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod draft;
#[cfg(feature = "encryption")]
pub mod encryption;
mod error;
#[cfg(feature = "std")]
pub mod file;
mod key;
mod reservation;
mod shared;
mod signer;
mod signing;
mod store;
mod taken;
#[cfg(all(test, feature = "std"))]
mod toy;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use error::SignError;
#[cfg(feature = "std")]
pub use key::StoredKey;
pub use key::{StatefulKey, sign_at};
pub use reservation::Reservation;
#[doc(hidden)]
pub use shared::Shared;
pub use signer::Signer;
pub use signing::Signing;
pub use store::{MemoryStore, Store};
