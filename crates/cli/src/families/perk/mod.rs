//! PERK, whose secret keys have no state.

mod keys;

use tatu_perk::{Options, ParameterSet as Set, SigningKey, VerifyingKey, hazmat};

use crate::document::{Form, Key};
use crate::family::{
    Algorithm, Family, Listing, ParameterSet, Profile, PublicKey, SecretKey, Source,
};
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::named_key;
use crate::options::Machine;
use crate::report::{Failure, Result};
use crate::text::Bytes;
use keys::{PUBLIC_LABEL, SECRET_LABEL, secret_pem, stored_name};

pub(super) struct Perk;

impl Family for Perk {
    fn profile(&self) -> Profile {
        Profile { name: "PERK", article: "a", flags: &[] }
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        Set::all().map(Algorithm::new).collect()
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        name.parse::<Set>().ok().map(Algorithm::new)
    }

    fn owns(&self, key: &Key) -> bool {
        // Other programs store a secret key bare: sk_seed, then the public key that it gives.
        let is_raw_secret = |set| SigningKey::from_bytes(set, &key.bytes).is_ok();
        key.has_label(PUBLIC_LABEL)
            || key.has_label(SECRET_LABEL)
            || matches!(key.form, Form::Bare) && Set::all().any(is_raw_secret)
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        let parse = |set, raw: &[u8]| VerifyingKey::from_bytes_with(set, raw, options(machine));
        Ok(Box::new(named_key::decode(&key.bytes, stored_names(), parse)?))
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        if let Form::Bare = key.form {
            return Err(Failure::new(
                "this is a raw PERK secret key, which does not name its version",
            )
            .advise("Its seeds give it again: `tatu keygen --seed-file` takes pk_seed, sk_seed."));
        }
        let parse =
            |set, raw: &[u8]| SigningKey::from_bytes_with(set, raw, options(source.machine));
        Ok(Box::new(named_key::decode(&key.bytes, stored_names(), parse)?))
    }
}

impl ParameterSet for Set {
    fn family(&self) -> &'static dyn Family {
        &Perk
    }

    fn listing(&self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.signature_len(),
            capacity: None,
            standard: "none",
        }
    }

    fn seeds(&self) -> (usize, &'static str) {
        (2 * self.seed_len(), "pk_seed and sk_seed")
    }

    fn generate(&self, seeds: Option<Bytes>, files: &KeyPairFiles, machine: Machine) -> Result<()> {
        let key = match seeds {
            Some(seeds) => hazmat::key_from_seeds(*self, &seeds, options(machine)),
            None => SigningKey::generate_with(*self, &mut getrandom::SysRng, options(machine)),
        };
        let key = key.map_err(cannot_generate)?;
        files.write(secret_pem(&key), &key.verifying_key().to_pem(), self)
    }

    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_bytes_with(*self, bytes, options(machine));
        Ok(Box::new(key.map_err(Failure::new)?))
    }
}

fn stored_names() -> impl Iterator<Item = (Set, String)> {
    Set::all().map(|set| (set, stored_name(set)))
}

fn options(machine: Machine) -> Options {
    let options = Options::new().backend(machine.backend);
    if machine.is_parallel() { options.parallel() } else { options }
}
