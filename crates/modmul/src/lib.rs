//! Constant-time arithmetic modulo a number of up to 131,072 bits, on one core or on several.
//! The code is unaudited.
//!
//! Start with a [`Modulus`], and choose a method such as [`Montgomery`] or [`Barrett`] to get a
//! [`Multiplier`]. The multiplier makes [`Residue`]s, which have the usual arithmetic operators.
//!
//! ```
//! use tatu_modmul::{Fixed, Modulus, Montgomery, Multiplier};
//!
//! // `Fixed<4>` holds up to four 64-bit limbs, with no heap. `Dynamic` holds any number.
//! let field = Montgomery::new(Modulus::<Fixed<4>>::from_be_bytes(&65_537u32.to_be_bytes())?)?;
//! let (x, y) = (field.residue(&[3])?, field.residue(&[0x12, 0x34])?);
//! assert_eq!((&x + &y) * (&x - &y), x.square() - y.square());
//! assert_eq!(x.pow(&65_536u32.to_be_bytes()), field.one());
//! assert_eq!(y.invert().unwrap() * &y, field.one());
//! # Ok::<(), tatu_modmul::Error>(())
//! ```
//!
//! To compute many independent powers, use the module `batch`, which is faster than computing them
//! one by one.
//!
//! No branch or address depends on a residue. None depends on an exponent either, except in
//! [`Residue::pow_vartime`]. Three things are treated as public: the exponent's length in bytes, the
//! modulus's length in bits, and whether the modulus is odd.
//!
//! Arithmetic does not allocate, except in a batch or to make a new `Dynamic` residue. Its work space
//! is on the stack, and is wiped afterwards. A product needs up to 20 times the size of the modulus,
//! and a power needs 128 KiB more.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | none | [`Fixed`] sizes |
//! | `alloc`, `std` (default) | `Dynamic` sizes, the module `batch`, and `Rns` |
//! | `num-bigint` | conversions from and to `BigUint` |
//! | `rayon` | the module `threaded`, and batches on several threads |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;

mod arch;
mod barrett;
#[cfg(feature = "alloc")]
pub mod batch;
mod detached;
mod division;
mod error;
#[doc(hidden)]
pub mod fields;
mod inverse;
mod lanes;
mod limbs;
mod method;
mod modulus;
mod montgomery;
mod multiplier;
mod operators;
mod power;
mod product;
mod reduction;
mod residue;
#[cfg(feature = "alloc")]
mod rns;
mod schoolbook;
mod size;
mod strips;
#[cfg(feature = "rayon")]
pub mod threaded;
mod toom;
mod wrapped;

pub use barrett::Barrett;
pub use error::Error;
pub use modulus::Modulus;
pub use montgomery::Montgomery;
pub use multiplier::{Detached, Multiplier, Residue};
#[cfg(feature = "num-bigint")]
pub use num_bigint;
#[cfg(feature = "alloc")]
pub use rns::Rns;
#[cfg(feature = "alloc")]
pub use size::Dynamic;
pub use size::{Fixed, Size};
pub use tatu_simd_util::{Backend, BackendError};
pub use {rand_core, subtle, zeroize};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
