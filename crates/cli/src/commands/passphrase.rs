//! `tatu passphrase` sets, changes or removes the passphrase of a key, in the key's own file.

use crate::args::ChangePassphrase;
use crate::family::Storage;
use crate::passphrase::Passphrase;
use crate::paths::is_special;
use crate::pem::PRIVATE_KEY;
use crate::quoting::Name;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Failure, Result, note};
use crate::{access, input, key_pair};

pub(super) fn run(args: &ChangePassphrase, registry: Registry) -> Result<()> {
    let ChangePassphrase { key: path, unlock, new_passphrase_file, remove } = args;
    if is_special(path) {
        return Err(Failure::at(path, "the key is changed in place, so it must be a regular file")
            .advise("Name the key file itself."));
    }
    input::check_single_stdin(unlock.passphrase_file.iter().chain(new_passphrase_file))?;
    let file = KeyReader::open(path, registry)?;
    file.stored_secret()?;
    if file.has_more_than_secret() {
        return Err(Failure::at(
            path,
            "the file holds more than the key, and the rest would be lost",
        )
        .advise("Copy the key's PEM block, with nothing around it, to a file of its own."));
    }
    let key = file.secret_key(unlock)?;
    let was_encrypted = super::is_encrypted(&file, &*key)?;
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
            // A key in DER stays in DER for the programs that read it, unless only a label names its scheme.
            let stays_der = file.contents.is_der && secret.label == PRIVATE_KEY;
            let block = key_pair::encrypt(secret, new()?.as_ref())?;
            let text = block.encode();
            access::rewrite_secret(path, if stays_der { &block.content } else { text.as_bytes() })?;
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
