//! The two files of a new key, PREFIX.key and PREFIX.pub.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::args::NewKey;
use crate::input::is_dash;
use crate::output::{self, NewFile};
use crate::public_key::PublicKey;
use crate::report::{Failure, Result, note, shell_word};

/// Names that were found free. The key's family writes the secret file.
pub(crate) struct KeyPairFiles {
    pub(crate) secret: NewFile,
    pub(crate) public: NewFile,
}

impl KeyPairFiles {
    pub(crate) fn prepare(prefix: &Path) -> Result<Self> {
        if is_dash(prefix) || prefix.file_name().is_none() || output::ends_with_separator(prefix) {
            return Err(Failure::at(prefix, "--out needs the start of a file name")
                .advise("For example, `--out keys/release` writes keys/release.key and .pub."));
        }
        let name = |suffix| -> PathBuf { output::with_suffix(prefix, suffix) };
        Ok(Self {
            secret: NewFile::prepare(name(".key"))?,
            public: NewFile::prepare(name(".pub"))?,
        })
    }

    /// For a key of `family`, which keeps no log.
    pub(crate) fn prepare_stateless(new_key: &NewKey, family: impl Display) -> Result<Self> {
        if new_key.log.is_some() {
            let cause = format!("--log is for XMSS keys; a {family} key has no state to log");
            return Err(Failure::new(cause).advise("Leave it out."));
        }
        Self::prepare(&new_key.out)
    }

    /// Writes the public file, once the secret one exists.
    pub(crate) fn finish(&self, key: &PublicKey) -> Result<()> {
        let (secret, public) = (self.secret.path(), self.public.path());
        self.public.write(key.to_pem().as_bytes()).map_err(|failure| {
            failure.advise(format_args!(
                "The secret key was written. This gives its public key: tatu pubkey --key {}",
                shell_word(secret)
            ))
        })?;
        note(format_args!(
            "wrote {} (secret) and {}: {}, fingerprint {}",
            secret.display(),
            public.display(),
            key.algorithm(),
            key.fingerprint()
        ));
        Ok(())
    }
}

pub(crate) fn cannot_generate(error: impl Display) -> Failure {
    Failure::new(format_args!("cannot generate a key: {error}"))
}
