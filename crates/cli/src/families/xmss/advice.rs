//! What to do about each way in which a key file can refuse.

use std::fmt::Display;
use std::path::Path;

use tatu_xmss::SignError;
use tatu_xmss::file::FileError;

use crate::report::{self, Failure, shell_word};

pub(super) const SUCCESSOR: &str =
    "Make a successor with `tatu keygen`, and get its public key to the verifiers.";

pub(super) const AFTER_LEAVING_LOG: &str =
    "Destroy the key's older backups, and rename or remove that log when it is within reach.";

pub(super) fn for_file(key: &Path, error: &FileError) -> Failure {
    let advance =
        |to: &dyn Display| format!("    tatu xmss advance --key {} --to {to}", shell_word(key));
    let advice = match error {
        FileError::BehindLog { logged_next, .. } => format!(
            "The key file is an old copy, such as a restored backup. If the log is complete, run\n\
             {}\nIf the log may be old too, choose an index above every one ever used.",
            advance(logged_next)
        ),
        FileError::LogMissing { next_index, .. } | FileError::LogUnreadable { next_index, .. } => {
            format!(
                "Put the log back, or mount its volume. If it is lost, and this key file is surely \
                 the latest, run\n{}\nIf it may be a backup, choose an index above every one ever \
                 used. Add --log PATH to keep the log elsewhere.",
                advance(next_index)
            )
        }
        FileError::LogClosed { .. } => format!(
            "The key file is an old copy. Follow the `close` lines to the newest log, take INDEX \
             from `next=` in its last line, and run\n{} --log NEWEST_LOG",
            advance(&"INDEX")
        ),
        FileError::Backwards { lowest, .. } => {
            format!(
                "An index is never used twice. The least you can ask for is\n{}",
                advance(lowest)
            )
        }
        FileError::Io { error, .. } => report::remedy(error).into(),
        FileError::NotRegular { .. } => "Name the file itself: every signature updates it.".into(),
        FileError::Exists { .. } => "Nothing is replaced: give --out or --log another name.".into(),
        FileError::UnstorablePath { .. } => "Give --log a shorter, plainer path.".into(),
        FileError::NotAKey { .. } => "Give the .key file that `tatu keygen` wrote.".into(),
        FileError::NewerFormat { .. } => "Upgrade tatu.".into(),
        FileError::Damaged { .. } => {
            "Change to a standby key, or restore a backup of the key file alone and keep the \
             present log: `tatu info` then says how to go on."
                .into()
        }
        FileError::Replaced { .. } => "Find out what replaced it before signing again.".into(),
        FileError::PastEnd { .. } | FileError::SplitCount { .. } => {
            format!("This shows the key's range: tatu info {}", shell_word(key))
        }
        FileError::RangeLost { .. } => {
            "Losing indices is safe, but each such attempt loses more: remove the cause first."
                .into()
        }
        FileError::LogLeftOpen { .. } => {
            "Nothing was changed. That log may know of spent indices, so make it readable. If that \
             cannot be done, choose an index above every one ever used, and add --abandon-log."
                .into()
        }
        _ => String::new(),
    };
    Failure::naming_file(error).advise(advice)
}

pub(super) fn for_signing(key: &Path, error: SignError<FileError>) -> Failure {
    match error {
        SignError::Store(error) => for_file(key, &error),
        SignError::Exhausted => exhausted(key),
        other => Failure::at(key, other)
            .advise("No signature was released. If this happens again, test the machine's memory."),
    }
}

pub(super) fn exhausted(key: &Path) -> Failure {
    Failure::at(key, "the key is exhausted: it has no signatures left").advise(SUCCESSOR)
}

pub(super) fn unfit_log(log: &Path) -> Failure {
    Failure::at(log, "the log needs a file of its own").advise("Give --log another name.")
}
