//! The files of one `sign` command, all checked before the first is signed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::guard::Guard;
use crate::input::{Input, is_dash};
use crate::output::{self, Output};
use crate::report::Result;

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
