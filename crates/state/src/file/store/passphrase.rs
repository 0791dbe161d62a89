//! Keys under a passphrase, in the same files as the `tatu` command's.

use std::path::Path;

use super::FileStore;
use crate::encryption::{self, Encrypted, EncryptionError};
use crate::file::{FileError, Secret, SecretField};
use crate::{Signer, StoredKey};

/// A passphrase is taken byte for byte. The command reads its passphrase from the first line of a
/// file, so give that line without its line end.
///
/// ```
/// # use tatu_state::{StoredKey, file::FileStore};
/// # fn example<K: StoredKey>(key: K, options: K::Options) -> Result<(), Box<dyn std::error::Error>> {
/// let store = FileStore::create_encrypted("release.key", key, None, b"correct horse")?;
/// store.change_passphrase(Some(b"correct horse"), Some(b"battery staple"), &options)?;
/// let signer = store.signer_with_passphrase(b"battery staple", options)?;
/// signer.sign(b"firmware")?;
/// # Ok(()) }
/// ```
impl<K: StoredKey> FileStore<K> {
    /// [Creates](Self::create) a key file whose secret is encrypted under `passphrase`. Its index
    /// and its public key stay readable.
    pub fn create_encrypted(
        path: impl AsRef<Path>,
        key: K,
        log: Option<&Path>,
        passphrase: &[u8],
    ) -> Result<Self, FileError> {
        let path = path.as_ref();
        Self::create_with(path, &key, to_field(path, &key, Some(passphrase))?, log)
    }

    /// [`signer`](Self::signer) for a key that may be encrypted. The decrypted secret is checked
    /// against the public key, which takes as long as key generation if the cache is lost.
    pub fn signer_with_passphrase(
        self,
        passphrase: &[u8],
        options: K::Options,
    ) -> Result<Signer<K, Self>, FileError> {
        Ok(Signer::new(self.unlock(Some(passphrase), &options)?, self, options))
    }

    /// Sets, changes or removes the passphrase; `None` stands for a key that is not encrypted.
    /// Nothing is written unless the secret passes its check. After a crash, the key opens in the
    /// old way or in the new.
    pub fn change_passphrase(
        &self,
        old: Option<&[u8]>,
        new: Option<&[u8]>,
        options: &K::Options,
    ) -> Result<(), FileError> {
        self.replace_secret(to_field(&self.files.path, &self.unlock(old, options)?, new)?)
    }

    fn unlock(&self, passphrase: Option<&[u8]>, options: &K::Options) -> Result<K, FileError> {
        let path = &self.files.path;
        let der = match self.secret()? {
            Secret::Plain(key) => return Ok(key),
            Secret::Encrypted(der) => der,
        };
        let passphrase = passphrase.ok_or_else(|| FileError::Encrypted { path: path.clone() })?;
        let key = Encrypted::from_der(&der).and_then(|encrypted| {
            let key = encrypted.decrypt(passphrase).and_then(|plain| self.parse_decrypted(&plain));
            key.ok_or(EncryptionError::WrongPassphrase)
        });
        let key = key.map_err(|error| FileError::Encryption { path: path.clone(), error })?;
        self.check_secret(&key, options)?;
        Ok(key)
    }
}

fn to_field<K: StoredKey>(
    path: &Path,
    key: &K,
    passphrase: Option<&[u8]>,
) -> Result<SecretField, FileError> {
    let ciphertext = passphrase
        .map(|passphrase| encryption::encrypt(&key.export_secret(), passphrase))
        .transpose()
        .map_err(|error| FileError::Encryption { path: path.into(), error })?;
    Ok(SecretField::new(key, ciphertext.as_deref()))
}
