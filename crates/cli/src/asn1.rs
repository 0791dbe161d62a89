//! Tells DER keys and certificates apart by their outline, whatever their algorithm.

use der::asn1::AnyRef;
use der::{Decode, Reader, SliceReader, Tag, Tagged};

pub(crate) enum Document<'a> {
    /// A SubjectPublicKeyInfo: the whole input, or the one in a certificate.
    Public(&'a [u8]),
    /// PKCS#8, SEC 1 or PKCS#1.
    Secret,
    EncryptedSecret,
}

pub(crate) fn classify(der: &[u8]) -> Option<Document<'_>> {
    let (tags, fields) = sequence(der)?;
    match tags[..] {
        [Tag::Sequence, Tag::BitString] => Some(Document::Public(der)),
        [Tag::Sequence, Tag::Sequence, Tag::BitString] => {
            subject_key(fields[0]).map(Document::Public)
        }
        [Tag::Sequence, Tag::OctetString] => Some(Document::EncryptedSecret),
        // Two integers alone are an ECDSA signature.
        [Tag::Integer, Tag::OctetString, ..] | [Tag::Integer, _, _, ..] => Some(Document::Secret),
        _ => None,
    }
}

/// RFC 5280, 4.1: an optional version, then the serial number, signature algorithm, issuer,
/// validity, subject and key.
fn subject_key(tbs_certificate: &[u8]) -> Option<&[u8]> {
    let (tags, fields) = sequence(tbs_certificate)?;
    let serial_number = usize::from(tags.first()?.is_context_specific());
    (*tags.get(serial_number)? == Tag::Integer).then_some(*fields.get(serial_number + 5)?)
}

/// The tag and the whole encoding of each field of a SEQUENCE.
fn sequence(der: &[u8]) -> Option<(Vec<Tag>, Vec<&[u8]>)> {
    let outer = AnyRef::from_der(der).ok().filter(|outer| outer.tag() == Tag::Sequence)?;
    let mut reader = SliceReader::new(outer.value()).ok()?;
    let (mut tags, mut fields) = (Vec::new(), Vec::new());
    while !reader.is_finished() {
        tags.push(Tag::peek(&reader).ok()?);
        fields.push(reader.tlv_bytes().ok()?);
    }
    Some((tags, fields))
}
