//! What a file system knows about a file, and does not let a copy of the file have.

use std::fs::File;
use std::io;

/// On Unix, a file's inode number and birth time. Linux lets no program set either, and the
/// systems that let a birth time be set do not soon reuse an inode number.
///
/// On Windows, the file's ID and its volume's serial number. NTFS counts each reuse in the ID
/// itself, while a creation time would be of no use, as it passes to the next file of the same name.
///
/// The device number is left out on Unix, because it changes between mounts and containers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(super) inode: u64,
    /// Nanoseconds since 1970, or on Windows the serial number.
    pub(super) birth: u64,
}

impl Stamp {
    /// Returns `None` if the volume keeps no birth times.
    #[cfg(target_os = "linux")]
    pub(super) fn of(file: &File) -> io::Result<Option<Self>> {
        use rustix::fs::{AtFlags, StatxFlags};
        // The standard library asks for a birth time only with glibc, and Alpine has musl.
        let wanted = StatxFlags::INO | StatxFlags::BTIME;
        let found = match rustix::fs::statx(file, "", AtFlags::EMPTY_PATH, wanted) {
            Err(rustix::io::Errno::NOSYS) => return Ok(None),
            found => found?,
        };
        let seconds = (found.stx_btime.tv_sec as u64).wrapping_mul(1_000_000_000);
        let birth = seconds.wrapping_add(found.stx_btime.tv_nsec.into());
        let is_known = StatxFlags::from_bits_retain(found.stx_mask).contains(wanted) && birth != 0;
        Ok(is_known.then_some(Self { inode: found.stx_ino, birth }))
    }

    #[cfg(all(unix, not(target_os = "linux")))]
    pub(super) fn of(file: &File) -> io::Result<Option<Self>> {
        let metadata = file.metadata()?;
        let born = metadata.created().ok();
        let age = born.and_then(|born| born.duration_since(std::time::UNIX_EPOCH).ok());
        let birth = age.map(|age| age.as_nanos() as u64).filter(|&birth| birth != 0);
        Ok(birth.map(|birth| Self { inode: std::os::unix::fs::MetadataExt::ino(&metadata), birth }))
    }

    #[cfg(windows)]
    pub(super) fn of(file: &File) -> io::Result<Option<Self>> {
        let found = winapi_util::file::information(file)?;
        let stamp = Self { inode: found.file_index(), birth: found.volume_serial_number() };
        Ok((stamp.inode != 0).then_some(stamp))
    }

    #[cfg(not(any(unix, windows)))]
    pub(super) fn of(_: &File) -> io::Result<Option<Self>> {
        Ok(None)
    }

    /// Whether no file that is made from now on can get the stamp `old`. Inode numbers are reused
    /// at once, so the file system's clock, which moves in steps of milliseconds, must have moved.
    pub(super) fn retires(self, old: Self) -> bool {
        if cfg!(windows) { self.inode != old.inode } else { self.birth != old.birth }
    }
}
