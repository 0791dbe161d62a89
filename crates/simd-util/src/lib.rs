//! Safe SIMD for x86-64 and aarch64, chosen at run time, with multi-lane SHA-2 and Keccak and
//! the barriers that keep constant-time code constant-time. The code is unaudited.
//!
//! A *token* such as [`Portable`] is a zero-sized value that proves the CPU has certain instructions,
//! because only feature detection can make one. A [`Vector`] can be made only from a token, so its
//! methods are safe. You write a [`Kernel`] once, generic over the [`Simd`] trait. A [`Backend`]
//! holds a token, and runs the version of the kernel that was compiled for it.
//!
//! ```
//! use tatu_simd_util::{Backend, Kernel, Simd, Vector};
//!
//! struct RotateAll<'a>(&'a mut [u32; 64]);
//!
//! impl Kernel for RotateAll<'_> {
//!     type Output = ();
//!
//!     #[inline(always)]
//!     fn run<S: Simd>(self, simd: S) {
//!         for words in self.0.chunks_exact_mut(S::U32::LANES) {
//!             S::U32::load(simd, words).rotate_right(8).store(words);
//!         }
//!     }
//! }
//!
//! let mut words = [0x1122_3344; 64];
//! Backend::detect().run(RotateAll(&mut words));
//! assert_eq!(words, [0x4411_2233; 64]);
//! ```
//!
//! # Inlining
//!
//! Every function and closure between [`Kernel::run`] and a vector method must be
//! `#[inline(always)]`. Otherwise it is compiled without the CPU features, and each intrinsic in it
//! becomes a function call. The answers stay right, but the code is about 75 times slower. To share a
//! large routine instead of inlining copies of it, or to continue on another thread, enable the
//! features again with [`Simd::vectorize`].

#![no_std]
#![allow(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;

#[macro_use]
mod macros;

#[cfg(arm_backends)]
mod aarch64;
mod backend;
#[doc(hidden)]
pub mod bytes;
#[doc(hidden)]
pub mod carryless;
#[doc(hidden)]
pub mod cpu_state;
pub mod ct;
#[doc(hidden)]
pub mod digits;
pub mod hash;
#[doc(hidden)]
pub mod order;
mod portable;
mod simd;
#[doc(hidden)]
pub mod sponge;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod valgrind;
mod vector;
#[doc(hidden)]
pub mod wiped;
#[cfg(x86_backends)]
mod x86;

pub use backend::{Backend, BackendError};
pub use portable::Portable;
pub use simd::{Kernel, Simd};
pub use vector::Vector;

mod sealed {
    pub trait Sealed {}
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
