//! Decides which files an output may touch.
//!
//! No output goes to a key, a key's log or one of the command's own inputs. Beyond that, a signature
//! replaces only a file that is empty, or that is recognisably an older signature.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::input::{self, SMALL_FILE_LIMIT};
use crate::paths::{absolute_name, is_dash};
use crate::report::{Failure, Result};
use crate::text::Bytes;

/// Says what a file with this start is, if it is a key or a log.
type Recogniser = fn(&[u8]) -> Option<&'static str>;

/// Says whether a file with this path and this start is a signature.
type SignatureTest = Box<dyn Fn(&Path, &[u8]) -> bool>;

pub(crate) struct Guard {
    /// The files that the command uses, each with its role.
    used: HashMap<Identity, &'static str>,
    recogniser: Recogniser,
    is_signature: SignatureTest,
}

/// Equal for two paths to one file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Name(PathBuf),
}

impl Guard {
    /// A guard that lets nothing but an empty file be replaced.
    pub(crate) fn new(recogniser: Recogniser) -> Self {
        Self { used: HashMap::new(), recogniser, is_signature: Box::new(|_, _| false) }
    }

    pub(crate) fn allow_replacing(
        &mut self,
        is_signature: impl Fn(&Path, &[u8]) -> bool + 'static,
    ) {
        self.is_signature = Box::new(is_signature);
    }

    /// Protects `path`, which need not exist yet. `role` completes "this is ...".
    pub(crate) fn protect(&mut self, path: &Path, role: &'static str) {
        let is_stdin = cfg!(unix) && is_dash(path);
        if let Ok(identity) = Identity::of(if is_stdin { Path::new("/dev/stdin") } else { path }) {
            self.used.insert(identity, role);
        }
    }

    /// Refuses to append to `path` if it leads to a protected file, or to any key or log.
    pub(crate) fn check_append(&self, path: &Path) -> Result<()> {
        self.read_unprotected(path).map(drop)
    }

    /// Refuses to replace `path` if anything but a signature would be lost.
    pub(crate) fn check_replace(&self, path: &Path) -> Result<()> {
        let head = self.read_unprotected(path)?;
        if head.is_empty() || (self.is_signature)(path, &head) {
            return Ok(());
        }
        Err(Failure::at(
            path,
            "the file exists, and has neither the suffix nor the form of a signature",
        )
        .advise("Check --out: it takes one name. If this file is to be replaced, delete it first."))
    }

    /// The start of the file at `path`, which is empty if there is none.
    fn read_unprotected(&self, path: &Path) -> Result<Bytes> {
        if let Some(role) = Identity::of(path).ok().and_then(|identity| self.used.get(&identity)) {
            return Err(refusal(path, role));
        }
        if !fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Ok(Bytes::default());
        }
        let head = input::read_head(path, SMALL_FILE_LIMIT)
            .map_err(|error| Failure::io(path, "check that it is not a key", &error))?;
        // A key that is too damaged to be recognised is still known by its name.
        let has_key_name = path.extension().is_some_and(|end| end == "key" || end == "pub");
        let role = (self.recogniser)(&head).or(has_key_name.then_some("a key file"));
        role.map_or(Ok(head), |role| Err(refusal(path, role)))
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

fn refusal(path: &Path, role: &str) -> Failure {
    Failure::at(path, format_args!("this is {role}, which no output may replace"))
        .advise("Choose another output with --out, or move that file away.")
}
