//! New files that get their name only when they are whole.
//!
//! On Linux a draft has no name at all, so a kill leaves nothing. Elsewhere, and for a moment when
//! it replaces a file, it has a hidden name that follows from its final one. Its writer holds a
//! lock on it, so the next command on that file can tell a leftover from live work, and remove it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tempfile::TempPath;

/// Who may read a new file. Outside Unix, the folder decides.
#[derive(Clone, Copy, Debug)]
pub enum Readers {
    /// Mode 0600.
    Owner,
    /// Whoever the umask allows.
    Anyone,
}

/// An open file that is to become `path`. Dropping it removes it.
#[derive(Debug)]
pub struct Draft {
    // The name goes before the file is closed, which releases the lock.
    name: Option<TempPath>,
    file: File,
    path: PathBuf,
}

impl Draft {
    /// Makes an empty draft in the folder of `path`. One thread must not hold two of one path.
    pub fn create(path: &Path, readers: Readers) -> io::Result<Self> {
        remove_stale(path);
        match unnamed::create(path, readers) {
            Some(file) => Ok(Self { name: None, file, path: path.into() }),
            None => Self::create_named(path, readers),
        }
    }

    fn create_named(path: &Path, readers: Readers) -> io::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, readers.mode());
        #[cfg(not(unix))]
        let _ = readers;
        let (name, file) = take_hidden_name(path, |name| {
            let file = options.open(name)?;
            let _ = file.lock();
            // Until it was locked, another process could take it for a leftover.
            is_named(&file, name).then_some(file).ok_or(ErrorKind::AlreadyExists.into())
        })?;
        Ok(Self { name: Some(name), file, path: path.into() })
    }

    /// The file, to write and sync before it gets its name.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Gives the file its name, and fails with `AlreadyExists` if that is taken.
    pub fn publish(mut self) -> io::Result<()> {
        match self.checked_name()? {
            Some(name) => name.persist_noclobber(&self.path).map_err(|failure| failure.error),
            None => unnamed::link(&self.file, &self.path),
        }
    }

    /// Gives the file its name, in the place of any file that has it.
    pub fn replace(mut self) -> io::Result<()> {
        let name = match self.checked_name()? {
            Some(name) => name,
            // No system call links over an existing name, so the file takes the hidden one first.
            None => {
                let _ = self.file.lock();
                take_hidden_name(&self.path, |name| unnamed::link(&self.file, name))?.0
            }
        };
        name.persist(&self.path).map_err(|failure| failure.error)
    }

    /// On a volume without locks, another writer may have removed this draft and made its own.
    fn checked_name(&mut self) -> io::Result<Option<TempPath>> {
        match self.name.take() {
            Some(name) if !is_named(&self.file, &name) => {
                let _ = name.keep();
                Err(io::Error::other("another process is writing the same file"))
            }
            name => Ok(name),
        }
    }
}

#[cfg(unix)]
impl Readers {
    fn mode(self) -> u32 {
        match self {
            Self::Owner => 0o600,
            Self::Anyone => 0o666,
        }
    }
}

/// Removes the draft of `path` that a killed process has left, if there is one.
pub fn remove_stale(path: &Path) {
    let _ = remove_unless_locked(&hidden_name(path), File::try_lock);
}

fn hidden_name(path: &Path) -> PathBuf {
    let digest = Sha256::digest(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.with_file_name(format!(".tatu-{}", base16ct::lower::encode_string(&digest[..8])))
}

/// Calls `make` with the hidden name of `path`, and waits for any other writer that has that name.
fn take_hidden_name<T>(
    path: &Path,
    make: impl Fn(&Path) -> io::Result<T>,
) -> io::Result<(TempPath, T)> {
    let name = hidden_name(path);
    loop {
        match make(&name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                remove_unless_locked(&name, |file| file.lock().map_err(TryLockError::Error))?;
            }
            made => return made.and_then(|made| Ok((TempPath::try_from_path(name)?, made))),
        }
    }
}

fn remove_unless_locked(
    name: &Path,
    lock: impl Fn(&File) -> Result<(), TryLockError>,
) -> io::Result<()> {
    // Opening a pipe would wait, and another account's draft may not open at all.
    let is_file = fs::symlink_metadata(name).is_ok_and(|metadata| metadata.is_file());
    let file = is_file.then(|| File::options().read(true).write(true).open(name).ok()).flatten();
    if let Some(file) = &file
        && (matches!(lock(file), Err(TryLockError::WouldBlock)) || !is_named(file, name))
    {
        return Ok(());
    }
    match fs::remove_file(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

fn is_named(file: &File, name: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let id = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
        matches!((file.metadata().map(id), fs::metadata(name).map(id)), (Ok(a), Ok(b)) if a == b)
    }
    #[cfg(not(unix))]
    {
        file.metadata().is_ok() && name.exists()
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    /// Returns `None` if the volume has no unnamed files, or if `/proc` is not there to name one.
    pub(super) fn create(path: &Path, readers: Readers) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let (folder, mode) = (path.with_file_name("."), Mode::from_raw_mode(readers.mode()));
        let file = File::from(rustix::fs::open(folder, flags, mode).ok()?);
        is_named(&file, &in_proc(&file)).then_some(file)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, in_proc(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub(super) fn create(_: &Path, _: Readers) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_draft_becomes_its_file_or_leaves_nothing() {
        for create in [Draft::create, Draft::create_named] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("key");
            let holding = |text: &str| {
                let draft = create(&path, Readers::Owner).unwrap();
                draft.file().write_all(text.as_bytes()).unwrap();
                draft
            };
            drop(holding("dropped"));
            holding("first").publish().unwrap();
            assert_eq!(holding("second").publish().unwrap_err().kind(), ErrorKind::AlreadyExists);
            assert_eq!(fs::read_to_string(&path).unwrap(), "first");
            fs::write(hidden_name(&path), "left by a kill").unwrap();
            holding("third").replace().unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), "third");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }

    #[test]
    fn only_a_draft_with_no_live_writer_is_stale() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("key");
        let mut draft = Draft::create_named(&path, Readers::Owner).unwrap();
        remove_stale(&path);
        let name = draft.name.take().unwrap().keep().unwrap();
        assert!(name.exists());
        draft.file.unlock().unwrap();
        remove_stale(&path);
        assert!(!name.exists());
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_draft_has_no_name_on_linux() {
        let folder = tempfile::tempdir().unwrap();
        let _draft = Draft::create(&folder.path().join("key"), Readers::Owner).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
