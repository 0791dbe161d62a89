//! What can go wrong with a key's files.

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
    /// The file is not a key file of this scheme.
    #[non_exhaustive]
    NotAKey {
        /// The file.
        path: PathBuf,
        /// The scheme whose key was expected.
        scheme: &'static str,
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
        /// The lowest index that no file of the key shows as spent.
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
    /// The secret is under a passphrase, and none was given.
    #[non_exhaustive]
    Encrypted {
        /// The key file.
        path: PathBuf,
    },
    /// The seal does not show that these files are the key's one present state.
    /// [`FileStore::advance`](super::FileStore::advance) vouches for them.
    #[non_exhaustive]
    Unsealed {
        /// Where the seal is, or should be.
        seal: PathBuf,
        /// What is wrong with it.
        fault: SealFault,
        /// The lowest index that no file of the key shows as spent. It is safe only if no other
        /// copy of the key has gone further.
        lowest: u64,
    },
    /// The log's volume cannot tell a file from its copy, so no seal can hold there.
    #[non_exhaustive]
    Unsealable {
        /// The log.
        log: PathBuf,
    },
    /// The log was saved again as UTF-16.
    #[non_exhaustive]
    LogInUtf16 {
        /// The log.
        log: PathBuf,
    },
    /// A log at the key's former place exists and cannot be read. It may know of spent indices.
    #[non_exhaustive]
    FormerLogUnreadable {
        /// That log.
        log: PathBuf,
        /// What failed, which the message includes.
        cause: Box<FileError>,
    },
    /// The folder has this key already, with some of the same indices.
    #[non_exhaustive]
    Twin {
        /// The key file or seal that shows it.
        path: PathBuf,
    },
    /// A secret that was decrypted is not that of the key file's public key, or could not be
    /// checked against it.
    #[non_exhaustive]
    SecretMismatch {
        /// The key file.
        path: PathBuf,
        /// The scheme's error, which the message includes.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The secret could not be encrypted or decrypted.
    #[cfg(feature = "encryption")]
    #[non_exhaustive]
    Encryption {
        /// The key file.
        path: PathBuf,
        /// Why not, which the message includes.
        error: crate::encryption::EncryptionError,
    },
}

/// Why a seal does not vouch for its key. [`FileStore::advance`](super::FileStore::advance) has an
/// example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SealFault {
    /// There is none, as for a key from a release that wrote no seals.
    Missing,
    /// Its line is not intact.
    Damaged,
    /// It is not the file that it describes: it was copied, restored, or moved to another volume.
    Copied,
    /// It has seen indices that the key takes for unused.
    Ahead,
    /// A second copy of the key, at this one's former place, has a valid seal too.
    Rival,
}

impl FileError {
    /// An argument for `map_err`.
    pub(super) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.into(), action, error }
    }

    pub(super) fn is_missing_file(&self) -> bool {
        use io::ErrorKind::{NotADirectory, NotFound};
        matches!(self, Self::Io { error, .. } if matches!(error.kind(), NotFound | NotADirectory))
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
                "{} is not a regular file, so it cannot keep the state of a key",
                Name(path)
            ),
            Self::Exists { path } => write!(f, "{} already exists", Name(path)),
            Self::UnstorablePath { path } => {
                write!(f, "the log's path {} is too long or is not Unicode", Name(path))
            }
            Self::NotAKey { path, scheme } => {
                write!(f, "{} is not an {scheme} key file", Name(path))
            }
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
                "{} only moves forwards: {to} is too low, since the indices below {lowest} are spent",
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
            Self::Unsealed { seal, fault, .. } => {
                let finding = match fault {
                    SealFault::Missing => {
                        "is missing: the key comes from an earlier release, was moved without it, \
                         or has a copy that was vouched for"
                    }
                    SealFault::Damaged => "has no intact line of this key",
                    SealFault::Copied => {
                        "is not the file that it describes: the key's folder was copied, restored \
                         from a backup, or moved to another volume"
                    }
                    SealFault::Ahead => "is ahead of the key, which must be an old copy",
                    SealFault::Rival => {
                        "is still valid at the key's former place, so a second copy can sign there"
                    }
                };
                write!(f, "the key's seal {} {finding}", Name(seal))
            }
            Self::Unsealable { log } => write!(
                f,
                "the volume of the log {} keeps no lasting inode numbers and birth times, so a \
                 restored backup of the key could not be noticed",
                Name(log)
            ),
            Self::LogInUtf16 { log } => {
                write!(f, "the log {} was saved as UTF-16, and logs are read as UTF-8", Name(log))
            }
            Self::FormerLogUnreadable { log, cause } => write!(
                f,
                "the log {} at the key's former place may know of spent indices, and cannot be \
                 read ({cause})",
                Name(log)
            ),
            Self::Twin { path } => write!(
                f,
                "{} shows that this key is stored here already, and two files of one key would \
                 sign at the same indices",
                Name(path)
            ),
            Self::SecretMismatch { path, cause } => {
                write!(f, "the decrypted secret of {} failed its check: {cause}", Name(path))
            }
            #[cfg(feature = "encryption")]
            Self::Encryption { path, error } => write!(f, "{}: {error}", Name(path)),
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
