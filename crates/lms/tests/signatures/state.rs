//! Keys in files: their lower trees and their cache.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use tatu_lms::file::FileStore;
use tatu_lms::hazmat::{export_secret, import_secret, sign_at};
use tatu_lms::{Error, Options, SignError, Signature};
use tatu_state::StatefulKey;

use crate::{SMALL, test_key};

/// Signs as a new process would. Building a whole tree is an error unless it `may_build`.
fn sign(key: &Path, message: &[u8], may_build: bool) -> Result<Signature, Error> {
    let flow = if may_build { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let signer = FileStore::open(key).unwrap().signer(Options::new().progress(move |_| flow));
    signer.unwrap().sign(message).map_err(|error| match error {
        SignError::Key(error) => error,
        other => panic!("{other}"),
    })
}

#[test]
fn a_lower_tree_is_signed_with_the_same_bytes_after_a_kill_a_split_or_a_lost_cache() {
    let folder = tempfile::tempdir().unwrap();
    let [main, standby, cache] =
        ["main", "standby", "main.cache"].map(|name| folder.path().join(name));
    let key = test_key(SMALL, &Options::new());
    let upper_len =
        key.parameter_set().signature_len() - key.parameter_set().levels()[2].bare_signature_len();
    let store = FileStore::create(&main, key, None).unwrap();
    store.advance(1030, None).unwrap();

    let first = sign(&main, b"first", true).unwrap();
    // A process is killed with its index spent, and none of its destructors runs.
    let killed = FileStore::open(&main).unwrap().signer(Options::new()).unwrap();
    std::mem::forget(killed.sign_stream().unwrap());
    std::mem::forget(killed);
    let after_kill = sign(&main, b"after the kill", false).unwrap();
    store.split(2, &standby, None).unwrap();
    let of_standby = sign(&standby, b"standby", true).unwrap();
    fs::remove_file(cache).unwrap();
    assert_eq!(sign(&main, b"too soon", false), Err(Error::Cancelled));
    for later in [after_kill, of_standby, sign(&main, b"rebuilt", true).unwrap()] {
        assert!(later[..upper_len] == first[..upper_len]);
        assert_ne!(later[upper_len..][..4], first[upper_len..][..4], "a leaf was used twice");
    }
}

#[test]
fn no_tree_is_built_at_a_boundary_between_levels_of_unequal_height() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "LMS-SHA256_M24_H10_W1/H5_W1");
    let (path, oracle) = (folder.path().join("key"), test_key(name, &Options::new()));
    FileStore::create(&path, test_key(name, &Options::new()), None)
        .unwrap()
        .advance(1020, None)
        .unwrap();
    for index in 1020..1026 {
        let expected = sign_at(&oracle, index, b"m", &Options::new());
        assert_eq!(sign(&path, b"m", index == 1020), expected, "index {index}");
    }
}

#[test]
fn the_cache_of_other_lower_levels_is_not_used() {
    let key = test_key(SMALL, &Options::new());
    let mut secret = export_secret(&key);
    // The lowest level's LM-OTS code is not part of the public key, nor of a cache's layout.
    secret[67] += 1;
    let other = import_secret(&secret).unwrap();
    assert_eq!(other.verifying_key(), key.verifying_key());
    let bytes = key.encode_cache(&key.cache());
    assert!(key.decode_cache(&bytes).is_some() && other.decode_cache(&bytes).is_none());

    let folder = tempfile::tempdir().unwrap();
    let (own, store) =
        (export_secret(&key), FileStore::create(folder.path().join("key"), key, None).unwrap());
    assert!(store.parse_decrypted(&own).is_some() && store.parse_decrypted(&secret).is_none());
}
