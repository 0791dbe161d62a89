//! Bringing a key's files into being.
//!
//! The key appears last and whole. Before that there is only its draft, a seal, and a log that has
//! recorded nothing but the attempt. None of them stops the next attempt.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::disk::{Disk, Handle, with_suffix};
use super::format::{FILE_LEN, Format, KeyState, LogPlace};
use super::locking::{Access, Locked};
use super::log::{self, Writer};
use super::log_line::{self, Event, Identity};
use super::seal::{self, Seal};
use super::stamp::Stamp;
use super::{FileError, cache_file, twins};
use crate::draft::{Draft, Readers};

/// The absolute names of a key that is yet to be written.
pub(super) struct Names {
    pub(super) key: PathBuf,
    cache: PathBuf,
    pub(super) place: LogPlace,
    log: PathBuf,
}

impl Names {
    pub(super) fn new(path: &Path, log: Option<&Path>) -> Result<Self, FileError> {
        let key = in_canonical_folder(path)?;
        let (place, log) = match log.map(absolute_log).transpose()? {
            Some(log) => (LogPlace::fixed(&log)?, log),
            None => (LogPlace::beside(&key), with_suffix(&key, log::SUFFIX)),
        };
        Ok(Self { cache: with_suffix(&key, cache_file::SUFFIX), key, place, log })
    }

    /// Whether the names are free, their folders take new files, and a seal can hold beside the log.
    pub(super) fn check_vacant(&self) -> Result<(), FileError> {
        check_free(&self.key)?;
        check_free(&self.cache)?;
        let log = in_canonical_folder(&self.log)?;
        if log == self.key || log == self.cache {
            return Err(FileError::Exists { path: log });
        }
        if fs::symlink_metadata(&log).is_ok_and(|metadata| metadata.is_file()) {
            check_unused(&Locked::log(&self.log, &log::appending(), Access::Write)?)?;
        } else {
            check_free(&self.log)?;
        }
        let stamp =
            Stamp::of(create_draft(&log)?.file()).map_err(FileError::io("examine", &log))?;
        stamp.map(drop).ok_or(FileError::Unsealable { log })
    }

    /// Fails if the folder of the key or of its log shows another owner of an index of `new`.
    pub(super) fn check_no_twin(&self, format: &Format, new: &Identity) -> Result<(), FileError> {
        let log = in_canonical_folder(&self.log)?;
        let mut folders = Vec::from_iter([self.key.parent(), log.parent()].into_iter().flatten());
        folders.dedup();
        let own = seal::path_beside(&log, new);
        folders.into_iter().try_for_each(|folder| twins::refuse_in(folder, format, new, &own))
    }

    /// Writes the log and the seal, and takes the room for the key, so that a full disk shows now.
    pub(super) fn secure<'a>(
        &self,
        disk: &'a dyn Disk,
        state: &KeyState,
    ) -> Result<NewFiles<'a>, FileError> {
        self.check_vacant()?;
        let copy = state.encode()?;
        let draft = create_draft(&self.key)?;
        let file = draft.file().try_clone().map_err(FileError::io("create", &self.key))?;
        let key = Handle { file, path: self.key.clone() };
        let mut files = NewFiles { disk, key, copy, draft: Some(draft), made: vec![], log: None };
        disk.write(&files.key, 0, &[0; FILE_LEN])?;
        disk.sync(&files.key)?;

        // The log comes first, so that no crash leaves a key without one.
        let log = files.log.insert(Writer::create(&self.log, state.identity())?);
        check_unused(&log.file)?;
        let seal = Seal::read(disk, &self.log, state.identity())?;
        // The same key has signed from here before, and its log was removed.
        if seal.next > state.next {
            return Err(FileError::Twin { path: seal.path });
        }
        let new_seal = seal.draft(disk, &log.file, state.next)?;
        log.begin(disk, &[Event::Create], state.next)?;
        files.made.push(seal.path);
        new_seal.place_first(&self.log, state.identity())?;
        Ok(files)
    }
}

/// A key that has its log, its seal and its room on the disk, and no name yet. Dropping it removes them.
pub(super) struct NewFiles<'a> {
    disk: &'a dyn Disk,
    key: Handle,
    copy: Zeroizing<Vec<u8>>,
    draft: Option<Draft>,
    /// The files other than the log that have their names already.
    made: Vec<PathBuf>,
    /// Locked throughout, so that nothing signs with a key that is then removed.
    log: Option<Writer>,
}

impl NewFiles<'_> {
    /// Writes the secret, and gives the key its name.
    pub(super) fn publish(mut self) -> Result<(), FileError> {
        for offset in [0, self.copy.len() as u64] {
            self.disk.write(&self.key, offset, &self.copy)?;
        }
        self.disk.sync(&self.key)?;
        if let Some(draft) = self.draft.take() {
            self.disk.publish(draft, &self.key.path)?;
            self.made.push(self.key.path.clone());
        }
        self.disk.sync_name(&self.key.path)?;
        self.made.clear();
        self.log = None;
        Ok(())
    }
}

impl Drop for NewFiles<'_> {
    fn drop(&mut self) {
        self.made.iter().rev().for_each(|path| self.disk.discard(path));
        self.log.iter().for_each(|log| log.discard_if_new(self.disk));
    }
}

/// Links in a log's path are kept, since they may be how its volume is reached. A path with `..`
/// is resolved, or it would depend on the folder that it was given in.
pub(super) fn absolute_log(path: &Path) -> Result<PathBuf, FileError> {
    if path.components().any(|part| part == std::path::Component::ParentDir) {
        return in_canonical_folder(path);
    }
    std::path::absolute(path).map_err(FileError::io("create", path))
}

fn in_canonical_folder(path: &Path) -> Result<PathBuf, FileError> {
    let absolute = std::path::absolute(path).map_err(FileError::io("create", path))?;
    let (Some(folder), Some(name)) = (absolute.parent(), absolute.file_name()) else {
        return Err(FileError::NotRegular { path: path.into() });
    };
    Ok(folder.canonicalize().map_err(FileError::io("create", path))?.join(name))
}

/// Never creates `path` itself, which a kill could leave behind.
fn check_free(path: &Path) -> Result<(), FileError> {
    match fs::symlink_metadata(path) {
        Ok(_) => Err(FileError::Exists { path: path.into() }),
        Err(error) if error.kind() == ErrorKind::NotFound => create_draft(path).map(drop),
        Err(error) => Err(FileError::io("create", path)(error)),
    }
}

fn create_draft(path: &Path) -> Result<Draft, FileError> {
    Draft::create(path, Readers::Owner).map_err(FileError::io("create", path))
}

/// Passes a log that only killed attempts to create a key have written to. A key elsewhere that
/// has yet to sign may own it after all; the two then share it, which is safe.
fn check_unused(log: &Locked) -> Result<(), FileError> {
    const LIMIT: usize = 1 << 20;
    let has_owner = log.path.extension().is_some_and(|end| end == &log::SUFFIX[1..])
        && log.path.with_extension("").is_file();
    let text = Zeroizing::new(log.read(0, LIMIT)?);
    let is_unused = text.len() < LIMIT && text.split(log_line::is_break).all(log_line::is_creation);
    (is_unused && !has_owner)
        .then_some(())
        .ok_or_else(|| FileError::Exists { path: log.path.clone() })
}
