//! XMSS and XMSS^MT, whose secret keys have state.

mod advice;
mod args;
mod audit;
mod create;
mod import;
mod key_file;
mod public_key;

use std::ops::ControlFlow;

use tatu_state::file::{is_key_file, is_log, is_seal};
use tatu_xmss::{Options, ParameterSet as Set, Strategy, VerifyingKey, hazmat};

pub(super) use args::Command;

use crate::document::{Form, Key};
use crate::family::{
    Algorithm, Family, Listing, OwnFile, ParameterSet, Profile, PublicKey, SecretKey, Source,
};
use crate::key_pair::KeyPairFiles;
use crate::keyring::Keyring;
use crate::options::{Flag, Machine};
use crate::progress::Meter;
use crate::report::{Failure, Result, Status, shell_word};
use crate::text::Bytes;
use key_file::KeyFile;

pub(super) struct Xmss;

impl Command {
    pub(crate) fn run(self, keyring: Keyring) -> Result<Status> {
        match self {
            Self::Audit(args) => return audit::run(&args, keyring),
            Self::Advance(args) => key_file::advance(&args, keyring),
            Self::Split(args) => create::split(&args, keyring),
            Self::Import(args) => import::run(&args, keyring),
        }?;
        Ok(Status::Done)
    }
}

impl Family for Xmss {
    fn profile(&self) -> Profile {
        Profile { name: "XMSS", article: "an", flags: &[Flag::Log, Flag::LegacyOid] }
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        Set::all().map(Algorithm::new).collect()
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        name.parse::<Set>().ok().map(Algorithm::new)
    }

    fn own_file(&self, file: &[u8]) -> Option<OwnFile> {
        let is_record = is_log(file) || is_seal(file);
        is_key_file(file).then_some(OwnFile::SecretKey).or(is_record.then_some(OwnFile::Log))
    }

    fn owns(&self, key: &Key) -> bool {
        match key.form {
            Form::Bare => is_key_file(&key.bytes) || hazmat::looks_like_raw_secret_key(&key.bytes),
            _ => key.algorithm().is_some_and(hazmat::is_xmss_algorithm),
        }
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_spki_der(&key.bytes)
            .map_err(|error| Failure::new(error).advise("Get a fresh copy of the public key."))?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        if is_key_file(&key.bytes) {
            return Ok(Box::new(KeyFile::open(source)?));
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
        create::keygen(*self, seeds, files, machine)
    }

    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_bytes(self.scheme(), bytes).map_err(Failure::new)?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }
}

/// The set that the `--alg` of a `tatu xmss` command names.
fn named_set(name: Option<&str>, keyring: Keyring) -> Result<Option<Set>> {
    let parse = |name| {
        let algorithm =
            keyring.algorithm(name).map_err(|cause| Failure::new(cause).preceded_by("--alg"))?;
        algorithm.to_string().parse().map_err(|_| {
            Failure::new(format_args!("{algorithm} is not an XMSS parameter set"))
                .advise("`tatu xmss` is for XMSS keys; `tatu algs` lists their sets.")
        })
    };
    name.map(parse).transpose()
}

/// `task` labels the progress bar of any tree that gets built.
fn options(machine: Machine, task: &str) -> Options {
    let meter = Meter::new(task);
    let options = Options::new().backend(machine.backend).progress(move |progress| {
        meter.show(progress.done, Some(progress.total));
        ControlFlow::Continue(())
    });
    if machine.is_parallel() { options.parallel(Strategy::Ots) } else { options }
}
