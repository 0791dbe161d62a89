//! The files of one `sign` command, all checked before the first is signed.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::guard::Guard;
use crate::input::Input;
use crate::options::Terms;
use crate::output::Output;
use crate::paths::{absolute_name, is_dash};
use crate::report::{Failure, Name, Result, note};

/// A message and the place for its signature.
pub(crate) struct Job {
    pub(crate) message: Input,
    pub(crate) output: Output,
}

/// One job for each file, or why there can be none. A file that is named twice is signed once.
pub(crate) fn plan(
    files: &[PathBuf],
    terms: &Terms,
    signature_path: impl Fn(&Path) -> PathBuf,
    signature_len: usize,
    mut guard: Guard,
) -> Vec<Result<Job>> {
    for file in files {
        guard.protect(file, "one of the files to sign");
    }
    let mut names = HashSet::new();
    let is_first = |file: &&PathBuf| {
        is_dash(file) || absolute_name(file).map_or(true, |name| names.insert(name))
    };
    let prepare = |file: &PathBuf| {
        let message = Input::open_message(file, terms)?;
        let path = signature_path(file);
        Ok(Job { message, output: Output::prepare(&path, signature_len, &guard)? })
    };
    files.iter().filter(is_first).map(prepare).collect()
}

/// Does the jobs in order, with a key that has no state.
pub(crate) fn sign_each<Signature: AsRef<[u8]>>(
    jobs: Vec<Job>,
    sign: impl Fn(Input) -> Result<Signature>,
) -> Result<()> {
    let count = jobs.len();
    for (done, Job { message, mut output }) in jobs.into_iter().enumerate() {
        sign(message).and_then(|signature| output.write(signature.as_ref())).map_err(
            |failure| failure.advise(format_args!("{done} of {count} files were signed.")),
        )?;
        note(format_args!("wrote {}", Name(output.name())));
    }
    Ok(())
}

pub(crate) fn cannot_sign(error: impl Display) -> Failure {
    Failure::new(format_args!("cannot sign: {error}"))
}

/// For a family that reads a message twice.
pub(crate) fn changed_while_signing(path: &Path) -> Failure {
    Failure::at(path, "the file changed while it was being signed")
        .advise("Sign it again, once nothing writes to it.")
}
