//! Reading and writing keys, with this crate's errors.

use alloc::string::String;
use alloc::vec::Vec;

use pkcs8::{EncodePrivateKey, LineEnding};
use spki::EncodePublicKey;
use zeroize::Zeroizing;

use super::NistCurve;
use super::curves::read_point;
use super::document::Document;
use super::pem;
use crate::{Error, Protocol, PublicKey, Scalar, SecretKey};

const IS_SHORT: &str = "a key is far below DER's limit on lengths";

/// Key files. The module [`formats`](crate::formats) lists what is read, and has an example.
impl<C: NistCurve, P: Protocol> SecretKey<C, P> {
    /// Reads PKCS#8 or SEC1. A key that names no curve is taken to be on `C`.
    pub fn from_der(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_document(&Document::parse(bytes)?)
    }

    /// Reads the one `PRIVATE KEY` or `EC PRIVATE KEY` block in `text`.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_document(&pem::find(text.as_ref(), pem::SECRET)?.document()?)
    }

    /// PKCS#8, not encrypted, with the curve's name and the uncompressed public key.
    pub fn to_der(&self) -> Zeroizing<Vec<u8>> {
        self.to_pkcs8_der().expect(IS_SHORT).to_bytes()
    }

    /// [`Self::to_der`] as a `PRIVATE KEY` block.
    pub fn to_pem(&self) -> Zeroizing<String> {
        self.to_pkcs8_pem(LineEnding::LF).expect(IS_SHORT)
    }

    pub(super) fn from_document(document: &Document<'_>) -> Result<Self, Error> {
        let scalar = document.scalar.ok_or(Error::NotSecretKey)?;
        check_curve::<C>(document)?;
        let key = Self::from_scalar(Scalar::from_be_bytes(scalar)?)?;
        for point in &document.points {
            if read_point(point) != Ok(key.public_key().to_point()) {
                return Err(Error::KeyMismatch);
            }
        }
        Ok(key)
    }
}

/// Key files. The module [`formats`](crate::formats) lists what is read.
///
/// ```
/// use tatu_ecc::{P256, Point, ecdh::PublicKey};
///
/// let key = PublicKey::<P256>::from_point(&Point::generator())?;
/// assert_eq!(PublicKey::from_der(&key.to_der())?, key);
/// assert_eq!(PublicKey::from_pem(format!("My key:\n{}", key.to_pem()))?, key);
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
impl<C: NistCurve, P: Protocol> PublicKey<C, P> {
    /// Reads a SubjectPublicKeyInfo, and checks the point.
    pub fn from_der(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_document(&Document::parse(bytes)?)
    }

    /// Reads the one `PUBLIC KEY` block in `text`.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_document(&pem::find(text.as_ref(), pem::PUBLIC)?.document()?)
    }

    /// A SubjectPublicKeyInfo with the curve's name and the uncompressed point.
    pub fn to_der(&self) -> Vec<u8> {
        self.to_public_key_der().expect(IS_SHORT).into_vec()
    }

    /// [`Self::to_der`] as a `PUBLIC KEY` block.
    pub fn to_pem(&self) -> String {
        self.to_public_key_pem(LineEnding::LF).expect(IS_SHORT)
    }

    pub(super) fn from_document(document: &Document<'_>) -> Result<Self, Error> {
        let (None, [point]) = (document.scalar, &document.points[..]) else {
            return Err(Error::NotPublicKey);
        };
        check_curve::<C>(document)?;
        // Half of the compressed points of any curve of this size would pass for one of `C`.
        document.curve.ok_or(Error::UnnamedCurve)?;
        Self::from_point(&read_point(point)?)
    }
}

fn check_curve<C: NistCurve>(document: &Document<'_>) -> Result<(), Error> {
    match document.curve {
        Some(other) if other != C::ID => Err(Error::OtherCurve { name: Some(other.name()) }),
        _ => Ok(()),
    }
}
