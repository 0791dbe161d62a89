//! PERK key files: PEM around a format version, the parameter set's name and the raw key.
//!
//! An error is a line with the cause, then advice.

use sha2::{Digest, Sha256};
use tatu_perk::{ParameterSet, SigningKey, VerifyingKey, Version};
use zeroize::Zeroizing;

use crate::text::{self, Bytes};

pub(crate) const PUBLIC_LABEL: &str = "TATU PERK PUBLIC KEY";
pub(crate) const SECRET_LABEL: &str = "TATU PERK PRIVATE KEY";

const FORMAT_VERSION: u8 = 1;
const RESTORE: &str = "Get an intact copy of the file.";

pub(crate) fn public_pem(key: &VerifyingKey) -> String {
    text::encode_pem(PUBLIC_LABEL, &encode_body(key.parameter_set(), key.as_bytes()))
}

pub(crate) fn secret_pem(key: &SigningKey) -> Zeroizing<String> {
    let body = encode_body(key.verifying_key().parameter_set(), &key.to_bytes());
    Zeroizing::new(text::encode_pem(SECRET_LABEL, &body))
}

pub(crate) fn fingerprint(key: &VerifyingKey) -> [u8; 32] {
    Sha256::digest(&encode_body(key.parameter_set(), key.as_bytes())[..]).into()
}

/// Reads the content of a [`PUBLIC_LABEL`] block.
pub(crate) fn decode_public(body: Option<Bytes>) -> Result<VerifyingKey, String> {
    decode_body(body, VerifyingKey::from_bytes)
}

/// Reads the content of a [`SECRET_LABEL`] block.
pub(crate) fn decode_secret(body: Option<Bytes>) -> Result<SigningKey, String> {
    decode_body(body, SigningKey::from_bytes)
}

/// Unlike the displayed name, it always has the version, so it outlives a change of the default.
fn stored_name(set: ParameterSet) -> String {
    let version = if set.version() == Version::V1_0 { "v1.0" } else { "v1.1" };
    format!("PERK-{version}-{}", set.name())
}

fn encode_body(set: ParameterSet, key: &[u8]) -> Bytes {
    let name = stored_name(set);
    Zeroizing::new([&[FORMAT_VERSION, name.len() as u8], name.as_bytes(), key].concat())
}

fn decode_body<Key>(
    body: Option<Bytes>,
    parse: impl FnOnce(ParameterSet, &[u8]) -> Result<Key, tatu_perk::Error>,
) -> Result<Key, String> {
    let damaged = || format!("the PEM block is damaged or cut short\n{RESTORE}");
    let unknown = |what| {
        format!("the key has {what}\nUse a newer tatu, or if the file is damaged, an intact copy.")
    };
    let body = body.ok_or_else(damaged)?;
    let (&[version, name_len], rest) = body.split_first_chunk().ok_or_else(damaged)?;
    if version != FORMAT_VERSION {
        return Err(unknown(format!("format {version}, and this tatu reads {FORMAT_VERSION}")));
    }
    let (name, key) = rest.split_at_checked(name_len.into()).ok_or_else(damaged)?;
    // The name is not shown: after damage to its length, it would run on into the secret.
    let set = ParameterSet::all()
        .find(|&set| stored_name(set).as_bytes() == name)
        .ok_or_else(|| unknown("an unknown parameter set".into()))?;
    parse(set, key).map_err(|error| format!("the {set} key is damaged: {error}\n{RESTORE}"))
}
