//! Checking one file and its signature against some public keys.

use std::path::Path;

use crate::family::PublicKey;
use crate::input::Input;
use crate::options::Terms;
use crate::report::Result;
use crate::text;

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
    if bytes == content && is_text(&content) {
        return Ok(Err("it is text, but not only hex or base64".into()));
    }
    causes.dedup();
    let cause = causes.join("; ");
    Ok(Err(if keys.len() > 1 {
        format!("under each of the {} keys, {cause}", keys.len())
    } else {
        cause
    }))
}

/// For a signature of a fixed length that was filled up to a field's.
fn explain_padding(key: &dyn PublicKey, signature: &[u8]) -> Option<String> {
    let length = key.algorithm().listing().signature_len;
    let (start, excess) = signature.split_at_checked(length)?;
    let is_padded = !excess.is_empty() && excess.iter().all(|&byte| byte == 0);
    (is_padded && key.verify(start, &Terms::default()).is_ok())
        .then(|| format!("it has zero padding after its {length} bytes; cut that off"))
}

fn is_text(content: &[u8]) -> bool {
    str::from_utf8(content).is_ok_and(|text| text.starts_with(|c| c != '\0'))
}
