//! Public keys as X.509 `SubjectPublicKeyInfo`.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use sha2::{Digest, Sha256};
use spki::der::asn1::{BitStringRef, OctetStringRef};
use spki::der::{self, Decode, Encode};
use spki::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};

use crate::{Error, Scheme, VerifyingKey};

/// The longest encoding has 157 bytes.
type Buffer = [u8; 160];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The BIT STRING holds the raw key.
    Rfc9802,
    /// From draft-vangeest-x509-hash-sigs-03: an OCTET STRING wraps the key.
    Legacy,
}

pub(crate) const RFC_9802_XMSS: ObjectIdentifier =
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.6.34");
pub(crate) const LEGACY_XMSS: ObjectIdentifier =
    ObjectIdentifier::new_unwrap("0.4.0.127.0.15.1.1.13.0");

const ALGORITHMS: [(ObjectIdentifier, Scheme, Form); 4] = [
    (RFC_9802_XMSS, Scheme::Xmss, Form::Rfc9802),
    (ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.6.35"), Scheme::XmssMt, Form::Rfc9802),
    (LEGACY_XMSS, Scheme::Xmss, Form::Legacy),
    (ObjectIdentifier::new_unwrap("0.4.0.127.0.15.1.1.14.0"), Scheme::XmssMt, Form::Legacy),
];

#[cfg(feature = "alloc")]
pub(crate) fn is_known(oid: ObjectIdentifier) -> bool {
    ALGORITHMS.iter().any(|algorithm| algorithm.0 == oid)
}

impl VerifyingKey {
    /// Reads a DER `SubjectPublicKeyInfo`, in the form of RFC 9802 or in the older one that Botan
    /// and BouncyCastle 1.72 write.
    ///
    /// ```
    /// # use tatu_xmss::{Scheme, VerifyingKey};
    /// # let key = VerifyingKey::from_bytes(Scheme::Xmss, &[&[0, 0, 0, 1], &[7; 64][..]].concat())?;
    /// assert_eq!(VerifyingKey::from_spki_der(&key.to_spki_der())?, key);
    /// assert_eq!(VerifyingKey::from_spki_der(&key.to_legacy_spki_der())?, key);
    /// # Ok::<(), tatu_xmss::Error>(())
    /// ```
    pub fn from_spki_der(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_info(&SubjectPublicKeyInfoRef::from_der(bytes).map_err(|_| Error::Encoding)?)
    }

    /// The DER `SubjectPublicKeyInfo` of RFC 9802.
    #[cfg(feature = "alloc")]
    pub fn to_spki_der(&self) -> Vec<u8> {
        self.encode(Form::Rfc9802, &mut [0; _]).to_vec()
    }

    /// The DER `SubjectPublicKeyInfo` in the older form, which is the only one that Botan reads.
    #[cfg(feature = "alloc")]
    pub fn to_legacy_spki_der(&self) -> Vec<u8> {
        self.encode(Form::Legacy, &mut [0; _]).to_vec()
    }

    /// The SHA-256 of the key's RFC 9802 `SubjectPublicKeyInfo`.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(self.encode(Form::Rfc9802, &mut [0; _])).into()
    }

    fn from_info(info: &SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
        let known = ALGORITHMS.iter().find(|algorithm| algorithm.0 == info.algorithm.oid);
        let &(_, scheme, form) = known.ok_or(Error::OtherAlgorithm)?;
        let mut key = info.subject_public_key.as_bytes().ok_or(Error::Encoding)?;
        if info.algorithm.parameters.is_some() {
            return Err(Error::Encoding);
        }
        if form == Form::Legacy {
            key = <&OctetStringRef>::from_der(key).map_err(|_| Error::Encoding)?.as_bytes();
        }
        Self::from_bytes(scheme, key)
    }

    fn oid(&self, form: Form) -> ObjectIdentifier {
        let wanted = (self.parameter_set().scheme(), form);
        let known = ALGORITHMS.iter().find(|algorithm| (algorithm.1, algorithm.2) == wanted);
        known.expect("each scheme has both forms").0
    }

    fn encode<'a>(&self, form: Form, buffer: &'a mut Buffer) -> &'a [u8] {
        self.try_encode(form, buffer).expect("every key fits the buffer")
    }

    fn try_encode<'a>(&self, form: Form, buffer: &'a mut Buffer) -> der::Result<&'a [u8]> {
        let mut wrapped: Buffer = [0; _];
        let key = match form {
            Form::Rfc9802 => self.as_bytes(),
            Form::Legacy => OctetStringRef::new(self.as_bytes())?.encode_to_slice(&mut wrapped)?,
        };
        let algorithm = AlgorithmIdentifierRef { oid: self.oid(form), parameters: None };
        SubjectPublicKeyInfoRef { algorithm, subject_public_key: BitStringRef::from_bytes(key)? }
            .encode_to_slice(buffer)
    }
}

impl TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        Self::from_info(&info).map_err(|error| match error {
            Error::OtherAlgorithm => spki::Error::OidUnknown { oid: info.algorithm.oid },
            _ => spki::Error::KeyMalformed,
        })
    }
}

#[cfg(feature = "alloc")]
impl spki::EncodePublicKey for VerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<spki::Document> {
        Ok(self.to_spki_der().try_into()?)
    }
}

/// RFC 9802 gives a signature the OID of its key.
#[cfg(feature = "alloc")]
impl spki::DynSignatureAlgorithmIdentifier for VerifyingKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<spki::AlgorithmIdentifierOwned> {
        Ok(spki::AlgorithmIdentifierOwned { oid: self.oid(Form::Rfc9802), parameters: None })
    }
}
