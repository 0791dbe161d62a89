//! The key files of families that have no OID: under a PEM label of their own, a format version,
//! the parameter set's name and the raw key.

use std::fmt::Display;

use crate::report::{Failure, Result};
use crate::text::Pem;

const FORMAT_VERSION: u8 = 1;
const RESTORE: &str = "Get an intact copy of the file.";

pub(crate) fn encode(label: &str, name: &str, key: &[u8]) -> Pem {
    Pem::new(label, [&[FORMAT_VERSION, name.len() as u8], name.as_bytes(), key].concat())
}

/// Reads the content of a block. `sets` come with their stored names.
pub(crate) fn decode<Set: Copy + Display, Key, Error: Display>(
    content: &[u8],
    mut sets: impl Iterator<Item = (Set, String)>,
    parse: impl FnOnce(Set, &[u8]) -> std::result::Result<Key, Error>,
) -> Result<Key> {
    let damaged = || Failure::new("the PEM block is damaged or cut short").advise(RESTORE);
    let unknown = |what: &dyn Display| {
        Failure::new(format_args!("the key has {what}"))
            .advise("Use a newer tatu, or if the file is damaged, an intact copy.")
    };
    let (&[version, name_len], rest) = content.split_first_chunk().ok_or_else(damaged)?;
    if version != FORMAT_VERSION {
        return Err(unknown(&format!("format {version}, and this tatu reads {FORMAT_VERSION}")));
    }
    let (name, key) = rest.split_at_checked(name_len.into()).ok_or_else(damaged)?;
    // The name is not shown: after damage to its length, it would run on into the secret.
    let (set, _) = (sets.find(|(_, stored)| stored.as_bytes() == name))
        .ok_or_else(|| unknown(&"an unknown parameter set"))?;
    parse(set, key).map_err(|error| {
        Failure::new(format_args!("the {set} key is damaged: {error}")).advise(RESTORE)
    })
}
