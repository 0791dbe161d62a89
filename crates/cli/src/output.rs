//! Writing files, so that each appears whole or not at all, and standard output.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::guard::{self, Guard};
use crate::input::is_dash;
use crate::report::{Failure, Result};

/// A place for binary data that was found writable and safe to write.
pub(crate) enum Output {
    Stdout,
    /// A pipe, a device or an inherited descriptor, which a rename would not reach.
    Stream(PathBuf, File),
    File(PathBuf),
}

impl Output {
    /// Checks that `path` can take `length` bytes, and leaves nothing behind.
    pub(crate) fn prepare(path: &Path, length: usize, guard: &Guard) -> Result<Self> {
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
        if !is_stream || path.is_file() {
            guard.check(path)?;
        }
        if is_stream {
            let file = File::options().append(true).open(path).map_err(cannot_write)?;
            check_not_terminal(&file)?;
            return Ok(Self::Stream(path.into(), file));
        }
        stage(path, &vec![0; length]).map_err(cannot_write)?;
        Ok(Self::File(path.into()))
    }

    pub(crate) fn name(&self) -> &Path {
        match self {
            Self::Stdout => Path::new("standard output"),
            Self::Stream(path, _) | Self::File(path) => path,
        }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Stdout => write_stdout(bytes),
            Self::Stream(_, file) => file.write_all(bytes),
            Self::File(path) => {
                // Again, since a long time may have passed.
                guard::check_content(path)?;
                stage(path, bytes).and_then(|file| publish(path, file, |file| file.persist(&path)))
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
            Err(error) if error.kind() == io::ErrorKind::NotFound => stage(&path, &[0]).map(drop),
            Err(error) => Err(error),
        }
        .map_err(|error| Failure::io(&path, "create", &error))?;
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        self.publish(stage(&self.0, bytes))
    }

    /// Writes a file that, on Unix, only its owner can read at any moment.
    pub(crate) fn write_secret(&self, bytes: &[u8]) -> Result<()> {
        let file = tempfile::Builder::new().prefix(".tatu-").tempfile_in(folder(&self.0));
        self.publish(file.and_then(|mut file| file.write_all(bytes).map(|()| file)))
    }

    fn publish(&self, staged: io::Result<NamedTempFile>) -> Result<()> {
        staged
            .and_then(|file| publish(&self.0, file, |file| file.persist_noclobber(&self.0)))
            .map_err(|error| Failure::io(&self.0, "create", &error))
    }
}

/// Prints text for reading. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print_listing(text: &str) -> Result<()> {
    match write_stdout(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(|error| Failure::io(Output::Stdout.name(), "write", &error)),
    }
}

/// `path` with `suffix` added; `with_extension` would cut a name like `app-1.2`.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// One spelling for all paths to a directory entry, which need not exist.
pub(crate) fn absolute_name(path: &Path) -> io::Result<PathBuf> {
    let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
    Ok(fs::canonicalize(folder(path))?.join(name))
}

pub(crate) fn ends_with_separator(path: &Path) -> bool {
    let text = path.to_string_lossy();
    text.strip_suffix('.').unwrap_or(&text).ends_with(path::is_separator)
}

/// The shell may have pointed standard output at a key or an input, as with `>>`.
fn check_stdout(guard: &Guard) -> Result<()> {
    let stdout = Path::new("/dev/stdout");
    if cfg!(target_os = "linux") && stdout.is_file() { guard.check(stdout) } else { Ok(()) }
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

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file beside `path` that is deleted on drop.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // `File::create_new` gives the permissions of the umask, and errors without the random name.
    let mut file =
        tempfile::Builder::new().prefix(".tatu-").make_in(folder(path), |p| File::create_new(p))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

fn publish(
    path: &Path,
    file: NamedTempFile,
    rename: impl FnOnce(NamedTempFile) -> std::result::Result<File, tempfile::PersistError>,
) -> io::Result<()> {
    file.as_file().sync_all()?;
    rename(file)?;
    // Not every system can sync a folder, and the file is complete either way.
    let _ = File::open(folder(path)).and_then(|folder| folder.sync_all());
    Ok(())
}
