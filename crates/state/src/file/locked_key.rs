//! One transaction on a key file: lock, load, and update in place.

use std::fs::File;
use std::path::Path;

use zeroize::Zeroizing;

use super::FileError;
use super::disk::{Disk, Handle};
use super::format::{COPY_LEN, Contents, FILE_LEN, Format, KeyState};
use super::locking::{Access, Locked};

/// A locked key file.
pub(super) struct LockedKey {
    format: Format,
    handle: Locked,
    spare: usize,
    pub(super) state: KeyState,
    pub(super) damaged_copy: bool,
}

impl LockedKey {
    pub(super) fn lock(format: Format, path: &Path, access: Access) -> Result<Self, FileError> {
        let handle =
            Locked::key(path, File::options().read(true).write(access == Access::Write), access)?;
        let Contents { state, spare, damaged_copy } = load(&format, &handle)?;
        Ok(Self { format, handle, spare, state, damaged_copy })
    }

    /// What the file holds now, which after a failed save may be the old state or the new.
    pub(super) fn stored_state(&self) -> Option<KeyState> {
        load(&self.format, &self.handle).ok().map(|contents| contents.state)
    }

    /// Makes `self.state` durable in both copies. One of them is intact on the medium throughout.
    pub(super) fn save(&mut self, disk: &dyn Disk) -> Result<(), FileError> {
        let (handle, copy) = (&self.handle, self.state.encode()?);
        // A killed writer may have left the copy that we rely on in memory only.
        disk.sync(handle)?;
        for position in [self.spare, 1 - self.spare] {
            let offset = (position * COPY_LEN) as u64;
            if let Err(error) = disk.write(handle, offset, &copy).and_then(|()| disk.sync(handle)) {
                // After a failed sync a copy can read as intact and be torn on the medium. Once
                // it reads as damaged, the next writer starts with it and spares the good one.
                let _ = disk.write(handle, offset, &[0; 8]);
                return Err(error);
            }
        }
        self.spare = 0;
        Ok(())
    }
}

fn load(format: &Format, handle: &Handle) -> Result<Contents, FileError> {
    Contents::decode(format, &Zeroizing::new(handle.read(0, FILE_LEN + 1)?), &handle.path)
}
