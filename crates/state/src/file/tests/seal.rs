//! What the seal stops, and what it lets pass.

use std::fs;

use super::folder::{Folder, assert_matches};
use super::{FileStore, import};
use crate::Store;
use crate::file::{FileError, SealFault, is_seal};
use crate::toy::key;

fn fault(folder: &Folder, name: &str) -> (SealFault, u64) {
    match folder.refusal(name) {
        FileError::Unsealed { fault, lowest, .. } => (fault, lowest),
        other => panic!("{other:?} is not about the seal"),
    }
}

/// The rounds follow each other within one step of the file system's clock, and reuse inodes.
#[test]
fn a_restored_folder_refuses_however_its_files_come_back() {
    let folder = Folder::with_key();
    for round in 0..30 {
        let (backup, start) = (folder.backup(), folder.status("key").next_index);
        let spent = start + 1 + round % 3;
        (start..spent).for_each(|index| assert_eq!(folder.sign("key"), index));
        if round % 2 == 0 {
            folder.names().iter().for_each(|name| folder.remove(name));
        }
        folder.restore(&backup);
        assert_eq!(fault(&folder, "key"), (SealFault::Copied, start));
        let split = folder.open("key").split(1, folder.path("new"), None);
        assert_matches!(split, Err(FileError::Unsealed { .. }));
        folder.open("key").advance(spent, None).unwrap();
    }
}

#[test]
fn a_split_is_not_undone_by_a_restore() {
    let folder = Folder::with_key();
    let backup = folder.backup();
    folder.open("key").split(5, folder.path("standby"), None).unwrap();
    folder.restore(&backup);
    assert_eq!(fault(&folder, "key").0, SealFault::Copied);
    assert_eq!(folder.sign("standby"), 0);
}

#[test]
fn a_seal_that_stays_is_ahead_of_a_restored_key_and_bounds_its_advance() {
    let folder = Folder::with_key();
    let backup = ["key", "key.log"].map(|name| (name, folder.read(name)));
    folder.open("key").reserve(7).unwrap();
    backup.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    for lose_log in [false, true] {
        if lose_log {
            folder.remove("key.log");
        }
        assert_eq!(fault(&folder, "key"), (SealFault::Ahead, 7));
        for new_log in [None, Some(folder.path("new.log"))] {
            let advanced = folder.open("key").advance(6, new_log.as_deref());
            assert_matches!(advanced, Err(FileError::Backwards { lowest: 7, .. }));
        }
    }
    folder.open("key").advance(7, None).unwrap();
    assert_eq!(folder.sign("key"), 7);
}

#[test]
fn a_missing_or_damaged_seal_refuses_until_one_advance() {
    let folder = Folder::with_key();
    let seal = folder.status("key").seal;
    assert!(is_seal(&fs::read(&seal).unwrap()));
    fs::remove_file(&seal).unwrap();
    assert_eq!(fault(&folder, "key"), (SealFault::Missing, 0));
    folder.open("key").advance(0, None).unwrap();
    assert_eq!(folder.sign("key"), 0);

    let intact = fs::read(&seal).unwrap();
    for length in 0..intact.len() - 1 {
        fs::write(&seal, &intact[..length]).unwrap();
        assert_eq!(fault(&folder, "key"), (SealFault::Damaged, 1));
    }
    assert_matches!(folder.open("key").advance(1, Some(&seal)), Err(FileError::Exists { .. }));
    folder.open("key").advance(1, None).unwrap();
    assert_eq!(folder.sign("key"), 1);
}

#[test]
fn a_copy_refuses_and_once_vouched_for_takes_over_from_its_original() {
    let (original, copy) = (Folder::with_key(), Folder::empty());
    copy.restore(&original.backup());
    assert_eq!(fault(&copy, "key"), (SealFault::Copied, 0));
    assert_eq!(original.sign("key"), 0);
    assert_matches!(copy.refusal("key"), FileError::BehindLog { logged_next: 1, .. });
    assert_matches!(copy.open("key").advance(0, None), Err(FileError::Backwards { .. }));

    copy.open("key").advance(1, None).unwrap();
    assert_eq!(fault(&original, "key").0, SealFault::Missing);
    assert_eq!(copy.sign("key"), 1);
}

#[test]
fn an_original_that_was_swapped_for_its_copy_refuses_too() {
    let (folder, aside) = (Folder::with_key(), Folder::empty());
    let backup = folder.backup();
    for name in folder.names() {
        fs::rename(folder.path(&name), aside.path(&name)).unwrap();
    }
    folder.restore(&backup);
    assert_eq!(fault(&folder, "key").0, SealFault::Copied);
    folder.open("key").advance(0, None).unwrap();
    assert_eq!(fault(&aside, "key").0, SealFault::Rival);
    assert_eq!(folder.sign("key"), 0);
}

#[test]
fn an_originals_log_that_cannot_be_read_is_not_taken_for_none() {
    for with_log in [true, false] {
        let (original, copy) = (Folder::with_key(), Folder::empty());
        copy.restore(&original.backup());
        // A folder in its place is a log that exists and that nobody can read, not even root.
        original.remove("key.log");
        fs::create_dir(original.path("key.log")).unwrap();
        if !with_log {
            copy.remove("key.log");
        }
        let refusal = copy.refusal("key").to_string();
        assert!(refusal.contains(original.path("key.log").to_str().unwrap()), "{refusal}");
        assert_eq!(copy.open("key").advance(0, None).unwrap_err().to_string(), refusal);
        let new_log = (!with_log).then(|| copy.path("new.log"));
        let abandoned = copy.open("key").vouch(9, new_log.as_deref(), true);
        assert_matches!(abandoned, Ok(Some(FileError::LogLeftOpen { .. })));
        assert_eq!(copy.sign("key"), 9);
    }
}

#[test]
fn a_log_in_utf16_is_named_and_not_taken_for_an_empty_one() {
    let folder = Folder::with_key();
    let backup = folder.read("key");
    folder.sign("key");
    let log = folder.text("key.log");
    folder.write("key", backup);
    fs::remove_file(folder.status("key").seal).unwrap();
    for text in [format!("\u{feff}{log}"), log.clone()] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            folder.write("key.log", Vec::from_iter(text.encode_utf16().flat_map(to_bytes)));
            assert_matches!(folder.refusal("key"), FileError::LogInUtf16 { .. });
            assert_matches!(folder.open("key").advance(0, None), Err(FileError::LogInUtf16 { .. }));
        }
    }
    folder.write("key.log", log.replace('\n', "\r"));
    assert_matches!(folder.refusal("key"), FileError::BehindLog { logged_next: 1, .. });
}

#[test]
fn a_restore_from_before_a_change_of_log_finds_no_seal() {
    let folder = Folder::with_key();
    let backup = ["key", "key.log"].map(|name| (name, folder.read(name)));
    folder.open("key").advance(0, Some(&folder.path("second"))).unwrap();
    assert_eq!(folder.sign("key"), 0);
    backup.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    assert_eq!(fault(&folder, "key").0, SealFault::Missing);
}

#[test]
fn an_advance_is_bounded_by_the_logs_that_followed_a_closed_one() {
    let folder = Folder::with_key();
    let (backup, advance) =
        (folder.read("key"), |to, log| folder.open("key").advance(to, Some(&folder.path(log))));
    advance(0, "second").unwrap();
    advance(0, "third").unwrap();
    assert_eq!(folder.sign("key"), 0);
    folder.write("key", backup);
    assert_matches!(advance(0, "fourth"), Err(FileError::Backwards { lowest: 1, .. }));
}

#[test]
fn a_key_is_imported_into_a_folder_once() {
    let folder = Folder::empty();
    import(folder.path("key"), key(0), 3).unwrap();
    let refuses = |name, next| {
        let before = folder.backup();
        assert_matches!(import(folder.path(name), key(0), next), Err(FileError::Twin { .. }));
        assert_eq!(folder.backup(), before);
    };
    [0, 3, 100].into_iter().for_each(|next| refuses("again", next));
    assert_eq!(folder.sign("key"), 3);
    // The seal alone still shows that the key has signed here.
    ["key", "key.log", "key.cache"].into_iter().for_each(|name| folder.remove(name));
    refuses("again", 3);
    refuses("key", 3);
    import(folder.path("other"), key(1), 3).unwrap();

    let racing = Folder::empty();
    let outcomes = std::thread::scope(|scope| {
        let start = |name| scope.spawn(move || import(name, key(0), 0).is_ok());
        ["a", "b", "c"].map(|name| start(racing.path(name))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(outcomes.iter().filter(|&&is_ok| is_ok).count(), 1);
}

#[test]
fn keys_that_share_a_log_have_a_seal_each() {
    let folder = Folder::with_key();
    FileStore::create(folder.path("other"), key(1), None).unwrap();
    folder.open("other").advance(0, Some(&folder.path("key.log"))).unwrap();
    assert_eq!(["key", "other", "key", "other"].map(|name| folder.sign(name)), [0, 0, 1, 1]);
}

#[cfg(unix)]
#[test]
fn a_seal_has_the_logs_access_and_a_link_to_one_does_not_count() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with_key();
    let seal = folder.status("key").seal;
    for (log_mode, seal_mode) in [(0o600, 0o644), (0o770, 0o664)] {
        fs::set_permissions(folder.path("key.log"), PermissionsExt::from_mode(log_mode)).unwrap();
        folder.sign("key");
        assert_eq!(seal.metadata().unwrap().permissions().mode() & 0o777, seal_mode);
    }
    fs::rename(&seal, folder.path("elsewhere")).unwrap();
    symlink(folder.path("elsewhere"), &seal).unwrap();
    assert_eq!(fault(&folder, "key").0, SealFault::Copied);
}
