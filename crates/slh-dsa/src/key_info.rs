//! Keys as X.509 `SubjectPublicKeyInfo` and as PKCS#8 (RFC 9909). The keys implement `TryFrom`, which
//! gives them `DecodePublicKey` and `DecodePrivateKey` automatically.

#[cfg(feature = "alloc")]
use pkcs8::{
    EncodePrivateKey, KeyError, PrivateKeyInfoRef, SecretDocument,
    der::Decode,
    der::asn1::{BitStringRef, OctetStringRef},
    spki::{AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, EncodePublicKey},
};
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};

#[cfg(feature = "alloc")]
use crate::SigningKey;
use crate::{Error, Mode, Options, ParameterSet, Parameters, VerifyingKey};

fn set_and_mode<P: Parameters>(algorithm: AlgorithmIdentifierRef<'_>) -> Result<(P, Mode), Error> {
    let (set, mode) = ParameterSet::from_oid(algorithm.oid).ok_or(Error::OtherAlgorithm)?;
    let set = P::from_set(set).ok_or(Error::OtherAlgorithm)?;
    algorithm.parameters.is_none().then_some((set, mode)).ok_or(Error::KeyEncoding)
}

impl<P: Parameters> VerifyingKey<P> {
    /// Like `TryFrom`, for a key that works as `options` say, and with an error that names the cause.
    pub fn from_key_info(
        info: SubjectPublicKeyInfoRef<'_>,
        options: Options,
    ) -> Result<Self, Error> {
        let (set, mode) = set_and_mode(info.algorithm)?;
        let bytes = info.subject_public_key.as_bytes().ok_or(Error::KeyEncoding)?;
        Ok(Self::from_bytes_with(set, bytes, options)?.restricted_to(mode))
    }
}

impl<P: Parameters> TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey<P> {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        let oid = info.algorithm.oid;
        Self::from_key_info(info, Options::new()).map_err(|error| match error {
            Error::OtherAlgorithm => spki::Error::OidUnknown { oid },
            _ => spki::Error::KeyMalformed,
        })
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> EncodePublicKey for VerifyingKey<P> {
    fn to_public_key_der(&self) -> spki::Result<spki::Document> {
        Ok(spki::Document::encode_msg(&SubjectPublicKeyInfoRef {
            algorithm: AlgorithmIdentifierRef { oid: self.oid(), parameters: None },
            subject_public_key: BitStringRef::from_bytes(self.as_bytes())?,
        })?)
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> DynSignatureAlgorithmIdentifier for VerifyingKey<P> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        Ok(AlgorithmIdentifierOwned { oid: self.oid(), parameters: None })
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> SigningKey<P> {
    /// Like `TryFrom`, for a key that works as `options` say, and with an error that names the cause.
    /// The root is checked, and so is the separate public key if there is one. The key may be inside a
    /// second OCTET STRING, as Bouncy Castle 1.79 writes it.
    pub fn from_key_info(info: PrivateKeyInfoRef<'_>, options: Options) -> Result<Self, Error> {
        let (set, mode) = set_and_mode::<P>(info.algorithm)?;
        let mut bytes = info.private_key.as_bytes();
        // The length decides, so that the first bytes of a plain secret key are never parsed.
        if bytes.len() > 4 * set.parameter_set().seed_len() {
            bytes = <&OctetStringRef>::from_der(bytes).map_or(bytes, OctetStringRef::as_bytes);
        }
        let key = Self::from_bytes_with(set, bytes, options)?;
        match info.public_key.map(|public| public.as_bytes()) {
            Some(public) if public != Some(key.verifying_key().as_bytes()) => {
                Err(Error::KeyMismatch)
            }
            _ => Ok(key.restricted_to(mode)),
        }
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> TryFrom<PrivateKeyInfoRef<'_>> for SigningKey<P> {
    type Error = pkcs8::Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> pkcs8::Result<Self> {
        let oid = info.algorithm.oid;
        Self::from_key_info(info, Options::new()).map_err(|error| match error {
            Error::OtherAlgorithm => spki::Error::OidUnknown { oid }.into(),
            Error::KeyEncoding => pkcs8::Error::ParametersMalformed,
            _ => KeyError::Invalid.into(),
        })
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> EncodePrivateKey for SigningKey<P> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        let algorithm =
            AlgorithmIdentifierRef { oid: self.verifying_key().oid(), parameters: None };
        tatu_common::guard::HASH_TREES.run(|| {
            PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(&self.to_bytes())?).try_into()
        })
    }
}

#[cfg(feature = "alloc")]
impl<P: Parameters> DynSignatureAlgorithmIdentifier for SigningKey<P> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        self.verifying_key().signature_algorithm_identifier()
    }
}
