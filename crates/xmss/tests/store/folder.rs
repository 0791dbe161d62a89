//! A temporary folder with keys in it.

use std::fs;
use std::path::PathBuf;

use tatu_xmss::file::{FileError, FileStore, Status};
use tatu_xmss::{Options, SignError, Signer};

use crate::key;

pub(crate) const CAPACITY: u64 = 1 << 20;
pub(crate) const MESSAGE: &[u8] = b"release 1.0";

macro_rules! assert_matches {
    ($value:expr, $pattern:pat) => {
        match $value {
            $pattern => {}
            other => panic!("{other:?} is not {}", stringify!($pattern)),
        }
    };
}
pub(crate) use assert_matches;

/// Signs, verifies, and returns the index.
pub(crate) fn sign_with(signer: &Signer<FileStore>) -> Result<u64, SignError<FileError>> {
    let signature = signer.sign(MESSAGE)?;
    signer.verifying_key().verify(MESSAGE, signature.as_bytes()).unwrap();
    Ok(signature.as_bytes()[..3].iter().fold(0, |index, &byte| index << 8 | u64::from(byte)))
}

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `key`, `key.log` and `key.cache`.
    pub(crate) fn with_key() -> Self {
        let folder = Self::empty();
        FileStore::create(folder.path("key"), key(0), None).unwrap();
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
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

    pub(crate) fn status(&self, name: &str) -> Status {
        self.open(name).status().unwrap()
    }

    pub(crate) fn signer(&self, name: &str) -> Signer<FileStore> {
        self.open(name).signer(Options::new()).unwrap()
    }

    pub(crate) fn sign(&self, name: &str) -> u64 {
        sign_with(&self.signer(name)).unwrap()
    }

    /// Why the key does not sign. Its status says the same, and the attempt changes nothing.
    pub(crate) fn refusal(&self, name: &str) -> FileError {
        let before = self.read(name);
        let Err(SignError::Store(error)) = sign_with(&self.signer(name)) else {
            panic!("the store did not refuse");
        };
        assert_eq!(self.status(name).obstacle.unwrap().to_string(), error.to_string());
        assert_eq!(self.read(name), before);
        error
    }
}
