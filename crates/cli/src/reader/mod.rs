//! Reads a key file: has `contents` classify it, decrypts its key if need be, and hands the key to the
//! family that owns it.

mod contents;
mod refusal;

use std::path::Path;

use contents::{CERTIFICATE, Contents};
use subtle::ConstantTimeEq;

use crate::family::{Algorithm, OwnFile, PublicKey, SecretKey, Source};
use crate::key::{Form, Key};
use crate::options::Unlock;
use crate::paths::is_special;
use crate::pem::{PRIVATE_KEY, PUBLIC_KEY};
use crate::registry::Registry;
use crate::report::{Failure, Result};
use crate::text::Bytes;
use crate::{access, input, passphrase};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Public,
    Secret,
}

/// A key file that has been read and classified. A pipe allows that only once.
pub(crate) struct KeyReader<'a> {
    pub(crate) path: &'a Path,
    pub(crate) contents: Contents,
    registry: Registry,
}

/// A public key, and the secret key from which it came, if it came from one.
type KeysOfFile = (Box<dyn PublicKey>, Option<Box<dyn SecretKey>>);

impl<'a> KeyReader<'a> {
    pub(crate) fn open(path: &'a Path, registry: Registry) -> Result<Self> {
        // A command that was killed while it wrote this key may have left a hidden copy of it.
        tatu_state::draft::remove_stale(&path.canonicalize().unwrap_or(path.into()));
        Ok(Self::new(path, &input::read_small_file(path, "a key")?, registry))
    }

    pub(crate) fn new(path: &'a Path, file: &[u8], registry: Registry) -> Self {
        let is_own = registry.own_file(file) == Some(OwnFile::SecretKey);
        let contents =
            if is_own { Contents::bare(file.to_vec().into()) } else { Contents::of(file, path) };
        Self { path, contents, registry }
    }

    /// Whether the secret key is in an EncryptedPrivateKeyInfo.
    pub(crate) fn is_encrypted(&self) -> bool {
        matches!(self.stored_secret(), Ok(Key { form: Form::Encrypted(_), .. }))
    }

    pub(crate) fn has_certificate(&self) -> bool {
        self.contents.items.iter().any(|(label, _)| label == CERTIFICATE)
    }

    /// Whether the file has text or blocks that are not part of a secret key.
    pub(crate) fn has_more_than_secret(&self) -> bool {
        self.contents.has_other_text || self.keys(Role::Secret).count() < self.contents.items.len()
    }

    /// Whether the file holds a key or certificate, usable or not.
    pub(crate) fn holds_a_key(&self) -> bool {
        let is_key =
            |label: &str| ["KEY", CERTIFICATE, "PKCS12"].iter().any(|it| label.contains(it));
        self.contents.items.iter().any(|(label, _)| is_key(label))
            || self.has_secret()
            || self.raw_algorithms().iter().any(|it| it.profile().raw_keys_have_a_form)
    }

    /// The file's public key or certificate. A raw key needs `named`, and any other must agree with it.
    pub(crate) fn public_key(&self, named: Option<&Algorithm>) -> Result<Box<dyn PublicKey>> {
        let key = self.find_public(named).map_err(|failure| failure.about(self.path))?;
        self.check_named(&*key, named).map(|()| key)
    }

    pub(crate) fn secret_key(&self, unlock: &Unlock) -> Result<Box<dyn SecretKey>> {
        let (path, stored) = (self.path, self.stored_secret()?);
        let open = |key: &Key| {
            let owner = self.registry.owner(key).ok_or_else(|| self.refuse(key))?;
            owner.read_secret(key, &Source { path, unlock, machine: self.registry.machine })
        };
        let key = if let Form::Encrypted(label) = &stored.form {
            // A wrong passphrase decrypts to random bytes, which do not parse as DER. So once they
            // parse, the passphrase is right, and any fault is in the key.
            let parse = |bytes: Bytes| match secret_der(&bytes) {
                Some(key) => Some(open(&key)),
                None => open(&Key { form: Form::Labelled(label.clone()), bytes }).ok().map(Ok),
            };
            passphrase::decrypt(path, &stored.bytes, unlock, parse)?.0
        } else {
            open(stored)
        };
        key.map_err(|failure| failure.about(path)).inspect(|_| access::warn_if_exposed(path))
    }

    /// The file's secret key as it is stored.
    pub(crate) fn stored_secret(&self) -> Result<&Key> {
        let stored = self.only(Role::Secret).map_err(|failure| failure.about(self.path))?;
        stored.or_else(|| self.bare_secret()).ok_or_else(|| {
            let failure = if self.has(Role::Public) {
                Failure::new("this is a public key, and a secret key is needed")
                    .advise("Give the .key file that `tatu keygen` wrote.")
            } else if is_special(self.path) {
                self.no_key().preceded_by("no secret key came from this stream")
            } else {
                self.no_key()
            };
            failure.about(self.path)
        })
    }

    /// The public key in a file of either kind, and the secret key if the file has one that opens.
    pub(crate) fn either_key(
        &self,
        named: Option<&Algorithm>,
        unlock: &Unlock,
    ) -> Result<KeysOfFile> {
        // Nobody should have to type a passphrase to see a public key that stands beside the secret.
        let is_locked = self.is_encrypted() && unlock.passphrase_file.is_none();
        if !self.has_secret() || is_locked && self.has(Role::Public) {
            return Ok((self.public_key(named)?, None));
        }
        match self.secret_key(unlock).map(|secret| (secret.public_key(), secret)) {
            Ok((public, secret)) => {
                self.check_named(&*public, named).map(|()| (public, Some(secret)))
            }
            Err(failure) => self.public_key(named).map(|key| (key, None)).map_err(|_| failure),
        }
    }

    /// Says what the file holds in place of a key.
    pub(crate) fn no_key(&self) -> Failure {
        let first = self.contents.items.first().map(|item| item.1.as_ref());
        match first.or(self.contents.bare.as_ref().map(Ok)) {
            Some(found) => found.map_or_else(Failure::clone, |key| self.refuse(key)),
            None => Failure::new("the file holds only EC PARAMETERS").advise("Give the key."),
        }
    }

    /// Refuses a key of this file that no family owns.
    pub(crate) fn refuse(&self, key: &Key) -> Failure {
        refusal::of_key(key, self.path, self.contents.is_der)
    }

    /// The file's one key in that role. The file may repeat it.
    pub(crate) fn only(&self, role: Role) -> Result<Option<&Key>> {
        let mut keys = Vec::from_iter(self.keys(role));
        keys.dedup_by(|a, b| matches!((a, b), (Ok(a), Ok(b)) if a.bytes.ct_eq(&b.bytes).into()));
        if let count @ 2.. = keys.len() {
            return Err(Failure::new(format_args!("the file holds {count} keys or certificates"))
                .advise("Copy the one you mean to a file of its own."));
        }
        keys.pop().map(|only| only.as_ref().map_err(Failure::clone)).transpose()
    }

    fn keys(&self, role: Role) -> impl Iterator<Item = &Result<Key>> {
        let ends: &[_] =
            if role == Role::Secret { &[PRIVATE_KEY] } else { &[PUBLIC_KEY, CERTIFICATE] };
        let items = self.contents.items.iter();
        items.filter(|(label, _)| ends.iter().any(|end| label.ends_with(end))).map(|item| &item.1)
    }

    fn has(&self, role: Role) -> bool {
        self.keys(role).next().is_some()
    }

    fn bare_secret(&self) -> Option<&Key> {
        self.contents.bare.as_ref().filter(|bare| self.registry.owner(bare).is_some())
    }

    fn has_secret(&self) -> bool {
        self.has(Role::Secret) || self.bare_secret().is_some()
    }

    fn find_public(&self, named: Option<&Algorithm>) -> Result<Box<dyn PublicKey>> {
        let registry = self.registry;
        if let Some(key) = self.only(Role::Public)? {
            let owner = registry.owner(key).ok_or_else(|| self.refuse(key))?;
            return owner.read_public(key, registry.machine);
        }
        let raw = self.contents.bare.as_ref().zip(named);
        match raw.map(|(raw, named)| (named.read_raw(&raw.bytes, registry.machine), named)) {
            Some((Ok(key), _)) => Ok(key),
            _ if self.has_secret() => {
                Err(Failure::new("this is a secret key, and a public key is needed")
                    .advise("Give the .pub file. The command `pubkey` writes it again."))
            }
            Some((Err(cause), named)) => Err(cause
                .preceded_by(format_args!("not a raw {named} public key"))
                .advise("Check the file and --alg.")),
            None => {
                let options =
                    Vec::from_iter(self.raw_algorithms().iter().map(|it| format!("--alg {it}")));
                let advice = format!("If this is a raw public key, add {}.", options.join(" or "));
                Err(self.no_key().advise(if options.is_empty() { "" } else { &advice }))
            }
        }
    }

    fn raw_algorithms(&self) -> Vec<Algorithm> {
        self.contents.bare.iter().flat_map(|raw| self.registry.raw_algorithms(&raw.bytes)).collect()
    }

    fn check_named(&self, key: &dyn PublicKey, named: Option<&Algorithm>) -> Result<()> {
        let Some(named) = named.filter(|named| !key.is_of(named)) else { return Ok(()) };
        let found = key.algorithm();
        Err(Failure::at(self.path, format_args!("the key is {found}, but --alg says {named}"))
            .advise("Check that this is the key you mean."))
    }
}

/// The secret key in PKCS#8 or SEC1 that `bytes` are, if they are one.
pub(crate) fn secret_der(bytes: &[u8]) -> Option<Key> {
    let (label, key) = contents::der_items(bytes)?.pop()?;
    key.ok().filter(|key| label == PRIVATE_KEY && key.algorithm().is_some())
}
