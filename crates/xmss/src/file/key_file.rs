//! One transaction on a key file: lock, load, and update in place.

use std::fs::File;
use std::io;
use std::path::Path;

use zeroize::Zeroizing;

use super::FileError;
use super::disk::{Disk, Handle};
use super::format::{COPY_LEN, Contents, FILE_LEN, KeyState};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

/// A locked key file. Each has a descriptor of its own, which makes the lock exclude other threads
/// and forked children as it does other processes.
pub(super) struct KeyFile {
    lock: Lock,
    spare: usize,
    pub(super) state: KeyState,
    pub(super) damaged_copy: bool,
}

impl KeyFile {
    pub(super) fn lock(path: &Path, access: Access) -> Result<Self, FileError> {
        let handle = Handle::open(path, File::options().read(true).write(access == Access::Write))?;
        let lock = Lock::acquire(handle, access)?;
        if !is_still_named(&lock.0).map_err(FileError::io("examine", path))? {
            return Err(FileError::Replaced { path: path.into() });
        }
        let bytes = Zeroizing::new(lock.0.read(0, FILE_LEN + 1)?);
        let Contents { state, spare, damaged_copy } = Contents::decode(&bytes, path)?;
        Ok(Self { lock, spare, state, damaged_copy })
    }

    /// Makes `self.state` durable in both copies. One of them is intact on the medium throughout.
    pub(super) fn save(&self, disk: &dyn Disk) -> Result<(), FileError> {
        let handle = &self.lock.0;
        // A killed writer may have left the copy that we rely on in memory only.
        disk.sync(handle)?;
        let copy = self.state.encode();
        for position in [self.spare, 1 - self.spare] {
            let offset = (position * COPY_LEN) as u64;
            if let Err(error) = disk.write(handle, offset, &copy).and_then(|()| disk.sync(handle)) {
                // After a failed sync a copy can read as intact and be torn on the medium. Once
                // it reads as damaged, the next writer starts with it and spares the good one.
                let _ = disk.write(handle, offset, &[0; 8]);
                return Err(error);
            }
        }
        Ok(())
    }
}

pub(super) struct Lock(pub(super) Handle);

impl Lock {
    pub(super) fn acquire(handle: Handle, access: Access) -> Result<Self, FileError> {
        loop {
            let result = match access {
                Access::Read => handle.file.lock_shared(),
                Access::Write => handle.file.lock(),
            };
            if !result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
                result.map_err(FileError::io("lock", &handle.path))?;
                return Ok(Self(handle));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave the lock with a child that another thread has just forked.
        let _ = self.0.file.unlock();
    }
}

/// False if another file was renamed over this one while we waited for its lock.
#[cfg(unix)]
fn is_still_named(handle: &Handle) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let (open, named) = (handle.file.metadata()?, handle.path.metadata()?);
    Ok((open.dev(), open.ino()) == (named.dev(), named.ino()))
}

#[cfg(not(unix))]
fn is_still_named(_: &Handle) -> io::Result<bool> {
    Ok(true)
}
