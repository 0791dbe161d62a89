//! Finds the key in a PEM file. The crate `der` reads only a lone block with lines of 64 digits.
//!
//! The digits of a secret go through a constant-time decoder, into buffers that never grow and are
//! wiped. Until then, they are only compared with characters that are no digits.

use alloc::vec;
use alloc::vec::Vec;

use base64ct::{Base64Unpadded, Encoding};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::document::{Document, any};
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
        let mut document = Document::parse(&self.key)?;
        if let (None, Some(parameters)) = (document.curve, &self.parameters) {
            document.add_parameters(any(parameters)?)?;
        }
        Ok(document)
    }
}

/// The file's one key of this kind, which it may repeat.
pub(super) fn find(text: &[u8], wanted: Kind) -> Result<Found, Error> {
    let (mut found, mut parameters, mut has_other_kind) = (None::<Found>, None, false);
    let mut rest = text;
    while let Some((_, block)) = split(rest, b"-----BEGIN ") {
        let (label, block) = split(block, b"-----").ok_or(Error::KeyEncoding)?;
        let body;
        (body, rest) = split(block, b"-----END ").ok_or(Error::KeyEncoding)?;
        match kind_of(label) {
            Some((kind, prefix)) if kind == wanted => {
                let key = decode_key(prefix, body)?;
                match &found {
                    Some(first) if bool::from(first.key.ct_eq(&key)) => {}
                    Some(_) => return Err(Error::SeveralKeys),
                    None => found = Some(Found { key, parameters: parameters.take() }),
                }
            }
            Some(_) => has_other_kind = true,
            None if label == b"EC PARAMETERS" => parameters = Some(decode(body)?),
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
fn decode_key(label_prefix: &[u8], body: &[u8]) -> Result<Bytes, Error> {
    match label_prefix {
        b"RSA " => Err(Error::OtherAlgorithm { name: Some("RSA") }),
        b"DSA " => Err(Error::OtherAlgorithm { name: Some("DSA") }),
        b"OPENSSH " => Err(Error::OtherFormat { name: "OpenSSH" }),
        // The older encryption keeps the label, and adds the headers Proc-Type and DEK-Info.
        _ if label_prefix.starts_with(b"ENCRYPTED ") || split(body, b"-Info:").is_some() => {
            Err(Error::EncryptedKey)
        }
        _ => decode(body),
    }
}

fn decode(body: &[u8]) -> Result<Bytes, Error> {
    let mut digits = Zeroizing::new(Vec::with_capacity(body.len()));
    digits.extend(body.iter().filter(|&&c| c > b' ' && c != b'='));
    let mut bytes = Zeroizing::new(vec![0; digits.len()]);
    let length = Base64Unpadded::decode(&digits, &mut bytes).map_err(|_| Error::KeyEncoding)?.len();
    bytes.truncate(length);
    Ok(bytes)
}

/// What precedes and what follows the first `marker`, which starts with a dash.
fn split<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let mut dashes = (0..text.len()).filter(|&at| text[at] == b'-');
    dashes.find_map(|at| Some((&text[..at], text[at..].strip_prefix(marker)?)))
}
