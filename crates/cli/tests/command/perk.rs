//! PERK keys through every command.

use std::fs;

use sha2::{Digest, Sha256};
use tatu_perk::{Options, ParameterSet, hazmat};
use tatu_testkit::{TestRng, backends};

use crate::sandbox::{Sandbox, hex, pem, pem_content};

const PUBLIC: &str = "TATU PERK PUBLIC KEY";
const SECRET: &str = "TATU PERK PRIVATE KEY";

/// Also holds the PERK key pair `p`, and its signature of `a`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(0, "keygen --alg perk-i-FAST3 --out p");
    sandbox.run(0, "sign --key p.key a");
    sandbox
}

#[test]
fn the_smallest_sets_sign_and_verify() {
    check_listed_sets(|name| name.contains("-I-fast"));
}

#[test]
#[ignore = "slow"]
fn the_other_sets_sign_and_verify() {
    check_listed_sets(|name| !name.contains("-I-fast"));
}

fn check_listed_sets(is_chosen: fn(&str) -> bool) {
    let sandbox = Sandbox::without_key();
    let listing = String::from_utf8(sandbox.run(0, "algs").stdout).unwrap();
    let rows: Vec<_> = listing.lines().filter(|line| line.starts_with("PERK")).collect();
    assert_eq!(rows.len(), 24);
    for row in rows.into_iter().filter(|row| is_chosen(row)) {
        let [name, key_len, signature_len] = row.split_whitespace().collect::<Vec<_>>()[..3] else {
            panic!("{row}");
        };
        sandbox.run(0, &format!("keygen --alg {name} --out {name}"));
        assert_eq!(sandbox.info(&format!("{name}.key"))["algorithm"], name);
        let raw = sandbox.run(0, &format!("pubkey --key {name}.key --format raw")).stdout;
        assert_eq!(raw.len().to_string(), key_len);
        sandbox.run(0, &format!("sign --key {name}.key a"));
        assert_eq!(sandbox.read("a.sig").len().to_string(), signature_len);
        sandbox.run(0, &format!("verify --pub {name}.pub a"));
    }
}

#[test]
fn format_1_still_opens_and_is_still_written() {
    let sandbox = Sandbox::new();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/perk-format-1");
    for name in ["fixture.key", "fixture.pub", "message.sig"] {
        fs::copy(format!("{folder}/{name}"), sandbox.path(name)).unwrap();
    }
    sandbox.write("message", "A PERK key of format 1 signed this.");
    sandbox.run(0, "verify --pub fixture.pub message");
    sandbox.run(0, "sign --key fixture.key a");
    sandbox.run(0, "verify --pub fixture.pub a");

    let seeds = hex(&(0..32).collect::<Vec<_>>());
    sandbox.pipe(0, "keygen --alg PERK-I-fast3 --seed-file - --out new", seeds.as_bytes());
    assert_eq!(sandbox.read("new.key"), sandbox.read("fixture.key"));
    assert_eq!(sandbox.read("new.pub"), sandbox.read("fixture.pub"));
}

#[test]
fn files_hold_the_documented_bytes() {
    let sandbox = Sandbox::new();
    let seeds = TestRng::new("perk").bytes(48);
    sandbox.write("seeds", hex(&seeds));
    sandbox.run(0, "keygen --alg PERK-v1.0-III-short5 --seed-file seeds --out p");
    let set: ParameterSet = "PERK-v1.0-III-short5".parse().unwrap();
    let key = hazmat::key_from_seeds(set, &seeds, Options::new()).unwrap();
    let head = &b"\x01\x14PERK-v1.0-III-short5"[..];
    let public = [head, key.verifying_key().as_bytes()].concat();
    assert_eq!(pem_content(&sandbox.read_text("p.key")), [head, &key.to_bytes()].concat());
    assert_eq!(pem_content(&sandbox.read_text("p.pub")), public);
    assert_eq!(sandbox.run(0, "pubkey --key p.key").stdout, sandbox.read("p.pub"));
    for (file, kind) in [("p.key", "secret"), ("p.pub", "public")] {
        assert_eq!(sandbox.info(file)["kind"], kind);
        assert_eq!(sandbox.info(file)["fingerprint"], hex(&Sha256::digest(&public)));
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&sandbox.path("p.key").metadata().unwrap()) & 0o777,
        0o600
    );
    sandbox.refuses("keygen --alg PERK-I-fast3 --seed-file seeds --out q", "pk_seed and sk_seed");
}

#[test]
fn other_files_keys_and_versions_give_status_1() {
    let sandbox = sandbox();
    sandbox.run(1, "verify --pub p.pub --sig a.sig b");
    sandbox.run(1, "verify --pub k.pub a");
    sandbox.pipe(1, "verify --pub p.pub --sig - a", &sandbox.read("a.sig")[1..]).says("8345");
    sandbox.pipe(1, "verify --pub p.pub --sig - a", &[0xff; 8345]);

    sandbox.write("raw", sandbox.run(0, "pubkey --key p.key --format raw").stdout);
    sandbox.refuses("verify --pub raw a", "--alg PERK-I-fast3");
    sandbox.run(0, "verify --pub raw --alg PERK-I-fast3 a");
    sandbox.pipe(0, "verify --pub - --alg PERK-I-fast3 a", hex(&sandbox.read("raw")).as_bytes());
    sandbox.run(1, "verify --pub raw --alg PERK-v1.0-I-fast3 a");
    sandbox.refuses("verify --pub raw --alg PERK-I-fast5 a", "not a raw PERK-I-fast5");
    sandbox.refuses("verify --pub p.pub --alg PERK-v1.0-I-fast3 a", "--alg says");
    sandbox.refuses("info --alg PERK-v1.0-I-fast3 p.key", "--alg says");
}

#[test]
fn streamed_messages_are_signed_whole() {
    let sandbox = sandbox();
    let message = TestRng::new("long").bytes((2 << 20) + 1);
    for length in [0, 1 << 20, (1 << 20) + 1, message.len()] {
        sandbox.write("m", &message[..length]);
        sandbox.write("m.sig", sandbox.pipe(0, "sign --key p.key -", &message[..length]).stdout);
        sandbox.run(0, "verify --pub p.pub m");
    }
}

#[test]
fn backends_and_threads_accept_each_other() {
    let sandbox = sandbox();
    for (backend, threads) in backends().into_iter().zip([1, 3].into_iter().cycle()) {
        let machine = format!("--backend {backend} --threads {threads}");
        sandbox.run(0, &format!("verify --pub p.pub a {machine}"));
        sandbox.run(0, &format!("sign --key p.key b {machine}"));
        sandbox.run(0, "verify --pub p.pub b");
    }
}

#[test]
fn a_secret_key_survives_pipes_editors_and_mail() {
    let sandbox = sandbox();
    let key = sandbox.read_text("p.key");
    let quoted: String = key.lines().map(|line| format!("> {line}\r\n")).collect();
    for form in [
        format!("\u{feff}Here it is:\r\n{quoted}Bye").into_bytes(),
        format!("\u{feff}{key}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        (sandbox.read_text("p.pub") + &key + &key).into_bytes(),
    ] {
        sandbox.write("b.sig", sandbox.pipe(0, "sign --key - --out - b", &form).stdout);
        sandbox.run(0, "verify --pub p.pub b");
        assert_eq!(sandbox.pipe(0, "pubkey --key -", &form).stdout, sandbox.read("p.pub"));
        assert!(sandbox.pipe(0, "info -", &form).stdout.starts_with(b"kind:            secret"));
    }
    sandbox.pipe(2, "sign --key - -", key.as_bytes()).says("more than once");
    sandbox.refuses("sign --key - a", "no secret key");
    #[cfg(unix)]
    {
        sandbox.pipe(2, "sign --key /dev/stdin -", key.as_bytes()).says("more than once");
        sandbox.pipe(0, "sign --key /dev/stdin b", key.as_bytes());
    }
}

#[test]
fn damaged_keys_are_refused() {
    let sandbox = sandbox();
    let secret = pem_content(&sandbox.read_text("p.key"));
    let public = pem_content(&sandbox.read_text("p.pub"));
    let flipped = |bytes: &[u8], at: usize| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= 0x80;
        bytes
    };
    for (at, cause) in [(0, "format 129"), (1, "unknown"), (9, "unknown"), (20, "is damaged")] {
        sandbox.write("bad", pem(SECRET, &flipped(&secret, at)));
        sandbox.refuses("sign --key bad b", cause);
    }
    sandbox.write("bad", pem(PUBLIC, &public[..5]));
    sandbox.refuses("verify --pub bad a", "unknown parameter set, in 5 bytes");
    for bad in [&flipped(&public, public.len() - 1)[..], &public[..99], &secret] {
        sandbox.write("bad", pem(PUBLIC, bad));
        sandbox.refuses("verify --pub bad a", "damaged");
    }
    sandbox.write("bad", &sandbox.read("p.key")[..150]);
    sandbox.refuses("sign --key bad b", "cut short");

    sandbox.run(0, "keygen --alg PERK-I-fast3 --out q");
    sandbox.write("two", sandbox.read_text("p.key") + &sandbox.read_text("q.key"));
    sandbox.refuses("sign --key two b", "2 keys");
    sandbox.write("two", sandbox.read_text("p.pub") + &sandbox.read_text("k.pub"));
    sandbox.refuses("verify --pub two a", "2 keys");
}

#[test]
fn misuse_is_refused_and_changes_nothing() {
    let sandbox = sandbox();
    sandbox.write("copy", sandbox.read("p.key"));
    sandbox.write("raw", &pem_content(&sandbox.read_text("p.key"))[19..]);
    for (line, cause) in [
        ("keygen --alg PERK-I-fast3 --out p", "never replaced"),
        ("keygen --alg PERK-I-fast3 --out q --log l", "--log is for XMSS"),
        ("keygen --alg PERK_V_short5 --out q", "did you mean PERK-V-short5"),
        ("pubkey --key p.key --format der", "no OID"),
        ("pubkey --key p.key --legacy-oid", "--legacy-oid is for XMSS"),
        ("sign --key p.key --out p.key a", "the secret key"),
        ("sign --key k.key --out copy a", "a key file"),
        ("sign --key k.key --out raw a", "a key file"),
        ("sign --key p.pub a", "a secret key is needed"),
        ("verify --pub p.key a", "a public key is needed"),
        ("xmss advance --key p.key --to 1", "PERK key"),
        ("xmss split --key p.key --count 1 --out q", "PERK key"),
        ("xmss import p.key --out q", "tatu key already"),
        ("xmss import a --alg PERK-I-fast3 --out q", "not an XMSS"),
    ] {
        sandbox.refuses(line, cause);
    }
}
