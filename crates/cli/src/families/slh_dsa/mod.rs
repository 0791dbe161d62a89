//! SLH-DSA, whose keys have no state and are stored as OpenSSL stores them (RFC 9909).

mod keys;

use der::Decode;
use tatu_slh_dsa::{Error, Mode, Options, ParameterSet as Set, SigningKey, VerifyingKey, hazmat};

use crate::document::{Form, Key};
use crate::family::{
    Algorithm, Family, Listing, ParameterSet, Profile, PublicKey, SecretKey, Source,
};
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::options::{Flag, Machine};
use crate::report::{Failure, Result};
use crate::text::Bytes;

pub(super) struct SlhDsa;

impl Family for SlhDsa {
    fn profile(&self) -> Profile {
        Profile { name: "SLH-DSA", article: "an", flags: &[Flag::Context] }
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        Set::all().map(Algorithm::new).collect()
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        name.parse::<Set>().ok().map(Algorithm::new)
    }

    fn owns(&self, key: &Key) -> bool {
        match key.form {
            Form::Bare => raw_secret_key(&key.bytes, Options::new()).is_some(),
            _ => key.algorithm().and_then(Set::from_oid).is_some(),
        }
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        refuse_pre_hash(key)?;
        let info = Decode::from_der(&key.bytes).map_err(|_| damaged(Error::KeyEncoding))?;
        Ok(Box::new(<VerifyingKey>::from_key_info(info, options(machine)).map_err(damaged)?))
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        refuse_pre_hash(key)?;
        // Checking the root builds the top tree anyway.
        let options = options(source.machine).keep_top_tree();
        let key = match key.form {
            Form::Bare => raw_secret_key(&key.bytes, options).ok_or(Error::KeyMismatch),
            _ => Decode::from_der(&key.bytes)
                .map_err(|_| Error::KeyEncoding)
                .and_then(|info| SigningKey::from_key_info(info, options)),
        };
        Ok(Box::new(key.map_err(damaged)?))
    }
}

impl ParameterSet for Set {
    fn family(&self) -> &'static dyn Family {
        &SlhDsa
    }

    fn listing(&self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.signature_len(),
            capacity: None,
            standard: "FIPS 205",
        }
    }

    fn seeds(&self) -> (usize, &'static str) {
        (3 * self.seed_len(), "SK.seed, SK.prf and PK.seed")
    }

    fn generate(&self, seeds: Option<Bytes>, files: &KeyPairFiles, machine: Machine) -> Result<()> {
        let key = match seeds {
            Some(seeds) => hazmat::key_from_seeds(*self, &seeds, options(machine)),
            None => SigningKey::generate_with(*self, &mut getrandom::SysRng, options(machine)),
        };
        let key = key.map_err(cannot_generate)?;
        files.write(keys::secret_pem(&key), &key.verifying_key().to_pem(), self)
    }

    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_bytes_with(*self, bytes, options(machine));
        Ok(Box::new(key.map_err(Failure::new)?))
    }

    fn raw_keys_have_a_form(&self) -> bool {
        false
    }
}

/// A raw secret key names no set, but its root is its own in just one.
fn raw_secret_key(bytes: &[u8], options: Options) -> Option<SigningKey> {
    Set::all().find_map(|set| SigningKey::from_bytes_with(set, bytes, options).ok())
}

fn refuse_pre_hash(key: &Key) -> Result<()> {
    match key.algorithm().and_then(Set::from_oid) {
        Some((_, Mode::PreHash)) => {
            Err(Failure::new("the key is for HashSLH-DSA, and the command signs whole messages")
                .advise("Use a key for pure SLH-DSA, or the crate tatu-slh-dsa."))
        }
        _ => Ok(()),
    }
}

fn damaged(error: Error) -> Failure {
    Failure::new(error).advise("Get an intact copy of the file.")
}

fn options(machine: Machine) -> Options {
    let options = Options::new().backend(machine.backend);
    if machine.is_parallel() { options.parallel() } else { options }
}
