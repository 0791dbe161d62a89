//! XMSS and XMSS^MT, whose secret keys have state.

mod advice;
mod create;
mod import;
mod key_file;

use std::ops::ControlFlow;

use tatu_xmss::{Error, Options, Strategy, VerifyingKey};

pub(crate) use create::{keygen, split};
pub(crate) use import::import;
pub(crate) use key_file::{KeyFile, advance, require_regular_file};

use crate::args::Machine;
use crate::input::Input;
use crate::progress::Meter;
use crate::public_key::Verdict;
use crate::report::Result;

/// `task` labels the progress bar of any tree that gets built.
fn options(machine: Machine, task: &str) -> Options {
    let meter = Meter::new(task);
    let options = Options::new().backend(machine.backend).progress(move |progress| {
        meter.show(progress.done, Some(progress.total));
        ControlFlow::Continue(())
    });
    if machine.threads == Some(1) { options } else { options.parallel(Strategy::Ots) }
}

pub(crate) fn verify(
    key: &VerifyingKey,
    message: Input,
    signature: &[u8],
    machine: Machine,
) -> Result<Verdict> {
    let key = key.clone().with_backend(machine.backend);
    let outcome = match key.verify_stream(signature) {
        Ok(mut verification) => {
            message.feed(|chunk| verification.update(chunk))?;
            verification.finish()
        }
        Err(error) => Err(error),
    };
    Ok(outcome.map_err(|error| match error {
        Error::InvalidSignature => "it was not made for this file with this key".into(),
        other => other.to_string(),
    }))
}
