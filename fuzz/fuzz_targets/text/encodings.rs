//! Hex, base64 and PEM.

use base64ct::{Base64, Base64Unpadded, Base64UrlUnpadded, Encoding};
use tatu::fuzzing::{Readings, read_text};
use tatu_fuzz::{Input, noise};

use crate::save;

/// What an editor or mail puts between lines.
const BREAKS: [&str; 7] = ["\n", "\r\n", "\r", " ", "\n> ", "\u{a0}\n\t", "\u{200b}"];

pub(crate) fn any_seeds() -> Vec<Vec<u8>> {
    let pem =
        "-----BEGIN A-----\nDEK-Info: x\nAAEC\n-----END A-----\n-----BEGIN B-----\nAA==-----END ";
    ["0x00:aB ff\n", "> AAEC/w==\r\n", "AAEC_w", pem].map(Vec::from).into()
}

/// Whatever is decoded was spelled out, digit for digit.
pub(crate) fn check_any(Input(file): Input) {
    let Readings { hex, base64, pem_blocks, bytes } = read_text(file);
    // An escape such as `\u002b` spells its digit with others.
    let may_be_escaped = file.contains(&b'\\') && file.contains(&b'u');
    let spells = |digits: String| {
        let mut rest = file.iter();
        may_be_escaped
            || digits.bytes().all(|digit| rest.any(|byte| byte.eq_ignore_ascii_case(&digit)))
    };
    let spells_base64 = |bytes: &[u8]| {
        spells(Base64Unpadded::encode_string(bytes))
            || spells(Base64UrlUnpadded::encode_string(bytes))
    };
    assert!(hex.iter().all(|bytes| spells(hex::encode(bytes))));
    assert!(base64.iter().all(|bytes| spells_base64(bytes)));
    assert!(pem_blocks.iter().flat_map(|(_, der)| der).all(|der| spells_base64(der)));
    if let Ok(strict) = hex::decode(file) {
        assert_eq!(hex, Some(strict));
    }
    if let Some(strict) = str::from_utf8(file).ok().and_then(|text| Base64::decode_vec(text).ok()) {
        assert_eq!(base64, Some(strict));
    }
    assert_eq!(bytes, hex.or(base64).as_deref().unwrap_or(file));
}

pub(crate) fn written_seeds() -> Vec<Vec<u8>> {
    (0..6).map(|choice| [vec![choice; 4], noise(70)].concat()).collect()
}

/// Bytes are read back however they were wrapped and saved.
pub(crate) fn check_written(mut input: Input) {
    let (line_break, width) = (input.choose(&BREAKS), 1 + input.below(80));
    let (is_variant, encoding, bytes) = (input.below(2) == 1, input.up_to(1), input.0);
    let wrap = |digits: String| {
        let lines = digits.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap());
        Vec::from_iter(lines).join(line_break)
    };
    let read = |text: &str| read_text(&save(text, &mut Input(encoding)));
    let (hex, base64) = match is_variant {
        false => (hex::encode(bytes), Base64::encode_string(bytes)),
        true => {
            (format!("0x{}", hex::encode_upper(bytes)), Base64UrlUnpadded::encode_string(bytes))
        }
    };
    assert_eq!(read(&wrap(hex)).hex.unwrap(), bytes);
    assert_eq!(read(&wrap(base64)).base64.unwrap(), bytes);

    let body = wrap(Base64::encode_string(bytes));
    let lines = ["Grüße,", "-----BEGIN SOME KEY-----", &body, "-----END SOME KEY-----", "-- "];
    let blocks = read(&lines.join(line_break).repeat(2)).pem_blocks;
    assert_eq!(blocks.len(), 2);
    for (label, der) in blocks {
        assert_eq!((&*label, &der.unwrap_or_default()[..]), ("SOME KEY", bytes));
    }
}
