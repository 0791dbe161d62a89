//! Secret keys of every family.

use std::path::Path;

use crate::args::Machine;
use crate::asn1::{self, Document};
use crate::guard::Guard;
use crate::input;
use crate::job::Job;
use crate::public_key::{Facts, PublicKey};
use crate::report::{Failure, Result, shell_word};
use crate::text::Text;
use crate::xmss;

pub(crate) enum SecretKey {
    Xmss(xmss::KeyFile),
}

impl SecretKey {
    /// Whether `file` holds a secret key, usable or not.
    pub(crate) fn is_in(file: &[u8]) -> bool {
        tatu_xmss::file::is_key_file(file)
            || (is_foreign(file) && PublicKey::decode(file, None).is_err())
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        // Before reading, which would wait for ever on a pipe that nobody writes to.
        xmss::require_regular_file(path)?;
        let file = input::read_key_file(path)?;
        if !tatu_xmss::file::is_key_file(&file) {
            if PublicKey::decode(&file, None).is_ok() {
                return Err(Failure::at(path, "this is a public key, and a secret key is needed")
                    .advise("Give the .key file that `tatu keygen` wrote."));
            }
            if is_foreign(&file) {
                return Err(Failure::at(path, "this is another program's secret key").advise(
                    format_args!(
                        "If it is an XMSS key, convert it: tatu xmss import {} --out PREFIX",
                        shell_word(path)
                    ),
                ));
            }
        }
        xmss::KeyFile::open(path).map(Self::Xmss)
    }

    pub(crate) fn public_key(&self) -> PublicKey {
        match self {
            Self::Xmss(key) => key.public_key(),
        }
    }

    /// What `info` shows beyond the public key's facts.
    pub(crate) fn facts(&self) -> Result<Facts> {
        match self {
            Self::Xmss(key) => key.facts(),
        }
    }

    /// Puts the files that belong to this key under `guard`.
    pub(crate) fn protect(&self, guard: &mut Guard) -> Result<()> {
        match self {
            Self::Xmss(key) => key.protect(guard),
        }
    }

    pub(crate) fn sign(self, jobs: Vec<Job>, machine: Machine) -> Result<()> {
        match self {
            Self::Xmss(key) => key.sign(jobs, machine),
        }
    }
}

fn is_foreign(file: &[u8]) -> bool {
    Text::new(file).pem_blocks().iter().any(|block| block.label.ends_with("PRIVATE KEY"))
        || matches!(asn1::classify(file), Some(Document::Secret | Document::EncryptedSecret))
        || xmss::looks_like_raw_secret_key(file)
}
