//! A key's file, log and cache, through its whole life.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tatu_xmss::file::{FileError, FileStore, Status, is_key_file, is_log};
use tatu_xmss::{Options, SignError, Signer, Store, hazmat};

use crate::key;

const CAPACITY: u64 = 1 << 20;
const MESSAGE: &[u8] = b"release 1.0";

macro_rules! assert_matches {
    ($value:expr, $pattern:pat) => {
        match $value {
            $pattern => {}
            other => panic!("{other:?} is not {}", stringify!($pattern)),
        }
    };
}

/// Options that count the progress reports, of which there are none unless a tree is built.
fn watched() -> (Options, Arc<AtomicU64>) {
    let reports = Arc::new(AtomicU64::new(0));
    let counter = reports.clone();
    let options = Options::new().progress(move |_| {
        counter.fetch_add(1, Relaxed);
        ControlFlow::Continue(())
    });
    (options, reports)
}

/// Signs, verifies, and returns the index.
fn sign_with(signer: &Signer<FileStore>) -> Result<u64, SignError<FileError>> {
    let signature = signer.sign(MESSAGE)?;
    signer.verifying_key().verify(MESSAGE, signature.as_bytes()).unwrap();
    Ok(signature.as_bytes()[..3].iter().fold(0, |index, &byte| index << 8 | u64::from(byte)))
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `key`, `key.log` and `key.cache`.
    fn with_key() -> Self {
        let folder = Self::empty();
        FileStore::create(folder.path("key"), key(0), None).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    fn open(&self, name: &str) -> FileStore {
        FileStore::open(self.path(name)).unwrap()
    }

    fn status(&self, name: &str) -> Status {
        self.open(name).status().unwrap()
    }

    fn signer(&self, name: &str) -> Signer<FileStore> {
        self.open(name).signer(Options::new()).unwrap()
    }

    fn sign(&self, name: &str) -> u64 {
        sign_with(&self.signer(name)).unwrap()
    }

    /// Why the key does not sign. Its status says the same, and the attempt changes nothing.
    fn refusal(&self, name: &str) -> FileError {
        let before = self.read(name);
        let Err(SignError::Store(error)) = sign_with(&self.signer(name)) else {
            panic!("the store did not refuse");
        };
        assert_eq!(self.status(name).obstacle.unwrap().to_string(), error.to_string());
        assert_eq!(self.read(name), before);
        error
    }
}

#[test]
fn a_key_signs_in_order_and_logs_each_file() {
    let folder = Folder::with_key();
    assert_eq!([folder.sign("key"), folder.sign("key")], [0, 1]);
    let status = folder.status("key");
    assert_eq!((status.next_index, status.remaining), (2, CAPACITY - 2));
    assert_eq!((status.end_index, status.log), (CAPACITY, folder.path("key.log")));
    assert_eq!(folder.names(), ["key", "key.cache", "key.log"]);

    let line = format!("Z sign index=1 sha256={} next=2 ", hex::encode(Sha256::digest(MESSAGE)));
    assert!(folder.text("key.log").lines().nth(2).unwrap().contains(&line));
    let contents = ["key", "key.cache", "key.log"].map(|name| folder.read(name));
    assert_eq!(contents.each_ref().map(|bytes| is_key_file(bytes)), [true, false, false]);
    assert_eq!(contents.each_ref().map(|bytes| is_log(bytes)), [false, false, true]);
}

#[test]
fn creation_replaces_nothing_and_leaves_nothing() {
    for taken in ["key", "key.log", "key.cache"] {
        let folder = Folder::empty();
        folder.write(taken, "precious");
        let path = folder.path("key");
        assert_matches!(FileStore::check_vacant(&path, None), Err(FileError::Exists { .. }));
        assert_matches!(FileStore::create(&path, key(0), None), Err(FileError::Exists { .. }));
        assert_eq!((folder.names(), folder.text(taken)), (vec![taken.into()], "precious".into()));
    }
    let folder = Folder::empty();
    let path = folder.path("key");
    for log in ["key", "key.cache", "absent/log", &"x/".repeat(1900)] {
        assert!(FileStore::create(&path, key(0), Some(&folder.path(log))).is_err());
    }
    let past_the_end = hazmat::create_store_at(&path, key(0), CAPACITY + 1, None);
    assert_matches!(past_the_end, Err(FileError::PastEnd { .. }));
    FileStore::check_vacant(&path, None).unwrap();
    assert!(folder.names().is_empty());
}

#[test]
fn the_last_index_signs_and_the_key_stays_exhausted() {
    let folder = Folder::empty();
    hazmat::create_store_at(folder.path("key"), key(0), CAPACITY - 1, None).unwrap();
    assert_eq!(folder.sign("key"), CAPACITY - 1);
    assert_matches!(sign_with(&folder.signer("key")), Err(SignError::Exhausted));
    let store = folder.open("key");
    assert_matches!(store.status(), Ok(Status { remaining: 0, obstacle: None, .. }));
    assert_eq!(store.verifying_key(), key(0).verifying_key());
    assert_matches!(store.advance(0, None), Err(FileError::Backwards { .. }));
    assert_matches!(store.advance(CAPACITY + 1, None), Err(FileError::PastEnd { .. }));
    assert!(store.reserve(u64::MAX).unwrap().is_empty());
}

#[test]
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
    assert!(refusal(&with_first_copy_changed(19, 2)).contains("format version 2"));
    assert!(refusal(&with_first_copy_changed(28, 1)[..4096]).contains("neither copy"));
    assert!(
        refusal(&[&intact[..4096], &folder.read("other")[4096..]].concat()).contains("different")
    );
    assert!(refusal(&folder.read("key.log")).contains("not an XMSS key file"));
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
    assert_eq!(folder.text("key.log").lines().count(), 49);
    assert_eq!(folder.names(), ["away", "key", "key.cache", "key.log"]);
    assert_eq!(fs::read_dir(folder.path("away")).unwrap().count(), 2);
}

#[test]
fn a_parallel_iterator_signs_with_the_cache_missing() {
    let folder = Folder::with_key();
    let options = Options::new();
    #[cfg(feature = "rayon")]
    let options = options.parallel(tatu_xmss::Strategy::Ots);
    let open = || folder.open("key").signer(options.clone()).unwrap();
    folder.remove("key.cache");
    let shared = open();
    let sign = |n: u64| if n % 4 == 1 { sign_with(&open()) } else { sign_with(&shared) }.unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let mut indices: Vec<_> = pool.install(|| (0..70).into_par_iter().map(sign).collect());
    indices.sort();
    assert_eq!(indices, Vec::from_iter(0..70));
}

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
    assert_eq!(folder.names(), ["key", "key.cache", "key.log"]);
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
fn a_missing_or_foreign_log_refuses_until_it_is_restarted() {
    let folder = Folder::with_key();
    folder.sign("key");
    folder.remove("key.log");
    assert_matches!(folder.refusal("key"), FileError::LogMissing { next_index: 1, .. });
    folder.open("key").advance(1, None).unwrap();
    assert_eq!(folder.sign("key"), 1);

    hazmat::create_store_at(folder.path("other"), key(1), 500, None).unwrap();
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
        folder.write("key.log", &log);
        folder.write("key", &backup);
        assert_matches!(folder.refusal("key"), FileError::BehindLog { logged_next: 1, .. });
        folder.write("key", &current);
        assert_eq!(folder.sign("key"), 1);
        assert!(folder.text("key.log").starts_with(&log));
        folder.write("key", &current);
        assert_matches!(folder.refusal("key"), FileError::BehindLog { logged_next: 2, .. });
    }
}

#[test]
fn a_key_keeps_its_log_when_it_is_renamed_moved_or_copied() {
    let folder = Folder::with_key();
    let rename = |from, to| fs::rename(folder.path(from), folder.path(to)).unwrap();
    rename("key", "renamed");
    assert_eq!(folder.sign("renamed"), 0);
    assert_eq!(folder.status("renamed").log, folder.path("key.log"));
    rename("key.log", "renamed.log");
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

    volume.write("notes", "precious");
    for taken in [volume.path("notes"), folder.path("key")] {
        assert_matches!(store.advance(1, Some(&taken)), Err(FileError::Exists { .. }));
    }
    store.advance(1, Some(&volume.path("old"))).unwrap();
    assert_matches!(folder.status("key").obstacle, None);
    store.advance(1, Some(&volume.path("new"))).unwrap();
    assert_eq!(folder.sign("key"), 1);
    assert_eq!(volume.text("new").lines().count(), 2);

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
fn a_split_hands_over_the_next_indices() {
    let folder = Folder::with_key();
    folder.sign("key");
    let (store, before) = (folder.open("key"), folder.read("key"));
    for (count, name) in [(0, "new"), (CAPACITY, "new"), (1, "key"), (1, "absent/new")] {
        assert!(store.split(count, folder.path(name), None).is_err());
    }
    assert!(store.split(1, folder.path("new"), Some(&folder.path("key.log"))).is_err());
    assert_eq!((folder.read("key"), folder.names().len()), (before.clone(), 3));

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

#[test]
fn a_bad_cache_is_rebuilt_and_never_changes_a_signature() {
    let folder = Folder::with_key();
    FileStore::create(folder.path("other"), key(1), None).unwrap();
    folder.sign("key");
    let stale = folder.read("key.cache");
    folder.open("key").advance(40_000, None).unwrap();
    folder.sign("key");
    let mut damaged = folder.read("key.cache");
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    let truncated = damaged[..middle].to_vec();

    folder.write("key.cache.123-0.tmp", "left by a kill");
    let caches = [stale, damaged, truncated, Vec::new(), folder.read("other.cache")];
    for (index, cache) in (40_001..).zip(caches.map(Some).into_iter().chain([None])) {
        match &cache {
            Some(cache) => folder.write("key.cache", cache),
            None => folder.remove("key.cache"),
        }
        let signature = folder.signer("key").sign(MESSAGE).unwrap();
        let expected = hazmat::sign_at(&key(0), index, MESSAGE, &Options::new()).unwrap();
        assert_eq!(signature.as_bytes(), expected.as_bytes());
        assert_ne!(Some(folder.read("key.cache")), cache);
    }
    assert_eq!(folder.names().len(), 6);

    folder.write("key.cache", folder.read("other"));
    folder.sign("key");
    assert_eq!(folder.read("key.cache"), folder.read("other"));
}

/// These files are never regenerated: every later version must open them.
#[test]
fn format_1_still_opens_and_its_cache_is_used() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let folder = Folder::empty();
    for name in ["fixture.key", "fixture.key.log", "fixture.key.cache", "message.sig"] {
        folder.write(name, fs::read(fixtures.join(name)).unwrap());
    }
    let store = folder.open("fixture.key");
    assert_eq!(store.verifying_key(), key(0).verifying_key());
    store.verifying_key().verify(MESSAGE, &folder.read("message.sig")).unwrap();
    assert_matches!(store.status(), Ok(Status { next_index: 1, damaged_copy: false, .. }));

    let builds_a_tree = |index| {
        let (options, reports) = watched();
        let signer = folder.open("fixture.key").signer(options).unwrap();
        assert_eq!(sign_with(&signer).unwrap(), index);
        reports.load(Relaxed) > 0
    };
    assert!(!builds_a_tree(1));
    folder.remove("fixture.key.cache");
    assert!(builds_a_tree(2));
}
