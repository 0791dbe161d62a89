//! The seal: a small file beside the log that shows whether a key was copied or restored.
//!
//! A seal holds the key's next index and the [`Stamp`] of the seal's own file. Each reservation
//! renames a new seal over the old one. A backup or a copy therefore holds a seal that describes
//! some other file, however it is put back. If the present seal is left in place instead, it is
//! ahead of the restored key.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::disk::{Disk, Handle, with_suffix};
use super::log_line::{self, Event, Identity, Line};
use super::stamp::Stamp;
use super::{FileError, SealFault};

/// A seal is one line of about 230 bytes.
pub(super) const MAX_LEN: usize = 512;

/// The coarsest birth times, such as those of HFS+, move once a second.
const LONGEST_TICK: Duration = Duration::from_millis(2500);

/// What stands at a seal's name.
pub(super) struct Seal {
    pub(super) path: PathBuf,
    identity: Identity,
    /// The index that it shows, even if it is a copy; 0 if it shows none.
    pub(super) next: u64,
    /// Why it does not vouch for its key.
    pub(super) fault: Option<SealFault>,
    /// The stamp that the file really has.
    stamp: Option<Stamp>,
}

/// The name of the seal of `identity` beside `log`. Keys may share a log, so the name tells them
/// apart. Links are resolved, so that every path to one log leads to one seal.
pub(super) fn path_beside(log: &Path, identity: &Identity) -> PathBuf {
    let log = log.canonicalize().unwrap_or_else(|_| log.into());
    with_suffix(&log, &format!(".{}.seal", identity.short_name()))
}

impl Seal {
    /// Fails only if the seal exists and cannot be read.
    pub(super) fn read(disk: &dyn Disk, log: &Path, identity: Identity) -> Result<Self, FileError> {
        let path = path_beside(log, &identity);
        // On an overlay, opening a file for writing copies it out of the image, which gives it a
        // new birth time. So a key that is part of a container's image counts as a copy.
        let opened = Handle::open(&path, File::options().read(true).write(true));
        let file = match opened.or_else(|_| Handle::open_to_read(&path)) {
            Err(error) if error.is_missing_file() => {
                let fault = Some(SealFault::Missing);
                return Ok(Self { path, identity, next: 0, fault, stamp: None });
            }
            file => file?,
        };
        let (text, stamp) = (file.read(0, MAX_LEN)?, disk.stamp(&file)?);
        let line = Line::split(&text).filter(|line| line.belongs_to(&identity));
        let (next, fault) = match line.and_then(|line| line.number("next").zip(line.stamp())) {
            None => (0, Some(SealFault::Damaged)),
            // A rename would replace the link, and leave the file behind it valid for ever.
            Some((next, described)) if Some(described) == stamp && !path.is_symlink() => {
                (next, None)
            }
            Some((next, _)) => (next, Some(SealFault::Copied)),
        };
        Ok(Self { path, identity, next, fault, stamp })
    }

    /// Writes and syncs the seal that will follow this one, under another name for now. The
    /// caller holds the lock of `log`, which makes that name its own.
    pub(super) fn draft<'a>(
        &self,
        disk: &'a dyn Disk,
        log: &Handle,
        next: u64,
    ) -> Result<NewSeal<'a>, FileError> {
        let name = with_suffix(&self.path, ".new");
        let new = NewSeal { disk, name, path: self.path.clone(), is_placed: false };
        let start = Instant::now();
        let (file, stamp) = loop {
            let file = new.create_file()?;
            match disk.stamp(&file)? {
                Some(stamp) if self.stamp.is_none_or(|old| stamp.retires(old)) => {
                    break (file, stamp);
                }
                Some(_) if start.elapsed() < LONGEST_TICK => {
                    thread::sleep(Duration::from_micros(500));
                }
                _ => return Err(FileError::Unsealable { log: log.path.clone() }),
            }
        };
        share_like(&file.file, &log.file);
        let line = log_line::compose(&self.identity, &Event::Seal(stamp), next);
        disk.write(&file, 0, line.as_bytes())?;
        disk.sync(&file)?;
        Ok(new)
    }

    /// Fails if this account could not put a new seal in place.
    pub(super) fn check_replaceable(&self) -> Result<(), FileError> {
        #[cfg(unix)]
        {
            use rustix::fs::{Access, AtFlags, CWD, accessat};
            let folder = self.path.with_file_name(".");
            if let Err(error) = accessat(CWD, folder, Access::WRITE_OK, AtFlags::EACCESS)
                && [rustix::io::Errno::ACCESS, rustix::io::Errno::ROFS].contains(&error)
            {
                return Err(FileError::io(REPLACE, &self.path)(error.into()));
            }
        }
        Ok(())
    }
}

/// The action in an error, which tells the reader that the folder must be writable too.
pub(super) const REPLACE: &str = "put a new seal in the log's folder as";

/// A seal that is on the disk and does not count yet. Dropping it removes it.
pub(super) struct NewSeal<'a> {
    disk: &'a dyn Disk,
    name: PathBuf,
    path: PathBuf,
    is_placed: bool,
}

impl NewSeal<'_> {
    /// Renames it over the old seal. The key must have been saved first, so that no crash leaves
    /// the seal ahead of the key.
    ///
    /// The folder is not synced. If a power loss takes the rename back, the old seal is still its
    /// own file, and a seal that is behind its key lets the key sign.
    pub(super) fn place(mut self) -> Result<(), FileError> {
        self.disk.rename(&self.name, &self.path)?;
        self.is_placed = true;
        Ok(())
    }

    /// [`Self::place`] for a seal with no valid one to fall back on. It is also read again, because
    /// on some volumes, such as FAT under Windows, a rename changes the stamp.
    pub(super) fn place_first(self, log: &Path, identity: Identity) -> Result<(), FileError> {
        let (disk, path) = (self.disk, self.path.clone());
        self.place()?;
        disk.sync_name(&path)?;
        match Seal::read(disk, log, identity)?.fault {
            Some(_) => Err(FileError::Unsealable { log: log.into() }),
            None => Ok(()),
        }
    }

    /// A file that has the name already, as after a kill, has an old stamp and is not used.
    fn create_file(&self) -> Result<Handle, FileError> {
        let create = || File::create_new(&self.name);
        let file = create().or_else(|error| match error.kind() {
            ErrorKind::AlreadyExists => fs::remove_file(&self.name).and_then(|()| create()),
            _ => Err(error),
        });
        Ok(Handle {
            file: file.map_err(FileError::io(REPLACE, &self.path))?,
            path: self.name.clone(),
        })
    }
}

impl Drop for NewSeal<'_> {
    fn drop(&mut self) {
        if !self.is_placed {
            self.disk.discard(&self.name);
        }
    }
}

/// Lets every account that shares the log use the seal, whoever wrote it and under whichever umask.
/// A seal holds nothing secret, so anyone may read it.
#[cfg(unix)]
fn share_like(seal: &File, log: &File) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let Ok(log) = log.metadata() else { return };
    // Only root can give a file away, and only a member can give it to a group.
    let _ = fchown(seal, Some(log.uid()), Some(log.gid()))
        .or_else(|_| fchown(seal, None, Some(log.gid())));
    let _ = seal.set_permissions(PermissionsExt::from_mode(log.mode() & 0o666 | 0o644));
}

/// A new file takes its access from its folder.
#[cfg(not(unix))]
fn share_like(_: &File, _: &File) {}
