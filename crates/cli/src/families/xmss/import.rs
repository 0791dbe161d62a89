//! `tatu xmss import`.

use tatu_state::file::is_key_file;
use tatu_xmss::hazmat::{self, Derivation, ImportError};

use super::args::Import;
use super::{create, named_set, options};
use crate::document::{Form, Key, Role};
use crate::key_pair::KeyPairFiles;
use crate::keyring::{KeyFile, Keyring};
use crate::options::Unlock;
use crate::report::{Failure, Name, Result, note, warn};
use crate::{input, passphrase};

pub(super) fn run(args: &Import, keyring: Keyring) -> Result<()> {
    let Import { file: path, new_key, .. } = args;
    input::check_single_stdin([path].into_iter().chain(&new_key.passphrase_file))?;
    let set = named_set(args.alg.as_deref(), keyring)?;
    let file = keyring.read(path)?;
    let mut key = find_key(&file)?;
    let mut files = KeyPairFiles::prepare(new_key)?;
    create::check_vacant(&files)?;
    let decrypted;
    if let Form::Encrypted(label) = &key.form {
        let unlock = Unlock { passphrase_file: new_key.passphrase_file.clone() };
        let parse = |bytes| Key::decrypted(label, bytes);
        let (plain, passphrase) = passphrase::decrypt(path, &key.bytes, &unlock, parse)?;
        (decrypted, files.passphrase) = (plain, Some(passphrase));
        key = &decrypted;
    }
    refuse_usable(key, keyring).map_err(|failure| failure.about(path))?;
    let files = files.with_passphrase(new_key)?;

    let imported =
        hazmat::import_foreign(&key.bytes, set, &options(keyring.machine, "checking the key"));
    let imported = imported.map_err(|error| match &file.document.wrapping {
        Some(wrapping) if error == ImportError::Unrecognised => wrapping.clone().about(path),
        _ => Failure::at(path, error).advise(advice(error)),
    })?;
    create::store(imported.key, Some(imported.next_index), &files, keyring.machine, || {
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

fn find_key<'a>(KeyFile { path, document }: &'a KeyFile<'_>) -> Result<&'a Key> {
    let key = document.only(Role::Secret).map_err(|failure| failure.about(path))?;
    key.or(document.bare.as_ref()).ok_or_else(|| {
        let plain =
            Failure::new("the file holds no PRIVATE KEY block").advise("Give the secret key.");
        document.wrapping.clone().unwrap_or(plain).about(path)
    })
}

/// Refuses a key that the command takes as it is.
fn refuse_usable(key: &Key, keyring: Keyring) -> Result<()> {
    match (&key.form, keyring.owner(key).map(|family| family.profile())) {
        (Form::Labelled(_), None) => Err(key.refusal()),
        (form, _) if is_key_file(&key.bytes) || matches!(form, Form::Labelled(_)) => {
            Err(Failure::new("this is a tatu key already").advise(
                "Sign with it as it is, or use `tatu xmss split` for a second XMSS signer.",
            ))
        }
        (Form::Der { .. }, Some(owner))
            if !key.algorithm().is_some_and(hazmat::is_xmss_algorithm) =>
        {
            let cause =
                format!("this is {} {} key, which needs no import", owner.article, owner.name);
            Err(Failure::new(cause).advise("Sign with it as it is."))
        }
        _ => Ok(()),
    }
}

fn advice(error: ImportError) -> &'static str {
    match error {
        ImportError::Exhausted => super::advice::SUCCESSOR,
        ImportError::BouncyCastle => "Keep signing with it there, and make its successor here.",
        _ => {
            "Give a secret key of Botan, xmss-reference, liboqs or wolfSSL, and for a raw key its \
             parameter set with --alg NAME."
        }
    }
}
