//! What the command leaves in its folder when it is killed and in its memory when it exits, and what
//! it does when a file changes under it.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use der::Decode;
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::pkcs5::scrypt;
use tatu_testkit::TestRng;

use crate::sandbox::{ALG, Sandbox, hex, pem_content};
use crate::tracer::trace;

const PASSPHRASE: &str = "an armadillo digs seven burrows by night";

/// The hidden files that hold a secret key.
fn hidden_keys(sandbox: &Sandbox) -> Vec<String> {
    let is_key = |file: &[u8]| {
        file.starts_with(b"tatu XMSS key") || String::from_utf8_lossy(file).contains("PRIVATE")
    };
    let files = sandbox.files().into_iter();
    files
        .filter(|(name, file)| name.starts_with('.') && is_key(file))
        .map(|(name, _)| name)
        .collect()
}

/// Whether the volume has files without a name. Others get drafts that the next command removes.
fn has_nameless_files(sandbox: &Sandbox) -> bool {
    use std::os::unix::fs::OpenOptionsExt;
    File::options().write(true).custom_flags(nix::libc::O_TMPFILE).open(sandbox.path("")).is_ok()
}

#[test]
fn a_new_key_never_has_a_hidden_name() {
    let sandbox = Sandbox::new();
    sandbox.write("foreign", crate::keys::foreign_key(&sandbox));
    for line in [
        "keygen --alg P-256 --out e",
        &format!("keygen --alg {ALG} --out x"),
        "xmss import foreign --out i",
    ] {
        let mut was_hidden = false;
        let (status, messages) = trace(&sandbox, &format!("{line} --threads 1"), |_| {
            was_hidden |= !hidden_keys(&sandbox).is_empty();
        });
        assert_eq!(status, Some(0), "{messages}");
        assert_eq!(was_hidden, !has_nameless_files(&sandbox), "{line}");
    }
}

/// Only a file with a name can be renamed over another, so the draft has one for an instant.
#[test]
fn the_next_command_removes_what_a_killed_change_of_passphrase_left() {
    let sandbox = Sandbox::without_key();
    sandbox.write("phrase", PASSPHRASE);
    sandbox.run(0, "keygen --alg P-256 --out e --passphrase-file phrase");
    let (status, _) = trace(
        &sandbox,
        "passphrase --key e.key --passphrase-file phrase --remove --threads 1",
        |stop| {
            if !stop.is_exiting && !hidden_keys(&sandbox).is_empty() {
                stop.kill();
            }
        },
    );
    assert_eq!((status, hidden_keys(&sandbox).len()), (None, 1));
    // Even a command that is refused, and that writes nothing.
    sandbox.run(2, "info e.key").says("the key is encrypted");
    assert_eq!(hidden_keys(&sandbox), [""; 0]);
}

#[test]
fn no_secret_is_in_memory_at_exit() {
    let sandbox = Sandbox::without_key();
    let scalar = TestRng::new("memory").bytes(32);
    sandbox.write("phrase", PASSPHRASE);
    sandbox.write("seed", hex(&scalar));
    let aes_key = || {
        let Some(file) =
            fs::read_to_string(sandbox.path("e.key")).ok().map(|text| pem_content(&text))
        else {
            return Vec::new();
        };
        let info = EncryptedPrivateKeyInfoRef::from_der(&file).unwrap();
        let (kdf, mut key) =
            (info.encryption_algorithm.pbes2().unwrap().kdf.scrypt().unwrap(), vec![0; 32]);
        scrypt::scrypt(
            PASSPHRASE.as_bytes(),
            kdf.salt.as_bytes(),
            &kdf.try_into().unwrap(),
            &mut key,
        )
        .unwrap();
        key
    };
    let mut secrets = vec![PASSPHRASE.into(), hex(&scalar).into(), scalar];
    for (line, encrypts) in [
        ("keygen --alg P-256 --seed-file seed --out e --passphrase-file phrase", true),
        ("sign --key e.key --passphrase-file - a <phrase", false),
        (
            "passphrase --key e.key --passphrase-file phrase --new-passphrase-file phrase --threads 1",
            true,
        ),
    ] {
        let mut memory = Vec::new();
        let (status, messages) = trace(&sandbox, line, |stop| {
            if stop.is_exiting {
                memory = stop.memory();
            }
        });
        assert_eq!(status, Some(0), "{messages}");
        secrets.extend(encrypts.then(aes_key));
        let holds = |part: &[u8]| memory.windows(part.len()).any(|window| window == part);
        assert!(holds(b"--passphrase-file"), "the search must find the command's arguments");
        for (number, secret) in secrets.iter().enumerate() {
            assert!(!secret.chunks_exact(16).any(holds), "`{line}` left secret {number}");
        }
        assert!(
            memory.len() < 4 << 20,
            "`{line}` left {} bytes, as scrypt's table would",
            memory.len()
        );
    }
}

#[test]
fn a_file_that_changes_while_it_is_read_gets_no_signature() {
    let sandbox = Sandbox::new();
    for algorithm in ["P-256", "PERK-I-fast3", "picnic-L1-FS", "SLH-DSA-SHA2-128f"] {
        sandbox.run(0, &format!("keygen --alg {algorithm} --out {algorithm}"));
    }
    let file = File::create(sandbox.path("m")).unwrap();
    let (last, modified) = (3 << 19, file.metadata().unwrap().modified().unwrap());
    for arguments in [
        "k.key m",
        "P-256.key m",
        "P-256.key --out m.sig - <m",
        "PERK-I-fast3.key m",
        "picnic-L1-FS.key m",
        "SLH-DSA-SHA2-128f.key m",
        "SLH-DSA-SHA2-128f.key --hash sha256 m",
    ] {
        let mut version = 0u64;
        // Neither the length nor the time of modification gives the change away.
        let (status, messages) =
            trace(&sandbox, &format!("sign --threads 1 --key {arguments}"), |_| {
                version += 1;
                [0, last]
                    .into_iter()
                    .try_for_each(|at| file.write_all_at(&version.to_le_bytes(), at))
                    .unwrap();
                file.set_modified(modified).unwrap();
            });
        assert_eq!(status, Some(2), "{arguments}: {messages}");
        assert!(messages.contains("the file changed while it was being signed"), "{messages}");
        assert!(!sandbox.path("m.sig").exists());
    }
}
