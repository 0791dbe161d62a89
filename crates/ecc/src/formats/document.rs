//! Parses a key in DER. The control flow depends only on the DER headers, never on the bytes of the
//! secret scalar.
//!
//! The crates `pkcs8` and `sec1` refuse some files that real programs write, such as version 2 without
//! a public key, or a curve that is spelled out.

use alloc::vec::Vec;

use der::Tag::{self, BitString, Integer, OctetString, Sequence};
use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Tagged};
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
    /// `parameters` are those of an `EC PARAMETERS` block, for a key that names no curve.
    pub(super) fn with_parameters(
        bytes: &'a [u8],
        parameters: Option<&[u8]>,
    ) -> Result<Self, Error> {
        let mut document = Self::parse(bytes)?;
        if let (None, Some(parameters)) = (document.curve, parameters) {
            document.add_parameters(any(parameters)?)?;
        }
        Ok(document)
    }

    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let fields = outer_fields(bytes)?;
        let algorithm = |field: AnyRef<'a>| field.decode_as().map_err(|_| Error::KeyEncoding);
        match fields.iter().map(Tagged::tag).collect::<Vec<_>>()[..] {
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
            [Integer, Integer, ..] if fields.len() == 6 => {
                Err(Error::OtherAlgorithm { name: Some("DSA") })
            }
            // PKCS#1's secret key, or its public key, whose modulus is longer than any signature's `r`.
            [Integer, Integer, ..] if fields.len() > 6 || fields[0].value().len() > 128 => {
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
        if version.decode_as() != Ok(1u8) || scalar.tag() != OctetString {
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
    fn add_parameters(&mut self, parameters: AnyRef<'_>) -> Result<(), Error> {
        if parameters.is_null() {
            return Ok(());
        }
        let curve = CurveId::of_parameters(parameters)?;
        (*self.curve.get_or_insert(curve) == curve).then_some(()).ok_or(Error::KeyEncoding)
    }
}

/// Zeros may follow, with which a token fills the last block of a key that it wraps.
fn outer_fields(bytes: &[u8]) -> Result<Vec<AnyRef<'_>>, Error> {
    match Vec::from_der_partial(bytes) {
        Ok((fields, rest)) if rest.iter().all(|&byte| byte == 0) => Ok(fields),
        _ => Err(Error::KeyEncoding),
    }
}

/// The fields of a SEQUENCE.
pub(super) fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, Error> {
    sequence.decode_as().map_err(|_| Error::KeyEncoding)
}

fn any(bytes: &[u8]) -> Result<AnyRef<'_>, Error> {
    AnyRef::from_der(bytes).map_err(|_| Error::KeyEncoding)
}

/// The bytes in the value of a BIT STRING, which starts with the number of unused bits.
fn bits(value: &[u8]) -> Result<&[u8], Error> {
    value.strip_prefix(&[0]).ok_or(Error::KeyEncoding)
}
