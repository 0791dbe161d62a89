//! Faults at every write and sync, alone and in pairs, each followed by every kind of power loss.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{format, string::String, vec::Vec};
use std::{fs, io};

use super::disk::{Disk, Handle, SystemDisk};
use super::{FileError, FileStore};
use crate::hazmat::{self, Derivation};
use crate::{Options, Store};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// The call fails and does nothing. A sync that fails drops its data for good, as on Linux.
    Fail,
    /// The call fails half done.
    Tear,
    /// The process dies before the call.
    Kill,
    /// The process dies in the middle of a write, or right after a sync.
    KillDuring,
}

/// What becomes of a write that no sync has covered.
#[derive(Clone, Copy, Debug)]
enum Fate {
    Kept,
    Lost,
    Torn,
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Sign,
    SignReservation,
    Advance,
    Split,
}

type Image = BTreeMap<PathBuf, Vec<u8>>;

/// The real files play the page cache, and this the medium behind it.
#[derive(Default)]
struct Medium {
    durable: Image,
    durable_names: BTreeSet<PathBuf>,
    unsynced: Vec<(PathBuf, usize, Vec<u8>)>,
    /// The fault to come, and the number of calls before it.
    plan: Option<(usize, Fault)>,
    killed: bool,
    syncs: usize,
}

fn apply(image: &mut Image, (path, offset, bytes): &(PathBuf, usize, Vec<u8>), fate: Fate) {
    let file = image.entry(path.clone()).or_default();
    let kept = match fate {
        Fate::Kept => bytes.len(),
        Fate::Torn => bytes.len() / 2,
        Fate::Lost => return,
    };
    file.resize(file.len().max(offset + bytes.len()), 0);
    file[*offset..][..bytes.len()].fill(0);
    file[*offset..][..kept].copy_from_slice(&bytes[..kept]);
}

impl Medium {
    fn next_fault(&mut self) -> Option<Fault> {
        if self.killed {
            return Some(Fault::Kill);
        }
        let (calls, fault) = self.plan.take()?;
        if calls > 0 {
            self.plan = Some((calls - 1, fault));
            return None;
        }
        self.killed = matches!(fault, Fault::Kill | Fault::KillDuring);
        Some(fault)
    }

    fn after_power_loss(&self, fate: Fate) -> Image {
        let mut image = self.durable.clone();
        self.unsynced.iter().for_each(|write| apply(&mut image, write, fate));
        image.retain(|path, _| matches!(fate, Fate::Kept) || self.durable_names.contains(path));
        image
    }
}

fn outcome(fault: Option<Fault>, path: &Path) -> Result<(), FileError> {
    fault.map_or(Ok(()), |_| Err(FileError::io("use", path)(io::Error::other("injected"))))
}

impl Disk for Mutex<Medium> {
    fn write(&self, handle: &Handle, offset: u64, bytes: &[u8]) -> Result<(), FileError> {
        let mut medium = self.lock().unwrap();
        let fault = medium.next_fault();
        let bytes = match fault {
            None => bytes,
            Some(Fault::Tear | Fault::KillDuring) => &bytes[..bytes.len() / 2],
            Some(Fault::Fail | Fault::Kill) => &[],
        };
        SystemDisk.write(handle, offset, bytes).unwrap();
        medium.unsynced.push((handle.path.clone(), offset as usize, bytes.to_vec()));
        outcome(fault, &handle.path)
    }

    fn sync(&self, handle: &Handle) -> Result<(), FileError> {
        let medium = &mut *self.lock().unwrap();
        medium.syncs += 1;
        let fault = medium.next_fault();
        let fate = match fault {
            None | Some(Fault::KillDuring) => Fate::Kept,
            Some(Fault::Fail) => Fate::Lost,
            Some(Fault::Tear) => Fate::Torn,
            Some(Fault::Kill) => return outcome(fault, &handle.path),
        };
        for write in medium.unsynced.extract_if(.., |write| write.0 == handle.path) {
            apply(&mut medium.durable, &write, fate);
        }
        outcome(fault, &handle.path)
    }

    fn sync_name(&self, path: &Path) -> Result<(), FileError> {
        let mut medium = self.lock().unwrap();
        outcome(medium.next_fault(), path)?;
        medium.durable_names.insert(path.into());
        Ok(())
    }

    /// Removals are never synced, so the medium keeps what it had.
    fn discard(&self, path: &Path) {
        if !self.lock().unwrap().killed {
            SystemDisk.discard(path);
        }
    }
}

/// A key, and the record of what its callers were told.
struct World {
    folder: PathBuf,
    pristine: Image,
    medium: Arc<Mutex<Medium>>,
    released: Vec<u64>,
    /// Every index below this one was signed with, skipped or handed over.
    spent: u64,
    has_standby: bool,
    story: String,
    _guard: tempfile::TempDir,
}

impl World {
    fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        let folder = guard.path().canonicalize().unwrap();
        let set = "XMSSMT-SHA2_20/4_256".parse().unwrap();
        let key = hazmat::key_from_seeds(set, &[7; 96], Derivation::Sp800_208, &Options::new());
        FileStore::create(folder.join("key"), key.unwrap(), None).unwrap();
        let _ = fs::remove_file(folder.join("key.cache"));
        let mut world = Self {
            folder,
            pristine: Image::new(),
            medium: Arc::default(),
            released: Vec::new(),
            spent: 0,
            has_standby: false,
            story: String::new(),
            _guard: guard,
        };
        world.pristine =
            world.files().map(|path| (path.clone(), fs::read(path).unwrap())).collect();
        world.restart();
        world
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path())
    }

    fn restart(&mut self) {
        (self.released, self.spent, self.has_standby) = (Vec::new(), 0, false);
        self.story.clear();
        self.boot(self.pristine.clone());
    }

    fn boot(&self, image: Image) {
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

    fn open(&self) -> FileStore {
        let store = FileStore::open(self.folder.join("key"));
        let mut store = store.unwrap_or_else(|error| panic!("{error} after {}", self.story));
        store.disk = self.medium.clone();
        store
    }

    /// Runs one process. False if it ended before the fault's turn.
    fn run(&mut self, operation: Operation, plan: Option<(usize, Fault)>) -> bool {
        self.story += &format!("{operation:?} with {plan:?}; ");
        self.medium.lock().unwrap().plan = plan;
        let result = self.perform(operation);
        let mut medium = self.medium.lock().unwrap();
        medium.killed = false;
        let struck = plan.is_some() && medium.plan.take().is_none();
        assert!(struck || result.is_ok(), "{result:?} after {}", self.story);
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
        }
        Ok(())
    }

    /// The key is ready to sign, beyond everything given out, and its log would catch a backup.
    fn check(&self) {
        let (story, status) = (&self.story, self.open().status().unwrap());
        assert!(status.obstacle.is_none(), "{status:?} after {story}");
        assert!(status.next_index >= self.spent, "{status:?} after {story}");
        match FileStore::open(self.folder.join("standby")) {
            Ok(standby) => {
                let theirs = standby.status().unwrap();
                assert!(theirs.end_index <= status.next_index, "{theirs:?} after {story}");
                assert!(theirs.obstacle.is_none() || !self.has_standby, "{theirs:?} after {story}");
                let range = theirs.next_index..theirs.end_index;
                assert!(!self.released.iter().any(|index| range.contains(index)), "{story}");
            }
            Err(error) => assert!(!self.has_standby, "{error} after {story}"),
        }
        let key = self.folder.join("key");
        let state = super::format::Contents::decode(&self.pristine[&key], &key).unwrap().state;
        let logged = super::log::Log::find(&key, &state, &state.identity()).logged_next();
        assert!(logged >= self.spent, "the log is at {logged} after {story}");
    }

    fn check_with_every_power_loss(&mut self) {
        self.check();
        let medium = std::mem::take(&mut *self.medium.lock().unwrap());
        let mut seen = Vec::new();
        for fate in [Fate::Kept, Fate::Lost, Fate::Torn] {
            let image = medium.after_power_loss(fate);
            if !seen.contains(&image) {
                self.story += &format!("power loss, {fate:?}; ");
                self.boot(image.clone());
                self.check();
                seen.push(image);
            }
        }
    }
}

/// Calls `case` with each fault at each call, until it reports that the fault was not reached.
fn for_every_fault(mut case: impl FnMut(Option<(usize, Fault)>) -> bool) {
    for fault in [Fault::Fail, Fault::Tear, Fault::Kill, Fault::KillDuring] {
        let calls = (0..).take_while(|&call| case(Some((call, fault)))).count();
        assert!(calls >= 7, "an update is five calls, and its log line two");
    }
}

fn survives_faults(operation: Operation) {
    let mut world = World::new();
    for_every_fault(|first| {
        world.restart();
        world.run(Operation::Sign, None);
        let struck = world.run(operation, first);
        world.check_with_every_power_loss();

        for power_loss_between in [false, true] {
            for_every_fault(|second| {
                world.restart();
                world.run(Operation::Sign, None);
                world.run(operation, first);
                if power_loss_between {
                    let image = world.medium.lock().unwrap().after_power_loss(Fate::Torn);
                    world.story += "power loss; ";
                    world.boot(image);
                }
                let struck = world.run(Operation::Sign, second);
                world.check_with_every_power_loss();
                struck
            });
        }
        struck
    });
}

#[test]
fn signing_survives_faults() {
    survives_faults(Operation::Sign);
}

#[test]
fn reservations_survive_faults() {
    survives_faults(Operation::SignReservation);
}

#[test]
fn advancing_survives_faults() {
    survives_faults(Operation::Advance);
}

#[test]
fn splitting_survives_faults() {
    survives_faults(Operation::Split);
}

#[test]
fn a_failed_split_leaves_no_files() {
    let mut world = World::new();
    for call in 0.. {
        world.restart();
        if !world.run(Operation::Split, Some((call, Fault::Tear))) {
            break;
        }
        assert_eq!(world.files().count(), 2, "{}", world.story);
    }
    assert_eq!(world.files().count(), 4);
}

#[test]
fn a_reservation_syncs_its_log_at_the_start_and_the_end() {
    let mut world = World::new();
    world.run(Operation::SignReservation, None);
    let medium = world.medium.lock().unwrap();
    assert_eq!((medium.syncs, medium.unsynced.len()), (3 + 2, 0));
}
