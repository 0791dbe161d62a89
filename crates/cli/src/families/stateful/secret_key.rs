//! Opens a key file with state, and signs with it, advances it or changes its passphrase.

use std::path::{Path, PathBuf};

use tatu_state::file::{FileError, FileStore, Secret, SecretField, Status, is_key_file_of};
use tatu_state::{SignError, Signer, Store};

use super::args::Advance;
use super::{Scheme, advice, not_managed, of_other_family};
use crate::access::warn_if_exposed;
use crate::family::{Facts, PublicKey, SecretKey, Source, State, Storage};
use crate::guard::Guard;
use crate::job::Job;
use crate::options::{Machine, Terms, Unlock};
use crate::passphrase::{self, Passphrase};
use crate::paths::{is_dash, is_special};
use crate::quoting::Name;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Failure, Result, note, warn};
use crate::text::Bytes;

pub(super) struct KeyFile<K: Scheme> {
    path: PathBuf,
    unlock: Unlock,
    machine: Machine,
    pub(super) store: FileStore<K>,
}

/// The subcommand `advance`.
pub(super) fn advance<K: Scheme>(args: &Advance, registry: Registry) -> Result<()> {
    if let Some(dash) = args.log.as_deref().filter(|log| is_dash(log)) {
        return Err(advice::unfit_log(dash));
    }
    let key = KeyFile::<K>::open_for_command(&args.key, &Unlock::default(), registry)?;
    let left_open = key.store.vouch(args.to, args.log.as_deref(), args.abandon_log);
    if let Some(danger) = left_open.map_err(|error| key.refusal(&error))? {
        Failure::new(danger).advise(advice::AFTER_LEAVING_LOG).report_as_warning();
    }
    key.note_state()
}

/// The form in which a key file holds `key`.
pub(super) fn to_field<K: Scheme>(key: &K, passphrase: Option<&Passphrase>) -> Result<SecretField> {
    let ciphertext = passphrase.map(|it| it.encrypt(&key.export_secret())).transpose()?;
    Ok(SecretField::new(key, ciphertext.as_deref()))
}

/// Refuses pipes and devices, where the advanced index could not be saved.
fn require_regular_file<K: Scheme>(path: &Path) -> Result<()> {
    if is_special(path) {
        return Err(Failure::at(
            path,
            format_args!("an {} key must be a regular file, not a pipe or folder", K::NAME),
        )
        .advise("Name the key file itself: every signature updates it."));
    }
    Ok(())
}

impl<K: Scheme> KeyFile<K> {
    /// For a file whose content, once decoded, is a key file.
    pub(super) fn open(source: &Source<'_>) -> Result<Self> {
        require_regular_file::<K>(source.path)?;
        let store = FileStore::open(source.path).map_err(|error| match error {
            FileError::NotAKey { .. } => Failure::at(
                source.path,
                format_args!("this is an {} key file wrapped in hex or base64", K::NAME),
            )
            .advise(
                "Every signature updates the key, so it must be the file itself. Decode it \
                     once, where it will stay: each copy that signs repeats indices.",
            ),
            _ => advice::for_file::<K>(source.path, &error),
        })?;
        Ok(Self::new(source, store))
    }

    /// Opens the key of a command for its state.
    pub(super) fn open_for_command(
        path: &Path,
        unlock: &Unlock,
        registry: Registry,
    ) -> Result<Self> {
        require_regular_file::<K>(path)?;
        let file = KeyReader::open(path, registry)?;
        if is_key_file_of::<K>(&file.stored_secret()?.bytes) {
            let key = Self::open(&Source { path, unlock, machine: registry.machine })?;
            warn_if_exposed(path);
            return Ok(key);
        }
        if file.is_encrypted() {
            let cause =
                "this is an encrypted key in PEM or DER, which has no index that tatu keeps";
            return Err(of_other_family::<K>(Failure::at(path, cause)));
        }
        Err(not_managed::<K>(path, &file.secret_key(unlock)?.public_key().algorithm()))
    }

    pub(super) fn new(source: &Source<'_>, store: FileStore<K>) -> Self {
        Self {
            path: source.path.into(),
            unlock: source.unlock.clone(),
            machine: source.machine,
            store,
        }
    }

    /// The secret, and the passphrase that it took, if any. A decrypted secret has been checked.
    pub(super) fn unlock(&self) -> Result<(K, Option<Passphrase>)> {
        match self.store.secret().map_err(|error| self.refusal(&error))? {
            Secret::Plain(key) => Ok((key, None)),
            Secret::Encrypted(encrypted) => {
                let parse = |bytes: Bytes| self.store.parse_decrypted(&bytes);
                let (key, passphrase) =
                    passphrase::decrypt(&self.path, &encrypted, &self.unlock, parse)?;
                let options = super::options(self.machine, "checking the key");
                self.store.check_secret(&key, &options).map_err(|error| self.refusal(&error))?;
                Ok((key, Some(passphrase)))
            }
        }
    }

    /// Builds the trees that the next signature needs and the cache lacks.
    pub(super) fn fill_cache(self, key: K) -> Result<()> {
        match self.signer(key).prepare() {
            Ok(()) | Err(SignError::Exhausted) => Ok(()),
            Err(error) => Err(advice::for_signing::<K>(&self.path, error)),
        }
    }

    /// Says where the key stands, after a command that changed it.
    pub(super) fn note_state(&self) -> Result<()> {
        let Status { next_index, remaining, log, .. } = self.status()?;
        note(format_args!(
            "{}: next index {next_index}, signatures left: {remaining}, log {}",
            Name(&self.path),
            Name(&log)
        ));
        Ok(())
    }

    fn signer(&self, key: K) -> Signer<K, &FileStore<K>> {
        Signer::new(key, &self.store, super::options(self.machine, "building the key's cache"))
    }

    fn refusal(&self, error: &FileError) -> Failure {
        advice::for_file::<K>(&self.path, error)
    }

    fn status(&self) -> Result<Status> {
        self.store.status().map_err(|error| self.refusal(&error))
    }

    fn check_can_sign(&self, count: u64) -> Result<()> {
        let status = self.status()?;
        self.warn_of_damage(&status);
        match (status.remaining, &status.obstacle) {
            (0, _) => Err(advice::exhausted(&self.path)),
            (_, Some(obstacle)) => Err(self.refusal(obstacle)),
            (left, None) if left < count => Err(Failure::at(
                &self.path,
                format_args!("there are {count} files, but signatures left for only {left}"),
            )
            .advise("Nothing was signed. Sign fewer files, or one list of their checksums.")),
            _ => Ok(()),
        }
    }

    fn warn_of_damage(&self, status: &Status) {
        if status.damaged_copy {
            warn(format_args!(
                "{}: one of the two copies in the key file is damaged. The next signature repairs \
                 it; unless a crash explains this, check the disk.",
                Name(&self.path)
            ));
        }
    }
}

impl<K: Scheme> SecretKey for KeyFile<K> {
    fn public_key(&self) -> Box<dyn PublicKey> {
        Box::new(self.store.verifying_key().clone())
    }

    fn storage(&self) -> Storage<'_> {
        Storage::Stateful(self)
    }

    /// Takes one index for each job, in a single update of the key file.
    fn sign(self: Box<Self>, jobs: Vec<Job>, terms: &Terms) -> Result<()> {
        let count = jobs.len() as u64;
        self.check_can_sign(count)?;
        let refused = |error| advice::for_signing::<K>(&self.path, error);

        let signer = self.signer(self.unlock()?.0);
        // A rebuild can take minutes, and interrupting it should cost no index.
        signer.prepare().map_err(refused)?;
        let reservation = signer.reserve(count).map_err(refused)?;
        let sign = |Job { message, mut output }| {
            let mut signing = reservation.sign_stream().map_err(refused)?;
            message.feed(|chunk| signing.update(chunk))?;
            let signature = signing.finish().map_err(refused)?;
            output.write(if terms.bare {
                K::bare(signature.as_ref())
            } else {
                signature.as_ref()
            })?;
            note(format_args!("wrote {}", Name(output.name())));
            Ok(())
        };
        for (done, job) in jobs.into_iter().enumerate() {
            sign(job).map_err(|failure: Failure| {
                failure.advise(format_args!(
                    "{done} of {count} files were signed. The other indices are skipped, which \
                     is safe."
                ))
            })?;
        }
        if let Ok(unused) = self.store.unused() {
            let capacity = K::capacity(self.store.verifying_key());
            warn_if_low(&self.path, capacity, unused.end.saturating_sub(unused.start));
        }
        Ok(())
    }
}

impl<K: Scheme> State for KeyFile<K> {
    /// Also warns of whatever would stop the key from signing.
    fn facts(&self) -> Result<Facts> {
        let status = self.status()?;
        self.warn_of_damage(&status);
        if let Some(obstacle) = &status.obstacle {
            self.refusal(obstacle).report_as_warning();
        }
        Ok(vec![
            ("next_index", status.next_index.into()),
            ("end_index", status.end_index.into()),
            ("remaining", status.remaining.into()),
            ("log", status.log.to_string_lossy().into()),
            ("can_sign", (status.remaining > 0 && status.obstacle.is_none()).into()),
        ])
    }

    fn is_encrypted(&self) -> Result<bool> {
        self.store.is_encrypted().map_err(|error| self.refusal(&error))
    }

    fn protect(&self, guard: &mut Guard) -> Result<()> {
        let Status { log, seal, cache, .. } = self.status()?;
        guard.protect(&log, "the key's log");
        guard.protect(&seal, "the key's seal");
        guard.protect(&cache, "the key's cache");
        Ok(())
    }

    fn change_passphrase(&self, new: &dyn Fn() -> Result<Option<Passphrase>>) -> Result<()> {
        let secret = to_field(&self.unlock()?.0, new()?.as_ref())?;
        self.store.replace_secret(secret).map_err(|error| {
            self.refusal(&error).advise("The key opens in the old way or in the new: keep both.")
        })
    }
}

fn warn_if_low(path: &Path, capacity: u64, left: u64) {
    if left <= (capacity / 10).min(1000) {
        let plural = if left == 1 { "" } else { "s" };
        Failure::at(path, format_args!("{left} signature{plural} left"))
            .advise(advice::SUCCESSOR)
            .report_as_warning();
    }
}
