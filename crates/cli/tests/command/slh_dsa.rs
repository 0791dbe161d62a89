//! SLH-DSA keys through every command.

use std::fs::File;
use std::io::{Seek, Write};

use tatu_slh_dsa::pkcs8::{EncodePrivateKey, EncodePublicKey};
use tatu_slh_dsa::{Message, Mode, Options, ParameterSet, SigningKey, hazmat};
use tatu_testkit::TestRng;

use crate::sandbox::{Outcome, Sandbox, der, hex};

const SET: ParameterSet = ParameterSet::Sha2_128f;
const SEEDS: [u8; 48] = [7; 48];

fn library_key() -> SigningKey {
    hazmat::key_from_seeds(SET, &SEEDS, Options::new()).unwrap()
}

/// Also holds the key pair `s`, which is [`library_key`].
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.pipe(0, "keygen --alg slh-dsa-sha2-128F --seed-file - --out s", hex(&SEEDS).as_bytes());
    sandbox
}

#[test]
fn every_set_is_listed_and_the_fast_ones_sign() {
    let sandbox = Sandbox::new();
    let listing = String::from_utf8(sandbox.run(0, "algs").stdout).unwrap();
    for set in ParameterSet::all() {
        let name = set.to_string();
        let row = listing.lines().find(|line| line.starts_with(&name)).unwrap();
        let sizes = [set.public_key_len(), set.signature_len()].map(|size| size.to_string());
        assert!(row.split_whitespace().skip(1).take(2).eq(&sizes), "{row}");
        if name.ends_with('f') {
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
    for file in ["s.key", "s.pub", "pkcs8", "raw"] {
        assert_eq!(sandbox.run(0, &format!("pubkey --key {file} --format der")).stdout, spki);
    }
    *pkcs8.last_mut().unwrap() ^= 1;
    sandbox.write("damaged", pkcs8);
    sandbox.refuses("sign --key damaged a", "public half is not its own");

    let key = key.restricted_to(Mode::PreHash);
    sandbox.write("pre-hash.key", key.to_pkcs8_der().unwrap().as_bytes());
    sandbox.write("pre-hash.pub", key.verifying_key().to_public_key_der().unwrap());
    sandbox.refuses("sign --key pre-hash.key a", "HashSLH-DSA");
    sandbox.refuses("info pre-hash.pub", "HashSLH-DSA");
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
    sandbox.refuses("sign --key k.key --context x a", "is for SLH-DSA keys");
    sandbox.refuses("sign --key s.key --digest a", "--digest");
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
fn a_file_that_changes_gets_no_signature() {
    let sandbox = sandbox();
    let mut file = File::create(sandbox.path("m")).unwrap();
    file.set_len(8 << 20).unwrap();
    let line = "sign --key s.key m";
    // On a busy machine the writer may get no turn between the two readings.
    for _attempt in 0..20 {
        let (mut signer, mut version) = (sandbox.command(line).spawn().unwrap(), 0u64);
        while signer.try_wait().unwrap().is_none() {
            version += 1;
            file.rewind().and_then(|()| file.write_all(&version.to_le_bytes())).unwrap();
        }
        let output = signer.wait_with_output().unwrap();
        if !output.status.success() {
            Outcome::expect(2, line, output).says("m: the file changed");
            return assert!(!sandbox.path("m.sig").exists());
        }
        std::fs::remove_file(sandbox.path("m.sig")).unwrap();
    }
    panic!("no change was noticed");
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
