//! What no output may replace: keys, their logs, and the command's own inputs.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::asn1;
use crate::input::{self, SMALL_FILE_LIMIT};
use crate::output;
use crate::public_key::PublicKey;
use crate::report::{Failure, Result};
use crate::text::{self, Text};
use crate::{ecc, perk};

/// The files that a command uses, each with its role.
#[derive(Default)]
pub(crate) struct Guard(HashMap<Identity, &'static str>);

/// Equal for two paths to one file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Name(PathBuf),
}

impl Guard {
    /// Protects `path`, which need not exist yet. `role` completes "this is ...".
    pub(crate) fn protect(&mut self, path: &Path, role: &'static str) {
        let is_stdin = cfg!(unix) && input::is_dash(path);
        if let Ok(identity) = Identity::of(if is_stdin { Path::new("/dev/stdin") } else { path }) {
            self.0.insert(identity, role);
        }
    }

    /// Refuses `path` as an output if it leads to a protected file, or to any key or log.
    pub(crate) fn check(&self, path: &Path) -> Result<()> {
        match Identity::of(path).ok().and_then(|identity| self.0.get(&identity)) {
            Some(role) => Err(refusal(path, role)),
            None => check_content(path),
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
        fs::canonicalize(path).or_else(|_| output::absolute_name(path)).map(Self::Name)
    }
}

/// Refuses `path` as an output if it holds a key or a log, or cannot be read to find out.
pub(crate) fn check_content(path: &Path) -> Result<()> {
    let length = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() > 0 => metadata.len(),
        _ => return Ok(()),
    };
    let limit = length.min(SMALL_FILE_LIMIT as u64) as usize;
    let head = File::open(path)
        .and_then(|mut file| input::read_at_most(&mut file, limit))
        .map_err(|error| Failure::io(path, "check that it is not a key", &error))?;
    // The name speaks for a key that is too damaged to be recognised.
    let has_key_name = path.extension().is_some_and(|end| end == "key" || end == "pub");
    if tatu_xmss::file::is_log(&head) {
        Err(refusal(path, "a key's log"))
    } else if has_key_name || holds_key(&head) {
        Err(refusal(path, "a key file"))
    } else {
        Ok(())
    }
}

fn holds_key(file: &[u8]) -> bool {
    let is_key_label = |label: &str| label.contains("KEY") || label.contains("CERTIFICATE");
    let bytes = text::decode_bytes(file);
    tatu_xmss::file::is_key_file(file)
        || Text::new(file).pem_blocks().iter().any(|block| is_key_label(&block.label))
        || asn1::classify(&bytes).is_some()
        || PublicKey::raw_candidates(&bytes).next().is_some()
        || tatu_xmss::hazmat::looks_like_raw_secret_key(&bytes)
        || ecc::KeyFile::is_in(file)
        || ecc::name_foreign_key(file).is_some()
        || perk::is_raw_secret_key(&bytes)
}

fn refusal(path: &Path, role: &str) -> Failure {
    Failure::at(path, format_args!("this is {role}, which no output may replace"))
        .advise("Choose another output with --out, or move that file away.")
}
