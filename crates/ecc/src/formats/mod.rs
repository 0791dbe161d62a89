//! Key files, as other programs write and read them.
//!
//! The keys of every protocol on a [`NistCurve`] have `from_der`,
//! `from_pem`, `to_der` and `to_pem`. They write PKCS#8 and SubjectPublicKeyInfo as OpenSSL does.
//! They read those and SEC1 secret keys:
//!
//! - with or without a public key, which must be the scalar's; attributes; PKCS#8 version 2;
//! - with the curve's name, or its parameters spelled out, also in an `EC PARAMETERS` block;
//! - with compressed, uncompressed or hybrid points, and with a short or zero-padded scalar;
//! - in PEM of any line width, with other text and other blocks around it.
//!
//! The keys also have the `Decode` and `Encode` traits of [`pkcs8`], [`sec1`] and [`spki`], which
//! have coarser errors and take only bare PEM. A file does not record a key's protocol, so keep
//! each file to one. [`CurveId`] tells which curve a file is for.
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
