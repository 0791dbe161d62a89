//! Takes a DER key apart. Only headers steer this, and never the bytes of the scalar.
//!
//! The secret keys' structures are walked here, since the crate `sec1` takes no spelled-out curve
//! and `pkcs8` no version 2 without a public key.

use alloc::vec::Vec;

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Reader, SliceReader, Tag, Tagged};
use spki::AlgorithmIdentifierRef;

use super::{CurveId, names};
use crate::Error;

/// RFC 5480's unrestricted key, and those for ECDH and ECMQV.
const EC_ALGORITHMS: [ObjectIdentifier; 3] = [
    sec1::ALGORITHM_OID,
    ObjectIdentifier::new_unwrap("1.3.132.1.12"),
    ObjectIdentifier::new_unwrap("1.3.132.1.13"),
];

/// What a file states about a key.
#[derive(Default)]
pub(super) struct Document<'a> {
    pub(super) curve: Option<CurveId>,
    pub(super) scalar: Option<&'a [u8]>,
    /// PKCS#8 has two places for the public key.
    pub(super) points: Vec<&'a [u8]>,
}

impl<'a> Document<'a> {
    /// Tells the structures apart by their outline.
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        use Tag::{BitString, Integer, OctetString, Sequence};

        let fields = outer_fields(bytes)?;
        let tags: Vec<_> = fields.iter().map(Tagged::tag).collect();
        let algorithm = |field: AnyRef<'a>| field.decode_as().map_err(|_| Error::KeyEncoding);
        match tags[..] {
            [Sequence, BitString] => Self::public(algorithm(fields[0])?, bits(fields[1].value())?),
            [Integer, Sequence, OctetString, ..] if matches!(fields[0].value(), [0 | 1]) => {
                let mut document = Self::pkcs8(algorithm(fields[1])?, fields[2].value())?;
                document.add_tagged(&fields[3..], |_, _attributes| Ok(()))?;
                Ok(document)
            }
            [Integer, OctetString, ..] => Self::default().with_sec1(&fields),
            [Sequence, OctetString] => Err(Error::EncryptedKey),
            [Integer, Sequence, ..] if fields[0].value() == [3] => {
                Err(Error::OtherFormat { name: "PKCS#12" })
            }
            [Integer, Integer, Integer, Integer, Integer, Integer, ref rest @ ..] => {
                Err(Error::OtherAlgorithm {
                    name: Some(if rest.is_empty() { "DSA" } else { "RSA" }),
                })
            }
            // PKCS#1's modulus and exponent. No integer of a signature is as long.
            [Integer, Integer] if fields[0].value().len() > 128 => {
                Err(Error::OtherAlgorithm { name: Some("RSA") })
            }
            _ => Err(Error::KeyEncoding),
        }
    }

    pub(super) fn public(
        algorithm: AlgorithmIdentifierRef<'_>,
        point: &'a [u8],
    ) -> Result<Self, Error> {
        Ok(Self { points: [point].into(), ..Self::for_algorithm(algorithm)? })
    }

    pub(super) fn pkcs8(
        algorithm: AlgorithmIdentifierRef<'_>,
        key: &'a [u8],
    ) -> Result<Self, Error> {
        Self::for_algorithm(algorithm)?.with_sec1(&outer_fields(key)?)
    }

    fn for_algorithm(algorithm: AlgorithmIdentifierRef<'_>) -> Result<Self, Error> {
        if !EC_ALGORITHMS.contains(&algorithm.oid) {
            return Err(Error::OtherAlgorithm { name: names::algorithm(algorithm.oid) });
        }
        let mut document = Self::default();
        algorithm.parameters.map_or(Ok(()), |parameters| document.add_parameters(parameters))?;
        Ok(document)
    }

    /// Adds the fields of an `ECPrivateKey` (RFC 5915).
    fn with_sec1(mut self, fields: &[AnyRef<'a>]) -> Result<Self, Error> {
        let [version, scalar, optional @ ..] = fields else { return Err(Error::KeyEncoding) };
        if version.decode_as() != Ok(1u8) || scalar.tag() != Tag::OctetString {
            return Err(Error::KeyEncoding);
        }
        self.scalar = Some(scalar.value());
        self.add_tagged(optional, |this, parameters| this.add_parameters(any(parameters)?))?;
        Ok(self)
    }

    /// Both kinds of secret key end in an optional field `[0]` and an optional public key `[1]`.
    fn add_tagged(
        &mut self,
        fields: &[AnyRef<'a>],
        add_field_0: impl Fn(&mut Self, &'a [u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for field in fields {
            let Tag::ContextSpecific { constructed, number } = field.tag() else {
                return Err(Error::KeyEncoding);
            };
            match (number.value(), constructed) {
                (0, true) => add_field_0(self, field.value())?,
                (1, true) => self.points.push(bits(any(field.value())?.value())?),
                (1, false) => self.points.push(bits(field.value())?),
                _ => return Err(Error::KeyEncoding),
            }
        }
        Ok(())
    }

    /// NULL leaves the curve to be stated elsewhere. Two statements must agree.
    pub(super) fn add_parameters(&mut self, parameters: AnyRef<'_>) -> Result<(), Error> {
        if parameters.is_null() {
            return Ok(());
        }
        let curve = CurveId::of_parameters(parameters)?;
        (*self.curve.get_or_insert(curve) == curve).then_some(()).ok_or(Error::KeyEncoding)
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

/// Zeros may follow, with which a token fills the last block of a key that it wraps.
fn outer_fields(bytes: &[u8]) -> Result<Vec<AnyRef<'_>>, Error> {
    let sequence = SliceReader::new(bytes).and_then(|mut reader| reader.tlv_bytes());
    match sequence {
        Ok(sequence) if bytes[sequence.len()..].iter().all(|&byte| byte == 0) => {
            fields(any(sequence)?)
        }
        _ => Err(Error::KeyEncoding),
    }
}

/// The bytes in the value of a BIT STRING, which starts with the number of unused bits.
fn bits(value: &[u8]) -> Result<&[u8], Error> {
    value.strip_prefix(&[0]).ok_or(Error::KeyEncoding)
}
