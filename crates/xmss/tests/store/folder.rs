//! A temporary folder with keys in it.

use std::fs;
use std::path::PathBuf;

use tatu_xmss::file::FileStore;
use tatu_xmss::{Options, Signer};

use crate::key;

pub(crate) const MESSAGE: &[u8] = b"release 1.0";

/// Signs, verifies, and returns the index.
pub(crate) fn sign_with(signer: &Signer<FileStore>) -> u64 {
    let signature = signer.sign(MESSAGE).unwrap();
    signer.verifying_key().verify(MESSAGE, signature.as_bytes()).unwrap();
    signature.as_bytes()[..3].iter().fold(0, |index, &byte| index << 8 | u64::from(byte))
}

pub(crate) struct Folder(pub(crate) tempfile::TempDir);

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `key` and its companions.
    pub(crate) fn with_key() -> Self {
        let folder = Self::empty();
        FileStore::create(folder.path("key"), key(0), None).unwrap();
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub(crate) fn open(&self, name: &str) -> FileStore {
        FileStore::open(self.path(name)).unwrap()
    }

    pub(crate) fn signer(&self, name: &str) -> Signer<FileStore> {
        self.open(name).signer(Options::new()).unwrap()
    }

    pub(crate) fn sign(&self, name: &str) -> u64 {
        sign_with(&self.signer(name))
    }
}
