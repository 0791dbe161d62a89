//! XMSS and XMSS^MT, whose secret keys have state.

mod advice;
mod args;
mod audit;
mod create;
mod import;
mod public_key;
mod secret_key;

use std::ops::ControlFlow;

use tatu_state::file::{is_key_file, is_log, is_seal};
use tatu_xmss::{Options, ParameterSet as Set, Strategy, VerifyingKey, hazmat};

pub(super) use args::Command;

use crate::family::{
    Algorithm, Family, Listing, OwnFile, ParameterSet, Profile, PublicKey, SecretKey, Source,
};
use crate::key::{Form, Key};
use crate::key_pair::KeyPairFiles;
use crate::options::{Flag, Machine};
use crate::progress::Meter;
use crate::quoting::shell_word;
use crate::registry::Registry;
use crate::report::{Failure, Result, Status};
use crate::text::Bytes;
use secret_key::XmssKey;

pub(super) struct Xmss;

impl Command {
    pub(crate) fn run(self, registry: Registry) -> Result<Status> {
        match self {
            Self::Audit(args) => return audit::run(&args, registry),
            Self::Advance(args) => secret_key::advance(&args, registry),
            Self::Split(args) => create::split(&args, registry),
            Self::Import(args) => import::run(&args, registry),
        }?;
        Ok(Status::Done)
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
            .map_err(|error| public_key::unreadable(key, error))?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        if is_key_file(&key.bytes) {
            return Ok(Box::new(XmssKey::open(source)?));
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
fn named_set(name: Option<&str>, registry: Registry) -> Result<Option<Set>> {
    let parse = |name| {
        let algorithm =
            registry.algorithm(name).map_err(|cause| Failure::new(cause).preceded_by("--alg"))?;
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
