//! Writes to standard output and to files. A file appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;
use tatu_state::draft::{Draft, Readers};

use crate::guard::Guard;
use crate::paths::{ends_with_separator, folder, is_dash};
use crate::quoting::is_visible;
use crate::report::{Failure, Result};

/// A place for binary data that was found writable and safe to write.
pub(crate) enum Output {
    Stdout,
    /// A pipe, a device or an inherited descriptor, which a rename would not reach.
    Stream(PathBuf, File),
    File(PathBuf, Rc<Guard>),
}

impl Output {
    /// Checks that `path` can take `length` bytes, and leaves nothing behind.
    pub(crate) fn prepare(path: &Path, length: usize, guard: &Rc<Guard>) -> Result<Self> {
        let cannot_write = |error| Failure::io(path, "write", &error);
        if is_dash(path) || (cfg!(unix) && path == Path::new("/dev/stdout")) {
            check_not_terminal(&io::stdout())?;
            check_stdout(guard)?;
            return Ok(Self::Stdout);
        }
        if path.is_dir() || ends_with_separator(path) {
            return Err(Failure::at(path, "this names a directory").advise("Name a file in it."));
        }
        let is_stream = match fs::metadata(path) {
            Ok(metadata) => !metadata.is_file() || names_descriptor(path),
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            Err(error) => return Err(cannot_write(error)),
        };
        if is_stream {
            if path.is_file() {
                guard.check_append(path)?;
            }
            let file = File::options().append(true).open(path).map_err(cannot_write)?;
            check_not_terminal(&file)?;
            return Ok(Self::Stream(path.into(), file));
        }
        guard.check_replace(path)?;
        draft(path, &vec![0; length], Readers::Anyone).map_err(cannot_write)?;
        Ok(Self::File(path.into(), guard.clone()))
    }

    pub(crate) fn name(&self) -> &Path {
        match self {
            Self::Stdout => Path::new("standard output"),
            Self::Stream(path, _) | Self::File(path, _) => path,
        }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Stdout => write_stdout(bytes),
            Self::Stream(_, file) => file.write_all(bytes),
            Self::File(path, guard) => {
                // Again, since a long time may have passed.
                guard.check_replace(path)?;
                draft(path, bytes, Readers::Anyone).and_then(|draft| {
                    draft.file().sync_all().or_else(forgive_missing_sync)?;
                    draft.replace().map(|()| sync_name(path))
                })
            }
        }
        .map_err(|error| Failure::io(self.name(), "write", &error))
    }
}

/// A name that is free, and must still be when it is written.
pub(crate) struct NewFile(PathBuf);

impl NewFile {
    pub(crate) fn prepare(path: PathBuf) -> Result<Self> {
        match fs::symlink_metadata(&path) {
            Ok(_) => {
                return Err(Failure::at(&path, "the file exists, and keys are never replaced")
                    .advise("Choose another prefix with --out."));
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                draft(&path, &[0], Readers::Owner).map(drop)
            }
            Err(error) => Err(error),
        }
        .map_err(|error| Failure::io(&path, "create", &error))?;
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Puts `bytes` on the disk, without this name for now.
    pub(crate) fn stage(&self, bytes: &[u8], readers: Readers) -> Result<Draft> {
        let staged =
            draft(&self.0, bytes, readers).and_then(|it| it.file().sync_all().map(|()| it));
        staged.map_err(|error| self.cannot_create(&error))
    }

    pub(crate) fn publish(&self, staged: Draft) -> Result<()> {
        staged.publish().map(|()| sync_name(&self.0)).map_err(|error| self.cannot_create(&error))
    }

    fn cannot_create(&self, error: &io::Error) -> Failure {
        Failure::io(&self.0, "create", error)
    }
}

/// Prints one line of JSON, with escapes for all that a terminal might act on.
pub(crate) fn print_json(value: &Value) -> Result<()> {
    let escape = |c: char| {
        c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect::<String>()
    };
    let spell = |c: char| if is_visible(c) { c.into() } else { escape(c) };
    print_listing(&(value.to_string().chars().map(spell).collect::<String>() + "\n"))
}

/// Prints text for reading.
pub(crate) fn print_listing(text: &str) -> Result<()> {
    end_listing(write_stdout(text.as_bytes()))
}

/// The outcome of printing text. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn end_listing(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(|error| Failure::io(Output::Stdout.name(), "write", &error)),
    }
}

/// The shell may have pointed standard output at a key or an input, as with `>>`.
fn check_stdout(guard: &Guard) -> Result<()> {
    let stdout = Path::new("/dev/stdout");
    if cfg!(target_os = "linux") && stdout.is_file() { guard.check_append(stdout) } else { Ok(()) }
}

fn check_not_terminal(stream: &impl IsTerminal) -> Result<()> {
    if stream.is_terminal() {
        return Err(Failure::new("the output is binary, and would go to a terminal")
            .advise("Send it to a file, or pipe it through `base64`."));
    }
    Ok(())
}

fn names_descriptor(path: &Path) -> bool {
    cfg!(unix) && ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|start| path.starts_with(start))
}

fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    stdout.flush()
}

/// Writes `bytes` to a file that is to become `path`, and that vanishes unless it is given that name.
pub(crate) fn draft(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<Draft> {
    let draft = Draft::create(path, readers)?;
    draft.file().write_all(bytes)?;
    Ok(draft)
}

/// Some volumes cannot sync, such as SMB on macOS. A signature can be made again, so that need not
/// stop one.
fn forgive_missing_sync(error: io::Error) -> io::Result<()> {
    const APPLE_ENOTSUP: i32 = 45;
    let is_missing =
        matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || cfg!(target_vendor = "apple") && error.raw_os_error() == Some(APPLE_ENOTSUP);
    if is_missing { Ok(()) } else { Err(error) }
}

/// Not every system can sync a folder, and the file is complete either way.
pub(crate) fn sync_name(path: &Path) {
    let _ = File::open(folder(path)).and_then(|folder| folder.sync_all());
}
