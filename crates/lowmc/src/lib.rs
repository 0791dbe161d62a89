//! LowMC, the block cipher with few AND gates, for one block or thousands at a time. No branch or
//! address depends on a key or a block. The code is unaudited.
//!
//! **LowMC is not a general-purpose cipher, and the six Picnic instances are safe for only one block
//! per key**: `docs/security.md` in the repository has the warning in full.
//!
//! ```
//! use tatu_lowmc::{Instance, Keys, Lowmc192_192_4, Parameters};
//!
//! // One of the six, with a key for each block, as Picnic needs.
//! let (keys, mut blocks) = ([[1; 24], [2; 24]], [[0; 24]; 2]);
//! Lowmc192_192_4::instance().encrypt(Keys::PerBlock(keys.as_flattened()), blocks.as_flattened_mut())?;
//! Lowmc192_192_4::with_key(&keys[1])?.decrypt_one(&mut blocks[1])?;
//! assert_eq!(blocks[1], [0; 24]);
//!
//! // Any other instance.
//! let instance = Instance::new(Parameters::new(256, 80, 49, 12)?);
//! instance.encrypt(Keys::One(&[7; 10]), &mut [0; 3 * 32])?;
//! # Ok::<(), tatu_lowmc::Error>(())
//! ```
//!
//! Bit 0 of a key or block is the top bit of its first byte. The unused low bits of the last byte
//! must be zero.
//!
//! # In your own protocol
//!
//! | to | use |
//! |---|---|
//! | apply the S-box to bits, words, shares or wires | [`sbox`], which also gives the order of its bits |
//! | apply a round's S-boxes to a block | [`Parameters::substitute`] |
//! | apply a linear layer or key matrix to a block or a share | [`Matrix::multiply`] |
//! | hand the cipher to an MPC framework | [`Instance::bristol_fashion`] |
//!
//! ```
//! use tatu_lowmc::{Keys, Lowmc128_128_20};
//!
//! let (instance, key, plaintext) = (Lowmc128_128_20::instance(), [7; 16], [9; 16]);
//! let add = |x: &[u8], y: &[u8]| Vec::from_iter(x.iter().zip(y).map(|(x, y)| x ^ y));
//!
//! let mut state = add(&plaintext, &instance.key_matrices()[0].multiply(&key)?);
//! for (i, linear) in instance.linear_layers().iter().enumerate() {
//!     instance.parameters().substitute(&mut state)?;
//!     state = add(&linear.multiply(&state)?, &instance.round_constants().row(i));
//!     state = add(&state, &instance.key_matrices()[i + 1].multiply(&key)?);
//! }
//!
//! instance.decrypt(Keys::One(&key), &mut state)?;
//! assert_eq!(state, plaintext);
//! # Ok::<(), tatu_lowmc::Error>(())
//! ```
//!
//! The example `lowmc_three_parties` does the same on three parties' shares.
//!
//! # Kernels
//!
//! A call processes as many blocks as it can with its backend's widest kernel, and the rest with
//! narrower kernels.
//!
//! | backend | blocks at once | method |
//! |---|---|---|
//! | `portable`, `sse2` | 1 | the parity of a row AND the state, in 64-bit words |
//! | | 128 | bit slices, with the method of four Russians |
//! | all others | 1 | a byte of many rows AND that byte of the state |
//! | SSSE3, AVX2, `avx512`, NEON | 8, 16 | a byte per state bit, with four Russians inside a register |
//! | | twice a vector's bytes | byte slices, whose nibbles pick from tables of the matrix |
//! | `avx512-gfni` | 8, 16, 64 | products of bytes by 8 × 8 bit matrices |
//!
//! Instances with few S-boxes run in an equivalent form that has smaller round keys and linear
//! layers. On backends with byte shuffles, the instances 129-129-4 and 192-192-4 have a specialised
//! kernel that encrypts 8 or 16 blocks and allocates nothing.
//!
//! # Features
//!
//! The crate always needs a heap, and is `no_std` without the default feature `std`, which adds
//! nothing else. The feature `rayon` adds `Options::parallel`.

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;

mod bristol;
mod circuit;
mod error;
mod grain;
mod instance;
mod kernels;
mod keyed;
mod matrices;
mod matrix;
mod memory;
mod named;
mod padding;
mod parameters;
mod sbox;
#[doc(hidden)]
pub mod shares;

pub use error::Error;
pub use instance::{Instance, Keys};
pub use keyed::Cipher;
pub use matrix::Matrix;
pub use named::*;
pub use parameters::Parameters;
pub use sbox::sbox;
pub use tatu_simd_util::{Backend, BackendError};
pub use {cipher, zeroize};

/// Which instructions and threads do the work. The default is the fastest backend, on the calling
/// thread. No option changes a result.
///
/// With the feature `rayon`, `parallel` shares batches of more than 1024 blocks among the threads of
/// the caller's pool.
///
/// ```
/// use tatu_lowmc::{Backend, Keys, Lowmc128_128_20, Options};
///
/// let options = Options::new().backend(Backend::Portable);
/// Lowmc128_128_20::instance().encrypt_with(Keys::One(&[1; 16]), &mut [0; 16], options)?;
/// # Ok::<(), tatu_lowmc::Error>(())
/// ```
pub type Options = tatu_common::Options;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
