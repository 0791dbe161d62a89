//! The one adapter for SLH-DSA, PERK and Picnic, whose keys have no state.
//!
//! Their crates give their types and methods the same names, so `library!` implements [`Library`] for
//! each. What differs between the schemes is in [`Scheme`]. The command's own traits are written once,
//! in this file, over those two.

mod library;
mod named_key;
mod perk;
mod picnic;
mod slh_dsa;

use std::fmt;
use std::marker::PhantomData;

use crate::family::{
    Algorithm, Facts, Family, Listing, ParameterSet, Profile, PublicKey, SecretKey, Source,
    Started, Storage,
};
use crate::job::Job;
use crate::key::{Form, Key};
use crate::key_pair::KeyPairFiles;
use crate::options::{Machine, Terms};
use crate::pem::Pem;
use crate::reader::Role;
use crate::report::Result;
use crate::text::Bytes;
use library::Library;

pub(super) const SLH_DSA: &dyn Family = &Stateless::<tatu_slh_dsa::ParameterSet>(PhantomData);
pub(super) const PERK: &dyn Family = &Stateless::<tatu_perk::ParameterSet>(PhantomData);
pub(super) const PICNIC: &dyn Family = &Stateless::<tatu_picnic::ParameterSet>(PhantomData);

/// What is particular to a scheme. It is implemented by the scheme's type of parameter sets.
///
/// By default, keys are stored in the format of [`named_key`], which is for schemes without an OID.
trait Scheme: Library {
    const PROFILE: Profile;

    fn listing(self) -> Listing;

    /// See [`ParameterSet::seeds`].
    fn seeds(self) -> (usize, &'static str);

    fn secret_from_bytes(self, raw: &[u8], machine: Machine) -> Result<Self::Secret>;

    fn sign(key: Self::Secret, jobs: Vec<Job>, terms: &Terms) -> Result<()>;

    fn verify<'a>(key: &'a Self::Public, signature: &'a [u8], terms: &'a Terms) -> Started<'a>;

    /// See [`ParameterSet::check_sound`].
    fn check_sound(self) -> Result<()> {
        Ok(())
    }

    /// See [`PublicKey::check_terms`].
    fn check_terms(_key: &Self::Public, _terms: &Terms) -> Result<()> {
        Ok(())
    }

    /// See [`PublicKey::facts`].
    fn facts(_key: &Self::Public) -> Facts {
        Facts::new()
    }

    /// See [`PublicKey::is_signature`].
    fn is_signature(key: &Self::Public, bytes: &[u8]) -> bool {
        bytes.len() == Self::set_of(key).listing().signature_len
    }

    /// Refuses raw secret keys if they do not say enough to be used.
    fn check_raw_secret() -> Result<()> {
        Ok(())
    }

    /// The set's name in a key file.
    fn stored_name(self) -> String {
        self.to_string()
    }

    /// Whether a key in a container is this scheme's.
    fn owns(key: &Key) -> bool {
        named_key::is_of::<Self>(key)
    }

    fn decode_public(key: &Key, machine: Machine) -> Result<Self::Public> {
        named_key::decode(&key.bytes, |set: Self, raw| set.public_from_bytes(raw, machine))
    }

    fn decode_secret(key: &Key, machine: Machine) -> Result<Self::Secret> {
        named_key::decode(&key.bytes, |set: Self, raw| set.secret_from_bytes(raw, machine))
    }

    fn encode_public(key: &Self::Public) -> Pem {
        named_key::encode(Self::set_of(key), Role::Public, key.as_ref())
    }

    fn encode_secret(key: &Self::Secret) -> Pem {
        named_key::encode(
            Self::set_of(Self::public_of(key)),
            Role::Secret,
            &Self::secret_bytes(key),
        )
    }
}

struct Stateless<S>(PhantomData<S>);
struct Set<S>(S);
struct Public<S: Scheme>(S::Public);
struct Secret<S: Scheme>(S::Secret);

/// Other programs store a secret key raw. It contains its public key, and the halves match in one set.
fn raw_secret<S: Scheme>(bytes: &[u8], machine: Machine) -> Option<S::Secret> {
    S::sets().find_map(|set| set.secret_from_bytes(bytes, machine).ok())
}

impl<S: Scheme> Family for Stateless<S> {
    fn profile(&self) -> Profile {
        S::PROFILE
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        S::sets().map(|set| Algorithm::new(Set(set))).collect()
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        name.parse::<S>().ok().map(|set| Algorithm::new(Set(set)))
    }

    fn owns(&self, key: &Key) -> bool {
        match key.form {
            Form::Bare => {
                raw_secret::<S>(&key.bytes, Machine { threads: Some(1), ..Machine::default() })
                    .is_some()
            }
            _ => S::owns(key),
        }
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        Ok(Box::new(Public::<S>(S::decode_public(key, machine)?)))
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        let raw =
            matches!(key.form, Form::Bare).then(|| raw_secret::<S>(&key.bytes, source.machine));
        Ok(Box::new(Secret::<S>(match raw.flatten() {
            Some(key) => S::check_raw_secret().map(|()| key)?,
            None => S::decode_secret(key, source.machine)?,
        })))
    }
}

impl<S: Scheme> fmt::Display for Set<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<S: Scheme> ParameterSet for Set<S> {
    fn family(&self) -> &'static dyn Family {
        &Stateless::<S>(PhantomData)
    }

    fn listing(&self) -> Listing {
        self.0.listing()
    }

    fn check_sound(&self) -> Result<()> {
        self.0.check_sound()
    }

    fn seeds(&self) -> (usize, &'static str) {
        self.0.seeds()
    }

    fn generate(&self, seeds: Option<Bytes>, files: &KeyPairFiles, machine: Machine) -> Result<()> {
        let key = self.0.generate(seeds, machine)?;
        files.write(S::encode_secret(&key), &S::encode_public(S::public_of(&key)), self)
    }

    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>> {
        Ok(Box::new(Public::<S>(self.0.public_from_bytes(bytes, machine)?)))
    }
}

impl<S: Scheme> PublicKey for Public<S> {
    fn algorithm(&self) -> Algorithm {
        Algorithm::new(Set(S::set_of(&self.0)))
    }

    fn to_raw(&self) -> Vec<u8> {
        self.0.as_ref().to_vec()
    }

    fn to_pem(&self) -> Pem {
        S::encode_public(&self.0)
    }

    fn facts(&self) -> Facts {
        S::facts(&self.0)
    }

    fn check_terms(&self, terms: &Terms) -> Result<()> {
        S::check_terms(&self.0, terms)
    }

    fn is_signature(&self, bytes: &[u8]) -> bool {
        S::is_signature(&self.0, bytes)
    }

    fn verify<'a>(&'a self, signature: &'a [u8], terms: &'a Terms) -> Started<'a> {
        S::verify(&self.0, signature, terms)
    }
}

impl<S: Scheme> SecretKey for Secret<S> {
    fn public_key(&self) -> Box<dyn PublicKey> {
        Box::new(Public::<S>(S::public_of(&self.0).clone()))
    }

    fn storage(&self) -> Storage<'_> {
        Storage::Stateless(S::encode_secret(&self.0))
    }

    fn sign(self: Box<Self>, jobs: Vec<Job>, terms: &Terms) -> Result<()> {
        S::sign(self.0, jobs, terms)
    }
}

/// Refuses a signature of the wrong length, in a scheme whose signatures have only one.
fn check_length(set: impl Scheme, signature: &[u8]) -> std::result::Result<(), String> {
    let (found, wanted) = (signature.len(), set.listing().signature_len);
    if found == wanted {
        Ok(())
    } else {
        Err(format!("it has {found} bytes, and one of {set} has {wanted}"))
    }
}
