//! Signing keys in files. A key's index stays correct if a process is killed, if the power fails, or
//! if several signers run at once.
//!
//! A key at `PATH` comes with a log of its signatures, a seal that stops a copied or restored key from
//! signing, and a cache of tree nodes. The repository's `docs/signing-releases.md` describes them.
//!
//! **A rollback of a whole disk, file-system snapshot or virtual machine cannot be seen from
//! inside it.** Keep the log on a volume that is not rolled back with the key.
//!
//! The [crate's front page](crate) has an example. With the feature `encryption`, the store also has
//! `create_encrypted`, `signer_with_passphrase` and `change_passphrase`. They read and write the same
//! files as the `tatu` command.

use tatu_state::StoredKey;
#[cfg(feature = "encryption")]
pub use tatu_state::encryption::EncryptionError;
pub use tatu_state::file::{FileError, SealFault, Status};
use zeroize::Zeroizing;

use crate::{SigningKey, VerifyingKey, hazmat};

/// An LMS key file with its log, seal and cache. The [crate's front page](crate) has an example.
pub type FileStore = tatu_state::file::FileStore<SigningKey>;

impl StoredKey for SigningKey {
    const NAME: &str = "LMS";
    /// The largest caches hold trees of 20 MiB in all, as for the heights 5, 15, 20 and 20.
    const MAX_CACHE_LEN: usize = 21 << 20;

    fn fingerprint(public: &VerifyingKey) -> [u8; 32] {
        public.fingerprint()
    }

    fn capacity(public: &VerifyingKey) -> u64 {
        public.known.capacity().expect("a taller set has no secret key")
    }

    fn export_secret(&self) -> Zeroizing<Vec<u8>> {
        hazmat::export_secret(self)
    }

    fn import_secret(bytes: &[u8]) -> Option<Self> {
        hazmat::import_secret(bytes).ok()
    }

    fn encode_public(public: &VerifyingKey) -> Vec<u8> {
        public.encode_with_levels()
    }

    fn decode_public(bytes: &mut &[u8]) -> Option<VerifyingKey> {
        VerifyingKey::decode_with_levels(bytes).ok()
    }
}
