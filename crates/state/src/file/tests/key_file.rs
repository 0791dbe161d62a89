//! A key's file, from its creation to its last index.

use std::fs;

use sha2::{Digest, Sha256};

use super::folder::{Folder, MESSAGE, assert_matches, sign_with};
use super::{FileStore, import};
use crate::file::{FileError, Status, is_key_file, is_log};
use crate::toy::{CAPACITY, Machine, key};
use crate::{SignError, Store};

#[test]
fn a_key_signs_in_order_and_logs_each_file() {
    let folder = Folder::with_key();
    assert_eq!([folder.sign("key"), folder.sign("key")], [0, 1]);
    let status = folder.status("key");
    assert_eq!((status.next_index, status.remaining), (2, CAPACITY - 2));
    assert_eq!((status.end_index, status.log), (CAPACITY, folder.path("key.log")));
    assert_eq!(folder.listing(), ["key", "key.cache", "key.log", "SEAL"]);

    let digest = base16ct::lower::encode_string(&Sha256::digest(MESSAGE));
    let line = format!("Z sign index=1 sha256={digest} next=2 ");
    assert!(folder.text("key.log").lines().nth(4).unwrap().contains(&line));
    let contents = ["key", "key.cache", "key.log"].map(|name| folder.read(name));
    assert_eq!(contents.each_ref().map(|bytes| is_key_file(bytes)), [true, false, false]);
    assert_eq!(contents.each_ref().map(|bytes| is_log(bytes)), [false, false, true]);
}

#[test]
fn creation_replaces_nothing_and_leaves_nothing() {
    for taken in ["key", "key.log", "key.cache"] {
        let folder = Folder::empty();
        folder.write(taken, "valuable");
        let path = folder.path("key");
        assert_matches!(FileStore::check_vacant(&path, None), Err(FileError::Exists { .. }));
        assert_matches!(FileStore::create(&path, key(0), None), Err(FileError::Exists { .. }));
        assert_eq!((folder.names(), folder.text(taken)), (vec![taken.into()], "valuable".into()));
    }
    let folder = Folder::empty();
    let path = folder.path("key");
    for log in ["key", "key.cache", "absent/log", &"x/".repeat(1900)] {
        assert!(FileStore::create(&path, key(0), Some(&folder.path(log))).is_err());
    }
    let past_the_end = import(&path, key(0), CAPACITY + 1);
    assert_matches!(past_the_end, Err(FileError::PastEnd { .. }));
    FileStore::check_vacant(&path, None).unwrap();
    assert!(folder.names().is_empty());
}

#[test]
fn what_a_killed_creation_leaves_does_not_stop_the_next() {
    let folder = Folder::with_key();
    let line = folder.read("key.log");
    for left in [&line[..0], &line[..30], &line, &[0; 100]] {
        for name in ["key", "key.cache"] {
            folder.remove(name);
        }
        folder.write("key.log", left);
        folder.names().iter().filter(|name| name.ends_with(".seal")).for_each(|n| folder.remove(n));
        FileStore::create(folder.path("key"), key(1), None).unwrap();
        assert_eq!(folder.sign("key"), 0);
    }
    // A log that has seen a signature belongs to a key, wherever that is now.
    for name in ["key", "key.cache"] {
        folder.remove(name);
    }
    let created = FileStore::create(folder.path("key"), key(1), None);
    assert_matches!(created, Err(FileError::Exists { .. }));
}

#[test]
fn the_last_index_signs_and_the_key_stays_exhausted() {
    let folder = Folder::empty();
    import(folder.path("key"), key(0), CAPACITY - 1).unwrap();
    assert_eq!(folder.sign("key"), CAPACITY - 1);
    assert_matches!(sign_with(&folder.signer("key")), Err(SignError::Exhausted));
    let store = folder.open("key");
    assert_matches!(store.status(), Ok(Status { remaining: 0, obstacle: None, .. }));
    assert_eq!(store.verifying_key(), &key(0).public);
    assert_matches!(store.advance(0, None), Err(FileError::Backwards { .. }));
    assert_matches!(store.advance(CAPACITY + 1, None), Err(FileError::PastEnd { .. }));
    assert!(store.reserve(u64::MAX).unwrap().is_empty());
}

#[test]
#[ignore = "slow"]
fn every_flipped_bit_and_truncation_is_refused_or_harmless() {
    use std::io::{Seek, SeekFrom, Write};
    let folder = Folder::with_key();
    folder.sign("key");
    // This store compares each load with the public key and index range that it opened.
    let (store, intact) = (folder.open("key"), folder.read("key"));
    let mut file = fs::File::options().write(true).open(folder.path("key")).unwrap();
    for (position, byte) in intact.iter().enumerate() {
        for flip in [1, 2, 4, 8, 16, 32, 64, 128, 0] {
            file.seek(SeekFrom::Start(position as u64)).unwrap();
            file.write_all(&[byte ^ flip]).unwrap();
            let status = store.status().unwrap();
            assert_eq!((status.next_index, status.damaged_copy), (1, flip != 0));
        }
    }
    for length in (0..intact.len() as u64).rev() {
        file.set_len(length).unwrap();
        match length {
            4096.. => assert_eq!(store.unused().unwrap(), 1..CAPACITY),
            16.. => assert_matches!(store.unused(), Err(FileError::Damaged { .. })),
            _ => assert_matches!(store.unused(), Err(FileError::NotAKey { .. })),
        }
    }
}

#[test]
fn one_intact_copy_repairs_the_other() {
    let folder = Folder::with_key();
    let first_destroyed = |bytes: &mut Vec<u8>| bytes[..4096].fill(0);
    let second_cut = |bytes: &mut Vec<u8>| bytes.truncate(5000);
    for (index, damage) in [first_destroyed, second_cut].into_iter().enumerate() {
        let mut bytes = folder.read("key");
        damage(&mut bytes);
        assert!(is_key_file(&bytes));
        folder.write("key", bytes);
        assert_eq!(folder.sign("key"), index as u64);
        let bytes = folder.read("key");
        assert_eq!(bytes[..4096], bytes[4096..]);
    }
}

#[test]
fn unusable_files_are_refused_by_name() {
    let folder = Folder::with_key();
    FileStore::create(folder.path("other"), key(1), None).unwrap();
    let intact = folder.read("key");
    let refusal = |bytes: &[u8]| {
        folder.write("bad", bytes);
        FileStore::open(folder.path("bad")).unwrap_err().to_string()
    };
    let with_first_copy_changed = |position: usize, value: u8| {
        let mut bytes = intact.clone();
        bytes[position] = value;
        let checksum = Sha256::digest(&bytes[..4064]);
        bytes[4064..4096].copy_from_slice(&checksum);
        bytes
    };
    assert!(refusal(&with_first_copy_changed(19, 3)).contains("format version 3"));
    assert!(refusal(&with_first_copy_changed(28, 1)[..4096]).contains("neither copy"));
    assert!(
        refusal(&[&intact[..4096], &folder.read("other")[4096..]].concat()).contains("different")
    );
    assert!(refusal(&folder.read("key.log")).contains("not an OTS key file"));
    assert!(refusal(&[&intact[..], b"\n"].concat()).contains("larger than"));
    fs::File::options().write(true).open(folder.path("bad")).unwrap().set_len(1 << 30).unwrap();
    assert_matches!(FileStore::open(folder.path("bad")), Err(FileError::Damaged { .. }));
    assert_matches!(FileStore::open(folder.path("")), Err(FileError::NotRegular { .. }));
}

#[cfg(unix)]
#[test]
fn pipes_are_refused_without_waiting() {
    let folder = Folder::with_key();
    let make_pipe = |name| {
        let _ = fs::remove_file(folder.path(name));
        let status = std::process::Command::new("mkfifo").arg(folder.path(name)).status();
        assert!(status.unwrap().success());
    };
    make_pipe("pipe");
    assert_matches!(FileStore::open(folder.path("pipe")), Err(FileError::NotRegular { .. }));
    make_pipe("key.cache");
    assert_eq!(folder.sign("key"), 0);
    make_pipe("key.log");
    assert_matches!(folder.refusal("key"), FileError::NotRegular { .. });
}

#[cfg(unix)]
#[test]
fn threads_share_one_index_and_log_through_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with_key();
    assert_eq!(folder.path("key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    fs::create_dir(folder.path("away")).unwrap();
    fs::hard_link(folder.path("key"), folder.path("away/hard")).unwrap();
    symlink(folder.path("key"), folder.path("away/soft")).unwrap();

    let folder = &folder;
    let mut indices = std::thread::scope(|scope| {
        let threads = ["key", "key", "away/hard", "away/hard", "away/soft", "away/../key"]
            .map(|name| scope.spawn(move || [(); 8].map(|()| folder.sign(name))));
        threads.map(|thread| thread.join().unwrap()).concat()
    });
    indices.sort();
    assert_eq!(indices, Vec::from_iter(0..48));
    assert_eq!(folder.text("key.log").lines().count(), 1 + 2 * 48);
    assert_eq!(folder.listing(), ["away", "key", "key.cache", "key.log", "SEAL"]);
    assert_eq!(fs::read_dir(folder.path("away")).unwrap().count(), 2);
}

#[test]
fn a_signature_that_fails_its_check_is_spent_and_neither_recorded_nor_released() {
    let folder = Folder::with_key();
    let faulty = folder.open("key").signer(Machine::Faulty).unwrap();
    assert_matches!(sign_with(&faulty), Err(SignError::Key(_)));
    assert!(!folder.text("key.log").contains(" sign "));
    assert_eq!(folder.sign("key"), 1);
}

#[test]
fn an_open_store_notices_a_replaced_key() {
    let folder = Folder::with_key();
    let backup = ["key", "key.log"].map(|name| (name, folder.read(name)));
    let store = folder.open("key");
    store.reserve(2).unwrap();
    backup.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    assert_matches!(store.record(0, &[0; 32]), Err(FileError::Replaced { .. }));
    assert_matches!(store.reserve(1), Err(FileError::Replaced { .. }));

    let store = folder.open("key");
    FileStore::create(folder.path("other"), key(1), None).unwrap();
    fs::rename(folder.path("other"), folder.path("key")).unwrap();
    assert_matches!(store.reserve(1), Err(FileError::Replaced { .. }));
}

#[test]
fn a_split_hands_over_the_next_indices() {
    let folder = Folder::with_key();
    folder.sign("key");
    let (store, before) = (folder.open("key"), folder.read("key"));
    for (count, name) in [(0, "new"), (CAPACITY, "new"), (1, "key"), (1, "absent/new")] {
        assert!(store.split(count, folder.path(name), None).is_err());
    }
    assert!(store.split(1, folder.path("new"), Some(&folder.path("key.log"))).is_err());
    assert_eq!((folder.read("key"), folder.names().len()), (before.clone(), 4));

    let standby = store.split(2, folder.path("standby"), None).unwrap();
    assert_eq!(standby.verifying_key(), store.verifying_key());
    assert_eq!(folder.read("standby.cache"), folder.read("key.cache"));
    let after = folder.read("key");
    folder.write("key", before);
    assert_matches!(folder.refusal("key"), FileError::BehindLog { logged_next: 3, .. });
    folder.write("key", after);

    assert_eq!(["standby", "key", "standby"].map(|name| folder.sign(name)), [1, 3, 2]);
    assert_matches!(sign_with(&folder.signer("standby")), Err(SignError::Exhausted));
    assert_matches!(standby.advance(4, None), Err(FileError::PastEnd { end_index: 3, .. }));
}
