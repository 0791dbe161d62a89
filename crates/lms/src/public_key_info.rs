//! Public keys as X.509 `SubjectPublicKeyInfo` (RFC 9802).

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use spki::der::asn1::{BitStringRef, OctetStringRef};
use spki::der::{Decode, Encode};
use spki::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};
use tatu_simd_util::hash::stream::{Function, Sha256, Update};

use crate::{Error, VerifyingKey};

/// `id-alg-hss-lms-hashsig`, which names both the keys and the signatures in X.509 and CMS.
///
/// ```
/// assert_eq!(tatu_lms::OID.to_string(), "1.2.840.113549.1.9.16.3.17");
/// ```
pub const OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.9.16.3.17");

/// The longest encoding has 80 bytes.
type Buffer = [u8; 80];

impl VerifyingKey {
    /// Reads a DER `SubjectPublicKeyInfo`, in the form of RFC 9802 or in the older one of Bouncy Castle
    /// and Java, which wraps the key in an OCTET STRING.
    ///
    /// ```
    /// # use tatu_lms::VerifyingKey;
    /// # let key = VerifyingKey::from_bytes(&[&[0, 0, 0, 6, 0, 0, 0, 4], &[7; 48][..]].concat())?;
    /// assert_eq!(VerifyingKey::from_spki_der(&key.to_spki_der())?, key);
    /// # Ok::<(), tatu_lms::Error>(())
    /// ```
    pub fn from_spki_der(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_info(&SubjectPublicKeyInfoRef::from_der(bytes).map_err(|_| Error::Encoding)?)
    }

    /// The DER `SubjectPublicKeyInfo` of RFC 9802.
    #[cfg(feature = "alloc")]
    pub fn to_spki_der(&self) -> Vec<u8> {
        self.encode(&mut [0; _]).to_vec()
    }

    /// The SHA-256 of the key's RFC 9802 `SubjectPublicKeyInfo`.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::default().chain(self.encode(&mut [0; _])).finish()
    }

    fn from_info(info: &SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
        if info.algorithm.oid != OID {
            return Err(Error::OtherAlgorithm);
        }
        let key =
            info.subject_public_key.as_bytes().filter(|_| info.algorithm.parameters.is_none());
        let key = key.ok_or(Error::Encoding)?;
        // A key starts with a zero, so it cannot be taken for an OCTET STRING.
        Self::from_bytes(<&OctetStringRef>::from_der(key).map_or(key, OctetStringRef::as_bytes))
    }

    fn encode<'a>(&self, buffer: &'a mut Buffer) -> &'a [u8] {
        let algorithm = AlgorithmIdentifierRef { oid: OID, parameters: None };
        let info = |subject_public_key| SubjectPublicKeyInfoRef { algorithm, subject_public_key };
        let encoded = BitStringRef::from_bytes(self.as_bytes())
            .and_then(|key| info(key).encode_to_slice(buffer));
        encoded.expect("every key fits the buffer")
    }
}

impl TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        info.algorithm.assert_algorithm_oid(OID)?;
        Self::from_info(&info).map_err(|_| spki::Error::KeyMalformed)
    }
}

#[cfg(feature = "alloc")]
impl spki::EncodePublicKey for VerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<spki::Document> {
        Ok(self.to_spki_der().try_into()?)
    }
}

impl spki::SignatureAlgorithmIdentifier for VerifyingKey {
    type Params = spki::der::AnyRef<'static>;

    const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> =
        AlgorithmIdentifierRef { oid: OID, parameters: None };
}
