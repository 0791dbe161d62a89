//! A temporary folder with keys in it.

use std::fs;
use std::path::PathBuf;

use super::FileStore;
use crate::file::{FileError, Status};
use crate::toy::{Machine, Toy, key};

type Signer = crate::Signer<Toy, FileStore>;
type SignError = crate::SignError<std::io::Error, FileError>;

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

/// Signs, and returns the index.
pub(crate) fn sign_with(signer: &Signer) -> Result<u64, SignError> {
    signer.sign(MESSAGE)
}

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `key`, `key.log`, its seal and `key.cache`.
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

    /// The names, with `SEAL` for each seal's, which depends on its key.
    pub(crate) fn listing(&self) -> Vec<String> {
        let plain = |name: String| if name.ends_with(".seal") { "SEAL".into() } else { name };
        self.names().into_iter().map(plain).collect()
    }

    pub(crate) fn backup(&self) -> Vec<(String, Vec<u8>)> {
        self.names().into_iter().map(|name| (name.clone(), self.read(&name))).collect()
    }

    /// Writes over the files that exist, as `cp` does.
    pub(crate) fn restore(&self, backup: &[(String, Vec<u8>)]) {
        backup.iter().for_each(|(name, bytes)| self.write(name, bytes));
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

    pub(crate) fn signer(&self, name: &str) -> Signer {
        self.open(name).signer(Machine::Sound).unwrap()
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
