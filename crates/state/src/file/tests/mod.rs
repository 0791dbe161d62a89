//! The file store, with a toy key.

mod audit;
mod faults;
mod folder;
mod key_file;
mod log;
mod moving;
#[cfg(feature = "encryption")]
mod passphrase;
mod seal;

use std::path::Path;

use super::{FileError, SecretField};
use crate::toy::Toy;

type FileStore = super::FileStore<Toy>;

fn import(path: impl AsRef<Path>, key: Toy, next_index: u64) -> Result<FileStore, FileError> {
    FileStore::import(path.as_ref(), &key, SecretField::new(&key, None), next_index, None)
}
