//! Messages and exit statuses.

use std::fmt::{self, Display};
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

/// Refuses work whose memory the system would not give, and which would then abort the process.
pub(crate) fn check_memory(bytes: usize, work: &str) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes);
    // An allocation that nothing uses could be optimised away, and would then never fail.
    std::hint::black_box(&trial);
    reserved.map_err(|_| {
        let needed = bytes.div_ceil(1 << 20);
        Failure::new(format_args!("{work} needs {needed} MiB of memory, which the system refuses"))
            .advise("Raise the limit on memory.")
    })
}

/// A file's name that stays text in a message. One that could start a line, steer the terminal or
/// pass for a message about another file is quoted and escaped.
pub(crate) struct Name<'a>(pub(crate) &'a Path);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.to_str().filter(|text| text.chars().all(is_visible) && !text.contains(": ")) {
            Some(text) => f.write_str(text),
            None => write!(f, "{:?}", self.0),
        }
    }
}

/// False for control characters, line separators, marks of direction and their like.
pub(crate) fn is_visible(c: char) -> bool {
    // At the start of a text, an accent that combines with a letter would be escaped too.
    c.is_ascii_graphic() || format!("a{c}").escape_debug().count() == 2
}

/// `text` from a user, with escapes for what is not [visible](is_visible).
pub(crate) fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| if is_visible(c) { c.into() } else { c.escape_debug().to_string() })
        .collect()
}

/// `path` as one word of a command line that the user can paste.
pub(crate) fn shell_word(path: &Path) -> String {
    let (text, bytes) = (path.to_string_lossy(), path.as_os_str().as_encoded_bytes());
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+:@".contains(c);
    if cfg!(windows) {
        format!("\"{}\"", escaped(&text))
    } else if text.starts_with('-') {
        shell_word(&Path::new(".").join(path))
    } else if path.to_str().is_none() || !text.chars().all(is_visible) {
        // Three octal digits end an escape in every shell, which two in hex do not.
        let spell = |&byte: &u8| match char::from(byte) {
            c if c.is_ascii() && is_plain(c) => c.into(),
            _ => format!("\\{byte:03o}"),
        };
        format!("$'{}'", bytes.iter().map(spell).collect::<String>())
    } else if text.chars().all(is_plain) {
        text.into_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
