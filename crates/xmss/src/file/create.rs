//! Bringing a key's files into being, all of them or none.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::vec::Vec;

use super::disk::{Disk, Handle, with_suffix};
use super::format::{COPY_LEN, KeyState, LogPlace};
use super::key_file::{Access, Lock};
use super::log_line::Event;
use super::{FileError, cache_file, log};

/// The absolute names of a key that is yet to be written.
pub(super) struct Names {
    pub(super) key: PathBuf,
    pub(super) cache: PathBuf,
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

    /// Creates the files and removes them again: nothing else tells whether they can be created.
    pub(super) fn check_vacant(&self, disk: &dyn Disk) -> Result<(), FileError> {
        let mut files = NewFiles { disk, paths: Vec::new() };
        files.create_secret(&self.key)?;
        files.create(&self.log)?;
        files.create(&self.cache)?;
        Ok(())
    }

    /// Writes the key and its log durably, and leaves the cache's name free.
    pub(super) fn write(&self, disk: &dyn Disk, state: &KeyState) -> Result<(), FileError> {
        self.check_vacant(disk)?;
        // Declared first, to be dropped last: no signer gets at a key that is then removed.
        let key;
        let mut files = NewFiles { disk, paths: Vec::new() };

        // The log comes first, so that no crash leaves a key without one.
        let log = files.create(&self.log)?;
        let fingerprint = state.key.verifying_key().fingerprint();
        let event = Event::Create { fingerprint, end: state.end };
        log::append(disk, &log, &state.identity(), &event, state.next)?;
        disk.sync(&log)?;
        disk.sync_name(&self.log)?;

        key = Lock::acquire(files.create_secret(&self.key)?, Access::Write)?;
        let copy = state.encode();
        disk.write(&key.0, 0, &copy)?;
        disk.write(&key.0, COPY_LEN as u64, &copy)?;
        disk.sync(&key.0)?;
        disk.sync_name(&self.key)?;
        files.paths.clear();
        Ok(())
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

/// Files that are removed on drop.
struct NewFiles<'a> {
    disk: &'a dyn Disk,
    paths: Vec<PathBuf>,
}

impl NewFiles<'_> {
    fn create(&mut self, path: &Path) -> Result<Handle, FileError> {
        self.create_with(path, &mut File::options())
    }

    fn create_secret(&mut self, path: &Path) -> Result<Handle, FileError> {
        let options = &mut File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
        self.create_with(path, options)
    }

    fn create_with(
        &mut self,
        path: &Path,
        options: &mut std::fs::OpenOptions,
    ) -> Result<Handle, FileError> {
        let file = options.read(true).write(true).create_new(true).open(path);
        let file = file.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => FileError::Exists { path: path.into() },
            _ => FileError::io("create", path)(error),
        })?;
        self.paths.push(path.into());
        Ok(Handle { file, path: path.into() })
    }
}

impl Drop for NewFiles<'_> {
    fn drop(&mut self) {
        self.paths.iter().rev().for_each(|path| self.disk.discard(path));
    }
}
