//! Finds the key in a PEM file. `pem-rfc7468` reads only a lone block with lines of one width.
//!
//! The digits of a secret go through a constant-time decoder, into buffers that never grow and are
//! wiped. Until then, they are only compared with characters that are no digits.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use base64ct::{Base64Unpadded, Encoding};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::document::Document;
use super::names;
use crate::Error;

type Bytes = Zeroizing<Vec<u8>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Secret,
    Public,
}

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

/// One `-----BEGIN label-----` block.
pub struct PemBlock<'a> {
    /// As it is spelled.
    pub label: &'a [u8],
    /// The text up to the end line, unless that is missing.
    pub body: Option<&'a [u8]>,
}

impl PemBlock<'_> {
    /// The older encryption keeps the label, and adds the headers Proc-Type and DEK-Info.
    pub fn has_encryption_header(&self) -> bool {
        self.body.is_some_and(|body| split(body, b"-Info:").is_some())
    }
}

impl fmt::Debug for PemBlock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PemBlock").field("label", &self.label).finish_non_exhaustive()
    }
}

/// Every block in `text`, whatever stands around them.
pub fn pem_blocks(text: &[u8]) -> impl Iterator<Item = PemBlock<'_>> {
    const BEGIN: &[u8] = b"-----BEGIN ";
    let mut next = split(text, BEGIN);
    let blocks = core::iter::from_fn(move || {
        let (_, rest) = next?;
        // A block without an end line must not swallow the one after it.
        next = split(rest, BEGIN);
        Some(next.map_or(rest, |(before, _)| before))
    });
    blocks.filter_map(|block| {
        let (label, after) = split(block, b"-----")?;
        Some(PemBlock { label, body: split(after, b"-----END ").map(|(body, _)| body) })
    })
}

/// The file's one key of this kind, which it may repeat.
pub(super) fn find(text: &[u8], wanted: Kind) -> Result<Found, Error> {
    let (mut found, mut parameters, mut has_other_kind) = (None::<Found>, None, false);
    for block in pem_blocks(text) {
        match kind_of(block.label) {
            Some((kind, prefix)) if kind == wanted => {
                let key = decode_key(prefix, &block)?;
                match &found {
                    Some(first) if bool::from(first.key.ct_eq(&key)) => {}
                    Some(_) => return Err(Error::SeveralKeys),
                    None => found = Some(Found { key, parameters: parameters.take() }),
                }
            }
            Some(_) => has_other_kind = true,
            None if block.label == b"EC PARAMETERS" => parameters = Some(decode(&block)?),
            None => {}
        }
    }
    found.ok_or_else(|| match (has_other_kind, wanted) {
        (true, Kind::Secret) => Error::NotSecretKey,
        (true, Kind::Public) => Error::NotPublicKey,
        _ => names::text_format(text).map_or(Error::NoKey, |name| Error::OtherFormat { name }),
    })
}

/// Also gives the words before `PRIVATE KEY` or `PUBLIC KEY`.
fn kind_of(label: &[u8]) -> Option<(Kind, &[u8])> {
    let secret = label.strip_suffix(b"PRIVATE KEY").map(|prefix| (Kind::Secret, prefix));
    secret.or_else(|| label.strip_suffix(b"PUBLIC KEY").map(|prefix| (Kind::Public, prefix)))
}

/// Tools mix up the labels of SEC1 and PKCS#8, so between those the content decides.
fn decode_key(label_prefix: &[u8], block: &PemBlock<'_>) -> Result<Bytes, Error> {
    match label_prefix {
        b"RSA " => Err(Error::OtherAlgorithm { name: Some("RSA") }),
        b"DSA " => Err(Error::OtherAlgorithm { name: Some("DSA") }),
        b"OPENSSH " => Err(Error::OtherFormat { name: "OpenSSH" }),
        _ if label_prefix.starts_with(b"ENCRYPTED ") || block.has_encryption_header() => {
            Err(Error::EncryptedKey)
        }
        _ => decode(block),
    }
}

fn decode(block: &PemBlock<'_>) -> Result<Bytes, Error> {
    let body = block.body.ok_or(Error::KeyEncoding)?;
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
