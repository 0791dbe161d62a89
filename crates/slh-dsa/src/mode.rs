//! The two ways of signing, and the OIDs that name them (RFC 9909).

use spki::ObjectIdentifier;

use crate::ParameterSet;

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

    pub(crate) fn oid(self, mode: Mode) -> ObjectIdentifier {
        let first = match mode {
            Mode::Pure => 20,
            Mode::PreHash => 35,
        };
        NIST_SIGNATURES.push_arc(first + self as u32).expect("an OID has room for ten bytes")
    }
}
