//! The one classifier: finds out what a key file holds, with no knowledge of any family.

use std::path::Path;

use const_oid::db::rfc5912::ID_EC_PUBLIC_KEY;
use der::asn1::{AnyRef, ObjectIdentifier, OctetStringRef};
use der::{Decode, Encode, Tag, Tagged};

use super::refusal;
use crate::key::{Form, Key};
use crate::pem::{self, PRIVATE_KEY, PUBLIC_KEY};
use crate::report::Result;
use crate::text;

pub(super) const CERTIFICATE: &str = "CERTIFICATE";

/// The label of a thing in a file, and its content or the reason why that cannot be had.
pub(super) type Item = (String, Result<Key>);

#[derive(Default)]
pub(crate) struct Contents {
    /// Tools mix up PEM labels, and DER has none. So a known structure gets its standard label here.
    pub(super) items: Vec<Item>,
    /// The file, decoded from any hex or base64, if it is neither PEM nor known DER.
    pub(crate) bare: Option<Key>,
    pub(super) has_other_text: bool,
    pub(crate) is_der: bool,
}

impl Contents {
    /// `path` is only for the command lines that a refusal suggests.
    pub(super) fn of(file: &[u8], path: &Path) -> Self {
        // DER comes first, since reading it as text would branch on the bytes of a secret.
        let of_der =
            |der: &[u8], is_der| Some(Self { items: der_items(der)?, is_der, ..Self::default() });
        of_der(file, true).or_else(|| Self::of_pem(file, path)).unwrap_or_else(|| {
            // Secret stores hand out DER, or a whole PEM file, in base64.
            let bytes = text::decode_bytes(file);
            let decoded = of_der(&bytes, false).or_else(|| Self::of_pem(&bytes, path));
            let foreign = || {
                refusal::of_text_format(file, path)
                    .map(|item| Self { items: vec![item], ..Self::default() })
            };
            decoded.or_else(foreign).unwrap_or_else(|| Self::bare(bytes))
        })
    }

    pub(super) fn bare(bytes: text::Bytes) -> Self {
        Self { bare: Some(Key { form: Form::Bare, bytes }), ..Self::default() }
    }

    fn of_pem(file: &[u8], path: &Path) -> Option<Self> {
        let text = text::decode(file);
        let (blocks, has_other_text) = pem::blocks(&text);
        let (mut items, mut curve) = (Vec::new(), None);
        for block in &blocks {
            let label = block.label.to_owned();
            match block.content().map(|bytes| (der_items(&bytes), bytes)) {
                Some((_, bytes)) if label == "EC PARAMETERS" => curve = Some(bytes),
                Some((Some(mut found), _)) => {
                    match (
                        found[0].1.as_mut().map(|key| &mut key.form),
                        label.strip_prefix("ENCRYPTED "),
                    ) {
                        (Ok(Form::Der { parameters, .. }), _) => *parameters = curve.take(),
                        (Ok(Form::Encrypted(inner)), Some(own)) if own.starts_with("TATU ") => {
                            *inner = own.into()
                        }
                        _ => {}
                    }
                    items.extend(found);
                }
                Some((None, bytes)) => {
                    items.push((label.clone(), Ok(Key { form: Form::Labelled(label), bytes })))
                }
                None => items.push((label, Err(refusal::of_block(block, path)))),
            }
        }
        (!blocks.is_empty()).then_some(Self { items, has_other_text, ..Self::default() })
    }
}

/// The one structure that `bytes` hold, or a chain of certificates.
pub(super) fn der_items(bytes: &[u8]) -> Option<Vec<Item>> {
    // A token may hand out any value inside an OCTET STRING.
    let bytes = <&OctetStringRef>::from_der(bytes).map_or(bytes, OctetStringRef::as_bytes);
    let (label, key, mut rest) = first_structure(bytes)?;
    let mut items = vec![(label.into(), Ok(key))];
    while let (CERTIFICATE, Some((CERTIFICATE, key, after))) = (label, first_structure(rest)) {
        items.push((label.into(), Ok(key)));
        rest = after;
    }
    // OpenSSL appends trust settings to a certificate. Tokens, flash memory and `echo` pad a key.
    (label == CERTIFICATE || rest.iter().all(|byte| b"\0\xff\r\n".contains(byte))).then_some(items)
}

/// Tells a DER SEQUENCE by the tags of its fields, and gives its label, its key and the bytes after it.
/// The typed parsers of `pkcs8` and `x509-cert` would refuse files that real programs write, such as a
/// certificate that is valid from before 1970.
fn first_structure(bytes: &[u8]) -> Option<(&'static str, Key, &[u8])> {
    use Tag::{BitString, ContextSpecific, Integer, OctetString, Sequence};

    let tags = |fields: &[AnyRef<'_>]| Vec::from_iter(fields.iter().map(Tagged::tag));
    let oid = |field: AnyRef<'_>| Some(ObjectIdentifier::from_der_partial(field.value()).ok()?.0);
    let key_of = |algorithm| Form::Der { algorithm, parameters: None };
    let foreign = |label: &'static str| (label, Form::Labelled(label.into()));
    let (fields, rest) = Vec::<AnyRef<'_>>::from_der_partial(bytes).ok()?;
    let mut der = bytes[..bytes.len() - rest.len()].to_vec();
    let (label, form) = match tags(&fields)[..] {
        [Sequence, BitString] => (PUBLIC_KEY, key_of(oid(fields[0])?)),
        [Integer, Sequence, ..] if fields[0].value() == [3] => foreign("PKCS12"),
        [Integer, Sequence, OctetString, ..] => (PRIVATE_KEY, key_of(oid(fields[1])?)),
        [Integer, OctetString, ..] => (PRIVATE_KEY, key_of(ID_EC_PUBLIC_KEY)),
        [Sequence, OctetString] => (PRIVATE_KEY, Form::Encrypted(PRIVATE_KEY.into())),
        [Sequence, Sequence, BitString] => match fields[0].decode_as::<Vec<AnyRef<'_>>>().ok()? {
            signed if signed.len() < 6 => foreign("CERTIFICATE REQUEST"),
            signed => {
                // The key follows the version, if there is one, and five other fields (RFC 5280, 4.1).
                let spki = signed.get(if signed[0].tag() == Integer { 5 } else { 6 })?;
                der = spki.to_der().ok()?;
                (CERTIFICATE, key_of(oid(AnyRef::from_der_partial(spki.value()).ok()?.0)?))
            }
        },
        [Tag::ObjectIdentifier, ContextSpecific { .. }] => foreign("PKCS7"),
        [Integer, Integer, ..] if fields.len() == 6 => foreign("DSA PRIVATE KEY"),
        [Integer, Integer, Integer, ..] => foreign("RSA PRIVATE KEY"),
        // An ECDSA signature also has two integers, but they are shorter than a modulus.
        [Integer, Integer] if fields[0].value().len() > 128 => foreign("RSA PUBLIC KEY"),
        _ => return None,
    };
    Some((label, Key { form, bytes: der.into() }, rest))
}
