//! `tatu passphrase`.

use crate::args::ChangePassphrase;
use crate::family::Storage;
use crate::keyring::{self, Keyring};
use crate::passphrase::Passphrase;
use crate::paths::is_special;
use crate::report::{Failure, Name, Result, note};
use crate::{input, key_pair, output};

pub(super) fn run(args: &ChangePassphrase, keyring: Keyring) -> Result<()> {
    let ChangePassphrase { key: path, unlock, new_passphrase_file, remove } = args;
    if is_special(path) {
        return Err(Failure::at(path, "the key is changed in place, so it must be a regular file")
            .advise("Name the key file itself."));
    }
    input::check_single_stdin(unlock.passphrase_file.iter().chain(new_passphrase_file))?;
    let file = keyring.read(path)?;
    let key = keyring.secret_key(&file, unlock)?;
    let was_encrypted = keyring::is_encrypted(&file, &*key)?;
    if *remove && !was_encrypted {
        note(format_args!("{}: the key has no passphrase", Name(path)));
        return Ok(());
    }
    let new = || {
        let get = || Passphrase::new(new_passphrase_file.as_deref(), path, "--new-passphrase-file");
        (!remove).then(get).transpose()
    };
    match key.storage() {
        Storage::Stateful(state) => state.change_passphrase(&new)?,
        Storage::Stateless(secret) => {
            let labels = &file.document.labels;
            if labels
                .iter()
                .any(|label| !label.ends_with("PRIVATE KEY") && label != "EC PARAMETERS")
            {
                return Err(Failure::at(
                    path,
                    "the file holds more than the key, which would be lost",
                )
                .advise("Copy the key's block to a file of its own."));
            }
            let block = key_pair::encrypt(secret, new()?.as_ref())?;
            // A key in DER stays in DER, for the programs that read it.
            let text = (!labels.is_empty()).then(|| block.encode());
            output::replace_secret(
                path,
                text.as_ref().map_or(&block.content[..], |pem| pem.as_bytes()),
            )?;
        }
    }
    note(format_args!(
        "{}: {}",
        Name(path),
        match (remove, was_encrypted) {
            (true, _) => "the key is no longer encrypted",
            (false, true) => "the passphrase is changed; older copies still open with the old one",
            (false, false) => "the key is encrypted; older copies and backups are not",
        }
    ));
    Ok(())
}
