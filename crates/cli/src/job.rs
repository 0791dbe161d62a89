//! The files of one `sign` command, all checked before the first is signed.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::guard::Guard;
use crate::input::{Input, is_dash};
use crate::output::{self, Output};
use crate::report::{Failure, Result, note};

/// A message and the place for its signature.
pub(crate) struct Job {
    pub(crate) message: Input,
    pub(crate) output: Output,
}

/// Where the signature of `file` is, unless an option says otherwise.
pub(crate) fn signature_path(file: &Path) -> PathBuf {
    if is_dash(file) { file.into() } else { output::with_suffix(file, ".sig") }
}

/// One job for each file, or why there can be none. A file that is named twice is signed once.
pub(crate) fn plan(
    files: &[PathBuf],
    out: Option<&Path>,
    signature_len: usize,
    mut guard: Guard,
) -> Vec<Result<Job>> {
    for file in files {
        guard.protect(file, "one of the files to sign");
    }
    let mut names = HashSet::new();
    let is_first = |file: &&PathBuf| {
        is_dash(file) || output::absolute_name(file).map_or(true, |name| names.insert(name))
    };
    let prepare = |file: &PathBuf| {
        let message = Input::open(file)?;
        let path = out.map_or_else(|| signature_path(file), Path::to_path_buf);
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
        note(format_args!("wrote {}", output.name().display()));
    }
    Ok(())
}

pub(crate) fn cannot_sign(error: impl Display) -> Failure {
    Failure::new(format_args!("cannot sign: {error}"))
}
