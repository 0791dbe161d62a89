//! Encrypted keys of every family.

use std::path::Path;
use std::{fs, thread};

use crate::sandbox::{ALG, Sandbox, der, index_of, pem};

fn with_passphrases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old", "correct horse\nthe second line is no part of it\n");
    sandbox.write("new", "bateria é grampo");
    sandbox
}

fn life_of_a_key(alg: &str) {
    let sandbox = with_passphrases();
    sandbox.run(0, &format!("keygen --alg {alg} --out e --passphrase-file old"));
    sandbox.refuses("sign --key e.key a", "the key is encrypted");
    sandbox.refuses("sign --key e.key --passphrase-file new a", "wrong passphrase");
    sandbox.refuses("passphrase --key e.key --passphrase-file new --remove", "wrong passphrase");
    sandbox.run(0, "passphrase --key e.key --passphrase-file old --new-passphrase-file new");
    sandbox.run(0, "sign --key e.key --passphrase-file new a");
    sandbox.run(0, "passphrase --key e.key --passphrase-file new --remove");
    assert_eq!(sandbox.info("e.key")["encrypted"], false);
    sandbox.run(0, "sign --key e.key b");
    sandbox.run(0, "verify --pub e.pub a b");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(sandbox.path("e.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn an_xmss_key_is_encrypted_changed_and_decrypted() {
    life_of_a_key(ALG);
}

#[test]
fn an_slh_dsa_key_is_encrypted_changed_and_decrypted() {
    life_of_a_key("SLH-DSA-SHA2-128f");
}

#[test]
fn a_picnic_key_is_encrypted_changed_and_decrypted() {
    life_of_a_key("picnic-L1-FS");
}

#[test]
fn a_perk_key_is_encrypted_changed_and_decrypted() {
    life_of_a_key("PERK-I-fast3");
}

#[test]
fn a_curve_key_is_encrypted_changed_and_decrypted() {
    life_of_a_key("P-384");
}

#[test]
fn an_xmss_key_shows_and_advances_its_index_without_its_passphrase() {
    let sandbox = with_passphrases();
    let (plain, version) = (sandbox.read("k.key"), |key: &[u8]| key[19]);
    let seeds = &plain[46 + 2 + 68..][..64];
    sandbox.run(0, "passphrase --key k.key --new-passphrase-file old");
    let encrypted = sandbox.read("k.key");
    assert_eq!((version(&plain), version(&encrypted)), (1, 2));
    assert!(!encrypted.windows(16).any(|part| seeds.chunks(16).any(|seed| seed == part)));

    sandbox.run(0, "xmss advance --key k.key --to 7");
    let info = sandbox.info("k.key");
    assert_eq!((&info["next_index"], &info["encrypted"]), (&7.into(), &true.into()));
    assert_eq!(sandbox.run(0, "pubkey --key k.key").stdout, sandbox.read("k.pub"));

    sandbox.refuses("xmss split --key k.key --count 2 --out s", "the key is encrypted");
    sandbox.run(0, "xmss split --key k.key --count 2 --out s --passphrase-file old");
    assert_eq!(sandbox.info("s.key")["encrypted"], true);
    sandbox.run(0, "sign --key s.key --passphrase-file old a");
    assert_eq!(index_of(&sandbox.read("a.sig")), 7);
    sandbox.run(0, "passphrase --key k.key --passphrase-file old --remove");
    assert_eq!(version(&sandbox.read("k.key")), 1);
}

#[test]
fn a_passphrase_file_reads_the_same_from_any_editor_or_is_refused_by_cause() {
    let sandbox = with_passphrases();
    sandbox.run(0, "keygen --alg P-256 --out e --passphrase-file old");
    sandbox.pipe(0, "pubkey --key e.key --passphrase-file -", b"\xef\xbb\xbfcorrect horse\r\n");
    for (content, cause) in [
        (&b"\xff\xfec\0o\0"[..], "UTF-16"),
        (b"\nsecond", "is empty"),
        (&[b'x'; 1024], "longer than 1023"),
    ] {
        sandbox.write("odd", content);
        sandbox.refuses("keygen --alg P-256 --out n --passphrase-file odd", cause);
    }
    sandbox.refuses("keygen --alg P-256 --out n --encrypt", "--passphrase-file");
    sandbox.refuses("sign --key e.key --passphrase-file old --out old a", "passphrase");
}

#[test]
fn absurd_costs_are_refused_before_any_work() {
    let sandbox = with_passphrases();
    let oid = |hex: &str| der(6, &[&base16ct::lower::decode_vec(hex).unwrap()]);
    let (salt, number) = (der(4, &[&[7; 16]]), |bytes: &[u8]| der(2, &[bytes]));
    let scrypt = |n: &[u8], r: &[u8], p: &[u8]| {
        let costs = der(0x30, &[&salt, &number(n), &number(r), &number(p)]);
        der(0x30, &[&oid("2b06010401da47040b"), &costs])
    };
    let iterations = der(0x30, &[&salt, &number(&[0x7f, 0, 0, 0])]);
    for derivation in [
        scrypt(&[1, 0, 0, 0, 0, 0], &[8], &[1]),
        scrypt(&[0x40, 0], &[8], &[0x7f, 0]),
        scrypt(&[2], &[0x7f, 0], &[0x7f, 0]),
        der(0x30, &[&oid("2a864886f70d01050c"), &iterations]),
    ] {
        let cipher = der(0x30, &[&oid("60864801650304012a"), &salt]);
        let scheme = der(0x30, &[&oid("2a864886f70d01050d"), &der(0x30, &[&derivation, &cipher])]);
        let key = der(0x30, &[&scheme, &der(4, &[&[0; 144]])]);
        sandbox.write("costly", pem("ENCRYPTED PRIVATE KEY", &key));
        sandbox.refuses("sign --key costly --passphrase-file old a", "the limit is");
    }
}

#[cfg(unix)]
#[test]
fn a_key_that_others_can_read_draws_a_warning() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.run(0, "keygen --alg P-256 --out e");
    for key in ["k.key", "e.key"] {
        let line = format!("sign --key {key} a");
        assert!(!sandbox.run(0, &line).stderr.contains("warning"));
        fs::set_permissions(sandbox.path(key), fs::Permissions::from_mode(0o640)).unwrap();
        sandbox.run(0, &line).says(&format!("chmod 600 {key}"));
    }
}

/// These files are never regenerated: every later version must open them.
#[test]
fn the_first_encrypted_formats_still_open() {
    let sandbox = Sandbox::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/encrypted");
    for entry in fs::read_dir(fixtures).unwrap().map(Result::unwrap) {
        sandbox.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    sandbox.run(0, "xmss advance --key xmss-format-2.key --to 1");
    for name in ["xmss-format-2", "perk", "P-256"] {
        sandbox.run(0, &format!("sign --key {name}.key --passphrase-file passphrase a"));
        sandbox.run(0, &format!("verify --pub {name}.pub a"));
    }
    assert_eq!(sandbox.info("xmss-format-2.key")["next_index"], 2);
}

#[test]
#[ignore = "slow; run it in release"]
fn a_killed_change_leaves_a_key_that_opens() {
    let sandbox = with_passphrases();
    sandbox.run(0, "keygen --alg P-256 --out e");
    for key in ["k", "e"] {
        let (file, plain) = (format!("{key}.key"), sandbox.read(&format!("{key}.key")));
        let line = format!("passphrase --key {file} --new-passphrase-file new");
        let start = std::time::Instant::now();
        sandbox.run(0, &line);
        let mut delay = start.elapsed();
        // The delay hovers around the moment at which the file changes.
        for round in 0..12 {
            sandbox.write(&file, &plain);
            if key == "k" {
                sandbox.run(0, &format!("xmss advance --key k.key --to {round}"));
            }
            let before = sandbox.read(&file);
            let mut child = sandbox.command(&line).spawn().unwrap();
            thread::sleep(delay);
            child.kill().and_then(|()| child.wait()).unwrap();
            delay = delay.mul_f64(if sandbox.read(&file) == before { 1.03 } else { 0.97 });
            sandbox.run(0, &format!("sign --key {file} --passphrase-file new a"));
            sandbox.run(0, &format!("verify --pub {key}.pub a"));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs `script` from util-linux"]
fn a_terminal_is_asked() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};
    let sandbox = Sandbox::new();
    let converse = |line: &str, answers: &[&str]| {
        let line = format!("'{}' {line}", env!("CARGO_BIN_EXE_tatu"));
        let mut script = Command::new("script");
        script.args(["-qec", &line, "/dev/null"]).current_dir(sandbox.path(""));
        let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        for answer in answers {
            let mut shown = Vec::new();
            while !shown.ends_with(b": ") {
                shown.push(0);
                screen.read_exact(shown.last_chunk_mut::<1>().unwrap()).unwrap();
            }
            writeln!(keys, "{answer}").unwrap();
        }
        screen.read_to_end(&mut Vec::new()).unwrap();
        child.wait().unwrap().code()
    };
    assert_eq!(converse("keygen --alg P-256 --out e --encrypt", &["one", "two"]), Some(2));
    assert_eq!(converse("keygen --alg P-256 --out e --encrypt", &["one", "one"]), Some(0));
    assert_eq!(converse("sign --key e.key a", &["two"]), Some(2));
    assert_eq!(converse("sign --key e.key a", &["one"]), Some(0));
    sandbox.pipe(0, "pubkey --key e.key --passphrase-file -", b"one");
}
