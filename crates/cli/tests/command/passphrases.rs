//! Encrypted keys of every family.

use std::path::Path;
use std::{fs, thread};

use crate::sandbox::{ALG, Sandbox, index_of};

fn with_passphrases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old", "correct horse\n\n");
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
#[ignore = "slow, and a curve's key takes the same path"]
fn an_slh_dsa_key_is_encrypted_changed_and_decrypted() {
    life_of_a_key("SLH-DSA-SHA2-128f");
}

#[test]
#[ignore = "slow, and a PERK key takes the same path"]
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
        (b"{\n  \"passphrase\": \"long\"\n}\n", "more text after the first line"),
        (b"---\r\npassphrase: long\r\n", "more text after the first line"),
        (b"# for releases\rlong\r", "more text after the first line"),
    ] {
        sandbox.write("odd", content);
        sandbox.refuses("keygen --alg P-256 --out n --passphrase-file odd", cause);
        sandbox.refuses("passphrase --key k.key --new-passphrase-file odd", cause);
    }
    for (content, cause) in
        [("correct horse \n", "ends with a space"), ("\ncorrect horse", "is empty")]
    {
        sandbox.write("odd", content);
        sandbox.refuses("sign --key e.key --passphrase-file odd a", cause);
    }
    sandbox.refuses("keygen --alg P-256 --out n --encrypt", "--passphrase-file");
    sandbox.refuses("sign --key e.key --passphrase-file old --out old a", "passphrase");
}

#[test]
fn a_file_of_several_lines_still_opens_a_key_and_passes_its_passphrase_on() {
    let sandbox = with_passphrases();
    sandbox.write("first", "---");
    sandbox.write("several", "---\npassphrase: long\n");
    sandbox
        .refuses("xmss split --key k.key --count 2 --out s --passphrase-file several", "more text");
    sandbox.run(0, "passphrase --key k.key --new-passphrase-file first");
    sandbox.run(0, "xmss split --key k.key --count 2 --out s --passphrase-file several");
    sandbox.run(0, "sign --key s.key --passphrase-file several a");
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
#[ignore = "slow"]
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
