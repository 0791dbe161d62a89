//! Reading files and standard input.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use zeroize::Zeroizing;

use crate::progress::Meter;
use crate::report::{Failure, Result};
use crate::text::Bytes;

/// The limit on a key, seed or signature file. The longest signature, 104 520 bytes, fits as
/// spaced hex in UTF-16.
pub(crate) const SMALL_FILE_LIMIT: usize = 1 << 20;

/// Large enough that two threads can share the hashing of a chunk.
const CHUNK_LEN: u64 = 1 << 20;

/// How long a named pipe that should deliver a secret key may be without a writer.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);

/// A file, or standard input, that was found readable.
pub(crate) struct Input {
    path: PathBuf,
    source: Source,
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

pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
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

/// The content of a file that should hold a key or seeds.
pub(crate) fn read_key_file(path: &Path) -> Result<Bytes> {
    read_key(Input::open(path)?)
}

/// [`read_key_file`], but `None` for a named pipe that nobody opens for writing, which would block
/// for ever. A writer that has the pipe open, as one that asks for a passphrase, may take its time.
pub(crate) fn read_key_file_unless_abandoned(path: &Path) -> Result<Option<Bytes>> {
    if is_dash(path) || path.is_file() || path.is_dir() || !path.exists() {
        return read_key_file(path).map(Some);
    }
    let (sender, opened) = mpsc::channel();
    let pipe = path.to_owned();
    thread::Builder::new()
        .spawn(move || drop(sender.send(Input::open(&pipe))))
        .map_err(|error| Failure::io(path, "read", &error))?;
    opened.recv_timeout(PIPE_PATIENCE).ok().map(|input| read_key(input?)).transpose()
}

fn read_key(input: Input) -> Result<Bytes> {
    let path = &input.path.clone();
    input.read_small()?.ok_or_else(|| {
        Failure::at(path, "larger than 1 MiB, which is too large for a key")
            .advise("Check that this is the file you mean.")
    })
}

/// The first `limit` bytes, in a buffer that never grows, so that no copy is left unwiped.
pub(crate) fn read_at_most(reader: &mut dyn Read, limit: usize) -> io::Result<Bytes> {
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
        Ok(Self { path: path.into(), source })
    }

    /// The whole content, or `None` if it passes [`SMALL_FILE_LIMIT`].
    pub(crate) fn read_small(self) -> Result<Option<Bytes>> {
        let limit = match self.length() {
            Some(length) if length > SMALL_FILE_LIMIT as u64 => return Ok(None),
            Some(length) => length as usize,
            None => SMALL_FILE_LIMIT,
        };
        let bytes = self.read_with(|reader| read_at_most(reader, limit + 1))?;
        Ok((bytes.len() <= limit).then_some(bytes))
    }

    /// Hands the content to `update` piece by piece, reading it once.
    pub(crate) fn feed(self, mut update: impl FnMut(&[u8])) -> Result<()> {
        let length = self.length();
        let meter = Meter::for_bytes(&self.path);
        let mut chunk = vec![0; length.unwrap_or(CHUNK_LEN).clamp(4096, CHUNK_LEN) as usize];
        self.read_with(|reader| {
            let mut done = 0;
            loop {
                let filled = fill(reader, &mut chunk)?;
                update(&chunk[..filled]);
                if filled < chunk.len() {
                    return Ok(());
                }
                done += filled as u64;
                meter.show(done, length);
            }
        })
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

impl Source {
    /// Some files open and then refuse the first read, so this tries one where that loses nothing.
    fn probe(path: &Path) -> io::Result<Self> {
        if is_dash(path) {
            if stdin_is_directory() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            return Ok(Self::Stdin);
        }
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Ok(Self::Stream(file));
        }
        // On some systems, opening /dev/stdin again shares the position.
        let start = file.stream_position()?;
        fill(&mut file, &mut [0])?;
        file.seek(SeekFrom::Start(start))?;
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
