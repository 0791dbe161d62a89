//! LMS and HSS. The code for their state is XMSS's, which the other modules test at length.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::formats::certificate;
use crate::sandbox::{Sandbox, der, hex, oid, pem};

const ONE_LEVEL: &str = "LMS-SHA256_M24_H5_W4";
const TWO_LEVELS: &str = "LMS-SHA256_M24_H5_W4/H5_W2";
const OID: &str = "1.2.840.113549.1.9.16.3.17";

/// Holds the key pair `l`.
fn with_key(alg: &str) -> Sandbox {
    let sandbox = Sandbox::without_key();
    sandbox.run(0, &format!("keygen --alg {alg} --out l"));
    sandbox
}

fn text(sandbox: &Sandbox, line: &str) -> String {
    String::from_utf8(sandbox.run(0, line).stdout).unwrap()
}

#[test]
fn algs_shows_the_pattern_of_the_names() {
    let sandbox = Sandbox::without_key();
    let listing = text(&sandbox, "algs");
    let rows = Vec::from_iter(listing.lines().filter(|line| line.starts_with("LMS")));
    assert_eq!(rows.len(), 4);
    assert!(rows[0].split_whitespace().take(4).eq([
        "LMS-SHA256_M32_Hh_Ww",
        "60",
        "1296-9328",
        "2^h"
    ]));
    assert!(listing.contains("LMS-SHA256_M32_H10_W4/H5_W8"));
    sandbox
        .refuses("keygen --alg SHA256_M32_H10_W4 --out l", "did you mean LMS-SHA256_M32_H10_W4?");
    sandbox.refuses("keygen --alg LMS-SHA256_M32_H25_W4/H20_W4/H20_W4 --out l", "2^63");
    sandbox.refuses("keygen --alg LMS_SHA256_M32_H5 --out l", "LMS-SHAKE_M24_Hh_Ww");
    sandbox.refuses(&format!("keygen --alg {ONE_LEVEL}{} --out l", "/H5_W1".repeat(8)), "not 9");
}

#[test]
fn both_framings_of_key_and_signature_verify() {
    let sandbox = with_key(ONE_LEVEL);
    sandbox.run(0, "sign --key l.key a");
    sandbox.run(0, "sign --key l.key --bare b");
    assert_eq!([sandbox.read("a.sig").len(), sandbox.read("b.sig").len()], [1384, 1380]);
    assert_eq!(sandbox.read("b.sig")[..8], [0, 0, 0, 1, 0, 0, 0, 7]);
    sandbox.write("hss", sandbox.run(0, "pubkey --key l.key --format raw").stdout);
    sandbox.write("bare", sandbox.run(0, "pubkey --key l.pub --bare").stdout);
    assert_eq!(sandbox.read("hss"), [&[0, 0, 0, 1], &sandbox.read("bare")[..]].concat());
    let spki = sandbox.run(0, "pubkey --key l.key --format der").stdout;
    sandbox.write("certificate", pem("CERTIFICATE", &certificate(&spki, &[])));
    let wrapped = der(3, &[&[0], &der(4, &[&sandbox.read("hss")])]);
    sandbox.write("java", der(0x30, &[&der(0x30, &[&oid(OID)]), &wrapped]));
    for key in ["l.pub", "certificate", "java", "hss", "bare"] {
        sandbox.run(0, &format!("verify --pub {key} --alg {ONE_LEVEL} a b"));
    }
    assert_eq!(
        text(&sandbox, &format!("pubkey --key bare --alg {ONE_LEVEL}")),
        sandbox.read_text("l.pub")
    );
    sandbox.refuses("verify --pub bare a", &format!("add --alg {ONE_LEVEL}."));
    sandbox.refuses("verify --pub bare --alg LMS-SHA256_M24_H10_W4 a", "--alg says");
    sandbox.run(1, "verify --pub l.pub --sig a.sig b").says("not made for this file");
    sandbox.run(1, "verify --pub l.pub --bare a").says("a bare one has 1380");
    sandbox.run(0, "verify --pub l.pub --bare b");
    sandbox.write("padded", [sandbox.read("b.sig"), vec![0; 4]].concat());
    sandbox.run(1, "verify --pub l.pub --sig padded b").says("padding after its 1380 bytes");
    // A signature replaces an older one, although that starts much as a raw XMSS secret key does.
    for option in [" --bare", " --bare", "", ""] {
        sandbox.run(0, &format!("sign --key l.key{option} --out old a"));
    }

    sandbox.refuses("pubkey --key l.pub --bare --format der", "no PEM or DER");
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox.refuses("sign --key e.key --bare a", "--bare is for LMS");
    sandbox.refuses("pubkey --key e.key --bare", "--bare is for LMS");
}

#[test]
fn an_hss_public_key_shows_only_its_top_level() {
    let sandbox = with_key(TWO_LEVELS);
    let (secret, public) = (sandbox.info("l.key"), sandbox.info("l.pub"));
    assert_eq!([&secret["algorithm"], &public["algorithm"]], [TWO_LEVELS, ONE_LEVEL]);
    assert_eq!([&secret["capacity"], &secret["levels"], &public["levels"]], [1024, 2, 2]);
    assert_eq!(
        [&public["capacity"], &public["signature_bytes"], &secret["note"]],
        [&Value::Null; 3]
    );
    assert!(text(&sandbox, "info l.pub").contains("only its top level"));

    sandbox.run(0, "sign --key l.key a");
    assert_eq!(secret["signature_bytes"], sandbox.read("a.sig").len());
    for (status, alg) in [(0, TWO_LEVELS), (0, ONE_LEVEL), (2, "LMS-SHA256_M24_H5_W4/H5_W2/H5_W2")]
    {
        sandbox.run(status, &format!("verify --pub l.pub --alg {alg} a"));
    }
    sandbox.refuses("info --alg LMS-SHA256_M24_H5_W4/H5_W8 l.key", "--alg says");
    sandbox.refuses("sign --key l.key --bare b", "this one has 2");
    sandbox.refuses("pubkey --key l.pub --bare", "this one has 2");
}

#[test]
fn a_key_is_split_restored_advanced_and_audited() {
    let sandbox = with_key(TWO_LEVELS);
    let backup = sandbox.read("l.key");
    sandbox.run(0, "sign --key l.key a");
    sandbox.run(0, "lms split --key l.key --count 40 --out s");
    sandbox.run(0, "sign --key s.key b");
    sandbox.write("l.key", backup);
    let refusal = sandbox.refuses("sign --key l.key --out c.sig a", "an old copy");
    assert_eq!(refusal.proposal(), "lms advance --key l.key --to 41");
    sandbox.run(0, refusal.proposal());
    sandbox.write("c", "third message");
    sandbox.run(0, "sign --key l.key c");
    let report = text(&sandbox, "lms audit --pub l.pub --log l.key.log --log s.key.log a b c");
    assert!(
        report.contains("b: index 1, valid") && report.contains("c: index 41, valid"),
        "{report}"
    );
    sandbox.run(1, "lms audit --pub l.pub --log l.key.log b");

    // Without the `create` line, only the public key says who wrote a log, and it hides the key's height.
    let log = sandbox.read_text("l.key.log");
    sandbox.write("headless", String::from_iter(log.split_inclusive('\n').skip(1).take(2)));
    assert!(text(&sandbox, "lms audit --pub l.pub --log headless a").contains("valid and logged"));

    sandbox.refuses("xmss advance --key l.key --to 50", "`tatu lms` manages");
    sandbox.refuses("xmss audit --pub l.pub --log l.key.log", "`tatu lms` manages");
    sandbox.refuses("xmss import l.key --out i", "a tatu key already");
    sandbox.refuses("sign --key s.key --out l.key a", "a key file");
}

#[test]
fn another_programs_secret_key_is_refused_by_name() {
    let sandbox = Sandbox::without_key();
    let key = der(0x30, &[&der(2, &[&[0]]), &der(0x30, &[&oid(OID)]), &der(4, &[&[7; 80]])]);
    sandbox.write("foreign", pem("PRIVATE KEY", &key));
    sandbox.refuses("sign --key foreign a", "another program's LMS key");
    sandbox.refuses("xmss import foreign --out i", "not imported");
}

/// These files are never regenerated: every later version must open them.
#[test]
fn the_first_stored_formats_still_open() {
    let (sandbox, fixtures) =
        (Sandbox::without_key(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    for entry in fs::read_dir(fixtures.join("lms-formats-1-and-2")).unwrap().map(Result::unwrap) {
        sandbox.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    sandbox.write("seeds", hex(&Vec::from_iter(0..40)));
    sandbox.run(0, &format!("keygen --alg {TWO_LEVELS} --seed-file seeds --out same"));
    assert_eq!(sandbox.read("same.pub"), sandbox.read("plain.pub"));
    sandbox.run(0, "verify --pub plain.pub --sig first.sig a");

    let cache = sandbox.read("plain.key.cache");
    for (key, index, unlock) in
        [("plain", 9, ""), ("encrypted", 1, " --passphrase-file passphrase")]
    {
        sandbox.run(0, &format!("lms advance --key {key}.key --to {index}"));
        sandbox.run(0, &format!("sign --key {key}.key{unlock} b"));
        let verdict: Value =
            serde_json::from_str(&text(&sandbox, "verify --json --pub plain.pub b")).unwrap();
        assert_eq!(verdict["index"], index);
    }
    assert!(sandbox.read("plain.key.cache") == cache, "the cache was rebuilt");
    sandbox.run(0, "passphrase --key encrypted.key --passphrase-file passphrase --remove");
    sandbox.run(0, "sign --key encrypted.key a");
}
