//! Creates key files with state: for a new key, an imported key, or a standby that is split off another key.

use tatu_state::file::{FileError, FileStore};

use super::args::Split;
use super::secret_key::{KeyFile, to_field};
use super::{Options, Scheme, advice, options};
use crate::family::{PublicKey, Source};
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::options::{Machine, Unlock};
use crate::paths::{absolute_name, is_dash};
use crate::registry::Registry;
use crate::report::{Result, note, warn};
use crate::text::Bytes;

/// `make` gets the `seeds`, if there are any.
pub(super) fn keygen<K: Scheme>(
    seeds: Option<Bytes>,
    files: &KeyPairFiles,
    machine: Machine,
    make: impl FnOnce(Option<&[u8]>, &Options) -> std::result::Result<K, K::Error>,
) -> Result<()> {
    check_vacant::<K>(files)?;
    if seeds.is_some() {
        warn(
            "the same seeds give the same key and restart its index at 0. If two such keys \
             ever sign, anyone can forge: use --seed-file only for tests.",
        );
    }
    let key = make(seeds.as_ref().map(|seeds| &seeds[..]), &options(machine, "generating the key"));
    store(key.map_err(cannot_generate)?, None, files, machine, || {
        note(ROLLBACK);
    })
}

const ROLLBACK: &str = "An index that is used twice lets anyone forge. A copied or restored key \
    refuses to sign, but tatu cannot see a rollback of a whole disk, file-system snapshot or \
    virtual machine. Keep the key out of those, or its log on another volume. An SLH-DSA key has \
    no state, and no such danger.";

/// Writes the files of `key`, calls `caution`, and then builds the trees for its first signature.
/// A key that is imported has a `next_index`.
pub(super) fn store<K: Scheme>(
    key: K,
    next_index: Option<u64>,
    files: &KeyPairFiles,
    machine: Machine,
    caution: impl FnOnce(),
) -> Result<()> {
    let secret = to_field(&key, files.passphrase.as_ref())?;
    let file = write(key.public(), files, machine, || {
        let (path, log) = (files.secret.path(), files.log.as_deref());
        match next_index {
            Some(next_index) => FileStore::import(path, &key, secret, next_index, log),
            None => FileStore::create_with(path, &key, secret, log),
        }
        .map_err(|error| advice::for_file::<K>(path, &error))
    })?;
    caution();
    file.fill_cache(key)
}

pub(super) fn split<K: Scheme>(args: &Split, registry: Registry) -> Result<()> {
    let unlock = Unlock { passphrase_file: args.new_key.passphrase_file.clone() };
    let source = KeyFile::<K>::open_for_command(&args.key, &unlock, registry)?;
    let mut files = KeyPairFiles::prepare(&args.new_key)?;
    check_vacant::<K>(&files)?;
    let key;
    (key, files.passphrase) = source.unlock()?;
    let files = files.with_passphrase(&args.new_key)?;
    let secret = to_field(&key, files.passphrase.as_ref())?;
    write(source.store.verifying_key(), &files, registry.machine, || {
        let (path, log) = (files.secret.path(), files.log.as_deref());
        source.store.split_with(args.count, path, log, secret).map_err(|error| {
            let is_harmless = matches!(error, FileError::Io { .. });
            let spent = if is_harmless { "No index was spent." } else { "" };
            advice::for_file::<K>(&args.key, &error).advise(spent)
        })
    })?;
    source.note_state()
}

/// Whether the key's log and cache have their names free too.
pub(super) fn check_vacant<K: Scheme>(files: &KeyPairFiles) -> Result<()> {
    let (path, log) = (files.secret.path(), files.log.as_deref());
    if let Some(log) = log
        && (is_dash(log) || absolute_name(log).ok() == absolute_name(files.public.path()).ok())
    {
        return Err(advice::unfit_log(log));
    }
    FileStore::<K>::check_vacant(path, log).map_err(|error| advice::for_file::<K>(path, &error))
}

fn write<K: Scheme>(
    public: &K::VerifyingKey,
    files: &KeyPairFiles,
    machine: Machine,
    create: impl FnOnce() -> Result<FileStore<K>>,
) -> Result<KeyFile<K>> {
    let store = files.write_with(&public.to_pem(), public.algorithm(), create)?;
    let source = Source { path: files.secret.path(), unlock: &Unlock::default(), machine };
    let file = KeyFile::new(&source, store);
    file.note_state()?;
    Ok(file)
}
