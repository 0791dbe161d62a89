//! A key on a failing disk, and the rules that must hold whatever happens to it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use super::medium::{Fate, Fault, Image, Medium};
use crate::Store;
use crate::file::format::{Contents, Format, KeyState};
use crate::file::log::Log;
use crate::file::log_line::{Mark, is_break};
use crate::file::seal::Seal;
use crate::file::tests::FileStore;
use crate::file::{FileError, SecretField};
use crate::toy::{Toy, key};

/// The store never looks into an encrypted secret.
pub(super) const CIPHERTEXT: &[u8] = b"an encrypted secret";

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Sign,
    SignReservation,
    Advance,
    Split,
    MoveLog,
    Encrypt,
}

/// A key, and the record of what its callers were told.
pub(super) struct World {
    pub(super) folder: PathBuf,
    pub(super) pristine: Image,
    pub(super) medium: Arc<Mutex<Medium>>,
    released: Vec<u64>,
    /// Every index below this one was signed with, skipped or handed over.
    spent: u64,
    has_standby: bool,
    /// The caller was told that the first log is still open.
    was_warned: bool,
    /// How the last process failed.
    pub(super) error: Option<FileError>,
    pub(super) story: String,
    _guard: tempfile::TempDir,
}

impl World {
    pub(super) fn new() -> Self {
        // These tests write thousands of files and never sync one, so memory is the quickest place.
        let guard = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let folder = guard.path().canonicalize().unwrap();
        FileStore::create(folder.join("key"), key(0), None).unwrap();
        let _ = fs::remove_file(folder.join("key.cache"));
        let mut world = Self {
            folder,
            pristine: Image::new(),
            medium: Arc::default(),
            released: Vec::new(),
            spent: 0,
            has_standby: false,
            was_warned: false,
            error: None,
            story: String::new(),
            _guard: guard,
        };
        world.pristine =
            world.files().map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        world.restart();
        world
    }

    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path())
    }

    pub(super) fn restart(&mut self) {
        (self.released, self.spent, self.has_standby) = (Vec::new(), 0, false);
        self.was_warned = false;
        self.story.clear();
        self.boot(self.pristine.clone());
    }

    pub(super) fn boot(&self, image: Image) {
        for path in self.files().filter(|path| !image.contains_key(path)) {
            fs::remove_file(path).unwrap();
        }
        for (path, bytes) in &image {
            // Truncating to nothing would make some file systems flush.
            let mut options = fs::File::options();
            let mut file = options.write(true).create(true).truncate(false).open(path).unwrap();
            io::Write::write_all(&mut file, bytes).unwrap();
            file.set_len(bytes.len() as u64).unwrap();
        }
        let durable_names = image.keys().cloned().collect();
        *self.medium.lock().unwrap() =
            Medium { durable: image, durable_names, ..Medium::default() };
    }

    pub(super) fn open(&self) -> FileStore {
        self.open_file("key").unwrap_or_else(|error| panic!("{error} after {}", self.story))
    }

    pub(super) fn open_file(&self, name: &str) -> Result<FileStore, FileError> {
        let mut store = FileStore::open(self.folder.join(name))?;
        store.files.disk = self.medium.clone();
        Ok(store)
    }

    /// Runs one process. False if it ended before the fault's turn.
    pub(super) fn run(&mut self, operation: Operation, plan: Option<(usize, Fault)>) -> bool {
        self.story += &format!("{operation:?} with {plan:?}; ");
        self.medium.lock().unwrap().plan = plan;
        let result = self.perform(operation);
        let mut medium = self.medium.lock().unwrap();
        (medium.killed, medium.is_full) = (false, false);
        let struck = plan.is_some() && medium.plan.take().is_none();
        assert!(struck || result.is_ok(), "{result:?} after {}", self.story);
        self.error = result.err();
        struck
    }

    fn perform(&mut self, operation: Operation) -> Result<(), FileError> {
        let store = self.open();
        let next = store.unused()?.start;
        match operation {
            Operation::Sign | Operation::SignReservation => {
                let count = if let Operation::Sign = operation { 1 } else { 3 };
                for index in store.reserve(count)? {
                    store.record(index, &[0; 32])?;
                    assert!(index >= self.spent, "{index} repeats after {}", self.story);
                    self.released.push(index);
                    self.spent = index + 1;
                }
            }
            Operation::Advance => {
                store.advance(next + 5, None)?;
                self.spent = next + 5;
            }
            Operation::Split => {
                self.spent = store.split(4, self.folder.join("standby"), None)?.unused()?.end;
                self.has_standby = true;
            }
            Operation::MoveLog => {
                let danger = store.move_log(next + 5, &self.folder.join("moved"), false)?;
                (self.spent, self.was_warned) = (next + 5, danger.is_some());
            }
            Operation::Encrypt => {
                store.replace_secret(SecretField::new(&key(0), Some(CIPHERTEXT)))?
            }
        }
        Ok(())
    }

    /// The key is ready to sign, beyond everything given out, and its log would catch a backup.
    pub(super) fn check(&self) {
        let (story, status) = (&self.story, self.open().status().unwrap());
        assert!(status.obstacle.is_none(), "{status:?} after {story}");
        assert!(status.next_index >= self.spent, "{status:?} after {story}");
        match self.open_file("standby") {
            Ok(standby) => {
                let theirs = standby.status().unwrap();
                assert!(theirs.end_index <= status.next_index, "{theirs:?} after {story}");
                assert!(theirs.obstacle.is_none() || !self.has_standby, "{theirs:?} after {story}");
                let range = theirs.next_index..theirs.end_index;
                assert!(!self.released.iter().any(|index| range.contains(index)), "{story}");
            }
            Err(error) => assert!(!self.has_standby, "{error} after {story}"),
        }
        self.check_backup_is_stopped(Log::find(&self.folder.join("key"), &self.backup()));
    }

    /// The seal has been replaced since any backup that lacks a spent
    /// index, so that backup's seal describes another file.
    pub(super) fn check_seal(&self) {
        let log = self.open().status().unwrap().log;
        let seal = Seal::read(&*self.medium, &log, self.backup().identity()).unwrap();
        assert!(seal.next >= self.spent, "the seal is at {} after {}", seal.next, self.story);
    }

    /// The log still catches a backup when its last intact line is lost.
    pub(super) fn check_without_last_line(&self) {
        let (identity, log) =
            (self.backup().identity(), fs::read(self.folder.join("key.log")).unwrap());
        let mut lines = Vec::from_iter(log.split_inclusive(is_break));
        lines.remove(
            lines.iter().rposition(|line| Mark::of_line(&identity, line).is_some()).unwrap(),
        );
        let damaged = tempfile::NamedTempFile::new().unwrap();
        fs::write(&damaged, lines.concat()).unwrap();
        self.check_backup_is_stopped(Log::at(damaged.path().into(), &self.folder, identity));
    }

    /// The key as it was made.
    pub(super) fn backup(&self) -> KeyState {
        let key = self.folder.join("key");
        Contents::decode(&Format::of::<Toy>(), &self.pristine[&key], &key).unwrap().state
    }

    fn check_backup_is_stopped(&self, log: Log) {
        let logged = log.logged_next();
        let is_stopped = logged >= self.spent || log.closed().is_some() || self.was_warned;
        assert!(is_stopped, "the log is at {logged} after {}", self.story);
    }

    /// Calls `check` now, and after each way in which the power could have failed now.
    pub(super) fn with_every_power_loss(&mut self, mut check: impl FnMut(&mut Self)) {
        let medium = std::mem::take(&mut *self.medium.lock().unwrap());
        let images = [Fate::Kept, Fate::Lost, Fate::Torn].map(|f| (f, medium.after_power_loss(f)));
        let told = (self.released.clone(), self.spent, self.was_warned);
        check(self);
        let mut seen = Vec::new();
        for (fate, image) in images {
            if !seen.contains(&image) {
                self.story += &format!("power loss, {fate:?}; ");
                self.boot(image.clone());
                (self.released, self.spent, self.was_warned) = told.clone();
                check(self);
                seen.push(image);
            }
        }
    }
}
