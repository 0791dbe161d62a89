//! A disk that fails as it is told to, and knows what a power loss would leave.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::draft::Draft;
use crate::file::FileError;
use crate::file::disk::{Disk, Handle, SystemDisk};
use crate::file::log_line::Line;
use crate::file::stamp::Stamp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// The call fails and does nothing. A sync that fails drops its data for good, as on Linux.
    Fail,
    /// The call fails half done.
    Tear,
    /// The process dies before the call.
    Kill,
    /// The process dies in the middle of a write, or right after a sync.
    KillDuring,
    /// The disk is full from this call on.
    Full,
}

/// What becomes of a write that no sync has covered.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fate {
    Kept,
    Lost,
    Torn,
}

pub(super) type Image = BTreeMap<PathBuf, Vec<u8>>;

/// The real files play the page cache, and this the medium behind it.
#[derive(Default)]
pub(super) struct Medium {
    pub(super) durable: Image,
    pub(super) durable_names: BTreeSet<PathBuf>,
    pub(super) unsynced: Vec<(PathBuf, usize, Vec<u8>)>,
    /// What a rename has put under these names, while the folder is not synced.
    pub(super) renamed: Image,
    /// The fault to come, and the number of calls before it.
    pub(super) plan: Option<(usize, Fault)>,
    pub(super) killed: bool,
    /// No write may make a file longer.
    pub(super) is_full: bool,
    pub(super) has_no_stamps: bool,
    pub(super) syncs: usize,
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
        self.is_full = fault == Fault::Full;
        Some(fault).filter(|_| !self.is_full)
    }

    pub(super) fn after_power_loss(&self, fate: Fate) -> Image {
        let mut image = self.durable.clone();
        self.unsynced.iter().for_each(|write| apply(&mut image, write, fate));
        if !matches!(fate, Fate::Lost) {
            image.extend(self.renamed.clone());
        }
        let is_named = |path: &Path| matches!(fate, Fate::Kept) && path.exists();
        image.retain(|path, _| self.durable_names.contains(path) || is_named(path));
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
        let grows = offset + bytes.len() as u64 > handle.len()?;
        let fault = if medium.is_full { grows.then_some(Fault::Fail) } else { fault };
        let bytes = match fault {
            None => bytes,
            Some(Fault::Tear | Fault::KillDuring) => &bytes[..bytes.len() / 2],
            Some(_) => &[],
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
            Some(_) => return outcome(fault, &handle.path),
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
        if let Some(content) = medium.renamed.remove(path) {
            medium.durable.insert(path.into(), content);
        }
        Ok(())
    }

    /// The draft's content is on record under its final name, which counts once it exists.
    fn publish(&self, draft: Draft, path: &Path) -> Result<(), FileError> {
        outcome(self.lock().unwrap().next_fault(), path)?;
        SystemDisk.publish(draft, path)
    }

    /// Only what was synced goes with the name, so a rename before the sync would show.
    fn rename(&self, from: &Path, to: &Path) -> Result<(), FileError> {
        let mut medium = self.lock().unwrap();
        let fault = medium.next_fault();
        if matches!(fault, None | Some(Fault::KillDuring)) {
            // The real call would make some file systems flush.
            let _ = std::fs::remove_file(to);
            SystemDisk.rename(from, to).unwrap();
            let content = medium.durable.remove(from).unwrap_or_default();
            medium.renamed.insert(to.into(), content);
        }
        outcome(fault, to)
    }

    /// A file keeps its stamp through a power loss, though the tests write it anew. So a seal gets
    /// the stamp that it describes, and an empty file gets a new one.
    fn stamp(&self, handle: &Handle) -> Result<Option<Stamp>, FileError> {
        static CLOCK: AtomicU64 = AtomicU64::new(1);
        let (mut medium, text) = (self.lock().unwrap(), handle.read(0, 512)?);
        if text.is_empty() {
            medium.durable.remove(&handle.path);
            medium.unsynced.retain(|write| write.0 != handle.path);
        }
        let now = CLOCK.fetch_add(1, Relaxed);
        let described = Line::split(&text).and_then(|line| line.stamp());
        Ok(described.or(Some(Stamp { inode: now, birth: now })).filter(|_| !medium.has_no_stamps))
    }

    /// Removals are never synced, so the medium keeps what it had.
    fn discard(&self, path: &Path) {
        if !self.lock().unwrap().killed {
            SystemDisk.discard(path);
        }
    }
}

/// Those that strike one call.
pub(super) const SINGLE_FAULTS: [Fault; 4] =
    [Fault::Fail, Fault::Tear, Fault::Kill, Fault::KillDuring];

pub(super) fn for_every_fault(case: impl FnMut(Option<(usize, Fault)>) -> bool) {
    for_each_of(&[&SINGLE_FAULTS[..], &[Fault::Full]].concat(), case);
}

/// Calls `case` with each fault at each call, until it reports that the fault was not reached.
pub(super) fn for_each_of(faults: &[Fault], mut case: impl FnMut(Option<(usize, Fault)>) -> bool) {
    for &fault in faults {
        let calls = (0..).take_while(|&call| case(Some((call, fault)))).count();
        assert!(calls >= 10, "an update is five calls, a seal three, and at least two follow");
    }
}
