//! PEM, hex and base64, as they look after an editor, a shell or mail has had them.
//!
//! The text may be a secret. So every buffer is wiped, and allocated once so that no copy stays
//! behind; the digits go through constant-time decoders; and the code before those asks only
//! questions that have the same answer for every digit.

use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use sha2::{Digest, Sha256};
use tatu_ecc::formats::layers::pem_blocks;
use zeroize::Zeroizing;

/// Bytes that are wiped on drop.
pub(crate) type Bytes = Zeroizing<Vec<u8>>;

/// A file's content as ASCII, whatever its encoding was.
pub(crate) struct Text(Bytes);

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
        let text =
            pem_rfc7468::encode_string(&self.label, pem_rfc7468::LineEnding::LF, &self.content);
        text.expect("the labels are our own, and valid").into()
    }

    /// SHA-256 of the content, in hex.
    pub(crate) fn fingerprint(&self) -> String {
        base16ct::lower::encode_string(&Sha256::digest(&self.content[..]))
    }
}

/// A PEM block that was read.
pub(crate) struct PemBlock {
    /// In upper case.
    pub(crate) label: String,
    pub(crate) content: Result<Bytes, BlockFault>,
    pub(crate) has_encryption_header: bool,
}

/// Why a block has no content.
#[derive(Clone, Copy)]
pub(crate) enum BlockFault {
    /// The first that has no place in base64.
    Character(u8),
    /// It has no end line, or a digit too few or too many.
    Incomplete,
}

/// How a text spells its characters.
#[derive(Clone, Copy)]
pub(crate) enum Charset {
    /// UTF-8, or a one-byte code page.
    Narrow,
    /// UTF-16 or UTF-32.
    Wide { width: usize, big_endian: bool },
}

impl Charset {
    /// How many bytes [`Self::detect`] looks at.
    pub(crate) const TELLING_LEN: usize = 4;

    pub(crate) fn detect(start: &[u8]) -> Self {
        let (width, big_endian) = match start {
            [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => (4, false),
            [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => (4, true),
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => (2, false),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => (2, true),
            _ => return Self::Narrow,
        };
        Self::Wide { width, big_endian }
    }

    /// The length of `text` up to and including its last CR or LF.
    pub(crate) fn whole_lines(self, text: &[u8]) -> usize {
        let (width, big_endian) = match self {
            Self::Narrow => (1, false),
            Self::Wide { width, big_endian } => (width, big_endian),
        };
        let last = text.chunks_exact(width).rposition(|unit| is_line_end(code(unit, big_endian)));
        last.map_or(0, |index| (index + 1) * width)
    }

    /// As [`Text::new`], but CR and LF stay.
    pub(crate) fn decode_lines(self, text: &[u8]) -> Bytes {
        self.decode(text, |code| if is_line_end(code) { code as u8 } else { to_ascii(code) })
    }

    fn decode(self, text: &[u8], convert: impl Fn(u32) -> u8) -> Bytes {
        let mut ascii = Zeroizing::new(Vec::with_capacity(text.len()));
        if let Self::Wide { width, big_endian } = self {
            ascii.extend(text.chunks(width).map(|unit| convert(code(unit, big_endian))));
        } else {
            for chunk in text.utf8_chunks() {
                ascii.extend(chunk.valid().chars().map(|c| convert(c.into())));
                ascii.extend(chunk.invalid().iter().map(|&byte| convert(byte.into())));
            }
        }
        ascii
    }
}

impl Text {
    /// Reads UTF-8, UTF-16, UTF-32 or a one-byte code page. Invisible characters become spaces,
    /// and others outside ASCII become `?`, which no decoder takes. The escapes of a JSON string or
    /// a CI variable are undone.
    pub(crate) fn new(file: &[u8]) -> Self {
        // A secret key in DER has its version, an INTEGER of one byte, within its first bytes. It is
        // no text, and reading it as UTF-8 would branch on the secret.
        if file.windows(2).take(5).any(|pair| pair[0] == 2 && pair[1] == 1) {
            return Self(Zeroizing::new(b"?".into()));
        }
        Self(unescape(&Charset::detect(file).decode(file, to_ascii)))
    }

    /// Hex in either case, with any spacing, colons between bytes, and `0x` in front.
    pub(crate) fn hex(&self) -> Option<Bytes> {
        let digits = hex_digits(&self.0);
        let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
        base16ct::mixed::decode(&digits, &mut bytes).ok()?;
        Some(bytes)
    }

    /// Base64 in either alphabet, with any spacing, padded or not.
    pub(crate) fn base64(&self) -> Option<Bytes> {
        decode_base64(&self.0)
    }

    /// Every PEM block, whatever stands around them.
    pub(crate) fn pem_blocks(&self) -> Vec<PemBlock> {
        let decode = |body| decode_base64(body).ok_or_else(|| find_fault(body));
        let blocks = pem_blocks(&self.0).map(|block| PemBlock {
            label: String::from_utf8_lossy(block.label).trim().to_ascii_uppercase(),
            content: block.body.map_or(Err(BlockFault::Incomplete), decode),
            has_encryption_header: block.has_encryption_header(),
        });
        blocks.collect()
    }
}

/// The bytes that `file` spells in hex or base64, or else `file` itself.
///
/// No key or signature is mistaken for another form: each has dozens of random bytes, which are
/// neither all text when raw nor all hex digits in base64.
pub(crate) fn decode_bytes(file: &[u8]) -> Bytes {
    let text = Text::new(file);
    text.hex().or_else(|| text.base64()).unwrap_or_else(|| Zeroizing::new(file.to_vec()))
}

/// What should be hex digits in `ascii`: all but spacing, colons, and `0x` in front.
pub(crate) fn hex_digits(ascii: &[u8]) -> Bytes {
    let mut digits = without(ascii, b" >:");
    // `x` is no digit, so asking for it first tells nothing about a secret's first digit.
    if digits.get(1).is_some_and(|c| c | 0x20 == b'x') && digits[0] == b'0' {
        digits.drain(..2);
    }
    digits
}

fn code(unit: &[u8], big_endian: bool) -> u32 {
    let append = |code: u32, byte: &u8| code << 8 | u32::from(*byte);
    if big_endian { unit.iter().fold(0, append) } else { unit.iter().rev().fold(0, append) }
}

fn is_line_end(code: u32) -> bool {
    code == 0x0a || code == 0x0d
}

fn to_ascii(code: u32) -> u8 {
    if (0x21..0x7f).contains(&code) {
        return code as u8;
    }
    match code {
        // White space, DOS's end of file, no-break and zero-width spaces, the byte-order mark.
        0x09..=0x0d | 0x1a | 0x20 | 0x85 | 0xa0 | 0x2000..=0x200f | 0x2028..=0x202f => b' ',
        0x2060 | 0x3000 | 0xfeff => b' ',
        _ => b'?',
    }
}

/// A backslash is no digit, so looking for one tells nothing about a secret.
fn unescape(ascii: &[u8]) -> Bytes {
    let mut parts = ascii.split(|&c| c == b'\\');
    let mut plain = Zeroizing::new(Vec::with_capacity(ascii.len()));
    plain.extend(parts.next().unwrap_or_default());
    for part in parts {
        let mut code = [0];
        let (first, rest) = match part {
            [b'n' | b'r' | b't', rest @ ..] => (b' ', rest),
            [b'u', b'0', b'0', high, low, rest @ ..]
                if base16ct::mixed::decode([*high, *low], &mut code).is_ok() =>
            {
                (to_ascii(code[0].into()), rest)
            }
            [first @ (b'/' | b'=' | b' '), rest @ ..] => (*first, rest),
            // The text was escaped twice.
            [] => continue,
            _ => (b'\\', part),
        };
        plain.push(first);
        plain.extend(rest);
    }
    plain
}

fn find_fault(body: &[u8]) -> BlockFault {
    let digits = without(body, b" >");
    let unpadded = digits.strip_suffix(b"==").or(digits.strip_suffix(b"=")).unwrap_or(&digits);
    // Listed, and not "all but the digits": that question would tell a secret's digits apart.
    let foreign = unpadded.iter().find(|c| b"%&<\"',`#*;|:=".contains(c));
    foreign.map_or(BlockFault::Incomplete, |&c| BlockFault::Character(c))
}

fn without(text: &[u8], unwanted: &[u8]) -> Bytes {
    let mut kept = Zeroizing::new(Vec::with_capacity(text.len()));
    kept.extend(text.iter().filter(|c| !unwanted.contains(c)));
    kept
}

fn decode_base64(text: &[u8]) -> Option<Bytes> {
    // `>` is how mail quotes a line.
    let digits = without(text, b" >");
    let digits = digits.strip_suffix(b"==").or(digits.strip_suffix(b"=")).unwrap_or(&digits);
    let mut bytes = Zeroizing::new(vec![0; digits.len()]);
    let length = match Base64Unpadded::decode(digits, &mut bytes) {
        Ok(decoded) => decoded.len(),
        Err(_) => Base64UrlUnpadded::decode(digits, &mut bytes).ok()?.len(),
    };
    bytes.truncate(length);
    Some(bytes)
}
