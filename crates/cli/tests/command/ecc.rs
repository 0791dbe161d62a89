//! Keys on the NIST curves through every command.

use std::fs;

use sha2::{Digest, Sha256, Sha512};
use tatu_ecc::ecdsa::{Signature, SigningKey};
use tatu_ecc::formats::sec1::EncodeEcPrivateKey;
use tatu_ecc::{P256, Point, Scalar};
use tatu_testkit::{TestRng, backends};

use crate::formats::{certificate, hex_forms, variants};
use crate::sandbox::{ALG, Sandbox, base64, der, hex, pem};

const CURVES: [(&str, usize); 3] = [("P-256", 32), ("P-384", 48), ("P-521", 66)];

/// Also holds the P-256 key pair `e`, which is returned, and its signature of `a`.
fn sandbox() -> (Sandbox, SigningKey<P256>) {
    let sandbox = Sandbox::without_key();
    sandbox.run(0, "keygen --alg p-256 --out e");
    sandbox.run(0, "sign --key e.key a");
    let key = SigningKey::from_pem(sandbox.read("e.key")).unwrap();
    (sandbox, key)
}

#[test]
fn every_curve_signs_verifies_and_derives() {
    let sandbox = Sandbox::without_key();
    let listing = String::from_utf8(sandbox.run(0, "algs").stdout).unwrap();
    for (name, width) in CURVES {
        let row = listing.lines().find(|line| line.starts_with(name)).unwrap();
        let sizes: Vec<usize> = row.split_whitespace().filter_map(|n| n.parse().ok()).collect();
        sandbox.run(0, &format!("keygen --alg {name} --out {name}"));
        sandbox.run(0, &format!("keygen --alg {name} --out peer-{name}"));
        let pubkey =
            |form| sandbox.run(0, &format!("pubkey --key {name}.key --format {form}")).stdout;
        assert_eq!(pubkey("raw").len(), sizes[0]);
        assert_eq!(pubkey("pem"), sandbox.read(&format!("{name}.pub")));
        for (end, kind) in [("key", "secret"), ("pub", "public")] {
            let info = sandbox.info(&format!("{name}.{end}"));
            assert_eq!([&info["kind"], &info["algorithm"]], [kind, name]);
            assert_eq!(info["fingerprint"], hex(&Sha256::digest(pubkey("der"))));
        }
        let secret =
            sandbox.run(0, &format!("derive --key {name}.key --pub peer-{name}.pub")).stdout;
        assert_eq!(secret.len(), 2 * width + 1);
        for backend in backends() {
            let before = fs::read(sandbox.path("a.sig")).ok();
            sandbox.run(0, &format!("sign --key {name}.key a b --backend {backend}"));
            assert_ne!(Some(sandbox.read("a.sig")), before, "the nonce is hedged");
            assert!(sandbox.read("a.sig").len() <= sizes[1]);
            sandbox.run(0, &format!("verify --pub {name}.pub a b --backend {backend}"));
            let line = format!("derive --key peer-{name}.key --pub - --backend {backend}");
            assert_eq!(sandbox.pipe(0, &line, &pubkey("raw")).stdout, secret);
        }
        sandbox.run(1, &format!("verify --pub peer-{name}.pub a"));
        sandbox.run(1, &format!("verify --pub {name}.pub --sig a.sig b"));
    }
}

#[test]
fn stored_files_still_open_and_are_still_written() {
    let sandbox = Sandbox::without_key();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/ecc");
    sandbox.write("message", "A key on a NIST curve signed this.");
    for (name, width) in CURVES {
        let scalar = hex(&Vec::from_iter(0..width as u8));
        sandbox.pipe(
            0,
            &format!("keygen --alg {name} --seed-file - --out {name}"),
            scalar.as_bytes(),
        );
        let stored = |end| fs::read(format!("{folder}/{name}.{end}")).unwrap();
        assert_eq!(sandbox.read(&format!("{name}.key")), stored("key"));
        assert_eq!(sandbox.pipe(0, "pubkey --key -", &stored("key")).stdout, stored("pub"));
        sandbox.pipe(0, &format!("verify --pub {name}.pub --sig - message"), &stored("sig"));
    }
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&sandbox.path("P-256.key").metadata().unwrap())
            & 0o777,
        0o600
    );
}

#[test]
fn a_long_stream_is_hashed_whole_with_the_named_hash() {
    let (sandbox, key) = sandbox();
    let message = TestRng::new("long").bytes((2 << 20) + 1);
    let signature = sandbox.pipe(0, "sign --key e.key --hash SHA-512 -", &message).stdout;
    let parsed = Signature::from_der(&signature).unwrap();
    key.public_key().verify_hash(&Sha512::digest(&message), &parsed).unwrap();
    sandbox.write("m.sig", signature);
    sandbox.pipe(0, "verify --pub e.pub --sig m.sig --hash sha512 -", &message);
    sandbox.pipe(1, "verify --pub e.pub --sig m.sig -", &message).says("--hash sha256");
}

#[test]
fn a_shared_secret_keeps_its_leading_zeros() {
    let sandbox = Sandbox::without_key();
    sandbox.pipe(0, "keygen --alg P-256 --seed-file - --out one", format!("{:064x}", 1).as_bytes());
    let mut points =
        (1..).map(|k| Point::<P256>::mul_generator(&Scalar::from(k)).to_compressed_bytes());
    let point = points.find(|point| point[1] == 0).unwrap();
    let secret = sandbox.pipe(0, "derive --key one.key --pub -", hex(&point).as_bytes()).stdout;
    assert_eq!(secret, format!("{}\n", hex(&point[1..])).as_bytes());
}

#[test]
fn signatures_read_the_same_in_every_form() {
    let (sandbox, _) = sandbox();
    let strict = sandbox.read("a.sig");
    let signature = Signature::<P256>::from_der(&strict).unwrap();
    let [r, s] = signature.integers().map(|integer| der(2, &[&[0, 0], &integer]));
    for bytes in [strict.clone(), signature.to_bytes().to_vec(), der(0x30, &[&r, &s])] {
        for form in [hex(&bytes).into(), base64(&bytes).into(), bytes] {
            sandbox.pipe(0, "verify --pub e.pub --sig - a", &form);
        }
    }
    for bad in [&[][..], &strict[1..], &[&strict[..], &[0]].concat(), &[0; 64], &[0xff; 64]] {
        sandbox.pipe(1, "verify --pub e.pub --sig - a", bad);
    }
}

#[test]
fn keys_read_the_same_in_every_form() {
    let (sandbox, key) = sandbox();
    let (public, sec1) = (key.public_key(), key.to_sec1_der().unwrap());
    let certificate = pem("CERTIFICATE", &certificate(&public.to_der(), &[]));
    let mut forms = variants(&format!("Hello,\n{}", pem("EC PRIVATE KEY", sec1.as_bytes())));
    forms.extend([sec1.as_bytes().into(), key.to_der().to_vec(), base64(&key.to_der()).into()]);
    forms.push((certificate.clone() + &key.to_pem()).into());
    let without_curve = der(0x30, &[&[2, 1, 1], &der(4, &[&key.to_bytes()[..]])]);
    let parameters = pem("EC PARAMETERS", &crate::sandbox::oid("1.2.840.10045.3.1.7"));
    forms.push((parameters + &pem("EC PRIVATE KEY", &without_curve)).into());
    for form in forms {
        assert_eq!(sandbox.pipe(0, "pubkey --key -", &form).stdout, sandbox.read("e.pub"));
        assert!(sandbox.pipe(0, "info -", &form).stdout.starts_with(b"kind:            secret"));
    }
    for form in [certificate.into(), public.to_der()] {
        sandbox.pipe(0, "verify --pub - a", &form);
    }
    let (long, short) = (public.to_uncompressed_bytes(), public.to_compressed_bytes());
    for form in hex_forms(&short).into_iter().chain([long.to_vec(), long[1..].into()]) {
        sandbox.pipe(0, "verify --alg prime256v1 --pub - a", &form);
        sandbox.pipe(2, "verify --pub - a", &form).says("--alg P-256");
    }
}

#[test]
fn unusable_keys_are_refused_by_cause() {
    let (sandbox, key) = sandbox();
    let text = sandbox.read_text("e.key");
    let mut mismatched = key.to_der().to_vec();
    mismatched[50] ^= 1;
    let bare = [&[2, 1, 1][..], &der(4, &[&[1; 32]])].concat();
    let headers = "KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n";
    for (content, cause) in [
        (text.replacen("KEY-----\n", headers, 1).into(), "is encrypted"),
        (pem("OPENSSH PRIVATE KEY", b"openssh-key-v1").into(), "OpenSSH format"),
        (pem("RSA PRIVATE KEY", &der(0x30, &[&[2, 1, 0][..]; 9])).into(), "RSA"),
        (text[..100].into(), "cut short"),
        (der(0x30, &[&bare, &[0xa0, 7, 6, 5, 0x2b, 0x81, 4, 0, 10]]), "secp256k1"),
        (der(0x30, &[&bare]), "does not name its curve"),
        (Vec::new(), "is empty"),
        (mismatched, "does not match"),
    ] {
        sandbox.write("bad", content);
        for line in ["sign --key bad b", "info bad", "derive --key bad --pub e.pub"] {
            sandbox.refuses(line, cause);
        }
    }
    let mut off_curve = key.public_key().to_der();
    off_curve[50] ^= 1;
    for (content, cause) in
        [(off_curve, "not on the curve"), (b"ecdsa-sha2-nistp256 AAAA me".into(), "OpenSSH format")]
    {
        sandbox.write("bad", content);
        sandbox.refuses("verify --pub bad a", cause);
        sandbox.refuses("derive --key e.key --pub bad", cause);
    }
}

#[test]
fn misuse_is_refused_and_changes_nothing() {
    let (sandbox, key) = sandbox();
    sandbox.run(0, "keygen --alg P-384 --out f");
    sandbox.run(0, &format!("keygen --alg {ALG} --out k"));
    sandbox.write("der", &*key.to_der());
    sandbox.write("point", key.public_key().to_compressed_bytes());
    sandbox.write("zero", "00".repeat(32));
    for (line, cause) in [
        ("keygen --alg P-256 --out e", "never replaced"),
        ("keygen --alg P-256 --out q --log l", "--log is for XMSS"),
        ("keygen --alg P-256 --out q --seed-file zero", "above 0"),
        ("keygen --alg P-384 --out q --seed-file zero", "96 digits"),
        ("keygen --alg p521 --out q", "did you mean P-521"),
        ("pubkey --key e.key --legacy-oid", "--legacy-oid is for XMSS"),
        ("sign --key e.key --out e.key a", "the secret key"),
        ("sign --key e.key --out der a", "a key file"),
        ("sign --key e.key --out point a", "a key file"),
        ("sign --key e.pub a", "a secret key is needed"),
        ("sign --key k.key --hash sha256 a", "--hash is for SLH-DSA and ECDSA"),
        ("verify --pub k.pub --hash sha256 a", "--hash is for SLH-DSA and ECDSA"),
        ("verify --pub e.key a", "a public key is needed"),
        ("verify --pub e.pub --alg P-384 a", "--alg says"),
        ("derive --key e.key --pub f.pub", "same curve"),
        ("derive --key e.key --pub k.pub", "same curve"),
        ("derive --key e.key --pub e.key", "a public key is needed"),
        ("derive --key k.key --pub e.pub", "only signs"),
        ("derive --key - --pub -", "more than once"),
        ("xmss advance --key e.key --to 1", "P-256 key"),
        ("xmss import e.key --out q", "needs no import"),
    ] {
        sandbox.refuses(line, cause);
    }
}
