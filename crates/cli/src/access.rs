//! Who can read a secret key's file: warns if others can, and keeps it so when the file is rewritten.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::paths::is_special;
use crate::quoting::{Name, shell_word};
use crate::report::{Failure, Result, warn};

pub(crate) fn warn_if_exposed(path: &Path) {
    #[cfg(unix)]
    let mode = path.metadata().map_or(0, |it| std::os::unix::fs::MetadataExt::mode(&it));
    #[cfg(not(unix))]
    let mode = 0;
    if mode & 0o044 != 0 && !is_special(path) {
        warn(format_args!(
            "{}: others can read this secret key\n  To keep it to yourself: chmod 600 {}",
            Name(path),
            shell_word(path)
        ));
    }
}

/// Gives a secret key's file new content. Exactly those who could read it before can read it
/// afterwards, and symbolic links to it still lead to it.
pub(crate) fn rewrite_secret(path: &Path, bytes: &[u8]) -> Result<()> {
    #[cfg(target_os = "linux")]
    let written = linux::replace(path, bytes);
    #[cfg(not(target_os = "linux"))]
    let written = overwrite(path, bytes);
    written.map_err(|error| Failure::io(path, "write", &error))
}

/// Writes into the file itself, for the systems on which its access list cannot be copied to another.
#[cfg_attr(target_os = "linux", expect(dead_code))]
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    // One write covers all of the old key, and the reader skips line feeds after PEM and DER alike.
    // So the file holds a whole key wherever the command is killed.
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().max(file.metadata()?.len() as usize), b'\n');
    file.write_all(&padded)?;
    file.sync_all()?;
    file.set_len(bytes.len() as u64)
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::{MetadataExt, fchown};

    use tatu_state::draft::Readers;
    use xattr::FileExt;

    use super::*;
    use crate::output;

    /// The attribute that holds a file's POSIX access list.
    const ACL: &str = "system.posix_acl_access";

    /// Renames a new file into place, so that even a power loss leaves a whole key.
    pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let target = path.canonicalize()?;
        let (old, new) = (File::open(&target)?, output::draft(&target, bytes, Readers::Owner)?);
        let has_other_names = old.metadata()?.nlink() > 1;
        copy_access(&old, new.file())?;
        new.replace()?;
        output::sync_name(&target);
        if has_other_names {
            warn(format_args!("{}: its other hard links keep the key as it was", Name(path)));
        }
        Ok(())
    }

    /// Copies the owner, the mode and the extended attributes, which hold access lists and labels.
    fn copy_access(old: &File, new: &File) -> io::Result<()> {
        let (wanted, ours) = (old.metadata()?, new.metadata()?);
        if (ours.uid(), ours.gid()) != (wanted.uid(), wanted.gid()) {
            fchown(new, Some(wanted.uid()), Some(wanted.gid()))?;
        }
        let names = |file: &File| match file.list_xattr() {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
            names => names.map(Vec::from_iter),
        };
        // A new file inherits its folder's default list, which the old file may not have had.
        if names(new)?.iter().any(|name| name == ACL) {
            new.remove_xattr(ACL)?;
        }
        // The kernel computes these two from the file's content.
        for name in
            names(old)?.iter().filter(|name| *name != "security.ima" && *name != "security.evm")
        {
            if let Some(value) = old.get_xattr(name)?
                && new.get_xattr(name)?.as_ref() != Some(&value)
            {
                new.set_xattr(name, &value)?;
            }
        }
        new.set_permissions(wanted.permissions())?;
        new.sync_all()
    }
}
