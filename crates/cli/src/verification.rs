//! Checks one file and its signature against some public keys.

use std::path::Path;

use crate::family::PublicKey;
use crate::input::Input;
use crate::options::Terms;
use crate::quoting::escaped;
use crate::report::{Failure, Result};
use crate::{pem, text};

/// A signature that holds.
pub(crate) struct Valid {
    /// The position of the key under which it does.
    pub(crate) key: usize,
    pub(crate) index: Option<u64>,
}

/// Reads `file` at most once, and shows it to `observe` on the way. The inner error says why the
/// signature is not valid.
pub(crate) fn check(
    keys: &[&dyn PublicKey],
    file: &Path,
    signature: &Path,
    terms: &Terms,
    mut observe: impl FnMut(&[u8]),
) -> Result<std::result::Result<Valid, String>> {
    let message = Input::open_message(file, terms)?;
    let Some(content) = Input::open(signature)?.read_small()? else {
        return Ok(Err("it is larger than 1 MiB".into()));
    };
    let bytes = text::decode_bytes(&content);
    let (mut checks, mut causes) = (Vec::new(), Vec::new());
    for (position, key) in keys.iter().enumerate() {
        match key.verify(&bytes, terms) {
            Ok(check) => checks.push((position, check)),
            Err(cause) => causes.push(explain_padding(*key, &bytes).unwrap_or(cause)),
        }
    }
    if !checks.is_empty() {
        // A key whose signatures have this form says more than one whose have not.
        causes.clear();
        message.feed(|chunk| {
            observe(chunk);
            checks.iter_mut().for_each(|(_, check)| check.update(chunk));
        })?;
    }
    let mut trouble = None;
    for (key, check) in checks {
        let index = check.index();
        match check.finish() {
            Ok(Ok(())) => return Ok(Ok(Valid { key, index })),
            Ok(Err(cause)) => causes.push(cause),
            Err(failure) => trouble = Some(failure.about(file)),
        }
    }
    if let Some(failure) = trouble.filter(|_| causes.is_empty()) {
        return Err(failure);
    }
    if let Some(container) = container(&content, &bytes) {
        return Err(Failure::at(signature, format_args!("this is {container}, which is not read")).advise(
            "tatu checks a bare signature: raw, or in hex or base64. Check this one with the program that made it.",
        ));
    }
    if bytes == content && is_text(&content) {
        return Ok(Err("it is text, but not only hex or base64 in UTF-8 or marked UTF-16".into()));
    }
    causes.dedup();
    let cause = causes.join("; ");
    Ok(Err(if keys.len() > 1 {
        format!("under each of the {} keys, {cause}", keys.len())
    } else {
        cause
    }))
}

/// Names the format of another program in which a signature is. Such a signature may well be valid, so
/// it gets no verdict. `bytes` are the `file` without any hex or base64.
fn container(file: &[u8], bytes: &[u8]) -> Option<String> {
    /// The DER of an OID that is one arc below PKCS#7's 1.2.840.113549.1.7, without that arc.
    const CONTENT_TYPE: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07";
    let text = text::decode(file);
    let label = pem::blocks(&text).0.first().map_or("", |block| block.label);
    // The OID is searched for, since a streamed message is BER, which a DER parser refuses.
    let is_binary_cms =
        bytes.starts_with(&[0x30]) && bytes.windows(10).take(7).any(|part| part == CONTENT_TYPE);
    if is_binary_cms || ["CMS", "PKCS7"].contains(&label) || text.contains("pkcs7-") {
        return Some("a CMS or PKCS#7 message".into());
    }
    label.ends_with("SIGNATURE").then(|| format!("a PEM block labelled {}", escaped(label)))
}

/// Names the zeros with which a signature was filled up to the size of a field.
fn explain_padding(key: &dyn PublicKey, signature: &[u8]) -> Option<String> {
    let zeros_from = signature.iter().rposition(|&byte| byte != 0)? + 1;
    // The signature itself may end in a few zeros.
    let mut lengths = (zeros_from..signature.len()).take(8);
    let length =
        lengths.find(|&length| key.verify(&signature[..length], &Terms::default()).is_ok())?;
    Some(format!("it has zero padding after its {length} bytes; cut that off"))
}

fn is_text(content: &[u8]) -> bool {
    str::from_utf8(content).is_ok_and(|text| text.starts_with(|c| c != '\0'))
}
