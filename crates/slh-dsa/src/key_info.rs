//! Keys as X.509 `SubjectPublicKeyInfo` and as PKCS#8 (RFC 9909). `TryFrom` brings `DecodePublicKey`
//! and `DecodePrivateKey` with it.

#[cfg(feature = "alloc")]
use pkcs8::{
    EncodePrivateKey, KeyError, PrivateKeyInfoRef, SecretDocument,
    der::Decode,
    der::asn1::{BitStringRef, OctetStringRef},
    spki::{AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, EncodePublicKey},
};
use spki::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};

#[cfg(feature = "alloc")]
use crate::SigningKey;
use crate::{Error, Options, ParameterSet, Parameters, VerifyingKey};

const NIST_SIGNATURES: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3");

/// The one way of signing that a key's OID allows.
///
/// A key that is generated or read from raw bytes serves every kind of [`Message`](crate::Message), and
/// is written as `Pure`. One that is read with an OID refuses messages of the other mode.
///
/// ```
/// use tatu_slh_dsa::spki::{DecodePublicKey, EncodePublicKey};
/// use tatu_slh_dsa::{Mode, Sha2_128f, SigningKey, VerifyingKey};
///
/// let key = SigningKey::generate(Sha2_128f, &mut getrandom::SysRng)?.restricted_to(Mode::PreHash);
/// let der = key.verifying_key().to_public_key_der()?;
/// let public: VerifyingKey = VerifyingKey::from_public_key_der(der.as_bytes())?;
/// assert_eq!(public.mode(), Some(Mode::PreHash));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// The message itself is signed. OpenSSL 3.5 knows only these OIDs.
    #[default]
    Pure,
    /// Its digest under [`ParameterSet::pre_hash`] is signed. The `signature` traits compute that.
    PreHash,
}

impl ParameterSet {
    /// The set and mode that `oid` stands for, if it is one of SLH-DSA's.
    ///
    /// ```
    /// use tatu_slh_dsa::{Mode, ParameterSet, spki::ObjectIdentifier};
    ///
    /// let oid = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.20");
    /// assert_eq!(ParameterSet::from_oid(oid), Some((ParameterSet::Sha2_128s, Mode::Pure)));
    /// ```
    pub fn from_oid(oid: ObjectIdentifier) -> Option<(Self, Mode)> {
        let mut known = Self::all().flat_map(|set| [(set, Mode::Pure), (set, Mode::PreHash)]);
        known.find(|&(set, mode)| set.oid(mode) == oid)
    }

    fn oid(self, mode: Mode) -> ObjectIdentifier {
        let first = match mode {
            Mode::Pure => 20,
            Mode::PreHash => 35,
        };
        NIST_SIGNATURES.push_arc(first + self as u32).expect("an OID has room for ten bytes")
    }
}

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

    pub(crate) fn oid(&self) -> ObjectIdentifier {
        self.parameter_set().oid(self.mode.unwrap_or_default())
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
