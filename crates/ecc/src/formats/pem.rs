//! Finds the key in a PEM file. The crate `pem-rfc7468` is not enough for this, because it reads only
//! a single block whose lines all have the same width.
//!
//! The Base64 digits of a secret go through a constant-time decoder, into buffers that never grow and
//! are wiped. Before that, they are compared only with characters that are not Base64 digits.

use alloc::vec;
use alloc::vec::Vec;

use base64ct::{Base64Unpadded, Encoding};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::document::Document;
use super::names;
use crate::Error;

type Bytes = Zeroizing<Vec<u8>>;

/// How the labels of the two kinds of key end.
pub(super) const SECRET: &str = "PRIVATE KEY";
pub(super) const PUBLIC: &str = "PUBLIC KEY";

/// A key's DER, and that of the last `EC PARAMETERS` block before it.
pub(super) struct Found {
    key: Bytes,
    parameters: Option<Bytes>,
}

impl Found {
    pub(super) fn document(&self) -> Result<Document<'_>, Error> {
        Document::with_parameters(&self.key, self.parameters.as_ref().map(|der| &der[..]))
    }
}

/// The label of each block in `text`, and its body unless the END line is missing.
fn blocks(text: &[u8]) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    const BEGIN: &[u8] = b"-----BEGIN ";
    let starts = core::iter::successors(split(text, BEGIN), |(_, rest)| split(rest, BEGIN));
    starts.filter_map(|(_, rest)| {
        // A block without an END line must not swallow the one after it.
        let (label, after) = split(split(rest, BEGIN).map_or(rest, |(block, _)| block), b"-----")?;
        Some((label, split(after, b"-----END ").map(|(body, _)| body)))
    })
}

/// The file's one key whose label ends in `wanted`. The file may repeat it.
pub(super) fn find(text: &[u8], wanted: &str) -> Result<Found, Error> {
    let (mut found, mut parameters, mut has_a_key) = (None::<Found>, None, false);
    for (label, body) in blocks(text) {
        if label.ends_with(wanted.as_bytes()) {
            let key = decode_key(label, body)?;
            match &found {
                Some(first) if bool::from(first.key.ct_eq(&key)) => {}
                Some(_) => return Err(Error::SeveralKeys),
                None => found = Some(Found { key, parameters: parameters.take() }),
            }
        } else if label == b"EC PARAMETERS" {
            parameters = Some(decode(body)?);
        }
        has_a_key |= label.ends_with(SECRET.as_bytes()) || label.ends_with(PUBLIC.as_bytes());
    }
    found.ok_or_else(|| match (has_a_key, wanted) {
        (true, SECRET) => Error::NotSecretKey,
        (true, PUBLIC) => Error::NotPublicKey,
        _ => names::text_format(text).map_or(Error::NoKey, |name| Error::OtherFormat { name }),
    })
}

/// Tools mix up the labels of SEC1 and PKCS#8, so between those the content decides.
fn decode_key(label: &[u8], body: Option<&[u8]>) -> Result<Bytes, Error> {
    let has_old_encryption = body.is_some_and(|body| split(body, b"-Info:").is_some());
    match label.split(|&c| c == b' ').next().unwrap_or_default() {
        b"RSA" => Err(Error::OtherAlgorithm { name: Some("RSA") }),
        b"DSA" => Err(Error::OtherAlgorithm { name: Some("DSA") }),
        b"OPENSSH" => Err(Error::OtherFormat { name: "OpenSSH" }),
        first_word if first_word == b"ENCRYPTED" || has_old_encryption => Err(Error::EncryptedKey),
        _ => decode(body),
    }
}

fn decode(body: Option<&[u8]>) -> Result<Bytes, Error> {
    let body = body.ok_or(Error::KeyEncoding)?;
    let mut digits = Zeroizing::new(Vec::with_capacity(body.len()));
    digits.extend(body.iter().filter(|&&c| c > b' ' && c != b'='));
    let mut bytes = Zeroizing::new(vec![0; digits.len()]);
    let length = Base64Unpadded::decode(&digits, &mut bytes).map_err(|_| Error::KeyEncoding)?.len();
    bytes.truncate(length);
    Ok(bytes)
}

/// What precedes and what follows the first `marker`, which starts with a dash.
fn split<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let is_marker = |window: &[u8]| window[0] == b'-' && window.eq_ignore_ascii_case(marker);
    let start = text.windows(marker.len()).position(is_marker)?;
    Some((&text[..start], &text[start + marker.len()..]))
}
