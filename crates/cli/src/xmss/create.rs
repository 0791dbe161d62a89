//! The three sources of a new XMSS key file: `keygen`, `xmss split` and `xmss import`.

use std::path::Path;

use tatu_xmss::file::{FileError, FileStore};
use tatu_xmss::hazmat::{self, Derivation};
use tatu_xmss::{ParameterSet, Scheme, SigningKey};

use super::{KeyFile, advice, options};
use crate::algorithm::Algorithm;
use crate::args::{Import, Machine, NewKey, Split};
use crate::asn1::{self, Document};
use crate::key_pair::KeyPairFiles;
use crate::report::{Failure, Result, note, warn};
use crate::secret_key::SecretKey;
use crate::text::{self, Bytes, Text};
use crate::{ecc, input, output, perk};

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
    let key = key.map_err(|error| Failure::new(format_args!("cannot generate a key: {error}")))?;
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

pub(crate) fn import(args: &Import, machine: Machine) -> Result<()> {
    let set = match args.alg {
        None => None,
        Some(Algorithm::Xmss(set)) => Some(set),
        Some(other) => {
            return Err(Failure::new(format_args!("{other} is not an XMSS parameter set"))
                .advise("Only XMSS keys are imported; `tatu algs` lists their sets."));
        }
    };
    let bytes = read_foreign_key(&args.file)?;
    let destination = Destination::prepare(&args.new_key)?;
    let imported = hazmat::import_foreign(&bytes, set, &options(machine, "checking the key"))
        .map_err(|error| {
            Failure::at(&args.file, error).advise(
                "Give a secret key of Botan, xmss-reference or liboqs, and for a raw key its \
                 parameter set with --alg NAME.",
            )
        })?;
    let file = destination.create(|path, log| {
        hazmat::create_store_at(path, imported.key, imported.next_index, log)
    })?;
    if imported.derivation == Derivation::Legacy {
        note("The key uses the secret derivation from before SP 800-208; verifiers cannot tell.");
    }
    warn(format_args!(
        "{} must never sign again, nor be imported again: it holds the same indices as the new \
         key. Destroy it and its copies.",
        args.file.display()
    ));
    file.fill_cache(machine)
}

/// Whether `bytes` start as a secret key of xmss-reference or liboqs does: an OID, an index within
/// the key's range, and four hashes. A signature can start alike, but its length gives it away.
pub(crate) fn looks_like_raw_secret_key(bytes: &[u8]) -> bool {
    let Some((oid, rest)) = bytes.split_first_chunk() else { return false };
    let fits = |set: ParameterSet| {
        let index_len = match set.scheme() {
            Scheme::Xmss => 4,
            _ => set.height().div_ceil(8) as usize,
        };
        let index = rest.iter().take(index_len).fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        rest.len() >= index_len + 4 * set.hash_len() && index <= set.capacity()
    };
    ParameterSet::all().any(|set| set.oid() == u32::from_be_bytes(*oid) && fits(set))
        && ParameterSet::all().all(|set| set.signature_len() != bytes.len())
}

fn read_foreign_key(path: &Path) -> Result<Bytes> {
    let file = input::read_key_file(path)?;
    let refuse = |cause, advice| Err(Failure::at(path, cause).advise(advice));
    if tatu_xmss::file::is_key_file(&file) || perk::KeyFile::is_in(&file) {
        return refuse(
            "this is a tatu key already",
            "Sign with it as it is, or use `tatu xmss split` for a second XMSS signer.",
        );
    }
    if ecc::KeyFile::is_in(&file) {
        return refuse(
            "this is an elliptic-curve key, which needs no import",
            "Sign with it as it is.",
        );
    }
    let mut blocks = Text::new(&file).pem_blocks();
    let is_pem = !blocks.is_empty();
    blocks.retain(|block| block.label.ends_with("PRIVATE KEY"));
    let bytes = match &mut blocks[..] {
        [] if !is_pem => Some(text::decode_bytes(&file)),
        [block] => block.der.take(),
        _ => None,
    };
    let Some(bytes) = bytes else {
        return refuse(
            "the file does not hold exactly one intact PRIVATE KEY block",
            "Give the secret key, in a file of its own.",
        );
    };
    if let Some(Document::EncryptedSecret) = asn1::classify(&bytes) {
        return refuse(
            "the key is encrypted",
            "Decrypt it on the way in: botan pkcs8 --pass-in=PASSPHRASE KEY | tatu xmss import - \
             --out PREFIX",
        );
    }
    Ok(bytes)
}

/// The names of a new key, found free before any long or irreversible work.
struct Destination<'a> {
    files: KeyPairFiles,
    log: Option<&'a Path>,
}

impl<'a> Destination<'a> {
    fn prepare(new_key: &'a NewKey) -> Result<Self> {
        let files = KeyPairFiles::prepare(&new_key.out)?;
        let log = new_key.log.as_deref();
        let name = |path| output::absolute_name(path).ok();
        if let Some(log) = log
            && (input::is_dash(log) || name(log) == name(files.public.path()))
        {
            return Err(Failure::at(log, "the log needs a file of its own")
                .advise("Give --log another name."));
        }
        let destination = Self { files, log };
        FileStore::check_vacant(destination.path(), log)
            .map_err(|error| advice::for_file(destination.path(), &error))?;
        Ok(destination)
    }

    fn path(&self) -> &Path {
        self.files.secret.path()
    }

    fn create(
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
