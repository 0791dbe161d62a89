//! What can go wrong with a key's files.

use std::boxed::Box;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a [`FileStore`](super::FileStore) refused. The message names the file and the cause.
///
/// [`FileStore::advance`](super::FileStore::advance) has an example.
#[derive(Debug)]
#[non_exhaustive]
pub enum FileError {
    /// The operating system refused an operation.
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The operation, as a verb.
        action: &'static str,
        /// The system's answer, which the message includes.
        error: io::Error,
    },
    /// A pipe, device or folder cannot keep state.
    #[non_exhaustive]
    NotRegular {
        /// What was named.
        path: PathBuf,
    },
    /// The name is taken, and the store replaces nothing.
    #[non_exhaustive]
    Exists {
        /// The name.
        path: PathBuf,
    },
    /// The log's path is too long for the key file or, outside Unix, is not Unicode.
    #[non_exhaustive]
    UnstorablePath {
        /// The log.
        path: PathBuf,
    },
    /// The file is something else than a key file.
    #[non_exhaustive]
    NotAKey {
        /// The file.
        path: PathBuf,
    },
    /// The key file comes from a later version of this crate.
    #[non_exhaustive]
    NewerFormat {
        /// The key file.
        path: PathBuf,
        /// Its format version.
        version: u32,
    },
    /// Neither copy in the key file is intact, they hold different keys, or the file is too long.
    #[non_exhaustive]
    Damaged {
        /// The key file.
        path: PathBuf,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// Another key, or an earlier state of this one, took the file's place while it was open.
    #[non_exhaustive]
    Replaced {
        /// The key file.
        path: PathBuf,
    },
    /// The log has seen indices that the key takes for unused: the key is an old copy.
    #[non_exhaustive]
    BehindLog {
        /// The log.
        log: PathBuf,
        /// The next index according to the key.
        next_index: u64,
        /// The next index according to the log.
        logged_next: u64,
    },
    /// Without its log, a key cannot tell whether it is an old copy.
    #[non_exhaustive]
    LogMissing {
        /// Where the log should be.
        log: PathBuf,
        /// The next index according to the key.
        next_index: u64,
    },
    /// The log has no intact line of this key.
    #[non_exhaustive]
    LogUnreadable {
        /// The log.
        log: PathBuf,
        /// The next index according to the key.
        next_index: u64,
    },
    /// The key went on to another log after this copy of it was made.
    #[non_exhaustive]
    LogClosed {
        /// The former log.
        log: PathBuf,
        /// The next index according to the key.
        next_index: u64,
    },
    /// The index would go back.
    #[non_exhaustive]
    Backwards {
        /// The key file.
        path: PathBuf,
        /// The index asked for.
        to: u64,
        /// The lowest index that neither the key nor its log knows as used.
        lowest: u64,
    },
    /// The index would leave the key's range.
    #[non_exhaustive]
    PastEnd {
        /// The key file.
        path: PathBuf,
        /// The index asked for.
        to: u64,
        /// The end of the key's range.
        end_index: u64,
    },
    /// A split must take at least one index, and at most those that are left.
    #[non_exhaustive]
    SplitCount {
        /// The key file.
        path: PathBuf,
        /// The number asked for.
        count: u64,
        /// The number left.
        remaining: u64,
    },
    /// A split failed after the key had given up its indices. No key can use them any more.
    #[non_exhaustive]
    RangeLost {
        /// The indices.
        indices: Range<u64>,
        /// What failed, which the message includes.
        cause: Box<FileError>,
    },
    /// The log that a key leaves cannot be closed, so a restored backup of the key would trust it.
    #[non_exhaustive]
    LogLeftOpen {
        /// The old log.
        log: PathBuf,
        /// What failed, which the message includes.
        cause: Box<FileError>,
    },
    /// The `tatu` command has put the secret under a passphrase, which this crate does not take.
    #[non_exhaustive]
    Encrypted {
        /// The key file.
        path: PathBuf,
    },
}

impl FileError {
    /// An argument for `map_err`.
    pub(super) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.into(), action, error }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path, action, error } => {
                write!(f, "cannot {action} {}: {error}", Name(path))
            }
            Self::NotRegular { path } => write!(
                f,
                "{} is not a regular file, so it cannot keep the state of an XMSS key",
                Name(path)
            ),
            Self::Exists { path } => write!(f, "{} already exists", Name(path)),
            Self::UnstorablePath { path } => {
                write!(f, "the log's path {} is too long or is not Unicode", Name(path))
            }
            Self::NotAKey { path } => write!(f, "{} is not an XMSS key file", Name(path)),
            Self::NewerFormat { path, version } => write!(
                f,
                "{} has key format version {version}, which needs a newer tatu",
                Name(path)
            ),
            Self::Damaged { path, cause } => write!(f, "{} is damaged: {cause}", Name(path)),
            Self::Replaced { path } => write!(
                f,
                "{} was replaced by another key or an older copy while it was in use",
                Name(path)
            ),
            Self::BehindLog { log, next_index, logged_next } => write!(
                f,
                "the key is behind its log {}, as a restored backup would be: it is at index \
                 {next_index}, but the indices below {logged_next} are spent",
                Name(log)
            ),
            Self::LogMissing { log, next_index } => write!(
                f,
                "the key's log {} is missing, so nothing shows that index {next_index} is unused",
                Name(log)
            ),
            Self::LogUnreadable { log, next_index } => write!(
                f,
                "the log {} has no intact line of this key, so nothing shows that index \
                 {next_index} is unused",
                Name(log)
            ),
            Self::LogClosed { log, next_index } => write!(
                f,
                "the key changed from the log {} to another after this copy of it was made, so \
                 index {next_index} may be spent; the old log's last line names the new one",
                Name(log)
            ),
            Self::Backwards { path, to, lowest } => write!(
                f,
                "{} only moves forwards: {to} is below {lowest}, its first unspent index",
                Name(path)
            ),
            Self::PastEnd { path, to, end_index } => {
                write!(f, "index {to} is past the end of {}, which is {end_index}", Name(path))
            }
            Self::SplitCount { path, count, remaining } => write!(
                f,
                "cannot split {count} indices off {}: a split takes at least 1, and {remaining} \
                 are left",
                Name(path)
            ),
            Self::RangeLost { indices, cause } => write!(
                f,
                "{cause}; the indices {} to {} were given up for the new key, and are lost",
                indices.start,
                indices.end - 1
            ),
            Self::LogLeftOpen { log, cause } => write!(
                f,
                "the old log {} cannot be closed ({cause}), so a restored backup of the key that \
                 finds it would trust it, and could sign at a spent index",
                Name(log)
            ),
            Self::Encrypted { path } => write!(f, "{} is encrypted", Name(path)),
        }
    }
}

/// A path that stays text: one with a line end, an escape code or the like is quoted and escaped.
struct Name<'a>(&'a Path);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |part: &str| part.escape_debug().eq(part.chars());
        match self.0.to_str().filter(|text| text.split(['\\', '\'', '"']).all(is_plain)) {
            Some(text) => f.write_str(text),
            None => write!(f, "{:?}", self.0),
        }
    }
}

impl std::error::Error for FileError {}
