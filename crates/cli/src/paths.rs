//! Helpers for file names.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// `path` with `suffix` added; `with_extension` would cut a name like `app-1.2`.
pub(crate) fn with_suffix(path: &Path, suffix: impl AsRef<OsStr>) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// One spelling for all paths to a directory entry, which need not exist.
pub(crate) fn absolute_name(path: &Path) -> io::Result<PathBuf> {
    let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
    Ok(fs::canonicalize(folder(path))?.join(name))
}

pub(crate) fn ends_with_separator(path: &Path) -> bool {
    let text = path.to_string_lossy();
    text.strip_suffix('.').unwrap_or(&text).ends_with(path::is_separator)
}

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Standard input, a pipe, a device or a folder: nothing that could be written back to.
pub(crate) fn is_special(path: &Path) -> bool {
    is_dash(path) || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}
