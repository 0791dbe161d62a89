//! Reading files and standard input.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use zeroize::Zeroizing;

use crate::options::Terms;
use crate::paths::is_dash;
use crate::progress::Meter;
use crate::report::{Failure, Result};
use crate::text::Bytes;

/// The limit on a key, seed or signature file. The longest signature, 209 506 bytes, fits as
/// hex in UTF-16.
pub(crate) const SMALL_FILE_LIMIT: usize = 1 << 20;

/// Large enough that two threads can share the hashing of a chunk.
const CHUNK_LEN: u64 = 1 << 20;

/// How much of a pipe is held in memory, where it must be read twice.
const HELD_LIMIT: usize = 64 << 20;

/// How long a named pipe that should deliver a secret key may be without a writer.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);

/// A file, or standard input, that was found readable.
pub(crate) struct Input {
    path: PathBuf,
    source: Source,
    /// It should hold a hash, so it is refused past [`SMALL_FILE_LIMIT`].
    is_digest: bool,
}

enum Source {
    Stdin,
    /// Opened again when its turn comes, since there may be more files than descriptors.
    Regular {
        length: u64,
    },
    /// A pipe or device, which can be opened only once.
    Stream(File),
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

/// [`read_small_file`], but it refuses a named pipe that nobody opens for writing, which would
/// block for ever. A writer that has it open, as one that asks for a passphrase, may take its time.
pub(crate) fn read_secret_key_file(path: &Path) -> Result<Bytes> {
    let (sender, opened) = mpsc::channel();
    let pipe = path.to_owned();
    let is_pipe = !is_dash(path) && !path.is_file() && !path.is_dir() && path.exists();
    // Where no thread may be started, there is no way to stop waiting.
    if !is_pipe || thread::Builder::new().spawn(move || sender.send(Input::open(&pipe))).is_err() {
        return read_small_file(path, "a key");
    }
    let input = opened.recv_timeout(PIPE_PATIENCE).map_err(|_| {
        Failure::at(path, "no program has this pipe open for writing")
            .advise("Start the writer first. A key with state must be a regular file.")
    })?;
    input?.read_or_refuse("a key")
}

fn too_large(path: &Path, what: &str) -> Failure {
    Failure::at(path, format_args!("larger than 1 MiB, which is too large for {what}"))
        .advise("Check that this is the file you mean.")
}

/// Opens a regular file, and calls `read` where no signer's lock can stop it.
///
/// Locks are mandatory on Windows and CIFS. Elsewhere a busy lock is not waited for, since it may
/// be the `flock` of a script that has started this very command.
fn read_past_lock<T>(path: &Path, read: impl Fn(&mut File) -> io::Result<T>) -> io::Result<T> {
    let mut file = File::open(path)?;
    let is_busy = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    read(&mut file).or_else(|error| {
        if !is_busy {
            return Err(error);
        }
        file.lock_shared()?;
        file.rewind()?;
        read(&mut file)
    })
}

/// The first `limit` bytes of a regular file that may be a key or a log.
pub(crate) fn read_head(path: &Path, limit: usize) -> io::Result<Bytes> {
    read_past_lock(path, |file| read_at_most(file, limit))
}

/// The first `limit` bytes, in a buffer that never grows, so that no copy is left unwiped.
fn read_at_most(reader: &mut dyn Read, limit: usize) -> io::Result<Bytes> {
    let mut bytes = Zeroizing::new(vec![0; limit]);
    let length = fill(reader, &mut bytes)?;
    bytes.truncate(length);
    Ok(bytes)
}

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if !is_dash(path) && path.is_dir() {
            return Err(Failure::at(path, "this is a directory")
                .advise("Name a file. To sign a whole folder, pack it into an archive."));
        }
        let source = Source::probe(path).map_err(|error| Failure::io(path, "read", &error))?;
        Ok(Self { path: path.into(), source, is_digest: false })
    }

    /// Opens a file to sign or verify.
    pub(crate) fn open_message(path: &Path, terms: &Terms) -> Result<Self> {
        Ok(Self { is_digest: terms.digest, ..Self::open(path)? })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn read_or_refuse(self, what: &str) -> Result<Bytes> {
        let path = self.path.clone();
        self.read_small()?.ok_or_else(|| too_large(&path, what))
    }

    /// The whole content, or `None` if it passes [`SMALL_FILE_LIMIT`].
    pub(crate) fn read_small(self) -> Result<Option<Bytes>> {
        let limit = match self.length() {
            Some(length) if length > SMALL_FILE_LIMIT as u64 => return Ok(None),
            Some(length) => length as usize,
            None => SMALL_FILE_LIMIT,
        };
        let bytes = match self.source {
            Source::Regular { .. } => read_head(&self.path, limit + 1)
                .map_err(|error| Failure::io(&self.path, "read", &error)),
            _ => self.read_with(|reader| read_at_most(reader, limit + 1)),
        }?;
        Ok((bytes.len() <= limit).then_some(bytes))
    }

    /// Hands the content to `update` piece by piece, reading it once.
    pub(crate) fn feed(self, mut update: impl FnMut(&[u8])) -> Result<()> {
        if self.is_digest {
            return self.read_or_refuse("a hash").map(|digest| update(&digest));
        }
        self.try_feed(|chunk| {
            update(chunk);
            Ok(())
        })
    }

    /// [`Self::feed`], until `update` fails.
    pub(crate) fn try_feed(self, mut update: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let length = self.length();
        let meter = Meter::for_bytes(&self.path);
        let mut chunk = vec![0; length.unwrap_or(CHUNK_LEN).clamp(4096, CHUNK_LEN) as usize];
        self.read_with(|reader| {
            let mut done = 0;
            loop {
                let filled = fill(reader, &mut chunk)?;
                let outcome = update(&chunk[..filled]);
                if outcome.is_err() || filled < chunk.len() {
                    return Ok(outcome);
                }
                done += filled as u64;
                meter.show(done, length);
            }
        })?
    }

    /// Like [`Self::feed`], and returns what is needed to feed the content once more.
    pub(crate) fn feed_first(self, mut update: impl FnMut(&[u8])) -> Result<SecondReading> {
        let path = self.path.clone();
        if let Some(length) = self.length() {
            let again = Self { path, source: Source::Regular { length }, ..self };
            return self.feed(update).map(|()| SecondReading::File(again));
        }
        let mut held = Vec::new();
        self.try_feed(|chunk| {
            if held.len() + chunk.len() > HELD_LIMIT || held.try_reserve(chunk.len()).is_err() {
                let limit = HELD_LIMIT >> 20;
                let cause = format!("too long to hold for a second reading ({limit} MiB at most)");
                return Err(Failure::at(&path, cause).advise("Save it to a file, and name that."));
            }
            held.extend_from_slice(chunk);
            update(chunk);
            Ok(())
        })?;
        Ok(SecondReading::Held(held))
    }

    fn length(&self) -> Option<u64> {
        match self.source {
            // Files that the kernel makes up claim to be empty.
            Source::Regular { length } if length > 0 => Some(length),
            _ => None,
        }
    }

    fn read_with<T>(self, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        match self.source {
            Source::Stdin => read(&mut io::stdin().lock()),
            Source::Regular { .. } => File::open(&self.path).and_then(|mut file| read(&mut file)),
            Source::Stream(mut file) => read(&mut file),
        }
        .map_err(|error| Failure::io(&self.path, "read", &error))
    }
}

/// An input that has been read once.
pub(crate) enum SecondReading {
    /// It is read anew, so it may have changed.
    File(Input),
    Held(Vec<u8>),
}

impl SecondReading {
    pub(crate) fn feed(self, mut update: impl FnMut(&[u8])) -> Result<()> {
        match self {
            Self::File(input) => return input.feed(update),
            Self::Held(content) => update(&content),
        }
        Ok(())
    }
}

impl Source {
    /// Some files open and then refuse the first read, so this tries one where that loses nothing.
    fn probe(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            if stdin_is_directory() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            return Ok(Self::Stdin);
        }
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return File::open(path).map(Self::Stream);
        }
        read_past_lock(path, |file| {
            // On some systems, opening /dev/stdin again shares the position.
            let start = file.stream_position()?;
            fill(file, &mut [0])?;
            file.seek(SeekFrom::Start(start))
        })?;
        Ok(Self::Regular { length: metadata.len() })
    }
}

fn stdin_is_directory() -> bool {
    cfg!(unix) && Path::new("/dev/stdin").is_dir()
}

/// Reads until `buffer` is full or the input ends.
fn fill(reader: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
