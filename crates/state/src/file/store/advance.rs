//! Vouching for a key: skipping forward, sealing it again, and changing to another log.

use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;

use super::{FileStore, Files};
use crate::StoredKey;
use crate::file::create::absolute_log;
use crate::file::disk::is_same_file;
use crate::file::format::LogPlace;
use crate::file::locked_key::LockedKey;
use crate::file::locking::Access;
use crate::file::log::{Former, Log, Writer};
use crate::file::log_line::Event;
use crate::file::{FileError, seal};

/// Closed logs can name each other in a circle, so no more than this many are followed.
const MAX_SUCCESSORS: usize = 64;

/// An old log that could not be closed, which the user should hear of.
type Warning = Option<FileError>;

impl<K: StoredKey> FileStore<K> {
    /// Vouches that no index from `to` on was ever used, gives up those below, and seals the key
    /// again. A key needs this after it was restored, moved to another volume, parted from its log,
    /// or made by a release that wrote no seals.
    ///
    /// `to` may be the present index, but not lower than what the key, its seal or any of its logs
    /// shows. **Those files cannot show what another copy of the key has signed.** Only the caller
    /// can know that, so never call this merely because a key refuses.
    ///
    /// If the key is a copy whose original is still within reach, the original's seal is removed, so
    /// that only one of the two can sign. With `new_log` this is [`move_log`](Self::move_log).
    ///
    /// ```
    /// use tatu_state::file::{FileError, FileStore, SealFault};
    ///
    /// # fn example<K: tatu_state::StoredKey>(store: FileStore<K>, operator_confirms: fn(&str) -> bool) -> Result<(), FileError> {
    /// if let Some(FileError::Unsealed { fault: SealFault::Copied, lowest, .. }) = store.status()?.obstacle
    ///     && operator_confirms("Was this key moved here, with no copy left to sign?")
    /// {
    ///     store.advance(lowest, None)?;
    /// }
    /// # Ok(()) }
    /// ```
    pub fn advance(&self, to: u64, new_log: Option<&Path>) -> Result<(), FileError> {
        self.vouch(to, new_log, false).map(drop)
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
    /// ```
    /// # use tatu_state::file::{FileError, FileStore};
    /// # fn example<K: tatu_state::StoredKey>(store: FileStore<K>) -> Result<(), FileError> {
    /// let next_index = store.status()?.next_index;
    /// if let Some(danger) = store.move_log(next_index, "/mnt/audit/release.log".as_ref(), false)? {
    ///     eprintln!("warning: {danger}");
    /// }
    /// # Ok(()) }
    /// ```
    pub fn move_log(
        &self,
        to: u64,
        new_log: &Path,
        abandon_unreadable: bool,
    ) -> Result<Option<FileError>, FileError> {
        self.vouch(to, Some(new_log), abandon_unreadable)
    }

    /// [`Self::move_log`], or with no `new_log` [`Self::advance`].
    #[doc(hidden)]
    pub fn vouch(
        &self,
        to: u64,
        new_log: Option<&Path>,
        abandon_unreadable: bool,
    ) -> Result<Warning, FileError> {
        self.files.vouch(to, new_log, abandon_unreadable)
    }
}

impl Files {
    fn vouch(&self, to: u64, new: Option<&Path>, abandon: bool) -> Result<Warning, FileError> {
        let new = new.map(absolute_log).transpose()?;
        let mut file = self.lock(Access::Write)?;
        let mut log = Log::find(&self.path, &file.state);
        let is_new = |path: &Path| new.as_ref().is_some_and(|new| is_same_file(path, new));
        let stays = new.is_none() || is_new(&log.path);
        // A closed log knows nothing of later signatures, so its mark is no safe place to go on.
        if let Some(closed) = log.closed().filter(|closed| stays || is_new(closed)) {
            return Err(FileError::LogClosed { log: closed.into(), next_index: file.state.next });
        }
        let (present, home, former) = (log.path.clone(), log.home.clone(), log.former.take());
        let unreadable = log.into_mark().err();
        match unreadable {
            Some(cause) if stays => return Err(cause),
            Some(cause) if !abandon => return Err(left_open(&present, cause)),
            _ => {}
        }
        if let Some(new) = &new {
            file.state.log = LogPlace::fixed(new)?;
            file.state.encode()?;
        }
        let target = new.as_deref().unwrap_or(&present);
        let is_return = !stays && self.check_return(&file, &present, target)?;

        let logs = [&*present, target].into_iter().chain(former.iter().map(|log| &*log.path));
        self.check_range(&file, to, logs.map(|log| self.furthest_from(log)).max().unwrap_or(0))?;
        let warning = match former {
            Some(former) => self.retire(former, abandon)?,
            None => None,
        };
        let warning = if stays {
            self.advance_in(target, new.is_some(), &home, &mut file, to).map(|()| warning)
        } else {
            self.change_log(&present, target, is_return, &mut file, to).map(|left| left.or(warning))
        }?;
        // A backup that is restored with the old log must find no valid seal there.
        let [old_seal, new_seal] = [&*present, target].map(|log| self.seal_path(log));
        if !is_same_file(&old_seal, &new_seal) {
            self.disk.discard(&old_seal);
        }
        Ok(warning)
    }

    /// Whether `new` is a log that the key has closed. Only an open log that has come at least as
    /// far can show what was signed since then, so without one the return is refused.
    fn check_return(&self, file: &LockedKey, old: &Path, new: &Path) -> Result<bool, FileError> {
        let [old_mark, new_mark] =
            [old, new].map(|log| self.log_at(log).into_mark().ok().flatten());
        let Some(closed) = new_mark.filter(|mark| mark.successor.is_some()) else {
            return Ok(false);
        };
        old_mark
            .filter(|mark| mark.successor.is_none() && mark.next >= closed.next)
            .map(|_| true)
            .ok_or_else(|| FileError::LogClosed { log: new.into(), next_index: file.state.next })
    }

    /// The highest next index in `log`, in the logs that followed it, and in their seals.
    fn furthest_from(&self, log: &Path) -> u64 {
        let (mut log, mut furthest) = (log.to_path_buf(), 0);
        for _ in 0..MAX_SUCCESSORS {
            furthest = furthest.max(self.seal_beside(&log).map_or(0, |seal| seal.next));
            let Ok(Some(mark)) = self.log_at(&log).into_mark() else { break };
            furthest = furthest.max(mark.next);
            let Some(successor) = mark.successor else { break };
            log = successor;
        }
        furthest
    }

    /// Stops any original at the key's former place from signing, before this copy may.
    fn retire(&self, former: Former, abandon: bool) -> Result<Warning, FileError> {
        let warning = match former.mark {
            Err(cause) if former.exists && !abandon => {
                return Err(FileError::FormerLogUnreadable {
                    log: former.path,
                    cause: cause.into(),
                });
            }
            Err(cause) => Some(left_open(&former.path, cause)),
            Ok(_) => None,
        };
        self.disk.discard(&self.seal_path(&former.path));
        Ok(warning)
    }

    /// The key goes first, so that no crash leaves it behind its log. The seal goes last, so that
    /// a key that was refused stays refused until all is done.
    fn advance_in(
        &self,
        path: &Path,
        must_be_log: bool,
        home: &Path,
        file: &mut LockedKey,
        to: u64,
    ) -> Result<(), FileError> {
        let (log, from) = (self.log_at(path), file.state.next);
        if log.closed().is_some() {
            return Err(FileError::LogClosed { log: path.into(), next_index: from });
        }
        self.check_range(file, to, log.logged_next())?;
        let log = log.restart(must_be_log)?;
        let saved = self.draft_seal(&log, to).and_then(|seal| {
            self.save(file, to, home)?;
            Ok(seal)
        });
        let seal = saved.inspect_err(|_| log.discard_if_new(&*self.disk))?;
        log.begin(&*self.disk, &[Event::Advance { from }, Event::Mark], to)?;
        seal.place_first(path, self.identity)
    }

    /// The key changes last. Until then no crash may leave open a log that falls behind, so a
    /// closed log is opened again only when the present one is closed.
    fn change_log(
        &self,
        old: &Path,
        new: &Path,
        is_return: bool,
        file: &mut LockedKey,
        to: u64,
    ) -> Result<Warning, FileError> {
        let old_mark = self.log_at(old).into_mark().ok().flatten();
        if !is_return {
            self.announce(new, file, to)?;
        }
        let warning = self.close(old, new, file, to)?;
        let announced = if is_return { self.announce(new, file, to) } else { Ok(()) };
        let moved = announced.and_then(|()| self.save(file, to, &self.path));
        if moved.is_err()
            && let Some(mark) = old_mark.filter(|mark| mark.successor.is_none())
            && file.stored_state().is_some_and(|stored| stored.log != file.state.log)
            && (!is_return || self.log_at(new).closed().is_some())
            && let Ok(old) = self.log_at(old).reopen(true)
        {
            // The key has stayed with its old log, which must let it sign again.
            let _ = old.append_durably(&*self.disk, &[Event::Mark, Event::Mark], mark.next);
        }
        moved.map(|()| warning)
    }

    /// Writes the key's first lines in the log `new`, and its seal beside that log.
    fn announce(&self, new: &Path, file: &LockedKey, to: u64) -> Result<(), FileError> {
        let log = self.log_at(new);
        self.check_range(file, to, log.logged_next())?;
        let log = log.restart(true)?;
        let announced = self.draft_seal(&log, to).and_then(|seal| {
            log.begin(&*self.disk, &[Event::Advance { from: file.state.next }, Event::Mark], to)?;
            seal.place_first(new, self.identity)
        });
        announced.inspect_err(|_| log.discard_if_new(&*self.disk))
    }

    /// A failing volume is a reason to change logs, so its failure is only reported.
    fn close(
        &self,
        old: &Path,
        successor: &Path,
        file: &LockedKey,
        to: u64,
    ) -> Result<Warning, FileError> {
        // Two names of a log that was missing show as one only now.
        if is_same_file(old, successor) {
            return Ok(None);
        }
        let log = self.log_at(old);
        // Its lock was released meanwhile, and a copy of the key may have signed.
        self.check_range(file, to, log.logged_next())?;
        let events = [Event::Close { successor }, Event::Close { successor }];
        let closed = log.reopen(true).and_then(|log| log.append_durably(&*self.disk, &events, to));
        Ok(closed.err().map(|cause| left_open(old, cause)))
    }

    fn draft_seal(&self, log: &Writer, next: u64) -> Result<seal::NewSeal<'_>, FileError> {
        self.seal_beside(&log.file.path)?.draft(&*self.disk, &log.file, next)
    }

    fn seal_path(&self, log: &Path) -> std::path::PathBuf {
        seal::path_beside(log, &self.identity)
    }

    fn log_at(&self, path: &Path) -> Log {
        Log::at(path.into(), &self.path, self.identity)
    }

    fn check_range(&self, file: &LockedKey, to: u64, shown_next: u64) -> Result<(), FileError> {
        let (path, end_index) = (self.path.clone(), file.state.end);
        let lowest = file.state.next.max(shown_next).max(self.saved_next.load(SeqCst));
        if to < lowest {
            return Err(FileError::Backwards { path, to, lowest });
        }
        if to > end_index {
            return Err(FileError::PastEnd { path, to, end_index });
        }
        Ok(())
    }
}

fn left_open(log: &Path, cause: FileError) -> FileError {
    FileError::LogLeftOpen { log: log.into(), cause: Box::new(cause) }
}
