//! Skipping forward, and changing to another log.

use std::boxed::Box;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;

use super::FileStore;
use crate::file::FileError;
use crate::file::create::absolute_log;
use crate::file::disk::is_same_file;
use crate::file::format::LogPlace;
use crate::file::key_file::KeyFile;
use crate::file::lock::Access;
use crate::file::log::Log;
use crate::file::log_line::Event;

impl FileStore {
    /// Gives up the indices below `to`, and lets a key sign again that is behind its log or has
    /// lost it. `to` may be the present index, but not lower than that or than the log's.
    ///
    /// Without a log, only the caller can know that no index from `to` on was ever used.
    ///
    /// With `new_log` this is [`move_log`](Self::move_log), which also tells whether the old log
    /// could be closed.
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
        if let Some(new_log) = new_log {
            return self.move_log(to, new_log, false).map(drop);
        }
        let mut file = self.lock(Access::Write)?;
        let log = Log::find(&self.path, &file.state);
        self.advance_in(log, &mut file, to, false)
    }

    /// [Advances](Self::advance) to `to`, and logs at `new_log` from now on. If the new log cannot
    /// be written, the key stays as it was.
    ///
    /// The old log is closed, so that a backup which still points to it refuses to sign. Such a
    /// backup advances only to another log, which should be the key's latest. A closed log is taken
    /// again only by a key whose present log is open and has come at least as far.
    ///
    /// If the old log is missing or cannot be written, the key moves all the same, and the result
    /// holds a [`FileError::LogLeftOpen`] that the user should see. If it exists and cannot be
    /// read, it may know of spent indices: that is an error, unless `abandon_unreadable`.
    ///
    /// ```no_run
    /// let store = tatu_xmss::file::FileStore::open("release.key")?;
    /// let next_index = store.status()?.next_index;
    /// if let Some(danger) = store.move_log(next_index, "/mnt/audit/release.log".as_ref(), false)? {
    ///     eprintln!("warning: {danger}");
    /// }
    /// # Ok::<(), tatu_xmss::file::FileError>(())
    /// ```
    pub fn move_log(
        &self,
        to: u64,
        new_log: &Path,
        abandon_unreadable: bool,
    ) -> Result<Option<FileError>, FileError> {
        let new = absolute_log(new_log)?;
        let mut file = self.lock(Access::Write)?;
        let (from, log) = (file.state.next, Log::find(&self.path, &file.state));
        file.state.log = LogPlace::fixed(&new)?;
        file.state.encode()?;
        if is_same_file(&log.path, &new) {
            return self.advance_in(log, &mut file, to, true).map(|()| None);
        }
        if let Some(closed) = log.closed().filter(|closed| is_same_file(closed, &new)) {
            return Err(FileError::LogClosed { log: closed.into(), next_index: from });
        }
        let (old, old_next, old_mark) = (log.path.clone(), log.logged_next(), log.mark());
        let open_mark = old_mark.filter(|_| log.closed().is_none()).map(|mark| mark.next);
        if let (Err(cause), false) = (log.check_readable(), abandon_unreadable) {
            return Err(FileError::LogLeftOpen { log: old, cause: Box::new(cause) });
        }

        let log = self.log_at(&new);
        let is_return = log.closed().is_some();
        // Only an open log can show what was signed after the new one was closed.
        if is_return && open_mark < Some(log.logged_next()) {
            return Err(FileError::LogClosed { log: new, next_index: from });
        }
        self.check_range(&file, to, old_next.max(log.logged_next()))?;
        drop(log);

        // The key changes last. Until then no crash may leave open a log that falls behind, so a
        // closed log is opened again only when the present one is closed.
        if !is_return {
            self.announce(&new, &file, to)?;
        }
        let left_open = self.close(old.clone(), &new, &file, to)?;
        let announced = if is_return { self.announce(&new, &file, to) } else { Ok(()) };
        let moved = announced.and_then(|()| self.save(&mut file, to, &self.path));
        if moved.is_err()
            && let Some(mark) = old_mark.filter(|mark| !mark.closed)
            && file.stored_state().is_some_and(|stored| stored.log != file.state.log)
            && (!is_return || self.log_at(&new).closed().is_some())
            && let Ok(old) = self.log_at(&old).reopen(true)
        {
            // The key has stayed with its old log, which must let it sign again.
            let _ = old.append_durably(&*self.disk, &[Event::Mark, Event::Mark], mark.next);
        }
        moved.map(|()| left_open)
    }

    /// The key goes first, so that no crash leaves it behind its log.
    fn advance_in(
        &self,
        log: Log,
        file: &mut KeyFile,
        to: u64,
        must_be_log: bool,
    ) -> Result<(), FileError> {
        let (from, home) = (file.state.next, log.home.clone());
        // A closed log knows nothing of later signatures, so its mark is no safe place to go on.
        if let Some(closed) = log.closed() {
            return Err(FileError::LogClosed { log: closed.into(), next_index: from });
        }
        self.check_range(file, to, log.logged_next())?;
        let log = log.restart(must_be_log)?;
        self.save(file, to, &home).inspect_err(|_| log.discard_if_new(&*self.disk))?;
        log.begin(&*self.disk, &[Event::Advance { from }, Event::Mark], to)
    }

    /// Writes the key's first lines in the log `new`.
    fn announce(&self, new: &Path, file: &KeyFile, to: u64) -> Result<(), FileError> {
        let log = self.log_at(new);
        self.check_range(file, to, log.logged_next())?;
        let (log, events) =
            (log.restart(true)?, [Event::Advance { from: file.state.next }, Event::Mark]);
        log.begin(&*self.disk, &events, to).inspect_err(|_| log.discard_if_new(&*self.disk))
    }

    /// A failing volume is a reason to change logs, so its failure is only reported.
    fn close(
        &self,
        old: PathBuf,
        successor: &Path,
        file: &KeyFile,
        to: u64,
    ) -> Result<Option<FileError>, FileError> {
        // Two names of a log that was missing show as one only now.
        if is_same_file(&old, successor) {
            return Ok(None);
        }
        let log = self.log_at(&old);
        // Its lock was released meanwhile, and a copy of the key may have signed.
        self.check_range(file, to, log.logged_next())?;
        let events = [Event::Close { successor }, Event::Close { successor }];
        let closed = log.reopen(true).and_then(|log| log.append_durably(&*self.disk, &events, to));
        Ok(closed.err().map(|cause| FileError::LogLeftOpen { log: old, cause: Box::new(cause) }))
    }

    fn log_at(&self, path: &Path) -> Log {
        Log::at(path.into(), &self.path, self.identity)
    }

    fn check_range(&self, file: &KeyFile, to: u64, logged_next: u64) -> Result<(), FileError> {
        let (path, end_index) = (self.path.clone(), file.state.end);
        let lowest = file.state.next.max(logged_next).max(self.saved_next.load(SeqCst));
        if to < lowest {
            return Err(FileError::Backwards { path, to, lowest });
        }
        if to > end_index {
            return Err(FileError::PastEnd { path, to, end_index });
        }
        Ok(())
    }
}
