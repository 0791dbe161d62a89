//! Turns each error of a key file into a message that says what to do.

use std::path::Path;

use tatu_state::SignError;
use tatu_state::file::{FileError, SealFault};

use super::{Scheme, command_of};
use crate::quoting::shell_word;
use crate::report::{self, Failure};

pub(super) const SUCCESSOR: &str =
    "Make a successor with `tatu keygen`, and get its public key to the verifiers.";

pub(super) const AFTER_LEAVING_LOG: &str =
    "Destroy the key's older backups, and rename or remove that log when it is within reach.";

const IF_UNSURE: &str =
    "Otherwise choose an index above every one that was ever used or split off.";

/// Each index that the advice gives comes with the condition under which it is safe.
pub(super) fn for_file<K: Scheme>(key: &Path, error: &FileError) -> Failure {
    let advance_if = |condition: &str, to: &u64| {
        let line = format!("{} advance --key {} --to {to}", command_of(K::NAME), shell_word(key));
        format!("Only if {condition}, run\n    {line}\n{IF_UNSURE}")
    };
    let if_latest = |to| {
        let condition = "these files are the key's latest state, and no other copy has signed \
                         further or will sign again";
        advance_if(condition, to)
    };
    let advice = match error {
        FileError::BehindLog { logged_next, .. } => format!(
            "The key file is an old copy, such as a restored backup. {}",
            advance_if("that log is complete, and no other copy will sign again", logged_next)
        ),
        FileError::LogMissing { next_index, .. } | FileError::LogUnreadable { next_index, .. } => {
            format!(
                "Put the log back, or mount its volume. A log that is lost for good can be started \
                 again. {} Add --log PATH to keep the log elsewhere.",
                if_latest(next_index)
            )
        }
        FileError::Unsealed { fault: SealFault::Ahead, lowest, .. } => {
            advance_if("that seal is the latest, and no other copy will sign again", lowest)
        }
        FileError::Unsealed { lowest, .. } | FileError::Backwards { lowest, .. } => {
            format!("An index that is used twice lets anyone forge. {}", if_latest(lowest))
        }
        FileError::LogClosed { .. } => {
            "The key file is an old copy. If the later copy still exists, sign with that one. If it \
             is lost, follow the `close` lines to the newest log, and give that log to `advance` \
             with --log."
                .into()
        }
        FileError::LogInUtf16 { .. } => {
            "Save it as UTF-8 again, with every line. It may know of spent indices.".into()
        }
        FileError::Unsealable { .. } => {
            "Keep the log on a local volume, such as ext4, XFS, Btrfs, APFS or NTFS, with --log PATH."
                .into()
        }
        FileError::Twin { .. } => {
            "Sign with the key that is there, and split a standby off it for a second signer.".into()
        }
        FileError::SecretMismatch { .. } => {
            "Nothing was changed. Change to a standby key, or restore a backup of the key file."
                .into()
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
        FileError::LogLeftOpen { .. } | FileError::FormerLogUnreadable { .. } => {
            "Nothing was changed. That log may know of spent indices, so make it readable. If that \
             cannot be done, give `advance` an index above every one ever used, and --abandon-log."
                .into()
        }
        _ => String::new(),
    };
    Failure::naming_file(error).advise(advice)
}

pub(super) fn for_signing<K: Scheme>(key: &Path, error: SignError<K::Error, FileError>) -> Failure {
    match error {
        SignError::Store(error) => for_file::<K>(key, &error),
        SignError::Exhausted => exhausted(key),
        other => Failure::at(key, other)
            .advise(
            "No signature was released. If this happens again, test the machine's memory, and delete \
             the key's .cache file, which may have kept the fault.",
),
    }
}

pub(super) fn exhausted(key: &Path) -> Failure {
    Failure::at(key, "the key is exhausted: it has no signatures left").advise(SUCCESSOR)
}

pub(super) fn unfit_log(log: &Path) -> Failure {
    Failure::at(log, "the log needs a file of its own").advise("Give --log another name.")
}
