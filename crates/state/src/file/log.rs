//! Finding a key's log, judging its last mark and appending to it. A log is locked after its key,
//! and stays locked from the reading of its mark to the writing of the next.

use std::fs::{self, File, OpenOptions};
use std::path::{Path, PathBuf};

use super::disk::{Disk, is_same_file, with_suffix};
use super::format::{FILE_LEN, KeyState, LogPlace, is_key_file};
use super::locking::{Access, Locked};
use super::log_line::{self, Event, Identity, Mark, is_log, is_utf16};
use super::{FileError, last_mark};

pub(super) const SUFFIX: &str = ".log";

/// The log that a key uses now, and what it says.
pub(super) struct Log {
    pub(super) path: PathBuf,
    /// The key path that the log and cache belong beside.
    pub(super) home: PathBuf,
    identity: Identity,
    tail: Result<Tail, FileError>,
    writable: Result<Locked, FileError>,
    pub(super) former: Option<Former>,
}

/// The place of the log at the key's former home, for a key that now has a log beside it. The key
/// was either moved from there, or copied, and then the original is still there.
pub(super) struct Former {
    pub(super) path: PathBuf,
    /// The last line of this key in the log there, if it has one.
    pub(super) mark: Result<Option<Mark>, FileError>,
    /// A file is known to be there. A folder that this account cannot enter leaves that open.
    pub(super) exists: bool,
}

enum Tail {
    Missing,
    NoIntactLine,
    Marked(Mark),
}

impl Log {
    pub(super) fn find(key_path: &Path, state: &KeyState) -> Self {
        let identity = state.identity();
        let beside = |home: &Path| Self::at(with_suffix(home, SUFFIX), home, identity);
        let home = match &state.log {
            LogPlace::Fixed(path) => return Self::at(path.clone(), key_path, identity),
            LogPlace::Beside { home: Some(home) } => home,
            LogPlace::Beside { home: None } => key_path,
        };
        let [path, own] = [home, key_path].map(|key| with_suffix(key, SUFFIX));
        if is_same_file(&path, &own) {
            return beside(key_path);
        }
        // The logs are locked one at a time, so that no two signers can wait for each other.
        let (mark, exists) = (beside(home).into_mark(), fs::symlink_metadata(&path).is_ok());
        let here = beside(key_path);
        let may_be_ours = exists && !matches!(mark, Ok(None));
        if may_be_ours && matches!(here.tail, Ok(Tail::Missing | Tail::NoIntactLine)) {
            drop(here);
            return beside(home);
        }
        Self { former: Some(Former { path, mark, exists }), ..here }
    }

    pub(super) fn at(path: PathBuf, home: &Path, identity: Identity) -> Self {
        let read = |file: &Locked| match last_mark::read(file, &identity)? {
            Some(mark) => Ok(Tail::Marked(mark)),
            None if is_utf16(&file.read(0, 3)?) => Err(FileError::LogInUtf16 { log: path.clone() }),
            None => Ok(Tail::NoIntactLine),
        };
        let writable = Locked::log(&path, &appending(), Access::Write);
        let tail = match &writable {
            Ok(file) => read(file),
            Err(error) if error.is_missing_file() => Ok(Tail::Missing),
            Err(_) => Locked::log(&path, File::options().read(true), Access::Read)
                .and_then(|file| read(&file)),
        };
        Self { path, home: home.into(), identity, tail, writable, former: None }
    }

    /// What the last line of this key says.
    pub(super) fn mark(&self) -> Option<&Mark> {
        match &self.tail {
            Ok(Tail::Marked(mark)) => Some(mark),
            _ => None,
        }
    }

    /// The same, and an error for a log that may exist and cannot be read.
    pub(super) fn into_mark(self) -> Result<Option<Mark>, FileError> {
        Ok(if let Tail::Marked(mark) = self.tail? { Some(mark) } else { None })
    }

    /// The marks of this log and of the former one, with their paths.
    pub(super) fn marks(&self) -> impl Iterator<Item = (&Path, &Mark)> {
        let former = self.former.iter().filter_map(|former| {
            former.mark.as_ref().ok()?.as_ref().map(|mark| (&*former.path, mark))
        });
        self.mark().map(|mark| (&*self.path, mark)).into_iter().chain(former)
    }

    /// The lowest index that no log knows as spent.
    pub(super) fn logged_next(&self) -> u64 {
        self.marks().map(|(_, mark)| mark.next).max().unwrap_or(0)
    }

    /// The log that says that the key went on in another, if one does.
    pub(super) fn closed(&self) -> Option<&Path> {
        self.marks().find(|(_, mark)| mark.successor.is_some()).map(|(path, _)| path)
    }

    /// Opens the log for appending, if it allows a key at `next_index` to sign.
    pub(super) fn admit(self, next_index: u64) -> Result<Writer, FileError> {
        let mut marks = Vec::from_iter(self.marks());
        // The furthest log speaks first, so that advancing to its mark is enough.
        marks.sort_by_key(|(_, mark)| std::cmp::Reverse(mark.next));
        let objection = marks.into_iter().find_map(|(log, mark)| match mark.successor {
            Some(_) => Some(FileError::LogClosed { log: log.into(), next_index }),
            None => (mark.next > next_index).then(|| FileError::BehindLog {
                log: log.into(),
                next_index,
                logged_next: mark.next,
            }),
        });
        match self.tail? {
            Tail::Missing => return Err(FileError::LogMissing { log: self.path, next_index }),
            Tail::NoIntactLine => {
                return Err(FileError::LogUnreadable { log: self.path, next_index });
            }
            Tail::Marked(_) => objection.map_or(Ok(()), Err)?,
        }
        if let Some(Former { path, mark: Err(cause), exists: true }) = self.former {
            return Err(FileError::FormerLogUnreadable { log: path, cause: Box::new(cause) });
        }
        Ok(Writer { file: self.writable?, identity: self.identity, is_new: false })
    }

    /// Opens the log for appending whatever it says, and creates it if it is missing.
    pub(super) fn restart(self, must_be_log: bool) -> Result<Writer, FileError> {
        match self.tail {
            Ok(Tail::Missing) => Writer::create(&self.path, self.identity),
            _ => self.reopen(must_be_log),
        }
    }

    /// Opens an existing log for appending, whatever it says.
    ///
    /// A file without a line of this key is never taken if it is a key. With `must_be_log`, for
    /// where a slip could have named any file, it must be empty or a log.
    pub(super) fn reopen(self, must_be_log: bool) -> Result<Writer, FileError> {
        let (tail, file) = (self.tail?, self.writable?);
        if let Tail::NoIntactLine = tail {
            let start = zeroize::Zeroizing::new(file.read(0, FILE_LEN)?);
            if is_key_file(&start) || must_be_log && !start.is_empty() && !is_log(&start) {
                return Err(FileError::Exists { path: self.path });
            }
        }
        Ok(Writer { file, identity: self.identity, is_new: false })
    }
}

/// A locked log that takes the lines of one key.
pub(super) struct Writer {
    pub(super) file: Locked,
    identity: Identity,
    /// Nobody else has made this file or written to it, so it may be removed again.
    is_new: bool,
}

impl Writer {
    /// Opens `path`, and creates it if it is missing.
    pub(super) fn create(path: &Path, identity: Identity) -> Result<Self, FileError> {
        let was_missing = !path.exists();
        let file = Locked::log(path, appending().create(true), Access::Write)?;
        Ok(Self { is_new: was_missing && file.len()? == 0, file, identity })
    }

    /// Appends a line for each event, without syncing them.
    pub(super) fn append(
        &self,
        disk: &dyn Disk,
        events: &[Event<'_>],
        next: u64,
    ) -> Result<(), FileError> {
        let compose = |event| log_line::compose(&self.identity, event, next);
        let mut lines: String = events.iter().map(compose).collect();
        let length = self.file.len()?;
        if length > 0 && self.file.read(length - 1, 1)? != b"\n" {
            lines.insert(0, '\n');
        }
        disk.write(&self.file, length, lines.as_bytes())
    }

    pub(super) fn append_durably(
        &self,
        disk: &dyn Disk,
        events: &[Event<'_>],
        next: u64,
    ) -> Result<(), FileError> {
        self.append(disk, events, next)?;
        disk.sync(&self.file)
    }

    /// [`Self::append_durably`] for a log that may be new, whose name must last too.
    pub(super) fn begin(
        &self,
        disk: &dyn Disk,
        events: &[Event<'_>],
        next: u64,
    ) -> Result<(), FileError> {
        self.append_durably(disk, events, next)?;
        disk.sync_name(&self.real_path()?)
    }

    /// Takes back the creation of this log, if it is new.
    pub(super) fn discard_if_new(&self, disk: &dyn Disk) {
        if self.is_new
            && let Ok(path) = self.real_path()
        {
            disk.discard(&path);
        }
    }

    /// A log that was created through a link has its name in the folder that the link leads to.
    fn real_path(&self) -> Result<PathBuf, FileError> {
        self.file.path.canonicalize().map_err(FileError::io("examine", &self.file.path))
    }
}

pub(super) fn appending() -> OpenOptions {
    let mut options = File::options();
    options.read(true).append(true);
    options
}
