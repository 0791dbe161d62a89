//! Using an XMSS key file that exists.

use std::fs;
use std::path::{Path, PathBuf};

use tatu_xmss::file::{FileStore, Status};
use tatu_xmss::{ParameterSet, SignError, Signer, Store};

use super::advice;
use crate::args::{Advance, Machine};
use crate::guard::Guard;
use crate::input::is_dash;
use crate::job::Job;
use crate::public_key::{Facts, PublicKey};
use crate::report::{Failure, Result, note, warn};
use crate::secret_key::SecretKey;

pub(crate) struct KeyFile {
    path: PathBuf,
    pub(super) store: FileStore,
}

/// Refuses pipes and devices, where the advanced index could not be saved.
pub(crate) fn require_regular_file(path: &Path) -> Result<()> {
    if is_dash(path) || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Failure::at(path, "an XMSS key must be a regular file, not a pipe or folder")
            .advise("Name the key file itself: every signature updates it."));
    }
    Ok(())
}

/// `tatu xmss advance`.
pub(crate) fn advance(args: &Advance) -> Result<()> {
    if let Some(dash) = args.log.as_deref().filter(|log| is_dash(log)) {
        return Err(advice::unfit_log(dash));
    }
    let key = SecretKey::open_xmss(&args.key)?;
    let advanced = key.store.advance(args.to, args.log.as_deref());
    advanced.map_err(|error| advice::for_file(&key.path, &error))?;
    key.note_state()
}

impl KeyFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let store = FileStore::open(path).map_err(|error| advice::for_file(path, &error))?;
        Ok(Self::new(path, store))
    }

    pub(super) fn new(path: &Path, store: FileStore) -> Self {
        Self { path: path.into(), store }
    }

    pub(crate) fn public_key(&self) -> PublicKey {
        PublicKey::Xmss(self.store.verifying_key().clone())
    }

    /// Also warns of whatever would stop the key from signing.
    pub(crate) fn facts(&self) -> Result<Facts> {
        let status = self.status()?;
        self.warn_of_damage(&status);
        if let Some(obstacle) = &status.obstacle {
            advice::for_file(&self.path, obstacle).report_as_warning();
        }
        Ok(vec![
            ("next_index", status.next_index.into()),
            ("end_index", status.end_index.into()),
            ("remaining", status.remaining.into()),
            ("log", status.log.to_string_lossy().into()),
            ("can_sign", (status.remaining > 0 && status.obstacle.is_none()).into()),
        ])
    }

    pub(crate) fn protect(&self, guard: &mut Guard) -> Result<()> {
        let Status { log, cache, .. } = self.status()?;
        guard.protect(&self.path, "the secret key");
        guard.protect(&log, "the key's log");
        guard.protect(&cache, "the key's cache");
        Ok(())
    }

    /// Takes one index for each job, in a single update of the key file.
    pub(crate) fn sign(self, jobs: Vec<Job>, machine: Machine) -> Result<()> {
        let count = jobs.len() as u64;
        self.check_can_sign(count)?;
        let Self { path, store } = self;
        let set = store.verifying_key().parameter_set();
        let refused = |error| advice::for_signing(&path, error);

        let signer = signer(&path, store, machine)?;
        // A rebuild can take minutes, and interrupting it should cost no index.
        signer.prepare().map_err(refused)?;
        let reservation = signer.reserve(count).map_err(refused)?;
        let sign = |Job { message, mut output }| {
            let mut signing = reservation.sign_stream().map_err(refused)?;
            message.feed(|chunk| signing.update(chunk))?;
            output.write(signing.finish().map_err(refused)?.as_bytes())?;
            note(format_args!("wrote {}", output.name().display()));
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
        if let Ok(unused) = signer.store().unused() {
            warn_if_low(&path, set, unused.end.saturating_sub(unused.start));
        }
        Ok(())
    }

    /// Builds the trees that the next signature needs and the cache lacks.
    pub(super) fn fill_cache(self, machine: Machine) -> Result<()> {
        let Self { path, store } = self;
        match signer(&path, store, machine)?.prepare() {
            Ok(()) | Err(SignError::Exhausted) => Ok(()),
            Err(error) => Err(advice::for_signing(&path, error)),
        }
    }

    /// Says where the key stands, after a command that changed it.
    pub(super) fn note_state(&self) -> Result<()> {
        let Status { next_index, remaining, log, .. } = self.status()?;
        note(format_args!(
            "{}: next index {next_index}, signatures left: {remaining}, log {}",
            self.path.display(),
            log.display()
        ));
        Ok(())
    }

    fn status(&self) -> Result<Status> {
        self.store.status().map_err(|error| advice::for_file(&self.path, &error))
    }

    fn check_can_sign(&self, count: u64) -> Result<()> {
        let status = self.status()?;
        self.warn_of_damage(&status);
        match (status.remaining, &status.obstacle) {
            (0, _) => Err(advice::exhausted(&self.path)),
            (_, Some(obstacle)) => Err(advice::for_file(&self.path, obstacle)),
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
                self.path.display()
            ));
        }
    }
}

fn signer(path: &Path, store: FileStore, machine: Machine) -> Result<Signer<FileStore>> {
    let options = super::options(machine, "building the key's cache");
    store.signer(options).map_err(|error| advice::for_file(path, &error))
}

fn warn_if_low(path: &Path, set: ParameterSet, left: u64) {
    if left <= (set.capacity() / 10).min(1000) {
        let plural = if left == 1 { "" } else { "s" };
        Failure::at(path, format_args!("{left} signature{plural} left"))
            .advise(advice::SUCCESSOR)
            .report_as_warning();
    }
}
