//! What no output may replace: keys, their logs, and the command's own inputs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::input::{self, SMALL_FILE_LIMIT};
use crate::paths::{absolute_name, is_dash};
use crate::report::{Failure, Result};

/// Says what a file with this start is, if it is a key or a log.
pub(crate) type Recogniser = fn(&[u8]) -> Option<&'static str>;

pub(crate) struct Guard {
    /// The files that the command uses, each with its role.
    used: HashMap<Identity, &'static str>,
    pub(crate) recogniser: Recogniser,
}

/// Equal for two paths to one file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Name(PathBuf),
}

impl Guard {
    pub(crate) fn new(recogniser: Recogniser) -> Self {
        Self { used: HashMap::new(), recogniser }
    }

    /// Protects `path`, which need not exist yet. `role` completes "this is ...".
    pub(crate) fn protect(&mut self, path: &Path, role: &'static str) {
        let is_stdin = cfg!(unix) && is_dash(path);
        if let Ok(identity) = Identity::of(if is_stdin { Path::new("/dev/stdin") } else { path }) {
            self.used.insert(identity, role);
        }
    }

    /// Refuses `path` as an output if it leads to a protected file, or to any key or log.
    pub(crate) fn check(&self, path: &Path) -> Result<()> {
        match Identity::of(path).ok().and_then(|identity| self.used.get(&identity)) {
            Some(role) => Err(refusal(path, role)),
            None => check_content(path, self.recogniser),
        }
    }
}

impl Identity {
    fn of(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        if let Ok(metadata) = fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            return Ok(Self::Inode(metadata.dev(), metadata.ino()));
        }
        fs::canonicalize(path).or_else(|_| absolute_name(path)).map(Self::Name)
    }
}

/// Refuses `path` as an output if it holds a key or a log, or cannot be read to find out.
pub(crate) fn check_content(path: &Path, recogniser: Recogniser) -> Result<()> {
    let length = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() > 0 => metadata.len(),
        _ => return Ok(()),
    };
    let limit = length.min(SMALL_FILE_LIMIT as u64) as usize;
    let head = input::read_head(path, limit)
        .map_err(|error| Failure::io(path, "check that it is not a key", &error))?;
    // The name speaks for a key that is too damaged to be recognised.
    let has_key_name = path.extension().is_some_and(|end| end == "key" || end == "pub");
    let role = recogniser(&head).or(has_key_name.then_some("a key file"));
    role.map_or(Ok(()), |role| Err(refusal(path, role)))
}

fn refusal(path: &Path, role: &str) -> Failure {
    Failure::at(path, format_args!("this is {role}, which no output may replace"))
        .advise("Choose another output with --out, or move that file away.")
}
