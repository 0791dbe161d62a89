//! SLH-DSA keys through every command.

use sha2::Digest;
use shake::{ExtendableOutput, Shake128, Shake256};
use tatu_slh_dsa::pkcs8::{EncodePrivateKey, EncodePublicKey};
use tatu_slh_dsa::{Message, Mode, Options, ParameterSet, PreHash, SigningKey, hazmat};
use tatu_testkit::TestRng;

use crate::sandbox::{Sandbox, der, hex};

const SET: ParameterSet = ParameterSet::Sha2_128f;
const SEEDS: [u8; 48] = [7; 48];

fn library_key() -> SigningKey {
    hazmat::key_from_seeds(SET, &SEEDS, Options::new()).unwrap()
}

/// Also holds the key pair `s`, which is [`library_key`].
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::without_key();
    sandbox.pipe(0, "keygen --alg slh-dsa-sha2-128F --seed-file - --out s", hex(&SEEDS).as_bytes());
    sandbox
}

#[test]
fn every_set_is_listed_and_the_fastest_sign() {
    check_listed_sets(&["128f"]);
}

#[test]
#[ignore = "slow"]
fn the_other_fast_sets_sign() {
    check_listed_sets(&["192f", "256f"]);
}

/// Signs with the sets whose names have one of the `endings`.
fn check_listed_sets(endings: &[&str]) {
    let sandbox = Sandbox::without_key();
    let listing = String::from_utf8(sandbox.run(0, "algs").stdout).unwrap();
    for set in ParameterSet::all() {
        let name = set.to_string();
        let row = listing.lines().find(|line| line.starts_with(&name)).unwrap();
        let sizes = [set.public_key_len(), set.signature_len()].map(|size| size.to_string());
        assert!(row.split_whitespace().skip(1).take(2).eq(&sizes), "{row}");
        if endings.iter().any(|end| name.ends_with(end)) {
            sandbox.run(0, &format!("keygen --alg {name} --out {name}"));
            assert_eq!(sandbox.info(&format!("{name}.key"))["algorithm"], name);
            sandbox.run(0, &format!("sign --key {name}.key a"));
            sandbox.run(0, &format!("verify --pub {name}.pub a"));
            sandbox.run(1, &format!("verify --pub {name}.pub --sig a.sig b"));
        }
    }
}

#[test]
fn keys_are_read_in_pkcs8_and_raw() {
    let (sandbox, key) = (sandbox(), library_key());
    let algorithm = der(0x30, &[&der(6, &[&[0x60, 0x86, 0x48, 1, 0x65, 3, 4, 3, 21]])]);
    let spki = der(0x30, &[&algorithm, &der(3, &[&[0], key.verifying_key().as_bytes()])]);
    let mut pkcs8 = der(0x30, &[&[2, 1, 0], &algorithm, &der(4, &[&key.to_bytes()])]);
    sandbox.write("pkcs8", &pkcs8);
    sandbox.write("raw", key.to_bytes());
    // Bouncy Castle 1.79 writes version 2, with a second OCTET STRING and the public key.
    let (nested, public) = (
        der(4, &[&der(4, &[&key.to_bytes()])]),
        der(0x81, &[&[0], key.verifying_key().as_bytes()]),
    );
    sandbox.write("nested", der(0x30, &[&[2, 1, 1], &algorithm, &nested, &public]));
    for file in ["s.key", "s.pub", "pkcs8", "raw", "nested"] {
        assert_eq!(sandbox.run(0, &format!("pubkey --key {file} --format der")).stdout, spki);
    }
    *pkcs8.last_mut().unwrap() ^= 1;
    sandbox.write("damaged", pkcs8);
    sandbox.refuses("sign --key damaged a", "public half is not its own");
}

#[test]
fn signatures_are_hedged_and_bound_to_their_context() {
    let sandbox = sandbox();
    let sign = || sandbox.run(0, "sign --key s.key --context café --out - a").stdout;
    let signature = sign();
    assert_ne!(signature, sign());
    let message = Message::new(b"first message").with_context("café".as_bytes()).unwrap();
    library_key().verifying_key().verify_message(message, &signature).unwrap();

    sandbox.write("a.sig", &signature);
    sandbox.run(0, "verify --pub s.pub --context café a");
    sandbox.run(1, "verify --pub s.pub --context cafe a").says("--context");
    sandbox.run(1, "verify --pub s.pub a");
    sandbox.write("a.sig", &signature[1..]);
    sandbox.run(1, "verify --pub s.pub --context café a").says("17087 bytes");

    let longest = "x".repeat(255);
    sandbox.run(0, &format!("sign --key s.key --context {longest} a"));
    sandbox.run(0, &format!("verify --pub s.pub --context {longest} a"));
    sandbox.refuses(&format!("sign --key s.key --context {longest}x a"), "256 bytes");
    sandbox.refuses(&format!("verify --pub s.pub --context {longest}x a"), "256 bytes");
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox.refuses("sign --key e.key --context x a", "is for SLH-DSA keys");
}

#[test]
fn a_pipe_is_held_up_to_its_limit() {
    let sandbox = sandbox();
    for message in [Vec::new(), TestRng::new("pipe").bytes((2 << 20) + 5)] {
        sandbox.write("m", &message);
        sandbox.pipe(0, "sign --key s.key --out piped -", &message);
        sandbox.run(0, "verify --pub s.pub --sig piped m");
        sandbox.run(0, "sign --key s.key m");
        sandbox.pipe(0, "verify --pub s.pub --sig m.sig -", &message);
    }
    let too_long = vec![0; (64 << 20) + 1];
    sandbox.pipe(2, "sign --key s.key --out long -", &too_long).says("64 MiB").says("to a file");
    assert!(!sandbox.path("long").exists());
}

#[test]
#[ignore = "slow"]
fn every_hash_gives_the_standards_pre_hash_signature() {
    let (sandbox, key) = (sandbox(), library_key());
    let (message, mut extended) = (sandbox.read("a"), [[0; 64]; 2]);
    Shake128::digest_xof(&message, &mut extended[0]);
    Shake256::digest_xof(&message, &mut extended[1]);
    for (name, function, digest) in [
        ("sha224", PreHash::Sha224, &sha2::Sha224::digest(&message)[..]),
        ("sha256", PreHash::Sha256, &sha2::Sha256::digest(&message)),
        ("sha384", PreHash::Sha384, &sha2::Sha384::digest(&message)),
        ("sha512", PreHash::Sha512, &sha2::Sha512::digest(&message)),
        ("sha512-224", PreHash::Sha512_224, &sha2::Sha512_224::digest(&message)),
        ("sha512-256", PreHash::Sha512_256, &sha2::Sha512_256::digest(&message)),
        ("sha3-224", PreHash::Sha3_224, &sha3::Sha3_224::digest(&message)),
        ("sha3-256", PreHash::Sha3_256, &sha3::Sha3_256::digest(&message)),
        ("sha3-384", PreHash::Sha3_384, &sha3::Sha3_384::digest(&message)),
        ("sha3-512", PreHash::Sha3_512, &sha3::Sha3_512::digest(&message)),
        ("shake128", PreHash::Shake128, &extended[0][..32]),
        ("shake256", PreHash::Shake256, &extended[1]),
    ] {
        sandbox.write("hash", hex(digest));
        let terms = format!("--hash {name} --context boot");
        let outcome =
            sandbox.run(0, &format!("sign --key s.key {terms} --digest --out a.sig hash"));
        assert_eq!(outcome.stderr.contains("is weaker than"), digest.len() < 32, "{name}");
        let expected =
            Message::pre_hashed(function, digest).unwrap().with_context(b"boot").unwrap();
        key.verifying_key().verify_message(expected, &sandbox.read("a.sig")).unwrap();
        sandbox.run(0, &format!("verify --pub s.pub {terms} a"));
    }
    sandbox.run(0, "verify --pub s.pub --hash shake256 --context boot --digest --sig a.sig hash");
    sandbox.run(1, "verify --pub s.pub --hash sha512 --context boot a");
    sandbox.run(1, "verify --pub s.pub --context boot a").says("--hash");
    sandbox.refuses("sign --key s.key --digest hash", "--digest needs --hash");
    sandbox.refuses("verify --pub s.pub --digest --sig a.sig hash", "--digest needs --hash");
}

#[test]
fn a_key_under_a_pre_hash_oid_uses_the_hash_of_that_oid() {
    let sandbox = Sandbox::without_key();
    for (set, hash) in [(SET, "sha256"), (ParameterSet::Shake128f, "shake128")] {
        let key = hazmat::key_from_seeds(set, &SEEDS, Options::new()).unwrap();
        sandbox.write("pure.pub", key.verifying_key().to_public_key_der().unwrap());
        let key = key.restricted_to(Mode::PreHash);
        sandbox.write("h.key", key.to_pkcs8_der().unwrap().as_bytes());
        sandbox.write("h.pub", sandbox.run(0, "pubkey --key h.key --format der").stdout);
        assert_eq!(
            sandbox.read("h.pub"),
            key.verifying_key().to_public_key_der().unwrap().as_bytes()
        );
        assert_eq!(sandbox.info("h.pub")["hash"], hash);

        sandbox.run(0, "sign --key h.key a");
        sandbox.run(0, "verify --pub h.pub a");
        sandbox.run(1, "verify --pub h.pub --sig a.sig b");
        sandbox.run(0, &format!("verify --pub pure.pub --hash {hash} a"));
        sandbox.run(1, "verify --pub pure.pub a");
        sandbox.refuses("sign --key h.key --hash sha512 a", &format!("HashSLH-DSA with {hash}"));
        sandbox.refuses("verify --pub h.pub --hash sha512 a", &format!("HashSLH-DSA with {hash}"));
    }
}

#[test]
fn a_signature_without_the_standards_prefix_is_not_valid() {
    let sandbox = sandbox();
    let signature = library_key().sign_deterministic(hazmat::internal_message(b"first message"));
    sandbox.write("a.sig", signature.unwrap());
    sandbox.run(1, "verify --pub s.pub a").says("without the prefix of FIPS 205, as SPHINCS+");
}

#[test]
fn a_length_alone_makes_no_file_a_key() {
    let (sandbox, key) = (sandbox(), library_key());
    for length in [32, 48, 64, 96, 128] {
        sandbox.write("a.sig", TestRng::new("an old signature").bytes(length));
        sandbox.run(0, "sign --key s.key a");
    }
    sandbox.write("raw-secret", key.to_bytes());
    sandbox.refuses("sign --key s.key --out raw-secret a", "no output may replace");
    sandbox.refuses("verify --pub raw-secret a", "this is a secret key");

    sandbox.write("raw", hex(key.verifying_key().as_bytes()));
    sandbox.refuses("verify --pub raw a", "--alg SLH-DSA-SHA2-128f or");
    sandbox.run(0, "verify --pub raw --alg SLH-DSA-SHA2-128f a");
    sandbox.run(1, "verify --pub raw --alg SLH-DSA-SHAKE-128f a");
    sandbox.refuses("verify --pub raw --alg SLH-DSA-SHA2-192f a", "32 bytes instead of 48");
}
