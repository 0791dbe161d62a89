//! The operations on a stored key.

use std::boxed::Box;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::vec::Vec;

use super::create::Names;
use super::disk::{Disk, Handle, SystemDisk, refuse_special, with_suffix};
use super::format::{KeyState, LogPlace, StoredSecret};
use super::key_file::KeyFile;
use super::lock::{Access, Locked};
use super::log::{self, Log, Writer};
use super::log_line::{Event, Identity};
use super::{FileError, cache_file};
use crate::{Options, Signer, SigningKey, Store, VerifyingKey};

mod advance;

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
    /// Where the cache is kept.
    pub cache: PathBuf,
    /// One of the file's two copies is damaged. The next update repairs it.
    pub damaged_copy: bool,
    /// Why the key would refuse to sign, other than having no index left.
    pub obstacle: Option<FileError>,
}

impl FileStore {
    /// Stores a new key as `path` (on Unix with mode 0600), with `path.cache` and a log at `log`
    /// or else `path.log`. It replaces nothing, and leaves nothing if it fails. What a kill
    /// leaves is a whole key, or does not stop another attempt.
    pub fn create(
        path: impl AsRef<Path>,
        key: SigningKey,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        Self::create_at(path.as_ref(), key, 0, log, None)
    }

    /// With `encrypted`, the file holds that in place of the key's secret.
    #[doc(hidden)]
    pub fn create_at(
        path: &Path,
        key: SigningKey,
        next_index: u64,
        log: Option<&Path>,
        encrypted: Option<Vec<u8>>,
    ) -> Result<Self, FileError> {
        let end = key.verifying_key().parameter_set().capacity();
        if next_index > end {
            return Err(FileError::PastEnd { path: path.into(), to: next_index, end_index: end });
        }
        let (names, cache) = (Names::new(path, log)?, key.cache_bytes());
        let secret = match encrypted {
            Some(bytes) => StoredSecret::Encrypted(key.verifying_key().clone(), bytes),
            None => StoredSecret::Plain(key),
        };
        let log = names.place.clone();
        let state = KeyState { secret, first: next_index, next: next_index, end, log };
        names.secure(&SystemDisk, &state)?.publish()?;
        Ok(Self::created(Arc::new(SystemDisk), names, &state, cache))
    }

    /// Whether [`create`](Self::create) would find its names free and be allowed to use them.
    /// Ask before a long key generation.
    pub fn check_vacant(path: impl AsRef<Path>, log: Option<&Path>) -> Result<(), FileError> {
        Names::new(path.as_ref(), log)?.check_vacant()
    }

    /// Opens a key, also one that cannot sign: [`status`](Self::status) says why not.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        refuse_special(path)?;
        let path = path.canonicalize().map_err(FileError::io("open", path))?;
        let file = KeyFile::lock(&path, Access::Read)?;
        let home = Log::find(&path, &file.state).home;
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
        let log = Log::find(&self.path, &file.state);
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
        match self.secret()? {
            StoredSecret::Plain(key) => Ok(Signer::new(key, self, options)),
            StoredSecret::Encrypted(..) => Err(FileError::Encrypted { path: self.path.clone() }),
        }
    }

    #[doc(hidden)]
    pub fn secret(&self) -> Result<StoredSecret, FileError> {
        Ok(self.lock(Access::Read)?.state.secret)
    }

    /// Stores the same secret in another form. After a crash the file holds the old or the new.
    #[doc(hidden)]
    pub fn replace_secret(&self, secret: StoredSecret) -> Result<(), FileError> {
        let mut file = self.lock(Access::Write)?;
        if secret.verifying_key() != &self.verifying_key {
            return Err(FileError::Replaced { path: self.path.clone() });
        }
        // Of two equal copies the second counts, and is written last. So the new form counts only
        // once it has overwritten the old one, which may be the plain secret, in both.
        file.save(&*self.disk)?;
        file.state.secret = secret;
        file.save(&*self.disk)
    }

    /// Moves the next `count` indices to a new key at `path`, for a standby signer.
    ///
    /// This key gives them up durably before the new one exists. The new files get their
    /// room on the disk first, so a refusal or a full disk spends nothing. A crash or a later
    /// failure may [lose the indices](FileError::RangeLost), but never leaves them with both keys.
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
        self.split_with(count, path.as_ref(), log, None)
    }

    /// With `secret`, the new key holds that form of the secret.
    #[doc(hidden)]
    pub fn split_with(
        &self,
        count: u64,
        path: &Path,
        log: Option<&Path>,
        secret: Option<StoredSecret>,
    ) -> Result<Self, FileError> {
        let names = Names::new(path, log)?;
        names.check_vacant()?;
        let secret = secret.map_or_else(|| self.secret(), Ok)?;

        let mut file = self.lock(Access::Write)?;
        let (first, remaining) = (file.state.next, file.state.end - file.state.next);
        if !(1..=remaining).contains(&count) {
            return Err(FileError::SplitCount { path: self.path.clone(), count, remaining });
        }
        let (disk, end) = (&*self.disk, first + count);
        let own_log = Log::find(&self.path, &file.state);
        let (home, logged_next) = (own_log.home.clone(), own_log.logged_next());
        let own_log = self.admit(own_log, first)?;
        let standby = KeyState { secret, first, next: first, end, log: names.place.clone() };
        let new_files = names.secure(disk, &standby)?;
        // This line says nothing new. It shows that the log still takes lines.
        own_log.append_durably(disk, &[Event::Mark], logged_next)?;

        let events = [Event::Reserve { first, count }, Event::Split { first, count }];
        let outcome = (self.save(&mut file, end, &home))
            .and_then(|()| own_log.append_durably(disk, &events, end))
            .and_then(|()| new_files.publish());
        outcome.map_err(|cause| match file.stored_state() {
            Some(stored) if stored.next == first => cause,
            _ => FileError::RangeLost { indices: first..end, cause: Box::new(cause) },
        })?;
        Ok(Self::created(self.disk.clone(), names, &standby, self.load_cache()))
    }

    fn new(disk: Arc<dyn Disk>, path: PathBuf, cache: PathBuf, state: &KeyState) -> Self {
        Self {
            path,
            cache,
            verifying_key: state.secret.verifying_key().clone(),
            identity: state.identity(),
            disk,
            saved_next: AtomicU64::new(0),
            synced_mark: AtomicU64::new(0),
            unsynced_log: Mutex::new(None),
            has_removed_drafts: AtomicBool::new(false),
        }
    }

    fn created(
        disk: Arc<dyn Disk>,
        names: Names,
        state: &KeyState,
        cache: Option<Vec<u8>>,
    ) -> Self {
        let store = Self::new(disk, names.key, names.cache, state);
        cache.inspect(|cache| store.save_cache(cache));
        store
    }

    fn lock(&self, access: Access) -> Result<KeyFile, FileError> {
        let file = KeyFile::lock(&self.path, access)?;
        if file.state.identity() != self.identity {
            return Err(FileError::Replaced { path: self.path.clone() });
        }
        Ok(file)
    }

    /// Opens the log, unless it or this store's memory shows that the key has gone back.
    fn admit(&self, log: Log, next_index: u64) -> Result<Writer, FileError> {
        let log = log.admit(next_index)?;
        if next_index < self.saved_next.load(SeqCst) {
            return Err(FileError::Replaced { path: self.path.clone() });
        }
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
            // The log's lock is held from its verdict to its new line, so that of two copies of
            // the key only one gets these indices. The key goes first: a kill in between must not
            // leave it behind its log. `record` syncs the line before any signature is released.
            let log = Log::find(&self.path, &file.state);
            let home = log.home.clone();
            let log = self.admit(log, first)?;
            self.save(&mut file, first + count, &home)?;
            log.append(&*self.disk, &[Event::Reserve { first, count }], first + count)?;
        }
        Ok(first..first + count)
    }

    fn record(&self, index: u64, sha256: &[u8; 32]) -> Result<(), FileError> {
        let file = self.lock(Access::Write)?;
        let log = Log::find(&self.path, &file.state);
        let logged_next = log.logged_next();
        let log = self.admit(log, file.state.next)?;
        if index >= file.state.next {
            return Err(FileError::Replaced { path: self.path.clone() });
        }
        // Not the key's own index, which a killed writer may have left unsynced: a power loss
        // would then put the key behind its log.
        let next = logged_next.max(self.saved_next.load(SeqCst)).max(index + 1);
        log.append(&*self.disk, &[Event::Sign { index, sha256 }], next)?;
        if index >= self.synced_mark.load(SeqCst) {
            self.disk.sync(&log.file)?;
            self.synced_mark.fetch_max(next, SeqCst);
        } else {
            // Two durable lines cover this index already, so a reservation costs one sync in all.
            let path = log.file.path.clone();
            *self.unsynced_log.lock().unwrap_or_else(PoisonError::into_inner) = Some(path);
        }
        Ok(())
    }

    fn load_cache(&self) -> Option<Vec<u8>> {
        cache_file::load(&self.cache)
    }

    fn save_cache(&self, bytes: &[u8]) {
        // Only once, since it lists a folder that may also hold every file that is signed.
        if !self.has_removed_drafts.swap(true, SeqCst) {
            let _ = cache_file::remove_drafts(&self.cache);
        }
        cache_file::save(&self.cache, bytes);
    }
}

impl Drop for FileStore {
    fn drop(&mut self) {
        let unsynced = self.unsynced_log.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = unsynced
            && let Ok(log) = Locked::log(path, &log::appending(), Access::Write)
        {
            let _ = self.disk.sync(&log);
        }
    }
}

impl fmt::Debug for FileStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileStore").field("path", &self.path).finish_non_exhaustive()
    }
}
