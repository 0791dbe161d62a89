//! Reads files and standard input.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::options::Terms;
use crate::paths::is_dash;
use crate::progress::Meter;
use crate::report::{Failure, Result};
use crate::text::Bytes;

/// The limit on a key, seed or signature file. The longest signature has 209 506 bytes, and fits even
/// as hex in UTF-16.
pub(crate) const SMALL_FILE_LIMIT: usize = 1 << 20;

/// Large enough that two threads can share the hashing of a chunk.
const CHUNK_LEN: u64 = 1 << 20;

/// A file, or standard input, that was found readable.
pub(crate) struct Input {
    path: PathBuf,
    /// A pipe or device can be opened only once, so it stays open. A named regular file is opened
    /// again for each reading, since there may be more files than descriptors.
    open: Option<File>,
    /// Where a regular file's content starts, and where it ended when the file was opened.
    extent: Option<(u64, u64)>,
    /// It should hold a hash, so it is refused past [`SMALL_FILE_LIMIT`].
    is_digest: bool,
}

/// Refuses a command line on which `-` stands for more than one input.
pub(crate) fn check_single_stdin<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let aliases = ["-", "/dev/stdin", "/dev/fd/0"];
    if paths.filter(|path| aliases.iter().any(|alias| path.as_os_str() == *alias)).count() > 1 {
        return Err(Failure::new("standard input (-) is named more than once")
            .advise("Give the other inputs as files."));
    }
    Ok(())
}

/// The content of a file that should hold `what`: a key, seeds or a passphrase.
pub(crate) fn read_small_file(path: &Path, what: &str) -> Result<Bytes> {
    Input::open(path)?.read_or_refuse(what)
}

/// The first `limit` bytes of a regular file that may be a key or a log.
pub(crate) fn read_head(path: &Path, limit: usize) -> io::Result<Bytes> {
    read_past_lock(&File::open(path)?, 0, limit)
}

/// Standard input without the standard library's buffer, which is never wiped.
pub(crate) fn stdin() -> io::Result<File> {
    #[cfg(not(windows))]
    let owned = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    owned.map(File::from)
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if !is_dash(path) && path.is_dir() {
            return Err(Failure::at(path, "this is a directory")
                .advise("Name a file. To sign a whole folder, pack it into an archive."));
        }
        Self::probe(path).map_err(|error| Failure::io(path, "read", &error))
    }

    /// Opens a file to sign or verify.
    pub(crate) fn open_message(path: &Path, terms: &Terms) -> Result<Self> {
        Ok(Self { is_digest: terms.digest, ..Self::open(path)? })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this is a regular file, each reading of which starts at the same place.
    pub(crate) fn can_be_read_again(&self) -> bool {
        self.extent.is_some()
    }

    /// The whole content, or `None` if it is longer than [`SMALL_FILE_LIMIT`].
    pub(crate) fn read_small(&self) -> Result<Option<Bytes>> {
        if self.length().is_some_and(|length| length > SMALL_FILE_LIMIT as u64) {
            return Ok(None);
        }
        let bytes = self.read_with(|file| match self.extent {
            Some((start, _)) if self.open.is_none() => {
                read_past_lock(file, start, SMALL_FILE_LIMIT + 1)
            }
            _ => read_at_most(file, SMALL_FILE_LIMIT + 1),
        })?;
        Ok((bytes.len() <= SMALL_FILE_LIMIT).then_some(bytes))
    }

    /// Hands the content to `update` piece by piece.
    pub(crate) fn feed(&self, mut update: impl FnMut(&[u8])) -> Result<()> {
        self.try_feed(|chunk| {
            update(chunk);
            Ok(())
        })
    }

    /// Like [`Self::feed`], but stops when `update` fails.
    pub(crate) fn try_feed(&self, mut update: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        if self.is_digest {
            return update(&self.read_or_refuse("a hash")?);
        }
        let (length, meter) = (self.length(), Meter::for_bytes(&self.path));
        let chunk_len = length.unwrap_or(CHUNK_LEN).clamp(4096, CHUNK_LEN);
        self.read_with(|file| {
            let (mut chunk, mut done) = (Vec::with_capacity(chunk_len as usize), 0);
            loop {
                chunk.clear();
                let filled = file.take(chunk_len).read_to_end(&mut chunk)? as u64;
                let outcome = update(&chunk);
                if outcome.is_err() || filled < chunk_len {
                    return Ok(outcome);
                }
                done += filled;
                meter.show(done, length);
            }
        })?
    }

    fn probe(path: &Path) -> io::Result<Self> {
        let mut file = if is_dash(path) { stdin() } else { File::open(path) }?;
        let mut input = Self { path: path.into(), open: None, extent: None, is_digest: false };
        // Windows calls an open pipe a file, so there only a path can be asked.
        let metadata = if cfg!(windows) {
            path.metadata().ok().filter(|_| !is_dash(path))
        } else {
            Some(file.metadata()?)
        };
        if metadata.as_ref().is_some_and(|it| it.is_dir()) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if let Some(metadata) = metadata.filter(|it| it.is_file()) {
            // A script may already have read a part of its standard input.
            input.extent = Some((file.stream_position()?, metadata.len()));
        }
        match input.extent {
            // Some files open and then refuse the first read.
            Some((start, _)) if !is_dash(path) => drop(read_past_lock(&file, start, 1)?),
            _ => input.open = Some(file),
        }
        Ok(input)
    }

    fn read_or_refuse(&self, what: &str) -> Result<Bytes> {
        self.read_small()?.ok_or_else(|| {
            Failure::at(
                &self.path,
                format_args!("larger than 1 MiB, which is too large for {what}"),
            )
            .advise("Check that this is the file you mean.")
        })
    }

    fn length(&self) -> Option<u64> {
        // Files that the kernel makes up claim to be empty.
        self.extent.map(|(start, end)| end.saturating_sub(start)).filter(|&length| length > 0)
    }

    fn read_with<T>(&self, read: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
        let from_start = |mut file: &File| {
            if let Some((start, _)) = self.extent {
                file.seek(SeekFrom::Start(start))?;
            }
            read(file)
        };
        match &self.open {
            Some(file) => from_start(file),
            None => File::open(&self.path).and_then(|file| from_start(&file)),
        }
        .map_err(|error| Failure::io(&self.path, "read", &error))
    }
}

/// Reads a regular file that stands at `start`, even if a signer holds its lock.
///
/// Locks are mandatory on Windows and CIFS, so there the first read fails and the lock is waited for.
/// Elsewhere nothing waits, since the lock may be the `flock` of a script that started this command.
fn read_past_lock(mut file: &File, start: u64, limit: usize) -> io::Result<Bytes> {
    let is_busy = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    read_at_most(file, limit).or_else(|error| {
        if !is_busy {
            return Err(error);
        }
        file.lock_shared()?;
        file.seek(SeekFrom::Start(start))?;
        read_at_most(file, limit)
    })
}

fn read_at_most(file: &File, limit: usize) -> io::Result<Bytes> {
    let mut bytes = Bytes::new(Vec::with_capacity(limit.min(1 << 14)));
    file.take(limit as u64).read_to_end(&mut bytes).map(|_| bytes)
}
