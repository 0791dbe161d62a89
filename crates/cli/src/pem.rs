//! Writes PEM blocks, and finds them in text. The `pem-rfc7468` crate does the coding.

use pem_rfc7468::LineEnding;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::text::Bytes;

/// The labels of a SubjectPublicKeyInfo and of PKCS#8.
pub(crate) const PUBLIC_KEY: &str = "PUBLIC KEY";
pub(crate) const PRIVATE_KEY: &str = "PRIVATE KEY";

/// A PEM block to write.
pub(crate) struct Pem {
    pub(crate) label: String,
    pub(crate) content: Bytes,
}

impl Pem {
    pub(crate) fn new(label: impl Into<String>, content: impl Into<Bytes>) -> Self {
        Self { label: label.into(), content: content.into() }
    }

    pub(crate) fn encode(&self) -> Zeroizing<String> {
        let text = pem_rfc7468::encode_string(&self.label, LineEnding::LF, &self.content);
        text.expect("the labels are our own, and valid").into()
    }

    /// SHA-256 of the content, in hex.
    pub(crate) fn fingerprint(&self) -> String {
        base16ct::lower::encode_string(&Sha256::digest(&self.content[..]))
    }
}

/// A PEM block that was found.
pub(crate) struct Block<'a> {
    pub(crate) label: &'a str,
    /// The text between the BEGIN and END lines, unless one of them is incomplete.
    pub(crate) body: Option<&'a str>,
}

impl Block<'_> {
    /// Decodes the body. Editors and mail change its lines, so they are first made anew.
    pub(crate) fn content(&self) -> Option<Bytes> {
        let digits = Vec::from_iter(self.body?.bytes().filter(u8::is_ascii_graphic));
        let lines = Vec::from_iter(digits.chunks(64)).join(&b'\n');
        let block = [&b"-----BEGIN X-----\n"[..], &lines, b"\n-----END X-----"].concat();
        pem_rfc7468::decode_vec(&block).ok().map(|(_, content)| content.into())
    }
}

/// The blocks in what [`crate::text::decode`] gave, and whether there is other text around them.
pub(crate) fn blocks(text: &str) -> (Vec<Block<'_>>, bool) {
    let mut parts = text.split("-----BEGIN ");
    let (mut blocks, mut around) = (Vec::new(), Vec::from_iter(parts.next()));
    for part in parts {
        // Messages show the label, so it must not run on into a secret where dashes are missing.
        let words = || part.split(|c: char| !c.is_ascii_uppercase() && c != ' ').next();
        let whole = part.split_once("-----").filter(|(label, _)| label.len() <= 64);
        let (label, rest) = whole.unwrap_or_else(|| (words().unwrap_or_default(), ""));
        let (body, end) = rest.split_once("-----END ").unzip();
        around.push(end.and_then(|end| end.split_once("-----")).map_or(part, |(_, after)| after));
        blocks.push(Block { label: label.trim(), body });
    }
    (blocks, around.iter().any(|text| !text.trim().is_empty()))
}
