//! Digests of our own keys and signatures, fixed while the conformance test passed.

use sha2::{Digest, Sha256};
use tatu_xmss::hazmat::sign_at;
use tatu_xmss::{Options, ParameterSet, Strategy};

use crate::test_key;

/// Each line is a set's name, and the start of the SHA-256 of its key and last signature.
const ANSWERS: &str = include_str!("known_answers.txt");

fn check(is_chosen: fn(ParameterSet) -> bool) {
    let options = Options::new().parallel(Strategy::Ots);
    for set in ParameterSet::all().filter(|&set| is_chosen(set)) {
        let key = test_key(&set.to_string(), &options);
        let signature = sign_at(&key, set.capacity() - 1, b"tatu", &options).unwrap();
        assert_eq!(key.verifying_key().verify(b"tatu", &signature), Ok(()));
        let digest =
            Sha256::new().chain_update(key.verifying_key()).chain_update(signature).finalize();
        let line = format!("{set} {}", hex::encode(&digest[..8]));
        assert!(ANSWERS.lines().any(|known| known == line), "{line}");
    }
}

/// Apart from the rest, so that emulators can afford it.
#[test]
fn the_cheapest_set_of_each_hash_family() {
    check(|set| (set.height(), set.layers()) == (20, 4));
}

/// For Bochs, which cannot afford the other hashes.
#[test]
fn the_cheapest_sets_on_sha256() {
    check(|set| ["XMSSMT-SHA2_20/4_256", "XMSSMT-SHA2_20/4_192"].contains(&&*set.to_string()));
}

#[test]
#[ignore = "slow"]
fn more_trees_of_height_5() {
    check(|set| set.height() / set.layers() == 5 && set.layers() > 4);
}

#[test]
#[ignore = "slow"]
fn trees_of_height_10() {
    check(|set| set.height() / set.layers() == 10 && set.layers() <= 2);
}

#[test]
fn every_set_has_a_name_and_an_oid() {
    assert_eq!(ParameterSet::all().count(), 77);
    assert_eq!(ParameterSet::all().filter(|set| set.is_nist_approved()).count(), 44);
    for set in ParameterSet::all() {
        assert_eq!(set.to_string().to_lowercase().parse(), Ok(set));
        assert_eq!(ParameterSet::from_oid(set.scheme(), set.oid()), Ok(set));
    }
    for name in ["", "XMSS-SHA2_10_25", "XMSS-SHA2_10_2566", "XMSS-SHA2_20/2_256", "XMSS-é"] {
        assert!(name.parse::<ParameterSet>().is_err(), "{name}");
    }
}
