//! `tatu passphrase` rewrites a key's file. It loses nothing else in it, and changes nobody's access.

use std::path::Path;

use crate::sandbox::{Sandbox, base64, der, pem, pem_content};

/// Holds the passphrase `phrase` and the key pair `e`, which is not encrypted.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::without_key();
    sandbox.write("phrase", "correct horse");
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox
}

#[test]
fn a_file_that_holds_anything_else_is_refused() {
    let sandbox = sandbox();
    let key = sandbox.read_text("e.key");
    let noted = format!("Rotate in May.\n{key}");
    for content in [
        serde_json::json!({ "id": 7, "private_key": key }).to_string().into_bytes(),
        format!("user: ci\nkey: |\n  {}", key.replace('\n', "\n  ")).into(),
        format!("TOKEN=abc\nKEY=\"{}\"\n", key.replace('\n', "\\n")).into(),
        format!("{key}Ключ\n").into(),
        [b"\xca\xeb\xfe\xf7\n", key.as_bytes()].concat(),
        format!("\u{feff}{noted}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{}; signs the images\n", key.trim_end()).into(),
        format!("{key}{}", sandbox.read_text("e.pub")).into(),
        format!("{key}{}", pem("NOTE", b"keep")).into(),
        base64(noted.as_bytes()).into(),
        noted.into(),
    ] {
        sandbox.write("mixed", content);
        sandbox.run(0, "sign --key mixed a");
        sandbox.refuses(
            "passphrase --key mixed --new-passphrase-file phrase",
            "holds more than the key",
        );
    }
}

#[test]
fn a_key_alone_is_rewritten_and_der_stays_der() {
    let sandbox = sandbox();
    let key = sandbox.read_text("e.key");
    let parameters = pem("EC PARAMETERS", &der(6, &[&[0x2a, 0x86, 0x48, 0xce, 0x3d, 3, 1, 7]]));
    let windows = format!("\u{feff}\n{parameters}{key}\n").replace('\n', "\r\n");
    for (content, rewritten) in
        [(windows.into(), key.clone().into()), (pem_content(&key), pem_content(&key))]
    {
        sandbox.write("alone", content);
        sandbox.run(0, "passphrase --key alone --new-passphrase-file phrase");
        sandbox.run(0, "passphrase --key alone --passphrase-file phrase --remove");
        assert_eq!(sandbox.read("alone"), rewritten);
    }
}

/// Picnic has no OID, so only a PEM label can say what an encrypted key is.
#[test]
fn a_raw_picnic_key_gets_its_label() {
    let sandbox = sandbox();
    let fixture =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/picnic-format-1/fixture.key");
    let plain = std::fs::read_to_string(fixture).unwrap();
    sandbox.write("raw", &pem_content(&plain)[2 + "picnic-L1-FS".len()..]);
    sandbox.run(0, "passphrase --key raw --new-passphrase-file phrase");
    assert!(sandbox.read_text("raw").starts_with("-----BEGIN ENCRYPTED TATU PICNIC PRIVATE KEY"));

    // Earlier releases wrote that block's content with no label.
    sandbox.write("unlabelled", pem_content(&sandbox.read_text("raw")));
    sandbox.run(0, "passphrase --key unlabelled --passphrase-file phrase --remove");
    assert_eq!(sandbox.read_text("unlabelled"), plain);
}

#[cfg(target_os = "linux")]
#[test]
fn access_is_neither_widened_nor_lost() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    const ACCESS: &str = "system.posix_acl_access";
    // In the kernel's encoding: the owner reads and writes, one more user reads, and the group does not.
    let entries = [(1u16, 6u16, !0u32), (2, 4, 4242), (4, 0, !0), (0x10, 4, !0), (0x20, 0, !0)];
    let encode = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    let list = [vec![2, 0, 0, 0], entries.map(encode).concat()].concat();

    let sandbox = sandbox();
    let key = sandbox.path("e.key");
    let access = || (key.metadata().unwrap().mode(), xattr::get(&key, ACCESS).unwrap());
    xattr::set(&key, ACCESS, &list).expect("the temporary folder must support access lists");
    let before = access();
    sandbox.run(0, "passphrase --key e.key --new-passphrase-file phrase");
    assert_eq!((access(), before.1.as_ref()), (before.clone(), Some(&list)));

    // The folder's default list must not reach a key that had none.
    xattr::remove(&key, ACCESS).unwrap();
    set_permissions(&key, Permissions::from_mode(0o640)).unwrap();
    xattr::set(sandbox.path(""), "system.posix_acl_default", &list).unwrap();
    sandbox.run(0, "passphrase --key e.key --passphrase-file phrase --remove");
    assert_eq!(access(), (0o100640, None));
}
