//! `tatu xmss import` converts another program's secret key into a key file, at the same index.

use std::path::PathBuf;

use clap::Args;
use tatu_state::StoredKey;
use tatu_state::file::is_key_file;
use tatu_xmss::hazmat::{self, Derivation, ImportError};
use tatu_xmss::{ParameterSet, SigningKey};

use crate::families::stateful::{advice::SUCCESSOR, create, of_other_family, options};
use crate::key::{Form, Key};
use crate::key_pair::KeyPairFiles;
use crate::options::{NewKey, Unlock};
use crate::quoting::Name;
use crate::reader::{self, KeyReader, Role};
use crate::registry::Registry;
use crate::report::{Failure, Result, note, warn};
use crate::{input, passphrase};

#[derive(Debug, Args)]
pub(crate) struct Import {
    /// Botan's PKCS#8 key (PEM or DER), or a raw key of xmss-reference, liboqs or wolfSSL
    file: PathBuf,
    /// The key's parameter set, where the file leaves it open
    #[arg(long, value_name = "NAME")]
    alg: Option<String>,
    #[command(flatten)]
    new_key: NewKey,
}

pub(super) fn run(args: &Import, registry: Registry) -> Result<()> {
    let Import { file: path, new_key, .. } = args;
    input::check_single_stdin([path].into_iter().chain(&new_key.passphrase_file))?;
    let set = args.alg.as_deref().map(|name| named_set(name, registry)).transpose()?;
    let file = KeyReader::open(path, registry)?;
    let mut key = find_key(&file).map_err(|failure| failure.about(path))?;
    let mut files = KeyPairFiles::prepare(new_key)?;
    create::check_vacant::<SigningKey>(&files)?;
    let decrypted;
    if let Form::Encrypted(_) = &key.form {
        let unlock = Unlock { passphrase_file: new_key.passphrase_file.clone() };
        let parse = |bytes: crate::text::Bytes| reader::secret_der(&bytes);
        let (plain, passphrase) = passphrase::decrypt(path, &key.bytes, &unlock, parse)?;
        (decrypted, files.passphrase) = (plain, Some(passphrase));
        key = &decrypted;
    }
    refuse_others(key, &file, registry).map_err(|failure| failure.about(path))?;
    let files = files.with_passphrase(new_key)?;

    let imported =
        hazmat::import_foreign(&key.bytes, set, &options(registry.machine, "checking the key"));
    let imported = imported.map_err(|error| {
        let found = format!("This key has {} bytes.", key.bytes.len());
        Failure::at(path, error).advise(found).advise(advice(error))
    })?;
    create::store(imported.key, Some(imported.next_index), &files, registry.machine, || {
        if imported.derivation == Derivation::Legacy {
            note(
                "The key uses the secret derivation from before SP 800-208; verifiers cannot tell.",
            );
        }
        warn(format_args!(
            "{} must never sign again, nor be imported again: it holds the same indices as the new \
             key. Destroy it and its copies.",
            Name(path)
        ));
    })
}

fn named_set(name: &str, registry: Registry) -> Result<ParameterSet> {
    let algorithm =
        registry.algorithm(name).map_err(|cause| Failure::new(cause).preceded_by("--alg"))?;
    algorithm.to_string().parse().map_err(|_| {
        of_other_family::<SigningKey>(Failure::new(format_args!(
            "{algorithm} is not an XMSS parameter set"
        )))
    })
}

fn find_key<'a>(file: &'a KeyReader<'_>) -> Result<&'a Key> {
    let key = file.only(Role::Secret)?.or(file.contents.bare.as_ref());
    key.ok_or_else(|| match file.only(Role::Public) {
        Ok(None) => file.no_key(),
        _ => Failure::new("the file holds no PRIVATE KEY block").advise("Give the secret key."),
    })
}

/// Refuses a key that is not another program's XMSS key.
fn refuse_others(key: &Key, file: &KeyReader<'_>, registry: Registry) -> Result<()> {
    match (&key.form, registry.owner(key).map(|family| family.profile())) {
        (Form::Labelled(_) | Form::Der { .. }, None) => Err(file.refuse(key)),
        (form, _) if is_key_file(&key.bytes) || matches!(form, Form::Labelled(_)) => {
            Err(Failure::new("this is a tatu key already").advise(
                "Sign with it as it is. For a second signer, a key with state has `split`.",
            ))
        }
        (Form::Der { .. }, Some(owner)) if owner.name == tatu_lms::SigningKey::NAME => {
            Err(of_other_family::<SigningKey>(Failure::new(
                "this is an LMS key, and those are not imported",
            )))
        }
        (Form::Der { algorithm, .. }, Some(owner)) if !hazmat::is_xmss_algorithm(*algorithm) => {
            let cause = format!("this is a key of {}, which needs no import", owner.name);
            Err(Failure::new(cause).advise("Sign with it as it is."))
        }
        _ => Ok(()),
    }
}

fn advice(error: ImportError) -> &'static str {
    match error {
        ImportError::Exhausted => SUCCESSOR,
        ImportError::BouncyCastle => "Keep signing with it there, and make its successor here.",
        _ => {
            "Give a secret key of Botan, xmss-reference, liboqs or wolfSSL, and for a raw key its \
             parameter set with --alg NAME."
        }
    }
}
