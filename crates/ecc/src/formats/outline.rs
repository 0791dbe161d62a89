//! Tells the DER structures around keys apart by the tags of their fields, whatever the algorithm.
//!
//! The crates `pkcs8`, `sec1` and `x509-cert` refuse some files that real programs write: version 2
//! without a public key, a curve that is spelled out, a certificate that is valid from before 1970.

use alloc::vec::Vec;

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Reader, SliceReader, Tag, Tagged};

use crate::Error;

/// What a SEQUENCE is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline<'a> {
    /// A SubjectPublicKeyInfo, with its algorithm if that can be read.
    PublicKey(Option<ObjectIdentifier>),
    /// A PrivateKeyInfo, with its algorithm if that can be read.
    Pkcs8(Option<ObjectIdentifier>),
    /// An ECPrivateKey.
    Sec1,
    /// An EncryptedPrivateKeyInfo.
    Encrypted,
    /// An X.509 certificate, with its SubjectPublicKeyInfo.
    Certificate(&'a [u8]),
    /// A PKCS#10 request for a certificate.
    Request,
    /// A PKCS#7 or CMS message.
    Pkcs7,
    /// A PKCS#12 bundle.
    Pkcs12,
    /// A secret or public key in the structure of this other algorithm.
    OtherAlgorithm(&'static str),
}

impl<'a> Outline<'a> {
    /// Of `der`, which is one SEQUENCE and nothing else.
    pub fn of(der: &'a [u8]) -> Option<Self> {
        Self::of_fields(&fields(any(der).ok()?).ok()?)
    }

    pub(super) fn of_fields(fields: &[AnyRef<'a>]) -> Option<Self> {
        use Tag::{BitString, Integer, OctetString, Sequence};

        let oid = |algorithm: AnyRef<'_>| SliceReader::new(algorithm.value()).ok()?.decode().ok();
        Some(match fields.iter().map(Tagged::tag).collect::<Vec<_>>()[..] {
            [Sequence, BitString] => Self::PublicKey(oid(fields[0])),
            [Integer, Sequence, ..] if fields[0].value() == [3] => Self::Pkcs12,
            [Integer, Sequence, OctetString, ..] => Self::Pkcs8(oid(fields[1])),
            [Integer, OctetString, ..] => Self::Sec1,
            [Sequence, OctetString] => Self::Encrypted,
            [Sequence, Sequence, BitString] => Self::of_signed(fields[0].value())?,
            [Tag::ObjectIdentifier, Tag::ContextSpecific { .. }] => Self::Pkcs7,
            [Integer, Integer, Integer, Integer, Integer, Integer, ref rest @ ..] => {
                Self::OtherAlgorithm(if rest.is_empty() { "DSA" } else { "RSA" })
            }
            // PKCS#1's modulus and exponent. No integer of a signature is as long.
            [Integer, Integer] if fields[0].value().len() > 128 => Self::OtherAlgorithm("RSA"),
            _ => return None,
        })
    }

    /// A certificate (RFC 5280, 4.1) has an optional version, then its serial number, signature
    /// algorithm, issuer, validity, subject and key. A request has version, subject, key and `[0]`.
    fn of_signed(content: &'a [u8]) -> Option<Self> {
        let mut reader = SliceReader::new(content).ok()?;
        let parts: Vec<_> = core::iter::from_fn(|| reader.tlv_bytes().ok()).take(7).collect();
        match parts[..] {
            [[0xa0, ..], [2, ..], _, _, _, _, key] | [[2, ..], _, _, _, _, key, ..] => {
                Some(Self::Certificate(key))
            }
            [[2, ..], _, _, [0xa0, ..]] => Some(Self::Request),
            _ => None,
        }
    }
}

/// The fields of a SEQUENCE.
pub(super) fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, Error> {
    let all = sequence.sequence(|reader| {
        let mut fields = Vec::new();
        while !reader.is_finished() {
            fields.push(reader.decode()?);
        }
        Ok(fields)
    });
    all.map_err(|_: der::Error| Error::KeyEncoding)
}

pub(super) fn any(bytes: &[u8]) -> Result<AnyRef<'_>, Error> {
    AnyRef::from_der(bytes).map_err(|_| Error::KeyEncoding)
}
