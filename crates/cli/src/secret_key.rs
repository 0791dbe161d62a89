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
use crate::{perk, xmss};

pub(crate) enum SecretKey {
    Xmss(xmss::KeyFile),
    Perk(perk::KeyFile),
}

impl SecretKey {
    /// Whether `file` holds a secret key, usable or not.
    pub(crate) fn is_in(file: &[u8]) -> bool {
        tatu_xmss::file::is_key_file(file)
            || perk::KeyFile::is_in(file)
            || (is_foreign(file) && PublicKey::decode(file, None).is_err())
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = input::read_key_file_unless_abandoned(path)?.ok_or_else(|| {
            Failure::at(path, "no program has this pipe open for writing")
                .advise("Start the writer first. An XMSS key must be a regular file.")
        })?;
        Self::from_file(path, &file)
    }

    /// Opens the key of a `tatu xmss` command.
    pub(crate) fn open_xmss(path: &Path) -> Result<xmss::KeyFile> {
        xmss::require_regular_file(path)?;
        match Self::open(path)? {
            Self::Xmss(key) => Ok(key),
            Self::Perk(_) => Err(Failure::at(path, "this is a PERK key, which has no index")
                .advise("`tatu xmss` is for XMSS keys. A PERK key and its copies can all sign.")),
        }
    }

    /// [`Self::open`] for a `path` whose content was read already, which a pipe allows only once.
    pub(crate) fn from_file(path: &Path, file: &[u8]) -> Result<Self> {
        if tatu_xmss::file::is_key_file(file) {
            xmss::require_regular_file(path)?;
        } else if perk::KeyFile::is_in(file) {
            return perk::KeyFile::decode(path, file).map(Self::Perk);
        } else if PublicKey::decode(file, None).is_ok() {
            return Err(Failure::at(path, "this is a public key, and a secret key is needed")
                .advise("Give the .key file that `tatu keygen` wrote."));
        } else if is_foreign(file) {
            return Err(Failure::at(path, "this is another program's secret key").advise(
                format_args!(
                    "If it is an XMSS key, convert it: tatu xmss import {} --out PREFIX",
                    shell_word(path)
                ),
            ));
        } else if xmss::require_regular_file(path).is_err() {
            return Err(Failure::at(path, "no secret key came from this stream")
                .advise("Check the program that writes it."));
        } else {
            let label = perk::format::SECRET_LABEL;
            return xmss::KeyFile::open(path).map(Self::Xmss).map_err(|failure| {
                failure.advise(format_args!("Nor is it a PERK key, which has a {label} block."))
            });
        }
        xmss::KeyFile::open(path).map(Self::Xmss)
    }

    pub(crate) fn public_key(&self) -> PublicKey {
        match self {
            Self::Xmss(key) => key.public_key(),
            Self::Perk(key) => key.public_key(),
        }
    }

    /// What `info` shows beyond the public key's facts.
    pub(crate) fn facts(&self) -> Result<Facts> {
        match self {
            Self::Xmss(key) => key.facts(),
            Self::Perk(_) => Ok(Facts::new()),
        }
    }

    /// Puts the files that belong to this key under `guard`.
    pub(crate) fn protect(&self, guard: &mut Guard) -> Result<()> {
        match self {
            Self::Xmss(key) => key.protect(guard),
            Self::Perk(key) => {
                key.protect(guard);
                Ok(())
            }
        }
    }

    pub(crate) fn sign(self, jobs: Vec<Job>, machine: Machine) -> Result<()> {
        match self {
            Self::Xmss(key) => key.sign(jobs, machine),
            Self::Perk(key) => key.sign(jobs, machine),
        }
    }
}

fn is_foreign(file: &[u8]) -> bool {
    Text::new(file).pem_blocks().iter().any(|block| block.label.ends_with("PRIVATE KEY"))
        || matches!(asn1::classify(file), Some(Document::Secret | Document::EncryptedSecret))
        || xmss::looks_like_raw_secret_key(file)
}
