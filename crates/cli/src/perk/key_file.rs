//! Using a PERK secret key.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use tatu_perk::{ParameterSet, Signature, SigningKey};

use super::format::{self, SECRET_LABEL};
use crate::args::Machine;
use crate::guard::Guard;
use crate::input::Input;
use crate::job::{self, Job};
use crate::public_key::PublicKey;
use crate::report::{Failure, Result};
use crate::text::Text;

/// A message up to this length is held in memory, so that it can go into the signature's
/// randomness. A longer one is streamed, and relies on the system's generator.
const HEDGED_LIMIT: usize = 1 << 20;

pub(crate) struct KeyFile {
    path: PathBuf,
    key: SigningKey,
}

impl KeyFile {
    /// Whether `file` holds a PERK secret key, usable or not.
    pub(crate) fn is_in(file: &[u8]) -> bool {
        Text::new(file).pem_blocks().iter().any(|block| block.label == SECRET_LABEL)
    }

    /// Reads `file`, the content of `path`.
    pub(crate) fn decode(path: &Path, file: &[u8]) -> Result<Self> {
        let blocks = Text::new(file).pem_blocks();
        let mut keys = (blocks.into_iter().filter(|block| block.label == SECRET_LABEL))
            .map(|block| format::decode_secret(block.der))
            .collect::<std::result::Result<Vec<_>, _>>()
            .map_err(|message| Failure::explained(path, &message))?;
        keys.dedup_by(|a, b| a.verifying_key() == b.verifying_key());
        match <[_; 1]>::try_from(keys) {
            Ok([key]) => Ok(Self { path: path.into(), key }),
            Err(keys) => Err(Failure::at(path, format_args!("the file holds {} keys", keys.len()))
                .advise("Copy the one you mean to a file of its own.")),
        }
    }

    pub(crate) fn public_key(&self) -> PublicKey {
        PublicKey::Perk(self.key.verifying_key().clone())
    }

    pub(crate) fn protect(&self, guard: &mut Guard) {
        guard.protect(&self.path, "the secret key");
    }

    pub(crate) fn sign(self, jobs: Vec<Job>, machine: Machine) -> Result<()> {
        let set = self.key.verifying_key().parameter_set();
        let key = SigningKey::from_bytes_with(set, &self.key.to_bytes(), super::options(machine))
            .map_err(|error| Failure::at(&self.path, error))?;
        job::sign_each(jobs, |message| sign(&key, message))
    }
}

fn sign(key: &SigningKey, message: Input) -> Result<Signature<ParameterSet>> {
    let mut head = Vec::new();
    let mut stream = None;
    message.feed(|chunk| {
        if stream.is_none() && head.len() + chunk.len() <= HEDGED_LIMIT {
            head.extend_from_slice(chunk);
        } else if let Ok(signing) = stream.get_or_insert_with(|| key.sign_stream(&mut SysRng)) {
            signing.update(&std::mem::take(&mut head));
            signing.update(chunk);
        }
    })?;
    match stream {
        Some(signing) => signing.map(|signing| signing.finish()),
        None => key.sign(&mut SysRng, &head),
    }
    .map_err(job::cannot_sign)
}
