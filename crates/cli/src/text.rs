//! Turns a file into text, and text in hex or base64 into bytes.
//!
//! The text may spell a secret, so the digits go through constant-time decoders.

use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use zeroize::Zeroizing;

/// Bytes that are wiped on drop.
pub(crate) type Bytes = Zeroizing<Vec<u8>>;

/// Reads UTF-8, or UTF-16 with a byte-order mark. Line breaks and other blanks become spaces, and
/// the escapes of a JSON string or a CI variable are undone.
pub(crate) fn decode(file: &[u8]) -> String {
    let mut text = encoding_rs::UTF_8.decode(file).0.replace(is_blank, " ");
    let blanks = [r"\n", r"\r", r"\t"].map(|escape| (escape, " "));
    let digits = [(r"\u002b", "+"), (r"\u002B", "+"), (r"\u003d", "="), (r"\u003D", "=")];
    for (escape, plain) in blanks.into_iter().chain(digits) {
        text = text.replace(escape, plain);
    }
    text.replace('\\', "")
}

/// White space, the `>` with which mail quotes a line, DOS's end of file, and invisible marks.
pub(crate) fn is_blank(c: char) -> bool {
    let is_mark = matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}');
    c.is_whitespace() | is_mark | ['>', '\x1a', '\u{feff}'].contains(&c)
}

/// What should be hex digits in `text`: all but spaces, colons, and `0x` in front.
pub(crate) fn hex_digits(text: &[u8]) -> Vec<u8> {
    let mut digits = text.to_vec();
    digits.retain(|&c| (c != b' ') & (c != b':'));
    // `x` is not a digit, so looking for it first tells nothing about a secret's first digit.
    let has_prefix = matches!(digits.get(1), Some(b'x' | b'X')) && digits[0] == b'0';
    if has_prefix { digits.split_off(2) } else { digits }
}

pub(crate) fn hex(text: &str) -> Option<Bytes> {
    base16ct::mixed::decode_vec(hex_digits(text.as_bytes())).ok().map(Bytes::new)
}

/// Reads either alphabet, with or without padding.
pub(crate) fn base64(text: &str) -> Option<Bytes> {
    let padded = text.replace(' ', "");
    let digits = padded.trim_end_matches('=');
    let bytes =
        Base64Unpadded::decode_vec(digits).or_else(|_| Base64UrlUnpadded::decode_vec(digits));
    bytes.ok().map(Bytes::new)
}

/// The bytes that `file` spells in hex or base64, or else `file` itself.
///
/// A key or signature has dozens of random bytes. So in practice a raw one is never all digits, and
/// one in base64 is never all hex digits.
pub(crate) fn decode_bytes(file: &[u8]) -> Bytes {
    let text = decode(file);
    hex(&text).or_else(|| base64(&text)).unwrap_or_else(|| file.to_vec().into())
}
