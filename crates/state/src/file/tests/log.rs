//! What the log stops: restored backups and copies, also when it is damaged.

use std::sync::Barrier;

use super::folder::{Folder, assert_matches, sign_with};
use super::{FileStore, import};
use crate::file::FileError;
use crate::toy::key;
use crate::{SignError, Store};

#[test]
fn a_restored_backup_refuses_until_it_is_advanced() {
    let folder = Folder::with_key();
    let backup = folder.read("key");
    let signer = folder.signer("key");
    let reserved = signer.store().reserve(10).unwrap();
    signer.store().record(reserved.start, &[0; 32]).unwrap();

    folder.write("key", backup);
    assert_matches!(signer.store().record(1, &[0; 32]), Err(FileError::BehindLog { .. }));
    let refusal = folder.refusal("key");
    assert_matches!(refusal, FileError::BehindLog { next_index: 0, logged_next: 10, .. });
    let store = folder.open("key");
    assert_matches!(store.split(1, folder.path("new"), None), Err(FileError::BehindLog { .. }));
    for new_log in [None, Some(folder.path("new.log"))] {
        let advanced = store.advance(9, new_log.as_deref());
        assert_matches!(advanced, Err(FileError::Backwards { lowest: 10, .. }));
    }
    store.advance(10, None).unwrap();
    assert_eq!(folder.sign("key"), 10);
    assert_eq!(folder.listing(), ["key", "key.cache", "key.log", "SEAL"]);
}

#[test]
fn a_missing_or_foreign_log_refuses_until_it_is_restarted() {
    let folder = Folder::with_key();
    folder.sign("key");
    folder.remove("key.log");
    assert_matches!(folder.refusal("key"), FileError::LogMissing { next_index: 1, .. });
    folder.open("key").advance(1, None).unwrap();
    assert_eq!(folder.sign("key"), 1);

    import(folder.path("other"), key(1), 500).unwrap();
    for (next, log) in [(2, Vec::new()), (3, folder.read("other.log"))] {
        folder.write("key.log", log);
        assert_matches!(folder.refusal("key"), FileError::LogUnreadable { .. });
        folder.open("key").advance(next, None).unwrap();
        assert_eq!(folder.sign("key"), next);
    }
    folder.write("key.log", folder.read("other"));
    assert_matches!(folder.open("key").advance(9, None), Err(FileError::Exists { .. }));
    assert_eq!(folder.read("key.log"), folder.read("other"));
}

#[test]
fn torn_and_foreign_lines_neither_block_nor_hide_the_mark() {
    let folder = Folder::with_key();
    let backup = folder.read("key");
    folder.sign("key");
    let (current, log) = (folder.read("key"), folder.text("key.log"));
    let torn = &log.lines().last().unwrap()[..100];
    let mut logs = vec![log.replace('\n', "\r\n"), log.trim_end().into(), log.clone() + torn];
    logs.extend([950, 1024, 100_000].map(|length| log.clone() + &"x".repeat(length)));
    logs.extend([log.clone() + &"\0".repeat(5000), log.clone() + &"note next=99\n".repeat(500)]);
    for log in logs {
        folder.write("key", &backup);
        assert_eq!(logged_next(&folder, log.as_bytes()), Some(1));
        folder.write("key", &current);
        folder.open("key").advance(1, None).unwrap();
        assert_eq!(folder.sign("key"), 1);
        assert!(folder.text("key.log").starts_with(&log));
        folder.write("key", &current);
        assert_matches!(folder.refusal("key"), FileError::BehindLog { logged_next: 2, .. });
    }
}

/// What the log alone, with no seal to help it, tells a backup from before its last event.
fn logged_next(folder: &Folder, log: &[u8]) -> Option<u64> {
    let _ = std::fs::remove_file(folder.status("key").seal);
    folder.write("key.log", log);
    match folder.status("key").obstacle {
        Some(FileError::BehindLog { logged_next, .. }) => Some(logged_next),
        _ => None,
    }
}

#[test]
fn no_damaged_line_loses_a_mark() {
    type Event = fn(&Folder);
    let events: [(Event, u64); 3] = [
        (|folder| assert_eq!(folder.sign("key"), 1), 2),
        (|folder| drop(folder.open("key").split(8, folder.path("new"), None).unwrap()), 9),
        (|folder| folder.open("key").advance(70, None).unwrap(), 70),
    ];
    for (event, mark) in events {
        let folder = Folder::with_key();
        let backup = folder.read("key");
        folder.sign("key");
        event(&folder);
        folder.write("key", backup);
        let log = folder.text("key.log");
        for line in log.split_inclusive('\n') {
            let zeros = "\0".repeat(line.len());
            for damaged in ["", "garbage\n", &zeros, &line.replacen("next=", "next=0", 1)] {
                let log = log.replace(line, damaged);
                assert_eq!(logged_next(&folder, log.as_bytes()), Some(mark), "{log}");
            }
        }
    }
}

/// The first release wrote each mark once. This is its log without the lines that came later.
#[test]
fn no_changed_byte_loses_the_mark_of_an_older_log() {
    let folder = Folder::with_key();
    let backup = folder.read("key");
    assert_eq!([folder.sign("key"), folder.sign("key")], [0, 1]);
    let after_signing = folder.text("key.log");
    folder.open("key").split(8, folder.path("new"), None).unwrap();
    let after_splitting = folder.text("key.log");
    folder.write("key", backup);
    FileStore::create(folder.path("other"), key(1), None).unwrap();
    folder.sign("other");

    for (log, mark) in [(after_signing, 2), (after_splitting, 10)] {
        let is_old = |line: &&str| !line.contains(" reserve ") && !line.contains(" mark ");
        let log: String = log.split_inclusive('\n').filter(is_old).collect();
        // From the end of the line before, in steps that still reach every field.
        let start = log.trim_end().rfind('\n').unwrap();
        let positions = (start..log.len()).step_by(5).chain([log.len() - 26, log.len() - 1]);
        for (position, byte) in positions.zip([b'7', b'\n', 0, 0xff, b' '].into_iter().cycle()) {
            let mut damaged = log.clone().into_bytes();
            damaged[position] = byte;
            if position % 2 == 0 {
                damaged.extend(folder.read("other.log"));
            }
            assert_eq!(logged_next(&folder, &damaged), Some(mark), "{}", damaged.escape_ascii());
        }
    }
}

#[test]
fn copies_that_share_a_log_never_share_an_index() {
    let folder = Folder::empty();
    FileStore::create(folder.path("key"), key(0), Some(&folder.path("shared"))).unwrap();
    let mut winner = "key";
    for index in 0..20 {
        let state = folder.read(winner);
        let start = Barrier::new(2);
        let outcomes = std::thread::scope(|scope| {
            let threads = ["key", "copy"].map(|name| {
                folder.write(name, &state);
                let (signer, start) = (folder.signer(name), &start);
                scope.spawn(move || {
                    start.wait();
                    sign_with(&signer)
                })
            });
            threads.map(|thread| thread.join().unwrap())
        });
        winner = match outcomes {
            [Ok(at), Err(SignError::Store(FileError::BehindLog { .. }))] if at == index => "key",
            [Err(SignError::Store(FileError::BehindLog { .. })), Ok(at)] if at == index => "copy",
            other => panic!("{other:?} at index {index}"),
        };
    }
}

#[test]
fn an_index_that_was_taken_and_never_signed_with_is_in_the_log() {
    let folder = Folder::with_key();
    let backup = folder.read("key");
    drop(folder.signer("key").sign_stream().unwrap());
    folder.write("key", backup);
    assert_matches!(folder.refusal("key"), FileError::BehindLog { logged_next: 1, .. });
}
