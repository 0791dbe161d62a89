//! Reading and replacing a stored key's secret.

use tatu_common::merkle::Change;

use super::FileStore;
use crate::file::locking::Access;
use crate::file::{FileError, Secret, SecretField};
use crate::{Signer, Store, StoredKey};

impl<K: StoredKey> FileStore<K> {
    /// Loads the secret, and returns a signer that keeps its state in this store. An encrypted key
    /// needs `signer_with_passphrase` instead, which comes with the feature `encryption`.
    pub fn signer(self, options: K::Options) -> Result<Signer<K, Self>, FileError> {
        match self.secret()? {
            Secret::Plain(key) => Ok(Signer::new(key, self, options)),
            Secret::Encrypted(_) => Err(FileError::Encrypted { path: self.files.path.clone() }),
        }
    }

    /// Whether the secret is under a passphrase.
    pub fn is_encrypted(&self) -> Result<bool, FileError> {
        Ok(matches!(self.secret()?, Secret::Encrypted(_)))
    }

    #[doc(hidden)]
    pub fn secret(&self) -> Result<Secret<K>, FileError> {
        Ok(self.files.lock(Access::Read)?.state.secret.open())
    }

    /// The key in what a decryption gave, unless that is noise from a wrong passphrase.
    #[doc(hidden)]
    pub fn parse_decrypted(&self, plaintext: &[u8]) -> Option<K> {
        let public = K::encode_public(&self.verifying_key);
        K::import_secret(plaintext).filter(|key| K::encode_public(key.public()) == public)
    }

    /// Checks that a decrypted secret gives the public key. Damage to the ciphertext can change
    /// the seeds and leave the rest, so this must pass before the secret is written anywhere.
    ///
    /// A cache that authenticates under the secret makes this quick. Without one it takes as long
    /// as key generation, and the cache is saved for the next time.
    #[doc(hidden)]
    pub fn check_secret(&self, key: &K, options: &K::Options) -> Result<(), FileError> {
        let stored = self.load_cache().and_then(|bytes| key.decode_cache(&bytes));
        let index = self.unused()?.start.min(K::capacity(&self.verifying_key) - 1);
        let mut cache = stored.unwrap_or_else(|| key.cache());
        let change = key.move_cache(&mut cache, index, options).map_err(|cause| {
            FileError::SecretMismatch { path: self.files.path.clone(), cause: Box::new(cause) }
        })?;
        if change == Change::Major {
            self.save_cache(&key.encode_cache(&cache));
        }
        Ok(())
    }

    /// Stores the same secret in another form. After a crash the file holds the old or the new.
    #[doc(hidden)]
    pub fn replace_secret(&self, secret: SecretField) -> Result<(), FileError> {
        let (mut file, disk) = (self.files.lock(Access::Write)?, &*self.files.disk);
        if secret.fingerprint != self.files.identity.fingerprint {
            return Err(self.files.replaced());
        }
        // Of two equal copies the second counts, and is written last. So the new form counts only
        // once it has overwritten the old one, which may be the plain secret, in both.
        file.save(disk)?;
        file.state.secret = secret;
        file.save(disk)
    }
}
