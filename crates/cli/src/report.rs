//! Messages and exit statuses.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done = 0,
    InvalidSignature = 1,
    Trouble = 2,
}

/// Why the command, or its work on one file, stopped.
#[derive(Debug)]
pub(crate) struct Failure(String);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    /// A failure that concerns the file `path`.
    pub(crate) fn at(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }

    /// A failure that concerns `path`, from a message that is a line with the cause, then advice.
    pub(crate) fn explained(path: &Path, message: &str) -> Self {
        let (cause, advice) = message.split_once('\n').unwrap_or((message, ""));
        Self::at(path, cause).advise(advice)
    }

    /// A failure to `action` the file `path`, with the usual remedy for its cause.
    pub(crate) fn io(path: &Path, action: &str, error: &io::Error) -> Self {
        Self::at(path, format_args!("cannot {action}: {error}")).advise(remedy(error))
    }

    /// Adds lines that say what to do.
    pub(crate) fn advise(mut self, advice: impl Display) -> Self {
        for line in advice.to_string().lines() {
            self.0.push_str("\n  ");
            self.0.push_str(line);
        }
        self
    }

    pub(crate) fn report(self) -> Status {
        note(format_args!("error: {}", self.0));
        Status::Trouble
    }

    pub(crate) fn report_as_warning(self) {
        warn(self.0);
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

/// `path` as one word of a command line that the user can paste.
pub(crate) fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+:@".contains(c);
    if cfg!(windows) {
        format!("\"{text}\"")
    } else if text.starts_with('-') {
        shell_word(&Path::new(".").join(path))
    } else if text.chars().all(is_plain) {
        text.into_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
