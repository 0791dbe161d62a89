//! The operations on a stored key.

mod advance;
mod create;
#[cfg(feature = "encryption")]
mod passphrase;
mod secret;
mod spend;

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use super::disk::{Disk, Handle, SystemDisk, refuse_special, with_suffix};
use super::format::{Format, KeyState, LogPlace};
use super::locked_key::LockedKey;
use super::locking::{Access, Locked};
use super::log::{self, Log, Writer};
use super::log_line::Identity;
use super::seal::{self, Seal};
use super::{FileError, SealFault, cache_file};
use crate::shared::Shared;
use crate::{StoredKey, draft};

/// A key file with its log, seal and cache. The [module](super) has an example.
///
/// It holds no secret, descriptor or lock between calls. Any number of threads and processes may
/// use one key at once, by any path or link, on a file system whose locks and syncs work.
pub struct FileStore<K: StoredKey> {
    verifying_key: K::VerifyingKey,
    pub(super) files: Files,
}

/// The part of a store that does not depend on the type of its key.
pub(super) struct Files {
    format: Format,
    path: PathBuf,
    cache: PathBuf,
    identity: Identity,
    pub(super) disk: Arc<dyn Disk>,
    /// The highest next index that this store has made durable in the key.
    saved_next: AtomicU64,
    /// The highest mark that this store has made durable in the log.
    synced_mark: AtomicU64,
    /// The log, while lines of this store wait for a sync.
    unsynced_log: Shared<Option<PathBuf>>,
    has_removed_drafts: AtomicBool,
}

/// The state of a stored key at one moment. [`FileStore::advance`] has an example.
#[derive(Debug)]
#[non_exhaustive]
pub struct Status {
    /// The index of the next signature.
    pub next_index: u64,
    /// How many signatures are left.
    pub remaining: u64,
    /// One more than the last index that this file may use.
    pub end_index: u64,
    /// Where the log is, or should be.
    pub log: PathBuf,
    /// Where the seal is, or should be.
    pub seal: PathBuf,
    /// Where the cache is kept.
    pub cache: PathBuf,
    /// One of the file's two copies is damaged. The next update repairs it.
    pub damaged_copy: bool,
    /// Why the key would refuse to sign, other than having no index left.
    pub obstacle: Option<FileError>,
}

impl<K: StoredKey> FileStore<K> {
    /// Opens a key, also one that cannot sign: [`status`](Self::status) says why not.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let (files, state) = Files::open(Format::of::<K>(), path.as_ref())?;
        Ok(Self { verifying_key: state.secret.public_key::<K>(), files })
    }

    /// The public key.
    pub fn verifying_key(&self) -> &K::VerifyingKey {
        &self.verifying_key
    }

    /// Reads the key, its seal and the end of its log, and changes nothing.
    pub fn status(&self) -> Result<Status, FileError> {
        self.files.status()
    }
}

impl<K: StoredKey> fmt::Debug for FileStore<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileStore").field("path", &self.files.path).finish_non_exhaustive()
    }
}

impl Files {
    fn new(format: Format, disk: Arc<dyn Disk>, path: PathBuf, home: &Path, key: Identity) -> Self {
        Self {
            format,
            cache: with_suffix(home, cache_file::SUFFIX),
            path,
            identity: key,
            disk,
            saved_next: AtomicU64::new(0),
            synced_mark: AtomicU64::new(0),
            unsynced_log: Shared::default(),
            has_removed_drafts: AtomicBool::new(false),
        }
    }

    fn open(format: Format, path: &Path) -> Result<(Self, KeyState), FileError> {
        refuse_special(path)?;
        let path = path.canonicalize().map_err(FileError::io("open", path))?;
        draft::remove_stale(&path);
        let file = LockedKey::lock(format, &path, Access::Read)?;
        let home = Log::find(&path, &file.state).home;
        Ok((
            Self::new(format, Arc::new(SystemDisk), path, &home, file.state.identity()),
            file.state,
        ))
    }

    fn status(&self) -> Result<Status, FileError> {
        let file = self.lock(Access::Read)?;
        let KeyState { next, end, .. } = file.state;
        let log = Log::find(&self.path, &file.state);
        let log_path = log.path.clone();
        let may_write = |(_, seal): (Writer, Seal)| {
            Handle::open(&self.path, File::options().write(true))?;
            seal.check_replaceable()
        };
        Ok(Status {
            next_index: next,
            remaining: end - next,
            end_index: end,
            seal: seal::path_beside(&log_path, &self.identity),
            log: log_path,
            cache: self.cache.clone(),
            damaged_copy: file.damaged_copy,
            obstacle: self.admit(log, next).and_then(may_write).err(),
        })
    }

    fn lock(&self, access: Access) -> Result<LockedKey, FileError> {
        let file = LockedKey::lock(self.format, &self.path, access)?;
        if file.state.identity() != self.identity {
            return Err(self.replaced());
        }
        Ok(file)
    }

    fn seal_beside(&self, log: &Path) -> Result<Seal, FileError> {
        Seal::read(&*self.disk, log, self.identity)
    }

    /// Opens the log for a new reservation, unless anything shows that the key may have gone back.
    fn admit(&self, log: Log, next_index: u64) -> Result<(Writer, Seal), FileError> {
        let seal = self.seal_beside(&log.path);
        // A seal that cannot be read at the former place shows nothing. Its log speaks for it.
        let former = log.former.as_ref().and_then(|former| self.seal_beside(&former.path).ok());
        let logged_next = next_index.max(log.logged_next());
        let seals = || seal.iter().chain(&former);
        let lowest = seals().map(|seal| seal.next).fold(logged_next, u64::max);
        let refuse =
            |seal: &Seal, fault| FileError::Unsealed { seal: seal.path.clone(), fault, lowest };

        // Whichever file has come furthest speaks first, so that advancing to its index is enough.
        let known_next = logged_next.max(self.saved_next.load(SeqCst));
        if let Some(ahead) = seals().find(|seal| seal.next > known_next) {
            return Err(refuse(ahead, SealFault::Ahead));
        }
        let (log, seal) = (self.admit_by_log(log, next_index)?, seal?);
        match (seal.fault, former) {
            (Some(fault), _) => Err(refuse(&seal, fault)),
            (_, Some(rival)) if rival.fault.is_none() => Err(refuse(&rival, SealFault::Rival)),
            _ => Ok((log, seal)),
        }
    }

    /// Opens the log, unless it or this store's memory shows that the key has gone back.
    fn admit_by_log(&self, log: Log, next_index: u64) -> Result<Writer, FileError> {
        let log = log.admit(next_index)?;
        if next_index < self.saved_next.load(SeqCst) {
            return Err(self.replaced());
        }
        Ok(log)
    }

    fn save(&self, file: &mut LockedKey, next: u64, home: &Path) -> Result<(), FileError> {
        file.state.next = next;
        if let LogPlace::Beside { .. } = file.state.log {
            file.state.log = LogPlace::beside(home);
        }
        file.save(&*self.disk)?;
        self.saved_next.fetch_max(next, SeqCst);
        Ok(())
    }

    fn replaced(&self) -> FileError {
        FileError::Replaced { path: self.path.clone() }
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        if let Some(path) = self.unsynced_log.with(Option::take)
            && let Ok(log) = Locked::log(&path, &log::appending(), Access::Write)
        {
            let _ = self.disk.sync(&log);
        }
    }
}
