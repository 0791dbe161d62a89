//! Elliptic curves and their protocols, in constant time and with no C. The code is unaudited.
//!
//! | module | protocol |
//! |---|---|
//! | [`ecdh`] | key agreement, with ephemeral or reusable keys |
//! | [`ecdsa`] | signatures |
//! | [`ecmqv`] | authenticated key agreement |
//! | [`ecsdsa`] | Schnorr signatures |
//! | [`elgamal`] | encryption of points, which is malleable |
//!
//! Each protocol runs on [`P256`], [`P384`], [`P521`] and [`Ss1536`]; the last is for study only. The
//! feature `binary-curves` adds NIST's deprecated binary curves, `K233`, `B233`, `K283` and `B283`,
//! which are used in the same way.
//!
//! ```
//! use tatu_ecc::signature::Signer;
//! use tatu_ecc::{P256, ecdsa};
//!
//! let key = ecdsa::SigningKey::<P256>::generate(&mut getrandom::SysRng)?;
//! let signature = key.sign(b"firmware");
//! key.public_key().verify(b"firmware", &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Keys are saved and loaded in the file formats that OpenSSL uses. The example `certificate` shows
//! how to issue a certificate with such a key, using `x509-cert`.
//!
//! ```
//! use tatu_ecc::{P256, ecdsa};
//!
//! let key = ecdsa::SigningKey::<P256>::generate(&mut getrandom::SysRng)?;
//! // PKCS#8, not encrypted: write it where only you can read. The second is for anyone.
//! let (secret_file, public_file) = (key.to_pem(), key.public_key().to_pem());
//!
//! let loaded = ecdsa::SigningKey::<P256>::from_pem(&*secret_file)?;
//! assert_eq!(*loaded.public_key(), ecdsa::VerifyingKey::from_pem(public_file)?);
//! # Ok::<(), tatu_ecc::Error>(())
//! ```
//!
//! The module `batch` does many operations at once, in vector lanes, and is the fastest way to use a curve.
//!
//! The protocols are built on [`Point`], with its [sums of products](Point::sum_of_products), and on
//! [`Scalar`] and [`Table`]. Verification works on public data, and is not constant-time. The module
//! [`custom`] lets you define your own curves, and the module `methods` has the textbook ways to
//! multiply points on them.
//!
//! On the named curves, every scalar multiplication and every protocol operation on a secret
//! overwrites the stack that it used, even when a panic unwinds.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | none | every protocol, with no heap |
//! | `alloc`, `std` (default) | tables of other points than the generator, and so prepared keys; `batch`; fast long sums; `methods`; the code for vector lanes |
//! | `key-files` (default) | keys in PKCS#8, SEC1 and SPKI, as DER and PEM: the module `formats`; needs a heap |
//! | `binary-curves` | the four binary curves, which have no key files; with a heap, `methods::binary` |
//! | `group` | `Copy` points and scalars with the traits of `group` and `ff`: the module `unwiped` |
//! | `rayon` | threads, for batches, sums of products and the methods under study |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
pub mod batch;
#[cfg(feature = "binary-curves")]
mod binary;
mod curve;
mod curve_group;
pub mod custom;
mod digits;
pub mod ecdh;
pub mod ecdsa;
pub mod ecmqv;
pub mod ecsdsa;
pub mod elgamal;
mod encoded;
mod error;
#[cfg(feature = "key-files")]
pub mod formats;
mod formulas;
pub mod hazmat;
mod keys;
#[cfg(lanes)]
mod lanes;
#[cfg(feature = "alloc")]
pub mod methods;
mod named;
mod nonce;
mod operators;
mod point;
mod prime;
mod scalar;
mod sec1;
mod shared_secret;
mod signatures;
mod sums;
mod table;
#[cfg(feature = "group")]
pub mod unwiped;

#[cfg(feature = "binary-curves")]
pub use binary::named::{B233, B283, K233, K283};
pub use curve::{ByteArray, Curve, Sha2};
pub use encoded::Encoded;
pub use error::Error;
pub use keys::{EphemeralKey, Protocol, PublicKey, SecretKey};
pub use named::{P256, P384, P521, Ss1536};
pub use point::Point;
pub use scalar::Scalar;
pub use shared_secret::SharedSecret;
pub use table::Table;
pub use tatu_simd_util::{Backend, BackendError};
pub use {rand_core, sha2, signature, subtle, tatu_modmul, zeroize};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
