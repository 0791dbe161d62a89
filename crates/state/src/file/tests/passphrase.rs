//! Keys under a passphrase.

use super::FileStore;
use super::folder::{Folder, assert_matches, sign_with};
use crate::StoredKey;
use crate::encryption::{self, Encrypted, EncryptionError};
use crate::file::{FileError, SecretField};
use crate::toy::{Machine::Sound, Toy, key};

#[test]
fn an_encrypted_key_and_its_standby_sign_with_the_passphrase_only() {
    let folder = Folder::empty();
    let create =
        |passphrase| FileStore::create_encrypted(folder.path("key"), key(0), None, passphrase);
    let empty = create(b"");
    assert_matches!(
        empty,
        Err(FileError::Encryption { error: EncryptionError::EmptyPassphrase, .. })
    );
    let store = create(b"right").unwrap();
    assert!(store.is_encrypted().unwrap());
    assert!(!folder.read("key").windows(10).any(|part| part == b"toy secret"));
    assert_matches!(folder.open("key").signer(Sound), Err(FileError::Encrypted { .. }));
    let wrong = folder.open("key").signer_with_passphrase(b"wrong", Sound);
    assert_matches!(
        wrong,
        Err(FileError::Encryption { error: EncryptionError::WrongPassphrase, .. })
    );

    let standby = store.split(2, folder.path("standby"), None).unwrap();
    assert_eq!(sign_with(&standby.signer_with_passphrase(b"right", Sound).unwrap()).unwrap(), 0);
    store.change_passphrase(Some(b"right"), None, &Sound).unwrap();
    assert_eq!(folder.sign("key"), 2);
}

#[test]
fn seeds_that_decrypt_wrongly_are_never_written_again() {
    let folder = Folder::with_key();
    let (store, damaged) = (folder.open("key"), Toy { seed: 9, ..key(0) });
    let ciphertext = encryption::encrypt(&damaged.export_secret(), b"right").unwrap();
    store.replace_secret(SecretField::new(&damaged, Some(&ciphertext))).unwrap();
    let before = folder.backup();
    let changed = store.change_passphrase(Some(b"right"), None, &Sound);
    assert_matches!(changed, Err(FileError::SecretMismatch { .. }));
    assert_eq!(folder.backup(), before);
}

#[test]
fn a_cost_that_is_invalid_or_too_high_is_refused_before_any_work() {
    let der = encryption::encrypt(b"secret", b"right").unwrap();
    // The INTEGERs N = 2^14, r = 15 and p = 3.
    let cost = [2, 2, 0x40, 0, 2, 1, 15, 2, 1, 3];
    let at = der.windows(cost.len()).position(|part| part == cost).unwrap();
    for (offset, byte, cause) in [(3, 1, "power of two"), (6, 0, "at least 1"), (9, 127, "limit")] {
        let mut changed = der.clone();
        changed[at + offset] = byte;
        let refusal = Encrypted::from_der(&changed).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    // N = 0, with r one byte longer so that no other length changes.
    let zero = [&der[..at], &[2, 1, 0, 2, 2, 1, 0, 2, 1, 3], &der[at + cost.len()..]].concat();
    assert_matches!(Encrypted::from_der(&zero), Err(EncryptionError::Scrypt { n: 0, .. }));
}
