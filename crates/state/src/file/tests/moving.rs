//! A key that moves, and a key that changes its log.

use std::fs;

use super::FileStore;
use super::folder::{Folder, assert_matches};
use crate::file::FileError;
use crate::toy::key;

#[test]
fn a_key_keeps_its_log_when_it_is_renamed_moved_or_copied() {
    let folder = Folder::with_key();
    let rename = |from: &str, to: &str| fs::rename(folder.path(from), folder.path(to)).unwrap();
    rename("key", "renamed");
    assert_eq!(folder.sign("renamed"), 0);
    assert_eq!(folder.status("renamed").log, folder.path("key.log"));
    for name in folder.names().iter().filter(|name| name.starts_with("key.log")) {
        rename(name, &name.replace("key", "renamed"));
    }
    assert_eq!(folder.sign("renamed"), 1);
    rename("renamed", "third");
    assert_eq!(folder.status("third").log, folder.path("renamed.log"));

    folder.write("copy", folder.read("third"));
    folder.write("copy.log", folder.read("renamed.log"));
    assert_eq!(folder.sign("third"), 2);
    assert_matches!(folder.refusal("copy"), FileError::BehindLog { logged_next: 3, .. });
}

#[test]
fn a_log_can_live_elsewhere_and_move() {
    let (folder, volume) = (Folder::empty(), Folder::empty());
    let store = FileStore::create(folder.path("key"), key(0), Some(&volume.path("old"))).unwrap();
    assert_eq!(folder.sign("key"), 0);
    assert_eq!(folder.names(), ["key", "key.cache"]);
    let backup = folder.read("key");

    volume.write("notes", "valuable");
    for taken in [volume.path("notes"), folder.path("key")] {
        assert_matches!(store.advance(1, Some(&taken)), Err(FileError::Exists { .. }));
    }
    store.advance(1, Some(&volume.path("old"))).unwrap();
    assert_matches!(folder.status("key").obstacle, None);
    store.advance(1, Some(&volume.path("new"))).unwrap();
    assert_eq!(folder.sign("key"), 1);
    assert_eq!(volume.text("new").lines().count(), 4);

    folder.write("key", backup);
    assert_matches!(folder.refusal("key"), FileError::LogClosed { .. });
    for closed in [None, Some(volume.path("old"))] {
        let reopened = folder.open("key").advance(1, closed.as_deref());
        assert_matches!(reopened, Err(FileError::LogClosed { .. }));
    }
    let advance = |to| folder.open("key").advance(to, Some(&volume.path("new")));
    assert_matches!(advance(1), Err(FileError::Backwards { lowest: 2, .. }));
    advance(2).unwrap();
    assert_eq!(folder.sign("key"), 2);
}

#[test]
fn a_backup_does_not_go_on_in_a_log_that_was_closed_in_turn() {
    let folder = Folder::with_key();
    let advance = |to, log| folder.open("key").advance(to, Some(&folder.path(log)));
    let (backup, old_log) = (folder.read("key"), folder.read("key.log"));
    advance(0, "second").unwrap();
    assert_eq!(folder.sign("key"), 0);
    advance(1, "third").unwrap();
    assert_eq!(folder.sign("key"), 1);

    for first_log in [old_log, Vec::new(), folder.read("key.log")] {
        folder.write("key", &backup);
        folder.write("key.log", first_log);
        let Err(FileError::LogClosed { log, .. }) = advance(1, "second") else {
            panic!("index 1 would sign again");
        };
        assert_eq!((log, folder.read("key")), (folder.path("second"), backup.clone()));
    }
    advance(2, "third").unwrap();
    // The latest key may return to a log that it closed.
    advance(2, "second").unwrap();
    assert_eq!(folder.sign("key"), 2);
}

#[test]
fn an_old_log_that_cannot_be_closed_is_named() {
    let folder = Folder::with_key();
    let old = folder.path("key.log");
    let move_to = |name, abandon| folder.open("key").move_log(0, &folder.path(name), abandon);
    let before = folder.read("key");

    folder.remove("key.log");
    let danger = move_to("second", false).unwrap().unwrap();
    assert!(matches!(&danger, FileError::LogLeftOpen { log, .. } if *log == old), "{danger}");
    assert!(move_to("third", false).unwrap().is_none());

    // A folder in its place is a log that exists and that nobody can read, not even root.
    folder.write("key", &before);
    fs::create_dir(&old).unwrap();
    assert_matches!(move_to("fourth", false), Err(FileError::LogLeftOpen { .. }));
    assert_matches!(
        folder.open("key").advance(0, Some(&folder.path("fourth"))),
        Err(FileError::LogLeftOpen { .. })
    );
    assert!(folder.read("key") == before && !folder.path("fourth").exists());
    assert_matches!(move_to("fourth", true), Ok(Some(FileError::LogLeftOpen { .. })));
    assert_eq!(folder.sign("key"), 0);
}

#[test]
fn a_closed_log_stays_closed_without_any_one_line() {
    let folder = Folder::with_key();
    folder.sign("key");
    let backup = folder.read("key");
    folder.open("key").advance(1, Some(&folder.path("second"))).unwrap();
    folder.write("key", backup);
    let log = folder.text("key.log");
    for (at, line) in log.match_indices('\n').map(|(end, _)| (end, log[..end].lines().last())) {
        folder.write("key.log", [&log[..at - line.unwrap().len()], &log[at..]].concat());
        assert_matches!(folder.refusal("key"), FileError::LogClosed { .. });
    }
}
