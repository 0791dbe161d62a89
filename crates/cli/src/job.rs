//! Pairs each file of a `sign` command with its output, and checks them all before the first is signed.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::guard::Guard;
use crate::input::Input;
use crate::message::Message;
use crate::options::Terms;
use crate::output::Output;
use crate::paths::{absolute_name, is_dash};
use crate::quoting::Name;
use crate::report::{Failure, Result, note};

/// A message and the place for its signature.
pub(crate) struct Job {
    pub(crate) message: Message,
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
    let guard = Rc::new(guard);
    let mut names = HashSet::new();
    let is_first = |file: &&PathBuf| {
        is_dash(file) || absolute_name(file).map_or(true, |name| names.insert(name))
    };
    let prepare = |file: &PathBuf| {
        let message = Message(Input::open_message(file, terms)?);
        let path = signature_path(file);
        Ok(Job { message, output: Output::prepare(&path, signature_len, &guard)? })
    };
    files.iter().filter(is_first).map(prepare).collect()
}

/// Does the jobs in order, with a key that has no state.
pub(crate) fn sign_each<Signature: AsRef<[u8]>>(
    jobs: Vec<Job>,
    sign: impl Fn(Message) -> Result<Signature>,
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
