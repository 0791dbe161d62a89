//! Fields whose prime is known when compiling, for `tatu-ecc`. This is not a stable interface.
//!
//! An [`Element`] is `Copy` and carries the [`Rows`] that multiply it, so that a curve formula is
//! written once with operators, and is compiled for each prime and instruction set.

#![allow(missing_docs, missing_debug_implementations)]

mod compact;
mod element;
mod field;
mod p256;
mod p384;
mod p521;
mod saturated;

pub use element::Element;
pub use field::{Field, Limbs, limbs_from_hex};
use field::{debug_assert_operands, power_of_two, unvectorised};
pub use p256::P256;
pub use p384::P384;
pub use p521::P521;
pub use saturated::{Prime, Saturated};

pub use crate::arch::{Kernel, Portable, Rows};
pub use crate::limbs::{read_be_bytes, reduce_once, word_from_bit, write_be_bytes};
