//! Picnic, whose secret keys have no state. Its picnic3 sets only verify.

mod keys;

use tatu_picnic::{Error, Options, ParameterSet as Set, SigningKey, VerifyingKey, hazmat};

use crate::document::{Form, Key};
use crate::family::{
    Algorithm, Family, Listing, ParameterSet, Profile, PublicKey, SecretKey, Source,
};
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::named_key;
use crate::options::Machine;
use crate::report::{Failure, Result};
use crate::text::Bytes;
use keys::{PUBLIC_LABEL, SECRET_LABEL, secret_pem};

pub(super) struct Picnic;

impl Family for Picnic {
    fn profile(&self) -> Profile {
        Profile { name: "Picnic", article: "a", flags: &[] }
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        Set::all().map(Algorithm::new).collect()
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        name.parse::<Set>().ok().map(Algorithm::new)
    }

    fn owns(&self, key: &Key) -> bool {
        key.has_label(PUBLIC_LABEL)
            || key.has_label(SECRET_LABEL)
            || raw_secret(key, Options::new()).is_some()
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        let parse = |set, raw: &[u8]| VerifyingKey::from_bytes_with(set, raw, options(machine));
        Ok(Box::new(named_key::decode(&key.bytes, stored_names(), parse)?))
    }

    /// A picnic3 key opens too, so that `info` and `pubkey` work. It is signing that refuses it.
    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        let options = options(source.machine);
        let parse = |set, raw: &[u8]| hazmat::key_from_bytes(set, raw, options);
        Ok(Box::new(match raw_secret(key, options) {
            Some(key) => key,
            None => named_key::decode(&key.bytes, stored_names(), parse)?,
        }))
    }
}

impl ParameterSet for Set {
    fn family(&self) -> &'static dyn Family {
        &Picnic
    }

    fn listing(&self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.max_signature_len(),
            capacity: None,
            standard: if self.is_verify_only() { "none; verify only" } else { "none" },
        }
    }

    fn check_may_sign(&self) -> Result<()> {
        if self.is_verify_only() {
            let sound = self.name().replace("picnic3", "picnic");
            return Err(Failure::new(format_args!("{self}: {}", Error::VerifyOnly))
                .advise(format_args!("Make a key of another set, such as {sound}-FS.")));
        }
        Ok(())
    }

    fn seeds(&self) -> (usize, &'static str) {
        (self.public_key_len() - 1, "the LowMC key and the plaintext")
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

/// Other programs store a secret key bare. Its first byte names its set, and its halves must match.
fn raw_secret(key: &Key, options: Options) -> Option<SigningKey> {
    let mut sets = Set::all().filter(|_| matches!(key.form, Form::Bare));
    sets.find_map(|set| hazmat::key_from_bytes(set, &key.bytes, options).ok())
}

fn stored_names() -> impl Iterator<Item = (Set, String)> {
    Set::all().map(|set| (set, set.to_string()))
}

fn options(machine: Machine) -> Options {
    let options = Options::new().backend(machine.backend);
    if machine.is_parallel() { options.parallel() } else { options }
}
