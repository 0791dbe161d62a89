//! The cache on disk. The signer authenticates what it reads, so any failure here costs only time.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use zeroize::Zeroizing;

use super::disk::{Handle, with_suffix};
use super::format::FILE_LEN;
use super::{is_key_file, is_log, is_seal};

pub(super) const SUFFIX: &str = ".cache";

pub(super) fn load(path: &Path, max_len: usize) -> Option<Vec<u8>> {
    let handle = Handle::open_to_read(path).ok()?;
    if handle.len().ok()? > max_len as u64 {
        return None;
    }
    handle.read(0, max_len).ok()
}

/// Replaces the cache by a rename, so that readers need no lock.
pub(super) fn save(path: &Path, bytes: &[u8]) {
    static SAVES: AtomicU64 = AtomicU64::new(0);
    if !is_replaceable(path) {
        return;
    }
    let serial = SAVES.fetch_add(1, Ordering::Relaxed);
    let draft = with_suffix(path, &format!(".{}-{serial}.tmp", std::process::id()));
    let Ok(mut file) = File::create_new(&draft) else { return };
    let written = file.write_all(bytes);
    drop(file);
    if written.and_then(|()| fs::rename(&draft, path)).is_err() {
        let _ = fs::remove_file(&draft);
    }
}

/// A damaged cache can look like anything, so this names what must be kept.
fn is_replaceable(path: &Path) -> bool {
    if path.try_exists().is_ok_and(|exists| !exists) {
        return true;
    }
    let start = Handle::open_to_read(path).and_then(|handle| handle.read(0, FILE_LEN));
    start.map(Zeroizing::new).is_ok_and(|start| {
        ![is_key_file, is_log, is_seal].iter().any(|is_ours| is_ours(&start))
            && !start.starts_with(b"-----BEGIN ")
    })
}

/// Clears up after killed writers. A live writer that loses its draft leaves the saving to us.
pub(super) fn remove_drafts(path: &Path) -> io::Result<()> {
    let (Some(folder), Some(cache)) = (path.parent(), path.file_name()) else { return Ok(()) };
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if is_draft_of(cache, &entry.file_name()) && is_replaceable(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}

fn is_draft_of(cache: &OsStr, name: &OsStr) -> bool {
    let suffix = name.as_encoded_bytes().strip_prefix(cache.as_encoded_bytes());
    let numbers = suffix.and_then(|suffix| {
        str::from_utf8(suffix).ok()?.strip_prefix('.')?.strip_suffix(".tmp")?.split_once('-')
    });
    numbers.is_some_and(|(process, serial)| {
        process.parse::<u32>().is_ok() && serial.parse::<u64>().is_ok()
    })
}
