//! New stores: for a new key, for an imported one, and for a standby.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::{FileStore, Files};
use crate::file::FileError;
use crate::file::create::Names;
use crate::file::disk::{Disk, SystemDisk};
use crate::file::format::{Format, KeyState, SecretField};
use crate::file::locking::Access;
use crate::file::log::Log;
use crate::file::log_line::{Event, Identity};
use crate::{Store, StoredKey};

impl<K: StoredKey> FileStore<K> {
    /// Stores a new key as `path` (on Unix with mode 0600), with `path.cache`, a log at `log` or
    /// else `path.log`, and a seal beside the log. It replaces nothing, and leaves nothing if it
    /// fails. What a kill leaves is a whole key, or does not stop another attempt.
    pub fn create(path: impl AsRef<Path>, key: K, log: Option<&Path>) -> Result<Self, FileError> {
        Self::create_with(path.as_ref(), &key, SecretField::new(&key, None), log)
    }

    /// [`Self::create`] with `secret` as the stored form of `key`.
    #[doc(hidden)]
    pub fn create_with(
        path: &Path,
        key: &K,
        secret: SecretField,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        let files = Files::create(Format::of::<K>(), Names::new(path, log)?, secret, 0)?;
        Ok(Self::created(files, key.public(), Some(key.encode_cache(&key.cache()))))
    }

    /// [`Self::create_with`] for a key that has a past, in which it used no index from
    /// `next_index` on. It is refused if the folder has that key already.
    #[doc(hidden)]
    pub fn import(
        path: &Path,
        key: &K,
        secret: SecretField,
        next_index: u64,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        let files = Files::import(Format::of::<K>(), path, secret, next_index, log)?;
        Ok(Self::created(files, key.public(), Some(key.encode_cache(&key.cache()))))
    }

    /// Whether [`create`](Self::create) would find its names free and be allowed to use them, and
    /// whether the log's volume can hold a seal. Ask before a long key generation.
    pub fn check_vacant(path: impl AsRef<Path>, log: Option<&Path>) -> Result<(), FileError> {
        Names::new(path.as_ref(), log)?.check_vacant()
    }

    /// Moves the next `count` indices to a new key at `path`, for a standby signer. If this key is
    /// encrypted, the new one has the same passphrase.
    ///
    /// This key gives them up durably before the new one exists. The new files get their
    /// room on the disk first, so a refusal or a full disk spends nothing. A crash or a later
    /// failure may [lose the indices](FileError::RangeLost), but never leaves them with both keys.
    ///
    /// ```
    /// # use tatu_state::{StoredKey, file::{FileError, FileStore}};
    /// # fn example<K: StoredKey>(store: FileStore<K>) -> Result<(), FileError> {
    /// let standby = store.split(5000, "standby.key", None)?;
    /// assert_eq!(standby.status()?.remaining, 5000);
    /// # Ok(()) }
    /// ```
    pub fn split(
        &self,
        count: u64,
        path: impl AsRef<Path>,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        let secret = self.files.lock(Access::Read)?.state.secret;
        self.split_with(count, path.as_ref(), log, secret)
    }

    /// [`Self::split`] with `secret` as the new key's form of the secret.
    #[doc(hidden)]
    pub fn split_with(
        &self,
        count: u64,
        path: &Path,
        log: Option<&Path>,
        secret: SecretField,
    ) -> Result<Self, FileError> {
        let files = self.files.split(count, Names::new(path, log)?, secret)?;
        Ok(Self::created(files, &self.verifying_key, self.load_cache()))
    }

    fn created(files: Files, public: &K::VerifyingKey, cache: Option<Vec<u8>>) -> Self {
        let store = Self { verifying_key: public.clone(), files };
        cache.inspect(|cache| store.save_cache(cache));
        store
    }
}

impl Files {
    fn create(
        format: Format,
        names: Names,
        secret: SecretField,
        next: u64,
    ) -> Result<Self, FileError> {
        let (end, log) = (secret.capacity, names.place.clone());
        let state = KeyState { secret, first: next, next, end, log };
        names.secure(&SystemDisk, &state)?.publish()?;
        Ok(Self::at(format, Arc::new(SystemDisk), &names, &state))
    }

    fn import(
        format: Format,
        path: &Path,
        secret: SecretField,
        next: u64,
        log: Option<&Path>,
    ) -> Result<Self, FileError> {
        if next > secret.capacity {
            return Err(FileError::PastEnd {
                path: path.into(),
                to: next,
                end_index: secret.capacity,
            });
        }
        let names = Names::new(path, log)?;
        names.check_vacant()?;
        // Two imports at once must not both find the folder empty. Not every system locks folders.
        let _turn = File::open(names.key.with_file_name(".")).inspect(|folder| drop(folder.lock()));
        names.check_no_twin(&format, &Identity::new(secret.fingerprint, next, secret.capacity))?;
        Self::create(format, names, secret, next)
    }

    fn split(&self, count: u64, names: Names, secret: SecretField) -> Result<Self, FileError> {
        names.check_vacant()?;
        let mut file = self.lock(Access::Write)?;
        if secret.fingerprint != self.identity.fingerprint {
            return Err(self.replaced());
        }
        let (first, remaining) = (file.state.next, file.state.end - file.state.next);
        if !(1..=remaining).contains(&count) {
            return Err(FileError::SplitCount { path: self.path.clone(), count, remaining });
        }
        let (disk, end) = (&*self.disk, first + count);
        let own_log = Log::find(&self.path, &file.state);
        let (home, logged_next) = (own_log.home.clone(), own_log.logged_next());
        let (own_log, seal) = self.admit(own_log, first)?;
        let standby = KeyState { secret, first, next: first, end, log: names.place.clone() };
        let new_files = names.secure(disk, &standby)?;
        let new_seal = seal.draft(disk, &own_log.file, end)?;
        // This line says nothing new. It shows that the log still takes lines.
        own_log.append_durably(disk, &[Event::Mark], logged_next)?;

        let events = [Event::Reserve { first, count }, Event::Split { first, count }];
        let outcome = (self.save(&mut file, end, &home))
            .and_then(|()| new_seal.place())
            .and_then(|()| own_log.append_durably(disk, &events, end))
            .and_then(|()| new_files.publish());
        outcome.map_err(|cause| match file.stored_state() {
            Some(stored) if stored.next == first => cause,
            _ => FileError::RangeLost { indices: first..end, cause: Box::new(cause) },
        })?;
        Ok(Self::at(self.format, self.disk.clone(), &names, &standby))
    }

    fn at(format: Format, disk: Arc<dyn Disk>, names: &Names, state: &KeyState) -> Self {
        Self::new(format, disk, names.key.clone(), &names.key, state.identity())
    }
}
