//! XMSS and XMSS^MT.

mod import;
mod public_key;

use clap::Subcommand;
use tatu_state::file::is_key_file_of;
use tatu_xmss::hazmat::{self, Derivation};
use tatu_xmss::{ParameterSet as Set, SigningKey, VerifyingKey};

use super::secret_key::KeyFile;
use super::{Scheme, create, lms};
use crate::family::{
    Algorithm, Family, Listing, OwnFile, ParameterSet, Profile, PublicKey, SecretKey, Source,
};
use crate::key::{Form, Key};
use crate::key_pair::KeyPairFiles;
use crate::options::{Flag, Machine};
use crate::quoting::shell_word;
use crate::registry::Registry;
use crate::report::{Failure, Result, Status};
use crate::text::Bytes;

pub(in crate::families) struct Xmss;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    State(super::Command),
    /// Convert a secret key of Botan, xmss-reference, liboqs or wolfSSL, keeping its index
    Import(import::Import),
}

impl Command {
    pub(crate) fn run(self, registry: Registry) -> Result<Status> {
        match self {
            Self::State(command) => command.run::<SigningKey>(registry),
            Self::Import(args) => import::run(&args, registry).map(|()| Status::Done),
        }
    }
}

impl Scheme for SigningKey {
    fn public_key_in(der: &[u8]) -> Option<VerifyingKey> {
        VerifyingKey::from_spki_der(der).ok()
    }
}

impl Family for Xmss {
    fn profile(&self) -> Profile {
        Profile { name: "XMSS", flags: &[Flag::Log, Flag::LegacyOid], raw_keys_have_a_form: true }
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        Set::all().map(Algorithm::new).collect()
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        name.parse::<Set>().ok().map(Algorithm::new)
    }

    fn own_file(&self, file: &[u8]) -> Option<OwnFile> {
        super::own_file::<SigningKey>(file)
    }

    fn owns(&self, key: &Key) -> bool {
        match key.form {
            Form::Bare if is_key_file_of::<SigningKey>(&key.bytes) => true,
            // An LMS signature also starts with two small numbers, as a raw key's OID and index are.
            Form::Bare => {
                hazmat::looks_like_raw_secret_key(&key.bytes) && !lms::is_signature(&key.bytes)
            }
            _ => key.algorithm().is_some_and(hazmat::is_xmss_algorithm),
        }
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_spki_der(&key.bytes)
            .map_err(|error| public_key::unreadable(key, error))?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        if is_key_file_of::<SigningKey>(&key.bytes) {
            return Ok(Box::new(KeyFile::<SigningKey>::open(source)?));
        }
        Err(Failure::new("this is another program's XMSS key, and cannot be used as it is").advise(
            format_args!("Convert it: tatu xmss import {} --out PREFIX", shell_word(source.path)),
        ))
    }
}

impl ParameterSet for Set {
    fn family(&self) -> &'static dyn Family {
        &Xmss
    }

    fn listing(&self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.signature_len(),
            capacity: Some(self.capacity()),
            standard: if self.is_nist_approved() { "SP 800-208" } else { "RFC 8391" },
        }
    }

    fn seeds(&self) -> (usize, &'static str) {
        (3 * self.hash_len(), "SK_SEED, SK_PRF and PUB_SEED")
    }

    fn generate(&self, seeds: Option<Bytes>, files: &KeyPairFiles, machine: Machine) -> Result<()> {
        create::keygen(seeds, files, machine, |seeds, options| match seeds {
            Some(seeds) => hazmat::key_from_seeds(*self, seeds, Derivation::Sp800_208, options),
            None => SigningKey::generate(*self, &mut getrandom::SysRng, options),
        })
    }

    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_bytes(self.scheme(), bytes).map_err(Failure::new)?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }
}
