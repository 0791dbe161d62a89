//! Spending indices and recording signatures: the file store as a [`Store`].

use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;

use super::{FileStore, Files};
use crate::file::locking::Access;
use crate::file::log::Log;
use crate::file::log_line::Event;
use crate::file::{FileError, cache_file};
use crate::{Store, StoredKey};

impl<K: StoredKey> Store for FileStore<K> {
    type Error = FileError;

    fn unused(&self) -> Result<Range<u64>, FileError> {
        let file = self.files.lock(Access::Read)?;
        Ok(file.state.next..file.state.end)
    }

    fn reserve(&self, count: u64) -> Result<Range<u64>, FileError> {
        self.files.reserve(count)
    }

    fn record(&self, index: u64, sha256: &[u8; 32]) -> Result<(), FileError> {
        self.files.record(index, sha256)
    }

    fn load_cache(&self) -> Option<Vec<u8>> {
        cache_file::load(&self.files.cache, K::MAX_CACHE_LEN)
    }

    fn save_cache(&self, bytes: &[u8]) {
        // This lists a folder that may also hold every file that is signed, so it is done once.
        if !self.files.has_removed_drafts.swap(true, SeqCst) {
            let _ = cache_file::remove_drafts(&self.files.cache);
        }
        cache_file::save(&self.files.cache, bytes);
    }
}

impl Files {
    fn reserve(&self, count: u64) -> Result<Range<u64>, FileError> {
        let mut file = self.lock(Access::Write)?;
        let first = file.state.next;
        let count = count.min(file.state.end - first);
        let (disk, next) = (&*self.disk, first + count);
        if count > 0 {
            // The log's lock is held from its verdict to its new line, so that of two copies of
            // the key only one gets these indices.
            let log = Log::find(&self.path, &file.state);
            let home = log.home.clone();
            let (log, seal) = self.admit(log, first)?;
            let new_seal = seal.draft(disk, &log.file, next)?;
            // The key goes first, since a kill must not leave it behind its seal or its log.
            self.save(&mut file, next, &home)?;
            new_seal.place()?;
            // `record` syncs this line before any signature is released.
            log.append(disk, &[Event::Reserve { first, count }], next)?;
        }
        Ok(first..next)
    }

    fn record(&self, index: u64, sha256: &[u8; 32]) -> Result<(), FileError> {
        let file = self.lock(Access::Write)?;
        let log = Log::find(&self.path, &file.state);
        let logged_next = log.logged_next();
        let log = self.admit_by_log(log, file.state.next)?;
        if index >= file.state.next {
            return Err(self.replaced());
        }
        // The key's own index is not used here, because a killed writer may have left it unsynced.
        // A power loss would then put the key behind its log.
        let next = logged_next.max(self.saved_next.load(SeqCst)).max(index + 1);
        log.append(&*self.disk, &[Event::Sign { index, sha256 }], next)?;
        if index >= self.synced_mark.load(SeqCst) {
            self.disk.sync(&log.file)?;
            self.synced_mark.fetch_max(next, SeqCst);
        } else {
            // Two durable lines cover this index already, so a reservation costs one sync in all.
            self.unsynced_log.with(|unsynced| *unsynced = Some(log.file.path.clone()));
        }
        Ok(())
    }
}
