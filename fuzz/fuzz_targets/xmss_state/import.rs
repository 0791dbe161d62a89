//! An imported key, with its index, is what the other program's file holds.

use tatu_fuzz::{Input, der};
use tatu_xmss::hazmat::{self, Derivation, Imported};
use tatu_xmss::{ParameterSet, Scheme, SigningKey};

use crate::{generate, key, trees_up_to};

const BOTAN_OID: [u8; 9] = [4, 0, 0x7f, 0, 15, 1, 1, 13, 0];

/// This first byte lets a tree of height 10, the lowest that Botan has, be built.
const PATIENT: u8 = 255;

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let tall = generate("XMSS-SHA2_10_192", Derivation::Legacy);
    let algorithm = der(0x30, &[&der(6, &[&BOTAN_OID])]);
    let secret = der(4, &[&der(4, &[&botan_layout(&tall, 9), &[1]])]);
    let pkcs8 = der(0x30, &[&[2, 1, 0], &algorithm, &secret]);
    let files = [
        (PATIENT, pkcs8.clone()),
        (0, pkcs8),
        (0, raw_layout(&key(), 9)),
        (0, raw_layout(&tall, 9)),
        (0, [&raw_layout(&key(), 9)[4..], key().verifying_key().as_bytes()].concat()),
    ];
    files.map(|(patience, file)| [&[patience, 255], &file[..]].concat()).into()
}

pub(crate) fn check(mut input: Input) {
    let options = trees_up_to(if input.byte() == PATIENT { 1024 } else { 32 });
    let (named, bytes) = (ParameterSet::all().nth(input.below(256)), input.0);
    let Ok(Imported { key, next_index, .. }) = hazmat::import_foreign(bytes, named, &options)
    else {
        return;
    };
    let set = key.verifying_key().parameter_set();
    assert!(next_index <= set.capacity() && named.is_none_or(|named| named == set));
    let botan = botan_layout(&key, next_index);
    let is_botan = bytes[0] == 0x30 && bytes.windows(botan.len()).any(|part| part == botan);
    let raw = raw_layout(&key, next_index);
    let mut older = raw.clone();
    older[raw.len() - 2 * set.hash_len()..].rotate_left(set.hash_len());
    let without_oid = &raw[4..];
    assert!(is_botan || [&raw, &older, without_oid].iter().any(|it| bytes.starts_with(it)));
}

/// `SK_SEED` and `SK_PRF`.
fn secrets(key: &SigningKey) -> [Vec<u8>; 2] {
    let (secret, n) = (hazmat::export_secret(key), key.verifying_key().parameter_set().hash_len());
    [2, 1].map(|back| secret[secret.len() - back * n..][..n].to_vec())
}

fn botan_layout(key: &SigningKey, index: u64) -> Vec<u8> {
    let [seed, prf] = secrets(key);
    [key.verifying_key().as_bytes(), &index.to_be_bytes()[4..], &prf, &seed].concat()
}

fn raw_layout(key: &SigningKey, index: u64) -> Vec<u8> {
    let (set, [seed, prf]) = (key.verifying_key().parameter_set(), secrets(key));
    let width = if set.scheme() == Scheme::Xmss { 4 } else { set.height().div_ceil(8) as usize };
    let (oid, public) = key.verifying_key().as_bytes().split_at(4);
    [oid, &index.to_be_bytes()[8 - width..], &seed, &prf, public].concat()
}
