//! Picnic keys through every command.

use std::fs;

use tatu_picnic::hazmat::{key_from_seeds, sign_deterministic};
use tatu_picnic::{Options, ParameterSet, SigningKey};
use tatu_testkit::TestRng;

use crate::sandbox::{Sandbox, hex, pem};

const PUBLIC: &str = "TATU PICNIC PUBLIC KEY";
const SECRET: &str = "TATU PICNIC PRIVATE KEY";
const REASON: &str = "its signatures reveal the signing key";

/// Also holds the Picnic key pair `p`, and its signature of `a`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::without_key();
    sandbox.run(0, "keygen --alg PICNIC-l1-Full --out p");
    sandbox.run(0, "sign --key p.key a");
    sandbox
}

fn library_key(set: ParameterSet) -> SigningKey {
    let seeds = TestRng::new("picnic").bytes(set.public_key_len() - 1);
    key_from_seeds(set, &seeds, Options::new()).unwrap()
}

#[test]
fn the_smallest_sets_verify_and_all_but_picnic3_sign() {
    check_listed_sets(|name| name.contains("-L1"));
}

#[test]
#[ignore = "slow"]
fn the_larger_sets_verify_and_all_but_picnic3_sign() {
    check_listed_sets(|name| !name.contains("-L1"));
}

fn check_listed_sets(is_chosen: fn(&str) -> bool) {
    let sandbox = Sandbox::without_key();
    let listing = String::from_utf8(sandbox.run(0, "algs").stdout).unwrap();
    let rows = Vec::from_iter(listing.lines().filter(|line| line.starts_with("picnic")));
    assert_eq!(rows.len(), 12);
    for row in rows.into_iter().filter(|row| is_chosen(row)) {
        let [name, key_len, longest] = Vec::from_iter(row.split_whitespace())[..3] else {
            panic!("{row}");
        };
        assert_eq!(row.ends_with("verify only"), name.starts_with("picnic3"));
        if name.starts_with("picnic3") {
            let key = library_key(name.parse().unwrap());
            sandbox.write("raw", key.verifying_key());
            sandbox.write("a.sig", sign_deterministic(&key, &sandbox.read("a")));
        } else {
            sandbox.run(0, &format!("keygen --alg {name} --out {name}"));
            sandbox.run(0, &format!("sign --key {name}.key a"));
            let raw = sandbox.run(0, &format!("pubkey --key {name}.pub --format raw")).stdout;
            sandbox.write("raw", raw);
        }
        assert_eq!(sandbox.read("raw").len().to_string(), key_len);
        assert!(sandbox.read("a.sig").len() <= longest.parse().unwrap());
        let consent = if name.starts_with("picnic3") { " --allow-broken" } else { "" };
        sandbox.run(0, &format!("verify --pub raw --alg {name} a{consent}"));
    }
}

#[test]
fn picnic3_makes_no_keys_or_signatures_and_verifies_only_on_request() {
    let (sandbox, key) = (Sandbox::new(), library_key(ParameterSet::Picnic3L1));
    sandbox.write("seeds", hex(&[0; 34]));
    for more in ["", " --seed-file seeds", " --encrypt"] {
        let line = format!("keygen --alg picnic3-L1 --out p{more}");
        sandbox.refuses(&line, REASON).says("picnic-L1-FS");
    }
    sandbox.write("raw", key.to_bytes());
    sandbox.write("pem", pem(SECRET, &[&b"\x01\x0apicnic3-L1"[..], &key.to_bytes()].concat()));
    sandbox.write("old", sign_deterministic(&key, &sandbox.read("a")));
    for file in ["raw", "pem"] {
        sandbox.refuses(&format!("sign --key {file} a"), REASON);
        sandbox.write("p.pub", sandbox.run(0, &format!("pubkey --key {file}")).stdout);
        sandbox.refuses("verify --pub p.pub --sig old a", REASON).says("--allow-broken");
        sandbox.refuses("verify --pub k.pub --pub p.pub --sig old a", REASON);
        sandbox
            .run(0, "verify --pub p.pub --allow-broken --sig old a")
            .says("warning")
            .says(REASON);
        sandbox
            .run(1, "verify --pub p.pub --allow-broken --sig old b")
            .says("not made for this file");
    }
}

#[test]
fn format_1_still_opens_and_is_still_written() {
    let sandbox = Sandbox::without_key();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/picnic-format-1");
    for name in ["fixture.key", "fixture.pub"] {
        fs::copy(format!("{folder}/{name}"), sandbox.path(name)).unwrap();
    }
    sandbox.run(0, "sign --key fixture.key a");
    sandbox.run(0, "verify --pub fixture.pub a");

    let seeds = b"80000000000000000000000000000000 abff0000000000000000000000000000";
    sandbox.pipe(0, "keygen --alg picnic-L1-FS --seed-file - --out new", seeds);
    assert_eq!(sandbox.read("new.key"), sandbox.read("fixture.key"));
    assert_eq!(sandbox.read("new.pub"), sandbox.read("fixture.pub"));
}

#[test]
fn a_raw_secret_key_signs_and_is_never_replaced() {
    let (sandbox, key) = (Sandbox::new(), library_key(ParameterSet::L1Ur));
    sandbox.write("raw", key.to_bytes());
    assert_eq!(sandbox.info("raw")["algorithm"], "picnic-L1-UR");
    sandbox.run(0, "sign --key raw a");
    let verdict = key.verifying_key().verify_message(&sandbox.read("a"), &sandbox.read("a.sig"));
    assert_eq!(verdict, Ok(()));
    sandbox.refuses("sign --key k.key --out raw a", "a key file");
}

#[test]
fn signatures_are_hedged_and_a_wrong_one_is_explained() {
    let sandbox = sandbox();
    let signature = sandbox.read("a.sig");
    sandbox.run(0, "sign --key p.key --threads 1 a");
    assert!(sandbox.read("a.sig") != signature);
    sandbox.run(1, "verify --pub p.pub --sig a.sig b").says("not made for this file");
    for (wrong, cause) in [
        (signature[..signature.len() - 1].to_vec(), "does not fit its challenge in picnic-L1-full"),
        ([&signature[..], &[1]].concat(), "does not fit its challenge"),
        ([&signature[..], &[0]].concat(), "zero padding"),
        (Vec::new(), "it has 0 bytes"),
        ([&[0xff], &signature[1..]].concat(), "not encoded as a signature of picnic-L1-full"),
    ] {
        sandbox.write("a.sig", wrong);
        sandbox.run(1, "verify --pub p.pub a").says(cause);
    }
}

/// Signing reads a message twice, and so keeps a pipe's in memory.
#[test]
fn a_pipe_is_signed() {
    let sandbox = sandbox();
    for len in [0, 100, (1 << 20) + 1] {
        sandbox.write("m", vec![7; len]);
        sandbox.write("m.sig", sandbox.pipe(0, "sign --key p.key -", &sandbox.read("m")).stdout);
        sandbox.run(0, "verify --pub p.pub m");
    }
}

#[test]
fn a_damaged_key_is_refused() {
    let (sandbox, key) = (sandbox(), library_key(ParameterSet::L1Full));
    let body = |raw: &[u8]| [&b"\x01\x0epicnic-L1-full"[..], raw].concat();
    for (at, bits, cause) in [(0, 1, "id"), (17, 1, "padding"), (3, 1, "not its own")] {
        let mut secret = key.to_bytes();
        secret[at] ^= bits;
        sandbox.write("bad", pem(SECRET, &body(&secret)));
        sandbox.refuses("sign --key bad b", "the picnic-L1-full key is damaged").says(cause);
    }
    sandbox.write("bad", pem(PUBLIC, &body(&key.verifying_key().as_bytes()[1..])));
    sandbox.refuses("verify --pub bad a", "34 bytes instead of 35");
    sandbox.refuses("sign --key p.key --digest b", "not for picnic-L1-full");
}
