//! Writes the two files of a new key, PREFIX.key and PREFIX.pub.

use std::fmt::Display;
use std::path::PathBuf;

use tatu_state::draft::Readers;

use crate::options::NewKey;
use crate::output::NewFile;
use crate::passphrase::Passphrase;
use crate::paths::{ends_with_separator, is_dash, with_suffix};
use crate::pem::Pem;
use crate::quoting::{Name, shell_word};
use crate::report::{Failure, Result, note};

/// Names that were found free, before any long or irreversible work.
pub(crate) struct KeyPairFiles {
    pub(crate) secret: NewFile,
    pub(crate) public: NewFile,
    pub(crate) log: Option<PathBuf>,
    /// For the secret key, if it is to be encrypted.
    pub(crate) passphrase: Option<Passphrase>,
}

impl KeyPairFiles {
    /// With no passphrase yet.
    pub(crate) fn prepare(new_key: &NewKey) -> Result<Self> {
        let prefix = &new_key.out;
        if is_dash(prefix) || prefix.file_name().is_none() || ends_with_separator(prefix) {
            return Err(Failure::at(prefix, "--out needs the start of a file name")
                .advise("For example, `--out keys/release` writes keys/release.key and .pub."));
        }
        let [secret, public] = [".key", ".pub"].map(|suffix| with_suffix(prefix, suffix));
        let advice = if secret.is_file() && !public.exists() {
            format!("If only its public key is missing: tatu pubkey --key {}", shell_word(&secret))
        } else {
            String::new()
        };
        Ok(Self {
            secret: NewFile::prepare(secret).map_err(|failure| failure.advise(advice))?,
            public: NewFile::prepare(public)?,
            log: new_key.log.clone(),
            passphrase: None,
        })
    }

    /// Gets the passphrase, if `new_key` asks for one and there is none yet.
    pub(crate) fn with_passphrase(mut self, new_key: &NewKey) -> Result<Self> {
        let file = new_key.passphrase_file.as_deref();
        if new_key.encrypt || file.is_some() && self.passphrase.is_none() {
            self.passphrase = Some(Passphrase::new(file, self.secret.path(), "--passphrase-file")?);
        }
        Ok(self)
    }

    /// Writes both files of a key that has no state.
    pub(crate) fn write(&self, secret: Pem, public: &Pem, algorithm: impl Display) -> Result<()> {
        let secret = encrypt(secret, self.passphrase.as_ref())?.encode();
        self.write_with(public, algorithm, || {
            self.secret.publish(self.secret.stage(secret.as_bytes(), Readers::Owner)?)
        })
    }

    /// Takes the disk space for the public file first, and names it once `write_secret` has succeeded.
    pub(crate) fn write_with<T>(
        &self,
        key: &Pem,
        algorithm: impl Display,
        write_secret: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let staged = self.public.stage(key.encode().as_bytes(), Readers::Anyone)?;
        let written = write_secret()?;
        let (secret, public) = (self.secret.path(), self.public.path());
        self.public.publish(staged).map_err(|failure| {
            failure.advise(format_args!(
                "The secret key was written. This gives its public key: tatu pubkey --key {}",
                shell_word(secret)
            ))
        })?;
        note(format_args!(
            "wrote {} (secret) and {}: {algorithm}, fingerprint {}",
            Name(secret),
            Name(public),
            key.fingerprint()
        ));
        Ok(written)
    }
}

/// The block that stores `secret` under `passphrase`, if there is one.
pub(crate) fn encrypt(secret: Pem, passphrase: Option<&Passphrase>) -> Result<Pem> {
    let Some(passphrase) = passphrase else { return Ok(secret) };
    Ok(Pem::new(format!("ENCRYPTED {}", secret.label), passphrase.encrypt(&secret.content)?))
}

pub(crate) fn cannot_generate(error: impl Display) -> Failure {
    Failure::new(format_args!("cannot generate a key: {error}"))
}
