//! Signing keys in files, whose index survives kills, power loss and concurrent signers.
//!
//! A key at `PATH` has two companions. `PATH.log` lists every signature, so that a restored backup
//! is noticed; it may live on another volume. `PATH.cache` holds tree nodes and is disposable.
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

mod cache_file;
mod create;
mod disk;
mod error;
#[cfg(test)]
mod fault_tests;
mod format;
mod key_file;
mod last_mark;
mod lock;
mod log;
mod log_line;
mod records;
mod store;

pub use error::FileError;
pub use format::{StoredSecret, is_key_file};
pub use log_line::is_log;
pub use records::{Records, RecordsReader};
pub use store::{FileStore, Status};
