//! Failures, the messages on standard error, and the exit status.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

use crate::quoting::Name;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done = 0,
    InvalidSignature = 1,
    Trouble = 2,
}

/// Why the command, or its work on one file, stopped.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// A line with the cause, then lines of advice.
    message: String,
    names_file: bool,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self { message: cause.to_string(), names_file: false }
    }

    /// A failure that concerns the file `path`.
    pub(crate) fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(cause).about(path)
    }

    /// A failure whose `cause` says which file it concerns.
    pub(crate) fn naming_file(cause: impl Display) -> Self {
        Self { names_file: true, ..Self::new(cause) }
    }

    /// Says which file this concerns, unless it does already.
    pub(crate) fn about(self, path: &Path) -> Self {
        if self.names_file {
            self
        } else {
            Self { names_file: true, ..self.preceded_by(Name(path)) }
        }
    }

    pub(crate) fn preceded_by(self, words: impl Display) -> Self {
        Self { message: format!("{words}: {}", self.message), ..self }
    }

    /// The message without its advice.
    pub(crate) fn cause(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// A failure to `action` the file `path`, with the usual remedy for its cause.
    pub(crate) fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        Self::at(path, format_args!("cannot {action}: {error}")).advise(remedy(error))
    }

    /// Adds lines that say what to do.
    pub(crate) fn advise(mut self, advice: impl Display) -> Self {
        for line in advice.to_string().lines() {
            self.message.push_str("\n  ");
            self.message.push_str(line);
        }
        self
    }

    pub(crate) fn report(self) -> Status {
        note(format_args!("error: {self}"));
        Status::Trouble
    }

    pub(crate) fn report_as_warning(self) {
        warn(self);
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

pub(crate) fn remedy(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
            "Check the path, and that its folder exists."
        }
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "Check the permissions of the file and its folder."
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "Free some space and try again."
        }
        io::ErrorKind::BrokenPipe => "Check the program that reads the output.",
        _ => "Remove the cause and try again.",
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives a closed stream.
pub(crate) fn note(message: impl Display) {
    // One write, so that the lines of concurrent signers do not mix.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub(crate) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}
