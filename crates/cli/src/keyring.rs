//! From a file to the family that owns the key in it.

use std::path::Path;

use crate::document::{Document, Form, Key, Role};
use crate::family::{Algorithm, Family, OwnFile, PublicKey, SecretKey, Source, Storage};
use crate::options::{Flag, Machine, Unlock};
use crate::paths::is_special;
use crate::report::{Failure, Name, Result, shell_word, warn};
use crate::{input, passphrase};

/// The families, and what their keys will run on.
#[derive(Clone, Copy)]
pub(crate) struct Keyring {
    pub(crate) families: &'static [&'static dyn Family],
    pub(crate) machine: Machine,
}

/// A file that has been read, which a pipe allows only once.
pub(crate) struct KeyFile<'a> {
    pub(crate) path: &'a Path,
    pub(crate) document: Document,
}

/// A public key, and the secret key from which it came, if it did.
type KeysOfFile = (Box<dyn PublicKey>, Option<Box<dyn SecretKey>>);

impl KeyFile<'_> {
    /// Whether its secret key is in an encrypted block.
    pub(crate) fn is_encrypted(&self) -> bool {
        matches!(self.document.only(Role::Secret), Ok(Some(Key { form: Form::Encrypted(_), .. })))
    }
}

impl Keyring {
    pub(crate) fn algorithms(self) -> impl Iterator<Item = Algorithm> {
        self.families.iter().flat_map(|family| family.algorithms())
    }

    /// What `--alg` means by `name`.
    pub(crate) fn algorithm(self, name: &str) -> std::result::Result<Algorithm, String> {
        if let Some(algorithm) = self.families.iter().find_map(|family| family.algorithm(name)) {
            return Ok(algorithm);
        }
        let letters = |name: &str| {
            name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
        };
        let typed = letters(name);
        let mut alike =
            self.algorithms().filter(|known| letters(&known.to_string()).ends_with(&typed));
        Err(match (alike.next(), alike.next()) {
            (Some(known), None) => format!("no such algorithm; did you mean {known}?"),
            _ => "no such algorithm; `tatu algs` lists the names".into(),
        })
    }

    /// Refuses an option where it would have no effect.
    pub(crate) fn check_flag(self, flag: Flag, algorithm: &Algorithm) -> Result<()> {
        if algorithm.takes(flag) {
            return Ok(());
        }
        let profiles = self.families.iter().map(|family| family.profile());
        let names = profiles.filter(|it| it.flags.contains(&flag)).map(|it| it.name);
        let takers = names.collect::<Vec<_>>().join(" and ");
        Err(Failure::new(format_args!("{flag} is for {takers} keys, and not for {algorithm}"))
            .advise("Leave it out."))
    }

    pub(crate) fn read(self, path: &Path) -> Result<KeyFile<'_>> {
        Ok(self.classify(path, &input::read_small_file(path, "a key")?))
    }

    /// [`Self::read`], for where the file is likely to be a secret key.
    pub(crate) fn read_secret(self, path: &Path) -> Result<KeyFile<'_>> {
        Ok(self.classify(path, &input::read_secret_key_file(path)?))
    }

    pub(crate) fn classify<'a>(self, path: &'a Path, file: &[u8]) -> KeyFile<'a> {
        let is_own = self.own_file(file) == Some(OwnFile::SecretKey);
        KeyFile {
            path,
            document: if is_own { Document::opaque(file) } else { Document::parse(file) },
        }
    }

    /// What a file that starts with `head` is, if no output may replace it.
    pub(crate) fn precious(self, head: &[u8]) -> Option<&'static str> {
        if self.own_file(head) == Some(OwnFile::Log) {
            return Some("a key's log");
        }
        let document = self.classify(Path::new(""), head).document;
        let is_key_label = |label: &String| label.contains("KEY") || label.contains("CERTIFICATE");
        let is_raw_key = |bare: &Key| {
            self.owner(bare).is_some()
                || self.raw_algorithms(bare).iter().any(|it| it.raw_keys_have_a_form())
        };
        let is_key = document.has_keys()
            || document.labels.iter().any(is_key_label)
            || document.bare.as_ref().is_some_and(is_raw_key);
        is_key.then_some("a key file")
    }

    /// The file's public key or certificate. A raw key needs `named`; any other must agree with it.
    pub(crate) fn public_key(
        self,
        file: &KeyFile<'_>,
        named: Option<&Algorithm>,
    ) -> Result<Box<dyn PublicKey>> {
        let key = self.find_public(file, named).map_err(|failure| failure.about(file.path))?;
        check_named(file.path, &*key, named).map(|()| key)
    }

    pub(crate) fn open_secret(self, path: &Path, unlock: &Unlock) -> Result<Box<dyn SecretKey>> {
        self.secret_key(&self.read_secret(path)?, unlock)
    }

    pub(crate) fn secret_key(
        self,
        file: &KeyFile<'_>,
        unlock: &Unlock,
    ) -> Result<Box<dyn SecretKey>> {
        let (path, source) = (file.path, Source { path: file.path, unlock, machine: self.machine });
        let open = |key: &Key| {
            let owner = self.owner(key).ok_or_else(|| key.refusal());
            owner.and_then(|family| family.read_secret(key, &source)).map_err(|f| f.about(path))
        };
        let stored = self.find_secret(file)?;
        let key = match &stored.form {
            Form::Encrypted(label) => {
                let parse = |bytes| match Key::decrypted(label, bytes)? {
                    // Noise is no DER, so this passphrase is right, whatever else is wrong.
                    key @ Key { form: Form::Der { .. }, .. } => Some(open(&key)),
                    key => open(&key).ok().map(Ok),
                };
                passphrase::decrypt(path, &stored.bytes, unlock, parse)?.0
            }
            _ => open(stored),
        }?;
        warn_if_exposed(path);
        Ok(key)
    }

    /// The file's secret key as it is stored.
    pub(crate) fn find_secret<'a>(self, file: &'a KeyFile<'_>) -> Result<&'a Key> {
        let KeyFile { path, document } = file;
        let stored = document.only(Role::Secret).map_err(|failure| failure.about(path))?;
        if let Some(key) = stored.or_else(|| self.bare_secret(document)) {
            return Ok(key);
        }
        let cause = if document.has(Role::Public) {
            "this is a public key, and a secret key is needed".into()
        } else if let Some(wrapping) = &document.wrapping {
            return Err(wrapping.clone().about(path));
        } else if is_special(path) {
            return Err(Failure::at(path, "no secret key came from this stream")
                .advise("Check the program that writes it."));
        } else if document.bare.as_ref().is_some_and(|bare| bare.bytes.is_empty()) {
            "the file is empty".into()
        } else {
            let profiles = self.families.iter().map(|family| family.profile());
            let kinds: Vec<_> =
                profiles.map(|it| format!("{} {} key", it.article, it.name)).collect();
            format!("this is not {}", kinds.join(", nor "))
        };
        Err(Failure::at(path, cause).advise("Give the .key file that `tatu keygen` wrote."))
    }

    /// The public key in a file of either kind, and the secret key if it has one that opens.
    pub(crate) fn either_key(
        self,
        file: &KeyFile<'_>,
        named: Option<&Algorithm>,
        unlock: &Unlock,
    ) -> Result<KeysOfFile> {
        let document = &file.document;
        // Nobody should have to type a passphrase to see what stands beside it in the open.
        let is_locked = file.is_encrypted() && unlock.passphrase_file.is_none();
        let has_secret = document.has(Role::Secret) || self.bare_secret(document).is_some();
        if !has_secret || is_locked && document.has(Role::Public) {
            return Ok((self.public_key(file, named)?, None));
        }
        match self.secret_key(file, unlock) {
            Ok(secret) => {
                let public = secret.public_key();
                check_named(file.path, &*public, named).map(|()| (public, Some(secret)))
            }
            Err(failure) => {
                self.public_key(file, named).map(|key| (key, None)).map_err(|_| failure)
            }
        }
    }

    pub(crate) fn owner(self, key: &Key) -> Option<&'static dyn Family> {
        self.families.iter().copied().find(|family| family.owns(key))
    }

    fn own_file(self, file: &[u8]) -> Option<OwnFile> {
        self.families.iter().find_map(|family| family.own_file(file))
    }

    fn bare_secret(self, document: &Document) -> Option<&Key> {
        document.bare.as_ref().filter(|bare| self.owner(bare).is_some())
    }

    fn find_public(
        self,
        file: &KeyFile<'_>,
        named: Option<&Algorithm>,
    ) -> Result<Box<dyn PublicKey>> {
        const GIVE_PUB: &str = "Give the signer's .pub file.";
        let document = &file.document;
        if let Some(key) = document.only(Role::Public)? {
            return self.owner(key).ok_or_else(|| key.refusal())?.read_public(key, self.machine);
        }
        let bare = document.bare.as_ref().filter(|bare| !bare.bytes.is_empty());
        let raw = bare.zip(named).map(|(bare, named)| named.read_raw(&bare.bytes, self.machine));
        Err(match (raw, &document.wrapping, bare) {
            (Some(Ok(key)), ..) => return Ok(key),
            _ if document.has(Role::Secret) || self.bare_secret(document).is_some() => {
                Failure::new("this is a secret key, and a public key is needed")
                    .advise("Give the .pub file, which `tatu pubkey --key KEY` writes again.")
            }
            (Some(Err(cause)), None, _) => {
                let name = named.map(Algorithm::to_string).unwrap_or_default();
                cause
                    .preceded_by(format_args!("not a raw {name} public key"))
                    .advise("Check the file and --alg.")
            }
            (_, wrapping, Some(bare)) => match (&self.raw_algorithms(bare)[..], wrapping) {
                ([], Some(wrapping)) => wrapping.clone(),
                ([], None) => Failure::new("not a key or certificate in PEM or DER")
                    .advise("Give the signer's .pub file, or add --alg NAME for a raw key."),
                ([first, ..], Some(wrapping)) if !first.raw_keys_have_a_form() => wrapping.clone(),
                (options, _) => {
                    let names: Vec<_> = options.iter().map(Algorithm::to_string).collect();
                    Failure::new("a raw public key does not name its algorithm")
                        .advise(format_args!("Add --alg {}.", names.join(" or --alg ")))
                }
            },
            (_, Some(wrapping), None) => wrapping.clone(),
            _ if document.bare.is_some() => Failure::new("the file is empty").advise(GIVE_PUB),
            _ => Failure::new("no PUBLIC KEY or CERTIFICATE block").advise(GIVE_PUB),
        })
    }

    /// The algorithms whose raw public keys have the form of `bare`, or else just its length.
    fn raw_algorithms(self, bare: &Key) -> Vec<Algorithm> {
        let fits = |algorithm: &Algorithm| {
            algorithm
                .read_raw(&bare.bytes, self.machine)
                .is_ok_and(|key| key.algorithm() == *algorithm)
        };
        let (by_form, by_length): (Vec<_>, _) =
            self.algorithms().filter(fits).partition(|it| it.raw_keys_have_a_form());
        if by_form.is_empty() { by_length } else { by_form }
    }
}

/// Whether `key`, which came from `file`, lies there encrypted.
pub(crate) fn is_encrypted(file: &KeyFile<'_>, key: &dyn SecretKey) -> Result<bool> {
    match key.storage() {
        Storage::Stateless(_) => Ok(file.is_encrypted()),
        Storage::Stateful(state) => state.is_encrypted(),
    }
}

fn check_named(path: &Path, key: &dyn PublicKey, named: Option<&Algorithm>) -> Result<()> {
    match (named, key.algorithm()) {
        (Some(named), found) if *named != found => {
            Err(Failure::at(path, format_args!("the key is {found}, but --alg says {named}"))
                .advise("Check that this is the key you mean."))
        }
        _ => Ok(()),
    }
}

/// Warns of a secret key that other users can read.
pub(crate) fn warn_if_exposed(path: &Path) {
    #[cfg(unix)]
    let mode = path.metadata().map_or(0, |it| std::os::unix::fs::MetadataExt::mode(&it));
    #[cfg(not(unix))]
    let mode = 0;
    if mode & 0o044 != 0 && !is_special(path) {
        warn(format_args!(
            "{}: others can read this secret key\n  To keep it to yourself: chmod 600 {}",
            Name(path),
            shell_word(path)
        ));
    }
}
