//! Signing keys in files. A key's index stays correct if a process is killed, if the power fails, or
//! if several signers run at once.
//!
//! A key at `PATH` comes with three other files. The log, `PATH.log`, lists every signature, and may
//! live on another volume. The seal, which lies beside the log, stops a key from signing if the key
//! was copied or restored from a backup. The cache, `PATH.cache`, holds tree nodes and can be
//! rebuilt.
//!
//! **A rollback of a whole disk, file-system snapshot or virtual machine cannot be seen from
//! inside it.** Keep the log on a volume that is not rolled back with the key.
//!
//! ```
//! use tatu_xmss::{Options, SigningKey, file::FileStore};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("release.key");
//! let set = "XMSSMT-SHA2_20/4_256".parse()?;
//! let key = SigningKey::generate(set, &mut getrandom::SysRng, &Options::new())?;
//! FileStore::create(&path, key, None)?;
//!
//! // Later, in any number of processes at once:
//! let signer = FileStore::open(&path)?.signer(Options::new())?;
//! let signature = signer.sign(b"firmware")?;
//! signer.verifying_key().verify(b"firmware", signature.as_bytes())?;
//! assert_eq!(signer.store().status()?.next_index, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the feature `encryption`, the store also has `create_encrypted`, `signer_with_passphrase`
//! and `change_passphrase`. They read and write the same files as the `tatu` command.

use tatu_state::StoredKey;
#[cfg(feature = "encryption")]
pub use tatu_state::encryption::EncryptionError;
pub use tatu_state::file::{FileError, SealFault, Status};
use zeroize::Zeroizing;

use crate::{ParameterSet, Scheme, SigningKey, VerifyingKey, hazmat};

/// An XMSS key file with its log, seal and cache. The [module](self) has an example.
pub type FileStore = tatu_state::file::FileStore<SigningKey>;

impl StoredKey for SigningKey {
    const NAME: &str = "XMSS";
    /// The largest cache holds five trees of 8 MiB.
    const MAX_CACHE_LEN: usize = 41 << 20;

    fn fingerprint(public: &VerifyingKey) -> [u8; 32] {
        public.fingerprint()
    }

    fn capacity(public: &VerifyingKey) -> u64 {
        public.parameter_set().capacity()
    }

    fn export_secret(&self) -> Zeroizing<Vec<u8>> {
        hazmat::export_secret(self)
    }

    fn import_secret(bytes: &[u8]) -> Option<Self> {
        hazmat::import_secret(bytes).ok()
    }

    fn encode_public(public: &VerifyingKey) -> Vec<u8> {
        [&[public.parameter_set().scheme() as u8], public.as_bytes()].concat()
    }

    fn decode_public(bytes: &mut &[u8]) -> Option<VerifyingKey> {
        let scheme = *[Scheme::Xmss, Scheme::XmssMt].get(usize::from(*bytes.split_off_first()?))?;
        let set = ParameterSet::from_oid(scheme, u32::from_be_bytes(*bytes.first_chunk()?)).ok()?;
        VerifyingKey::from_bytes(scheme, bytes.split_off(..set.public_key_len())?).ok()
    }
}
