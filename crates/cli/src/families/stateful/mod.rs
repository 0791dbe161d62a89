//! The families whose secret keys count their signatures. They share everything that concerns the
//! state, and each implements [`Scheme`] for the rest.

mod advice;
mod args;
mod audit;
mod create;
pub(super) mod lms;
mod secret_key;
pub(super) mod xmss;

use std::ops::ControlFlow;
use std::path::Path;

use tatu_common::{Strategy, TreeBuilding};
use tatu_state::StoredKey;
use tatu_state::file::{is_key_file_of, is_log, is_seal};

pub(super) use args::Command;

use crate::family::{Algorithm, OwnFile, PublicKey};
use crate::options::{Flag, Machine};
use crate::progress::Meter;
use crate::registry::Registry;
use crate::report::{Failure, Result, Status};

type Options = tatu_common::Options<TreeBuilding>;

/// A scheme's secret key.
pub(super) trait Scheme:
    StoredKey<Options = Options, VerifyingKey: PublicKey + 'static, Signature: AsRef<[u8]>> + 'static
{
    /// The public key in a SubjectPublicKeyInfo, if it is this scheme's.
    fn public_key_in(der: &[u8]) -> Option<Self::VerifyingKey>;

    /// A signature in the form that [`Flag::Bare`] asks for.
    fn bare(signature: &[u8]) -> &[u8] {
        signature
    }
}

impl Command {
    pub(super) fn run<K: Scheme>(self, registry: Registry) -> Result<Status> {
        match self {
            Self::Audit(args) => return audit::run::<K>(&args, registry),
            Self::Advance(args) => secret_key::advance::<K>(&args, registry),
            Self::Split(args) => create::split::<K>(&args, registry),
        }?;
        Ok(Status::Done)
    }
}

/// How the commands for a scheme's state begin, such as `tatu xmss`.
fn command_of(scheme: &str) -> String {
    format!("tatu {}", scheme.to_ascii_lowercase())
}

/// Adds to a refusal that a command of `K` was given another family's key.
fn of_other_family<K: Scheme>(failure: Failure) -> Failure {
    failure.advise(format_args!("`{}` is for {} keys.", command_of(K::NAME), K::NAME))
}

/// Refuses a key that is not `K`'s in a command for `K`'s state.
fn not_managed<K: Scheme>(path: &Path, algorithm: &Algorithm) -> Failure {
    let family = algorithm.profile().name;
    let cause = if algorithm.takes(Flag::Log) {
        format!("this is an {algorithm} key, which `{}` manages", command_of(family))
    } else {
        format!("this is a {algorithm} key, and no {family} key has an index or a log")
    };
    of_other_family::<K>(Failure::at(path, cause))
}

fn own_file<K: Scheme>(file: &[u8]) -> Option<OwnFile> {
    let is_record = is_log(file) || is_seal(file);
    is_key_file_of::<K>(file).then_some(OwnFile::SecretKey).or(is_record.then_some(OwnFile::Log))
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
