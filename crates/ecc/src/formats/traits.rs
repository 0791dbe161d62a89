//! The traits of `pkcs8`, `sec1` and `spki`, implemented for keys. The keys implement `TryFrom`,
//! which gives them `DecodePrivateKey` and `DecodePublicKey` automatically.

use der::SecretDocument;
use der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::{EncodePrivateKey, KeyError, PrivateKeyInfoRef};
use sec1::{DecodeEcPrivateKey, EcParameters, EcPrivateKey, EncodeEcPrivateKey};
use spki::{AlgorithmIdentifierRef, EncodePublicKey, SubjectPublicKeyInfoRef};

use super::NistCurve;
use super::document::Document;
use crate::{Error, Protocol, PublicKey, SecretKey};

fn algorithm(curve: &der::asn1::ObjectIdentifier) -> AlgorithmIdentifierRef<'_> {
    AlgorithmIdentifierRef { oid: sec1::ALGORITHM_OID, parameters: Some(curve.into()) }
}

fn spki_error(error: Error, algorithm: AlgorithmIdentifierRef<'_>) -> spki::Error {
    match (error, algorithm.parameters_oid()) {
        (Error::OtherAlgorithm { .. }, _) => spki::Error::OidUnknown { oid: algorithm.oid },
        (Error::OtherCurve { .. }, Ok(oid)) => spki::Error::OidUnknown { oid },
        (Error::UnnamedCurve, _) => spki::Error::AlgorithmParametersMissing,
        _ => spki::Error::KeyMalformed,
    }
}

fn encode_sec1<C: NistCurve, P: Protocol>(
    key: &SecretKey<C, P>,
    parameters: Option<EcParameters>,
) -> der::Result<SecretDocument> {
    SecretDocument::encode_msg(&EcPrivateKey {
        private_key: (*key.to_bytes()).as_ref(),
        parameters,
        public_key: Some(&key.public_key().to_uncompressed_bytes()),
    })
}

impl<C: NistCurve, P: Protocol> TryFrom<SubjectPublicKeyInfoRef<'_>> for PublicKey<C, P> {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        let point = info.subject_public_key.as_bytes().ok_or(spki::Error::KeyMalformed)?;
        Document::public(info.algorithm, point)
            .and_then(|document| Self::from_document(&document))
            .map_err(|error| spki_error(error, info.algorithm))
    }
}

impl<C: NistCurve, P: Protocol> EncodePublicKey for PublicKey<C, P> {
    fn to_public_key_der(&self) -> spki::Result<der::Document> {
        Ok(der::Document::encode_msg(&SubjectPublicKeyInfoRef {
            algorithm: algorithm(&C::OID),
            subject_public_key: BitStringRef::from_bytes(&self.to_uncompressed_bytes())?,
        })?)
    }
}

impl<C: NistCurve, P: Protocol> TryFrom<PrivateKeyInfoRef<'_>> for SecretKey<C, P> {
    type Error = pkcs8::Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> pkcs8::Result<Self> {
        let key =
            Document::pkcs8(info.algorithm, info.private_key.as_bytes()).and_then(|mut key| {
                key.points.extend(info.public_key.map(|point| point.raw_bytes()));
                Self::from_document(&key)
            });
        key.map_err(|error| match spki_error(error, info.algorithm) {
            spki::Error::KeyMalformed => KeyError::Invalid.into(),
            other => other.into(),
        })
    }
}

impl<C: NistCurve, P: Protocol> EncodePrivateKey for SecretKey<C, P> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        let (curve, key) = (C::OID, encode_sec1(self, None)?);
        PrivateKeyInfoRef::new(algorithm(&curve), OctetStringRef::new(key.as_bytes())?).try_into()
    }
}

impl<C: NistCurve, P: Protocol> DecodeEcPrivateKey for SecretKey<C, P> {
    fn from_sec1_der(bytes: &[u8]) -> sec1::Result<Self> {
        Self::from_der(bytes).map_err(|error| match error {
            Error::KeyEncoding => der::Error::from(der::Tag::Sequence.value_error()).into(),
            _ => sec1::Error::Crypto,
        })
    }
}

impl<C: NistCurve, P: Protocol> EncodeEcPrivateKey for SecretKey<C, P> {
    fn to_sec1_der(&self) -> sec1::Result<SecretDocument> {
        Ok(encode_sec1(self, Some(EcParameters::NamedCurve(C::OID)))?)
    }
}
