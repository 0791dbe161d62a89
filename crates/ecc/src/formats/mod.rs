//! Key files, as other programs write and read them.
//!
//! The keys of every protocol on a [`NistCurve`] have `from_der`, `from_pem`, `to_der` and `to_pem`.
//! These methods write PKCS#8 and SubjectPublicKeyInfo as OpenSSL does. They read both of those
//! formats, and also SEC1 secret keys. They accept these variations:
//!
//! - A secret key may come with its public key, which must then match. It may have attributes, and
//!   may be in PKCS#8 version 2.
//! - The curve may be named, or its parameters may be spelled out, also in an `EC PARAMETERS` block.
//! - Points may be compressed, uncompressed or hybrid. The scalar may be short or padded with zeros.
//! - PEM may have any line width, and may have other text and other blocks around it.
//!
//! The keys also implement the `Decode` and `Encode` traits of [`pkcs8`], [`sec1`] and [`spki`].
//! Those give less detailed errors, and accept only a PEM block with nothing around it. A file does
//! not record which protocol its key is for, so use each file with one protocol only. [`CurveId`]
//! tells which curve a file is for.
//!
//! ```
//! use tatu_ecc::formats::sec1::{EncodeEcPrivateKey, LineEnding};
//! use tatu_ecc::{Error, P256, P384, ecdsa::SigningKey};
//!
//! let key = SigningKey::<P384>::generate(&mut getrandom::SysRng)?;
//! for file in [key.to_pem(), key.to_sec1_pem(LineEnding::CRLF)?] {
//!     assert_eq!(SigningKey::<P384>::from_pem(&*file)?.public_key(), key.public_key());
//!     let refusal = SigningKey::<P256>::from_pem(&*file).unwrap_err();
//!     assert!(matches!(refusal, Error::OtherCurve { name: Some("P-384"), .. }));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod certificates;
mod curves;
mod document;
mod keys;
mod names;
mod pem;
mod traits;

pub use curves::{CurveId, NistCurve};
pub use {der, pkcs8, sec1, spki};
