//! The operations on a stored key.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::vec::Vec;

use super::create::{Names, absolute_log};
use super::disk::{Disk, Handle, SystemDisk, refuse_special, with_suffix};
use super::format::{Identity, KeyState, LogPlace};
use super::key_file::{Access, KeyFile};
use super::log::{self, Log};
use super::log_line::Event;
use super::{FileError, cache_file};
use crate::{Options, Signer, SigningKey, Store, VerifyingKey};

/// A key file with its log and cache. The [module](super) has an example.
///
/// It holds no secret, descriptor or lock between calls. Any number of threads and processes may
/// use one key at once, by any path or link, on a file system whose locks and syncs work.
pub struct FileStore {
    path: PathBuf,
    cache: PathBuf,
    verifying_key: VerifyingKey,
    identity: Identity,
    pub(super) disk: Arc<dyn Disk>,
    /// The highest next index that this store has made durable in the key.
    saved_next: AtomicU64,
    /// The highest mark that this store has made durable in the log.
    synced_mark: AtomicU64,
    /// The log, while lines of this store wait for a sync.
    unsynced_log: Mutex<Option<PathBuf>>,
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
    /// Where the cache is kept.
    pub cache: PathBuf,
    /// One of the file's two copies is damaged. The next update repairs it.
    pub damaged_copy: bool,
    /// Why the key would refuse to sign, other than having no index left.
    pub obstacle: Option<FileError>,
}

impl FileStore {
    /// Stores a new key as `path` (on Unix with mode 0600), with `path.cache` and a log at `log`
    /// or else `path.log`. It replaces nothing, and leaves nothing if it fails.
    pub fn create(
        path: impl AsRef<Path>,
        key: SigningKey,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        Self::create_at(path, key, 0, log)
    }

    pub(crate) fn create_at(
        path: impl AsRef<Path>,
        key: SigningKey,
        next_index: u64,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        let path = path.as_ref();
        let end_index = key.verifying_key().parameter_set().capacity();
        if next_index > end_index {
            return Err(FileError::PastEnd { path: path.into(), to: next_index, end_index });
        }
        let cache = key.cache_bytes();
        Self::write_new(
            Arc::new(SystemDisk),
            Names::new(path, log)?,
            key,
            next_index..end_index,
            cache,
        )
    }

    /// Whether [`create`](Self::create) would find its names free and be allowed to use them.
    /// Ask before a long key generation.
    pub fn check_vacant(path: impl AsRef<Path>, log: Option<&Path>) -> Result<(), FileError> {
        Names::new(path.as_ref(), log)?.check_vacant(&SystemDisk)
    }

    /// Opens a key, also one that cannot sign: [`status`](Self::status) says why not.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        refuse_special(path)?;
        let path = path.canonicalize().map_err(FileError::io("open", path))?;
        let file = KeyFile::lock(&path, Access::Read)?;
        let home = Log::find(&path, &file.state, &file.state.identity()).home;
        let cache = with_suffix(&home, cache_file::SUFFIX);
        Ok(Self::new(Arc::new(SystemDisk), path, cache, &file.state))
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifying_key
    }

    /// Reads the key and the end of its log, and changes nothing.
    pub fn status(&self) -> Result<Status, FileError> {
        let file = self.lock(Access::Read)?;
        let KeyState { next, end, .. } = file.state;
        let log = self.find_log(&file);
        let log_path = log.path.clone();
        let may_write = |_| Handle::open(&self.path, std::fs::File::options().write(true));
        Ok(Status {
            next_index: next,
            remaining: end - next,
            end_index: end,
            log: log_path,
            cache: self.cache.clone(),
            damaged_copy: file.damaged_copy,
            obstacle: self.admit(log, next).and_then(may_write).err(),
        })
    }

    /// Loads the secret, and returns a signer that keeps its state in this store.
    pub fn signer(self, options: Options) -> Result<Signer<Self>, FileError> {
        let key = self.lock(Access::Read)?.state.key;
        Ok(Signer::new(key, self, options))
    }

    /// Gives up the indices below `to`, and lets a key sign again that is behind its log or has
    /// lost it. `to` may be the present index, but not lower than that or than the log's.
    ///
    /// Without a log, only the caller can know that no index from `to` on was ever used.
    ///
    /// With `new_log` the key logs there from now on. The old log is closed if it can be written,
    /// so that a backup which still points to it refuses to sign. Such a backup advances only with
    /// a `new_log`, which should be the key's latest. A closed log is taken again only by a key
    /// whose present log is open and has come at least as far.
    ///
    /// ```no_run
    /// use tatu_xmss::file::{FileError, FileStore};
    ///
    /// let restored = FileStore::open("release.key")?;
    /// if let Some(FileError::BehindLog { logged_next, .. }) = restored.status()?.obstacle {
    ///     restored.advance(logged_next, None)?;
    /// }
    /// # Ok::<(), FileError>(())
    /// ```
    pub fn advance(&self, to: u64, new_log: Option<&Path>) -> Result<(), FileError> {
        let mut file = self.lock(Access::Write)?;
        let from = file.state.next;
        let mut log = self.find_log(&file);
        let mut lowest = from.max(log.logged_next()).max(self.saved_next.load(SeqCst));
        let new_log = new_log.map(absolute_log).transpose()?;
        let is_other = |a: &Path, b: &Path| a.canonicalize().ok() != b.canonicalize().ok();
        // A closed log knows nothing of later signatures, so its mark is no safe place to go on.
        if let Some(closed) = log.closed()
            && !new_log.as_deref().is_some_and(|path| is_other(path, closed))
        {
            return Err(FileError::LogClosed { log: closed.into(), next_index: from });
        }
        let mut left_log = None;
        if let Some(path) = new_log.clone() {
            file.state.log = LogPlace::fixed(&path)?;
            if log.mark().is_some() && is_other(&path, &log.path) {
                left_log = Some(log.path.clone());
            }
            let open_mark = log.mark().filter(|_| log.closed().is_none()).map(|mark| mark.next);
            log = Log::at(path, &self.path, &self.identity);
            // Only an open log can show what was signed after the new one was closed.
            if log.mark().is_some_and(|mark| mark.closed && open_mark < Some(mark.next)) {
                return Err(FileError::LogClosed { log: log.path, next_index: from });
            }
            lowest = lowest.max(log.logged_next());
        }
        if to < lowest {
            return Err(FileError::Backwards { path: self.path.clone(), to, lowest });
        }
        if to > file.state.end {
            return Err(FileError::PastEnd {
                path: self.path.clone(),
                to,
                end_index: file.state.end,
            });
        }

        let home = log.home.clone();
        let log = log.restart(new_log.is_some())?;
        self.save(&mut file, to, &home)?;
        self.log_durably(&log, &Event::Advance { from }, to)?;
        self.disk.sync_name(&log.path)?;
        if let Some(Ok(left)) = left_log.as_deref().map(log::open_to_append) {
            // A failing volume is a reason to change logs, so it must not prevent the change.
            let _ = self.log_durably(&left, &Event::Close { successor: &log.path }, to);
        }
        Ok(())
    }

    /// Moves the next `count` indices to a new key at `path`, for a standby signer.
    ///
    /// This key gives them up durably before the new one exists. A refusal spends nothing; a
    /// crash or a failed write may lose the indices, but never leaves them with both keys.
    ///
    /// ```no_run
    /// use tatu_xmss::file::FileStore;
    ///
    /// let standby = FileStore::open("release.key")?.split(5000, "standby.key", None)?;
    /// assert_eq!(standby.status()?.remaining, 5000);
    /// # Ok::<(), tatu_xmss::file::FileError>(())
    /// ```
    pub fn split(
        &self,
        count: u64,
        path: impl AsRef<Path>,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        let names = Names::new(path.as_ref(), log)?;
        names.check_vacant(&*self.disk)?;

        let mut file = self.lock(Access::Write)?;
        let (first, remaining) = (file.state.next, file.state.end - file.state.next);
        if !(1..=remaining).contains(&count) {
            return Err(FileError::SplitCount { path: self.path.clone(), count, remaining });
        }
        let own_log = self.spend(&mut file, count)?;
        self.log_durably(&own_log, &Event::Split { first, count }, first + count)?;

        let (indices, cache) = (first..first + count, self.load_cache());
        Self::write_new(self.disk.clone(), names, file.state.key, indices, cache)
    }

    fn new(disk: Arc<dyn Disk>, path: PathBuf, cache: PathBuf, state: &KeyState) -> Self {
        Self {
            path,
            cache,
            verifying_key: state.key.verifying_key().clone(),
            identity: state.identity(),
            disk,
            saved_next: AtomicU64::new(0),
            synced_mark: AtomicU64::new(0),
            unsynced_log: Mutex::new(None),
        }
    }

    fn write_new(
        disk: Arc<dyn Disk>,
        names: Names,
        key: SigningKey,
        Range { start, end }: Range<u64>,
        cache: Option<Vec<u8>>,
    ) -> Result<Self, FileError> {
        let state = KeyState { key, first: start, next: start, end, log: names.place.clone() };
        names.write(&*disk, &state)?;
        if let Some(cache) = cache {
            cache_file::save(&names.cache, &cache);
        }
        Ok(Self::new(disk, names.key, names.cache, &state))
    }

    fn lock(&self, access: Access) -> Result<KeyFile, FileError> {
        let file = KeyFile::lock(&self.path, access)?;
        if file.state.identity() != self.identity {
            return Err(FileError::Replaced { path: self.path.clone() });
        }
        Ok(file)
    }

    fn find_log(&self, file: &KeyFile) -> Log {
        Log::find(&self.path, &file.state, &self.identity)
    }

    /// Opens the log, unless it or this store's memory shows that the key has gone back.
    fn admit(&self, log: Log, next_index: u64) -> Result<Handle, FileError> {
        let log = log.admit(next_index)?;
        if next_index < self.saved_next.load(SeqCst) {
            return Err(FileError::Replaced { path: self.path.clone() });
        }
        Ok(log)
    }

    /// Durably takes `count` indices, which are left, if the log admits it. Returns the log.
    fn spend(&self, file: &mut KeyFile, count: u64) -> Result<Handle, FileError> {
        let log = self.find_log(file);
        let home = log.home.clone();
        let log = self.admit(log, file.state.next)?;
        self.save(file, file.state.next + count, &home)?;
        Ok(log)
    }

    fn save(&self, file: &mut KeyFile, next: u64, home: &Path) -> Result<(), FileError> {
        file.state.next = next;
        if let LogPlace::Beside { .. } = file.state.log {
            file.state.log = LogPlace::beside(home);
        }
        file.save(&*self.disk)?;
        self.saved_next.fetch_max(next, SeqCst);
        Ok(())
    }

    fn log_durably(&self, log: &Handle, event: &Event<'_>, next: u64) -> Result<(), FileError> {
        log::append(&*self.disk, log, &self.identity, event, next)?;
        self.disk.sync(log)?;
        self.synced_mark.fetch_max(next, SeqCst);
        Ok(())
    }
}

impl Store for FileStore {
    type Error = FileError;

    fn unused(&self) -> Result<Range<u64>, FileError> {
        let file = self.lock(Access::Read)?;
        Ok(file.state.next..file.state.end)
    }

    fn reserve(&self, count: u64) -> Result<Range<u64>, FileError> {
        let mut file = self.lock(Access::Write)?;
        let first = file.state.next;
        let count = count.min(file.state.end - first);
        if count > 0 {
            self.spend(&mut file, count)?;
        }
        Ok(first..first + count)
    }

    fn record(&self, index: u64, sha256: &[u8; 32]) -> Result<(), FileError> {
        let file = self.lock(Access::Write)?;
        let log = self.find_log(&file);
        let logged_next = log.logged_next();
        let log = self.admit(log, file.state.next)?;
        if index >= file.state.next {
            return Err(FileError::Replaced { path: self.path.clone() });
        }
        // Not the key's own index, which a killed writer may have left unsynced: a power loss
        // would then put the key behind its log.
        let next = logged_next.max(self.saved_next.load(SeqCst)).max(index + 1);
        let event = Event::Sign { index, sha256 };
        if index >= self.synced_mark.load(SeqCst) {
            return self.log_durably(&log, &event, next);
        }
        // A durable mark covers this index already, so a reservation costs one sync in all.
        log::append(&*self.disk, &log, &self.identity, &event, next)?;
        *self.unsynced_log.lock().unwrap_or_else(PoisonError::into_inner) = Some(log.path);
        Ok(())
    }

    fn load_cache(&self) -> Option<Vec<u8>> {
        cache_file::load(&self.cache)
    }

    fn save_cache(&self, bytes: &[u8]) {
        cache_file::save(&self.cache, bytes);
    }
}

impl Drop for FileStore {
    fn drop(&mut self) {
        let unsynced = self.unsynced_log.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(Ok(log)) = unsynced.as_deref().map(log::open_to_append) {
            let _ = self.disk.sync(&log);
        }
    }
}

impl fmt::Debug for FileStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileStore").field("path", &self.path).finish_non_exhaustive()
    }
}
