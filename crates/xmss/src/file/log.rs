//! Finding a key's log, reading its last mark and appending to it, all under the key's lock.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{vec, vec::Vec};

use super::FileError;
use super::disk::{Disk, Handle, with_suffix};
use super::format::{FILE_LEN, Identity, KeyState, LogPlace, is_key_file};
use super::log_line::{self, Event, MAX_LINE_LEN, Mark, is_log};

pub(super) const SUFFIX: &str = ".log";

/// The log that a key uses now, and what it says.
pub(super) struct Log {
    pub(super) path: PathBuf,
    /// The key path that the log and cache belong beside.
    pub(super) home: PathBuf,
    tail: Result<Tail, FileError>,
    /// The log at the key's former home, if the key was moved with a copy of it.
    former: Option<(PathBuf, Mark)>,
}

#[derive(Clone, Copy)]
enum Tail {
    Missing,
    NoIntactLine,
    Marked(Mark),
}

impl Log {
    pub(super) fn find(key_path: &Path, state: &KeyState, identity: &Identity) -> Self {
        let beside = |home: &Path| Self::at(with_suffix(home, SUFFIX), home, identity);
        match &state.log {
            LogPlace::Fixed(path) => Self::at(path.clone(), key_path, identity),
            LogPlace::Beside { home: Some(home) } if home != key_path => {
                let (here, there) = (beside(key_path), beside(home));
                match (&here.tail, there.mark()) {
                    (_, None) => here,
                    (Ok(Tail::Missing | Tail::NoIntactLine), Some(_)) => there,
                    (_, Some(mark)) => Self { former: Some((there.path, mark)), ..here },
                }
            }
            LogPlace::Beside { .. } => beside(key_path),
        }
    }

    pub(super) fn at(path: PathBuf, home: &Path, identity: &Identity) -> Self {
        let tail = match Handle::open_to_read(&path) {
            Err(FileError::Io { error, .. }) if error.kind() == ErrorKind::NotFound => {
                Ok(Tail::Missing)
            }
            opened => opened.and_then(|handle| read_tail(&handle, identity)),
        };
        Self { path, home: home.into(), tail, former: None }
    }

    /// The last intact line of this key.
    pub(super) fn mark(&self) -> Option<Mark> {
        match self.tail {
            Ok(Tail::Marked(mark)) => Some(mark),
            _ => None,
        }
    }

    /// The lowest index that no log knows as spent.
    pub(super) fn logged_next(&self) -> u64 {
        let former = self.former.as_ref().map(|(_, mark)| mark.next);
        self.mark().map(|mark| mark.next).max(former).unwrap_or(0)
    }

    /// The log that says that the key went on in another, if one does.
    pub(super) fn closed(&self) -> Option<&Path> {
        let former = self.former.as_ref().filter(|(_, mark)| mark.closed).map(|(path, _)| path);
        self.mark().filter(|mark| mark.closed).map(|_| &self.path).or(former).map(PathBuf::as_path)
    }

    /// Opens the log for appending, if it allows a key at `next_index` to sign.
    pub(super) fn admit(self, next_index: u64) -> Result<Handle, FileError> {
        let mark = match self.tail? {
            Tail::Missing => return Err(FileError::LogMissing { log: self.path, next_index }),
            Tail::NoIntactLine => {
                return Err(FileError::LogUnreadable { log: self.path, next_index });
            }
            Tail::Marked(mark) => mark,
        };
        let mut marks = vec![(self.path.clone(), mark)];
        marks.extend(self.former);
        // The furthest log speaks first, so that advancing to its mark is enough.
        marks.sort_by_key(|(_, mark)| std::cmp::Reverse(mark.next));
        for (log, mark) in marks {
            if mark.closed {
                return Err(FileError::LogClosed { log, next_index });
            }
            if mark.next > next_index {
                return Err(FileError::BehindLog { log, next_index, logged_next: mark.next });
            }
        }
        open_to_append(&self.path)
    }

    /// Opens the log for appending whatever it says, and creates it if it is missing.
    ///
    /// A file without a line of this key is never taken if it is a key. If `is_new_place`, where
    /// a slip could name any file, it must be empty or a log.
    pub(super) fn restart(self, is_new_place: bool) -> Result<Handle, FileError> {
        let tail = self.tail?;
        let handle =
            Handle::open(&self.path, File::options().read(true).append(true).create(true))?;
        if let Tail::NoIntactLine = tail {
            let start = zeroize::Zeroizing::new(handle.read(0, FILE_LEN)?);
            if is_key_file(&start) || is_new_place && !start.is_empty() && !is_log(&start) {
                return Err(FileError::Exists { path: self.path });
            }
        }
        Ok(handle)
    }
}

pub(super) fn open_to_append(path: &Path) -> Result<Handle, FileError> {
    Handle::open(path, File::options().read(true).append(true))
}

/// Appends a line, without syncing it. `next` is at least the log's last mark.
pub(super) fn append(
    disk: &dyn Disk,
    log: &Handle,
    identity: &Identity,
    event: &Event<'_>,
    next: u64,
) -> Result<(), FileError> {
    let mut line = log_line::compose(identity, event, next);
    let length = log.len()?;
    if length > 0 && log.read(length - 1, 1)? != b"\n" {
        line.insert(0, '\n');
    }
    disk.write(log, length, line.as_bytes())
}

/// Marks never decrease, so the last is the highest, and the cost does not grow with the log.
fn read_tail(log: &Handle, identity: &Identity) -> Result<Tail, FileError> {
    const BLOCK_LEN: u64 = 1024;
    // A crash can leave zeros in place of a line and its end.
    let is_break = |byte: &u8| matches!(byte, b'\n' | 0);
    let mut end = log.len()?;
    let mut unfinished = Vec::new();
    while end > 0 {
        let start = end.saturating_sub(BLOCK_LEN);
        let mut text = log.read(start, (end - start) as usize)?;
        text.append(&mut unfinished);
        let mut lines = text.split(is_break);
        if start > 0 {
            let first = lines.next().unwrap_or_default();
            unfinished.extend(&first[..first.len().min(MAX_LINE_LEN)]);
        }
        if let Some(mark) = lines.rev().find_map(|line| log_line::parse(identity, line)) {
            return Ok(Tail::Marked(mark));
        }
        end = start;
    }
    Ok(Tail::NoIntactLine)
}
