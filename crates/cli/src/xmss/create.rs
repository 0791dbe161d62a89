//! New XMSS key files: generated, or split off another.

use std::path::Path;

use tatu_xmss::file::{FileError, FileStore};
use tatu_xmss::hazmat::{self, Derivation};
use tatu_xmss::{ParameterSet, SigningKey};

use super::{KeyFile, advice, options};
use crate::args::{Machine, NewKey, Split};
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::report::{Result, note, warn};
use crate::secret_key::SecretKey;
use crate::text::Bytes;
use crate::{input, output};

pub(crate) fn keygen(
    set: ParameterSet,
    seeds: Option<Bytes>,
    new_key: &NewKey,
    machine: Machine,
) -> Result<()> {
    let destination = Destination::prepare(new_key)?;
    let options = options(machine, "generating the key");
    let key = match seeds {
        Some(seeds) => {
            warn(
                "the same seeds give the same key and restart its index at 0. If two such keys \
                 ever sign, anyone can forge: use --seed-file only for tests.",
            );
            hazmat::key_from_seeds(set, &seeds, Derivation::Sp800_208, &options)
        }
        None => SigningKey::generate(set, &mut getrandom::SysRng, &options),
    };
    let key = key.map_err(cannot_generate)?;
    let file = destination.create(|path, log| FileStore::create(path, key, log))?;
    note("Never sign with a copy of the secret key: an index used twice lets anyone forge.");
    file.fill_cache(machine)
}

pub(crate) fn split(args: &Split) -> Result<()> {
    let source = SecretKey::open_xmss(&args.key)?;
    let destination = Destination::prepare(&args.new_key)?;
    let store = source.store.split(args.count, destination.path(), destination.log);
    destination.finish(store.map_err(|error| advice::for_file(&args.key, &error))?)?;
    source.note_state()
}

/// The names of a new key, found free before any long or irreversible work.
pub(super) struct Destination<'a> {
    files: KeyPairFiles,
    log: Option<&'a Path>,
}

impl<'a> Destination<'a> {
    pub(super) fn prepare(new_key: &'a NewKey) -> Result<Self> {
        let files = KeyPairFiles::prepare(&new_key.out)?;
        let log = new_key.log.as_deref();
        let name = |path| output::absolute_name(path).ok();
        if let Some(log) = log
            && (input::is_dash(log) || name(log) == name(files.public.path()))
        {
            return Err(advice::unfit_log(log));
        }
        let destination = Self { files, log };
        FileStore::check_vacant(destination.path(), log)
            .map_err(|error| advice::for_file(destination.path(), &error))?;
        Ok(destination)
    }

    fn path(&self) -> &Path {
        self.files.secret.path()
    }

    pub(super) fn create(
        &self,
        create: impl FnOnce(&Path, Option<&Path>) -> std::result::Result<FileStore, FileError>,
    ) -> Result<KeyFile> {
        let store = create(self.path(), self.log);
        self.finish(store.map_err(|error| advice::for_file(self.path(), &error))?)
    }

    fn finish(&self, store: FileStore) -> Result<KeyFile> {
        let key = KeyFile::new(self.path(), store);
        self.files.finish(&key.public_key())?;
        key.note_state()?;
        Ok(key)
    }
}
