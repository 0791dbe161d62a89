//! Signing keys in files, whose index survives kills, power loss and concurrent signers.
//!
//! A key at `PATH` has three companions:
//!
//! - The log, `PATH.log`, lists every signature. It may live on another volume.
//! - The seal, `PATH.log.ID.seal`, lies beside the log. It describes its own file in a way that no
//!   copy reproduces, so a key that was copied or restored from a backup refuses to sign.
//! - The cache, `PATH.cache`, holds public values and can be rebuilt.
//!
//! **A rollback of a whole disk, file-system snapshot or virtual machine cannot be seen from
//! inside it.** Keep the log on a volume that is not rolled back with the key.
//!
//! ```
//! use tatu_state::{StoredKey, file::FileStore};
//!
//! fn sign<K: StoredKey>(options: K::Options) -> Result<K::Signature, Box<dyn std::error::Error>> {
//!     let signer = FileStore::<K>::open("release.key")?.signer(options)?;
//!     Ok(signer.sign(b"firmware")?)
//! }
//! ```

mod cache_file;
mod create;
mod disk;
mod error;
mod format;
mod last_mark;
mod locked_key;
mod locking;
mod log;
pub(crate) mod log_line;
mod seal;
mod stamp;
mod store;
#[cfg(test)]
mod tests;
mod twins;

pub use error::{FileError, SealFault};
pub use format::{Secret, SecretField, is_key_file, is_key_file_of};
pub use log_line::{is_log, is_seal};
pub use store::{FileStore, Status};
