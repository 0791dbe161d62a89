//! The key files of schemes that have no OID.
//!
//! A PEM block with a label of the scheme's own holds a format version, the length of the parameter
//! set's name, that name, and the raw key.

use super::Scheme;
use crate::key::{Form, Key};
use crate::pem::{PRIVATE_KEY, PUBLIC_KEY, Pem};
use crate::reader::Role;
use crate::report::{Failure, Result};

const FORMAT_VERSION: u8 = 1;
const RESTORE: &str = "Get an intact copy of the file.";

fn label<S: Scheme>(role: Role) -> String {
    let kind = if role == Role::Public { PUBLIC_KEY } else { PRIVATE_KEY };
    format!("TATU {} {kind}", S::PROFILE.name.to_uppercase())
}

fn header(set: impl Scheme) -> Vec<u8> {
    let name = set.stored_name();
    [&[FORMAT_VERSION, name.len() as u8], name.as_bytes()].concat()
}

pub(super) fn is_of<S: Scheme>(key: &Key) -> bool {
    let Form::Labelled(found) = &key.form else { return false };
    // Earlier releases encrypted a raw Picnic key into DER, which has no label. The header tells it.
    [Role::Public, Role::Secret].map(label::<S>).contains(found)
        || found == PRIVATE_KEY && S::sets().any(|set| key.bytes.starts_with(&header(set)))
}

pub(super) fn encode<S: Scheme>(set: S, role: Role, raw: &[u8]) -> Pem {
    Pem::new(label::<S>(role), [&header(set), raw].concat())
}

/// Reads the content of a block, and has `parse` read the raw key in it.
pub(super) fn decode<S: Scheme, K>(
    content: &[u8],
    parse: impl FnOnce(S, &[u8]) -> Result<K>,
) -> Result<K> {
    if let Some((set, raw)) =
        S::sets().find_map(|set| Some((set, content.strip_prefix(&header(set)[..])?)))
    {
        return parse(set, raw).map_err(|failure| {
            failure.preceded_by(format_args!("the {set} key is damaged")).advise(RESTORE)
        });
    }
    // The name is not shown. If its length were wrong, it would run on into the secret.
    let found = match content {
        [version, ..] if *version != FORMAT_VERSION => {
            format!("format {version}, and this tatu reads {FORMAT_VERSION}")
        }
        _ => format!("an unknown parameter set, in {} bytes", content.len()),
    };
    Err(Failure::new(format_args!("the {} key has {found}", S::PROFILE.name))
        .advise("`tatu algs` lists the sets that are read. A newer tatu may know this key."))
}
