//! The storage layer. Every write and sync of a key, log or seal passes here, where tests make it fail.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::FileError;
use super::seal::REPLACE;
use super::stamp::Stamp;
use crate::draft::Draft;

/// An open regular file, and its name for messages.
pub(super) struct Handle {
    pub(super) file: File,
    pub(super) path: PathBuf,
}

impl Handle {
    pub(super) fn open(path: &Path, options: &OpenOptions) -> Result<Self, FileError> {
        // Opening a FIFO would wait for its other end, so look first.
        refuse_special(path)?;
        let file = options.open(path).map_err(FileError::io("open", path))?;
        if !file.metadata().map_err(FileError::io("examine", path))?.is_file() {
            return Err(FileError::NotRegular { path: path.into() });
        }
        Ok(Self { file, path: path.into() })
    }

    pub(super) fn open_to_read(path: &Path) -> Result<Self, FileError> {
        Self::open(path, File::options().read(true))
    }

    pub(super) fn id(&self) -> Result<FileId, FileError> {
        let id = self.file.metadata().and_then(|metadata| FileId::new(&self.path, &metadata));
        id.map_err(FileError::io("examine", &self.path))
    }

    pub(super) fn len(&self) -> Result<u64, FileError> {
        Ok(self.file.metadata().map_err(FileError::io("examine", &self.path))?.len())
    }

    /// Up to `limit` bytes from `offset`, in one allocation, so that wiping it leaves no copy.
    pub(super) fn read(&self, offset: u64, limit: usize) -> Result<Vec<u8>, FileError> {
        let length = self.len()?.saturating_sub(offset).min(limit as u64) as usize;
        // A read that fails may have delivered part of a secret.
        let mut bytes = Zeroizing::new(vec![0; length]);
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(FileError::io("read", &self.path))?;
        Ok(std::mem::take(&mut *bytes))
    }
}

/// Equal for two paths to one file; outside Unix, not for two hard links.
#[derive(Clone, PartialEq)]
pub(super) struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        Self::new(path, &fs::metadata(path)?)
    }

    #[cfg(unix)]
    fn new(_: &Path, metadata: &fs::Metadata) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;
        Ok(Self((metadata.dev(), metadata.ino())))
    }

    #[cfg(not(unix))]
    fn new(path: &Path, _: &fs::Metadata) -> io::Result<Self> {
        path.canonicalize().map(Self)
    }
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((FileId::of(a), FileId::of(b)), (Ok(a), Ok(b)) if a == b)
}

/// Fails if `path` leads to something that is not a regular file.
pub(super) fn refuse_special(path: &Path) -> Result<(), FileError> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(FileError::NotRegular { path: path.into() }),
        _ => Ok(()),
    }
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_os_string();
    name.push(suffix);
    name.into()
}

pub(super) trait Disk: Send + Sync + RefUnwindSafe {
    fn write(&self, handle: &Handle, offset: u64, bytes: &[u8]) -> Result<(), FileError>;
    fn sync(&self, handle: &Handle) -> Result<(), FileError>;
    /// Makes the folder entry of a new file durable. `path` is absolute.
    fn sync_name(&self, path: &Path) -> Result<(), FileError>;
    /// Gives a new key its name, `path`, unless that is taken.
    fn publish(&self, draft: Draft, path: &Path) -> Result<(), FileError>;
    /// Puts a new seal in the place of the old one.
    fn rename(&self, from: &Path, to: &Path) -> Result<(), FileError>;
    /// Returns `None` on a volume that cannot tell a file from its copy.
    fn stamp(&self, handle: &Handle) -> Result<Option<Stamp>, FileError>;
    /// Tries to remove a file that is of no more use.
    fn discard(&self, path: &Path);
}

pub(super) struct SystemDisk;

impl Disk for SystemDisk {
    fn write(&self, handle: &Handle, offset: u64, bytes: &[u8]) -> Result<(), FileError> {
        let mut file = &handle.file;
        file.seek(SeekFrom::Start(offset))
            .and_then(|_| file.write_all(bytes))
            .map_err(FileError::io("write", &handle.path))
    }

    fn sync(&self, handle: &Handle) -> Result<(), FileError> {
        handle.file.sync_data().map_err(FileError::io("sync", &handle.path))
    }

    fn sync_name(&self, path: &Path) -> Result<(), FileError> {
        // Other systems cannot open a folder as a file, and journal its entries.
        let Some(folder) = path.parent().filter(|_| cfg!(unix)) else { return Ok(()) };
        match File::open(folder).and_then(|folder| folder.sync_all()) {
            // Some network file systems have no such operation.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            result => result.map_err(FileError::io("sync", folder)),
        }
    }

    fn publish(&self, draft: Draft, path: &Path) -> Result<(), FileError> {
        draft.publish().map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => FileError::Exists { path: path.into() },
            _ => FileError::io("create", path)(error),
        })
    }

    fn rename(&self, from: &Path, to: &Path) -> Result<(), FileError> {
        fs::rename(from, to).map_err(FileError::io(REPLACE, to))
    }

    fn stamp(&self, handle: &Handle) -> Result<Option<Stamp>, FileError> {
        Stamp::of(&handle.file).map_err(FileError::io("examine", &handle.path))
    }

    fn discard(&self, path: &Path) {
        let _ = fs::remove_file(path);
    }
}
