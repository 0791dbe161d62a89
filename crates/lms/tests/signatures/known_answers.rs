//! Digests of our own keys and signatures, fixed while the conformance test passed.

use sha2::{Digest, Sha256};
use tatu_lms::hazmat::sign_at;
use tatu_lms::{Level, Options, ParameterSet, Strategy};

use crate::test_key;

/// Each line is a set's name, and the start of the SHA-256 of its key and last signature.
const ANSWERS: &str = include_str!("known_answers.txt");

fn check(set: ParameterSet, options: &Options) {
    let key = test_key(&set.to_string(), options);
    let signature = sign_at(&key, set.capacity().unwrap() - 1, b"tatu", options).unwrap();
    assert_eq!(signature.len(), set.signature_len());
    let digest = Sha256::new().chain_update(key.verifying_key()).chain_update(signature).finalize();
    let line = format!("{set} {}", hex::encode(&digest[..8]));
    assert!(ANSWERS.lines().any(|known| known == line), "{line}");
}

#[test]
fn every_hash_and_width_at_height_5() {
    let options = Options::new().parallel(Strategy::Ots);
    Level::all()
        .filter(|level| level.height() == 5)
        .for_each(|level| check(level.into(), &options));
}

/// This reaches every kernel, and is short enough for an emulator.
#[test]
fn one_small_tree_of_each_hash_on_every_backend() {
    for backend in tatu_testkit::backends() {
        for level in Level::all().filter(|level| (level.height(), level.width()) == (5, 2)) {
            check(level.into(), &Options::new().backend(backend));
        }
    }
}

#[test]
fn taller_keys() {
    let eight_levels = format!("LMS-SHA256_M24_H5_W2{}", "/H5_W1".repeat(7));
    for name in ["LMS-SHA256_M32_H10_W4/H5_W8", "LMS-SHAKE_M24_H5_W4/H10_W1", &eight_levels] {
        check(name.parse().unwrap(), &Options::new().parallel(Strategy::Ots));
    }
}

/// Only a tree this tall drops its lowest rows.
#[test]
#[ignore = "slow"]
fn a_tree_of_height_20() {
    check("LMS-SHA256_M24_H20_W2".parse().unwrap(), &Options::new().parallel(Strategy::Ots));
}

#[test]
fn every_pair_of_codes_has_a_name() {
    assert_eq!(Level::all().count(), 80);
    for level in Level::all() {
        assert_eq!(level.to_string().to_lowercase().parse(), Ok(ParameterSet::from(level)));
        assert_eq!(Level::from_codes(level.lms_code(), level.ots_code()), Ok(level));
    }
}
