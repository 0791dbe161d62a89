//! Secret keys of every family.

use std::path::Path;

use crate::args::{Hash, Machine};
use crate::asn1::{self, Document};
use crate::guard::Guard;
use crate::input;
use crate::job::Job;
use crate::public_key::{Facts, PublicKey};
use crate::report::{Failure, Result, shell_word};
use crate::text::{PemBlock, Text};
use crate::{ecc, perk, xmss};

pub(crate) enum SecretKey {
    Xmss(xmss::KeyFile),
    Perk(perk::KeyFile),
    Ecc(ecc::KeyFile),
}

impl SecretKey {
    /// Whether `file` holds a secret key, usable or not.
    pub(crate) fn is_in(file: &[u8]) -> bool {
        tatu_xmss::file::is_key_file(file)
            || perk::KeyFile::is_in(file)
            || ecc::KeyFile::is_in(file)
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
        let family = match Self::open(path)? {
            Self::Xmss(key) => return Ok(key),
            Self::Perk(_) => "PERK".into(),
            Self::Ecc(key) => key.public.curve.to_string(),
        };
        Err(Failure::at(path, format_args!("this is a {family} key, which has no index"))
            .advise("`tatu xmss` is for XMSS keys. This key and its copies can all sign."))
    }

    /// [`Self::open`] for a `path` whose content was read already, which a pipe allows only once.
    pub(crate) fn from_file(path: &Path, file: &[u8]) -> Result<Self> {
        if tatu_xmss::file::is_key_file(file) {
            xmss::require_regular_file(path)?;
        } else if perk::KeyFile::is_in(file) {
            return perk::KeyFile::decode(path, file).map(Self::Perk);
        } else if !is_foreign(file) && PublicKey::decode(file, None).is_ok() {
            return Err(Failure::at(path, "this is a public key, and a secret key is needed")
                .advise("Give the .key file that `tatu keygen` wrote."));
        } else if let Some(key) = ecc::KeyFile::decode(path, file)? {
            return Ok(Self::Ecc(key));
        } else if let Some(message) = ecc::name_foreign_key(file) {
            return Err(Failure::explained(path, &message));
        } else if is_foreign(file) {
            return Err(Failure::at(
                path,
                "this is another program's secret key, and cannot be used as it is",
            )
            .advise(format_args!(
                "If it is an XMSS key, convert it: tatu xmss import {} --out PREFIX",
                shell_word(path)
            )));
        } else if xmss::require_regular_file(path).is_err() {
            return Err(Failure::at(path, "no secret key came from this stream")
                .advise("Check the program that writes it."));
        } else if file.is_empty() {
            return Err(Failure::at(path, "the file is empty")
                .advise("Give the .key file that `tatu keygen` wrote."));
        } else {
            let label = perk::format::SECRET_LABEL;
            return xmss::KeyFile::open(path).map(Self::Xmss).map_err(|failure| {
                failure.advise(format_args!(
                    "Nor is it a PERK key, which has a {label} block,\n\
                     or an elliptic-curve key in PKCS#8 or SEC1."
                ))
            });
        }
        xmss::KeyFile::open(path).map(Self::Xmss)
    }

    pub(crate) fn public_key(&self) -> PublicKey {
        match self {
            Self::Xmss(key) => key.public_key(),
            Self::Perk(key) => key.public_key(),
            Self::Ecc(key) => PublicKey::Ecc(key.public.clone()),
        }
    }

    /// What `info` shows beyond the public key's facts.
    pub(crate) fn facts(&self) -> Result<Facts> {
        match self {
            Self::Xmss(key) => key.facts(),
            Self::Perk(_) | Self::Ecc(_) => Ok(Facts::new()),
        }
    }

    /// Puts the files that belong to this key under `guard`.
    pub(crate) fn protect(&self, guard: &mut Guard) -> Result<()> {
        match self {
            Self::Xmss(key) => key.protect(guard)?,
            Self::Perk(key) => key.protect(guard),
            Self::Ecc(key) => key.protect(guard),
        }
        Ok(())
    }

    pub(crate) fn sign(self, jobs: Vec<Job>, hash: Option<Hash>, machine: Machine) -> Result<()> {
        match self {
            Self::Xmss(key) => key.sign(jobs, machine),
            Self::Perk(key) => key.sign(jobs, machine),
            Self::Ecc(key) => key.sign(jobs, hash, machine),
        }
    }
}

fn is_foreign(file: &[u8]) -> bool {
    Text::new(file).pem_blocks().iter().any(PemBlock::is_secret_key)
        || matches!(asn1::classify(file), Some(Document::Secret | Document::EncryptedSecret))
        || tatu_xmss::hazmat::looks_like_raw_secret_key(file)
}
