//! Looking for another file of the same key, before a key that has a past is stored.

use std::fs;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::disk::Handle;
use super::format::{Contents, FILE_LEN, Format};
use super::log_line::{Identity, Line};
use super::{FileError, seal};

/// Fails if a key file or a seal in `folder` shows another owner of an index of `new`.
///
/// A seal counts because its key may be unreadable, or may have been moved or deleted. The seal
/// `own` counts only once it has spent an index, since a killed creation may have left it.
pub(super) fn refuse_in(
    folder: &Path,
    format: &Format,
    new: &Identity,
    own: &Path,
) -> Result<(), FileError> {
    let mut twins: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(folder).map_err(FileError::io("list", folder))? {
        let path = entry.map_err(FileError::io("list", folder))?.path();
        let found = match path.extension() {
            Some(end) if end == "seal" => owner_of_seal(&path, path == own),
            _ => owner_of_key(&path, format),
        };
        if found.is_some_and(|old| old.fingerprint == new.fingerprint && old.end > new.first) {
            twins.push(path);
        }
    }
    // A key file's name sorts before its seal's, and says more to the reader.
    twins.into_iter().min().map_or(Ok(()), |path| Err(FileError::Twin { path }))
}

fn owner_of_seal(path: &Path, is_own: bool) -> Option<Identity> {
    let text = Handle::open_to_read(path).ok()?.read(0, seal::MAX_LEN).ok()?;
    let line = Line::split(&text)?;
    let owner = line.introduces().filter(|owner| line.belongs_to(owner))?;
    (!is_own || line.number("next")? > owner.first).then_some(owner)
}

fn owner_of_key(path: &Path, format: &Format) -> Option<Identity> {
    fs::metadata(path).ok().filter(|metadata| metadata.len() == FILE_LEN as u64)?;
    let bytes = Zeroizing::new(Handle::open_to_read(path).ok()?.read(0, FILE_LEN).ok()?);
    Some(Contents::decode(format, &bytes, path).ok()?.state.identity())
}
