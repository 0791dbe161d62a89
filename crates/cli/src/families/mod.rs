//! Lists the families of algorithms. No other module outside their folders names one.

mod ecc;
mod stateful;
mod stateless;

use std::path::Path;

use clap::Subcommand;
use stateful::{lms, xmss};

use crate::family::OwnFile;
use crate::guard::Guard;
use crate::options::Machine;
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::report::{Result, Status};

pub(crate) fn registry(machine: Machine) -> Registry {
    Registry {
        families: &[
            &xmss::Xmss,
            &lms::Lms,
            stateless::SLH_DSA,
            stateless::PERK,
            stateless::PICNIC,
            &ecc::Ecc,
        ],
        machine,
    }
}

/// A guard that knows every family's files.
pub(crate) fn guard() -> Guard {
    Guard::new(|head| {
        let registry = registry(Machine { threads: Some(1), ..Machine::default() });
        if registry.own_file(head) == Some(OwnFile::Log) {
            return Some("a key's log");
        }
        KeyReader::new(Path::new("-"), head, registry).holds_a_key().then_some("a key file")
    })
}

/// The subcommands that belong to one family.
#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Manage the state of an XMSS key
    #[command(subcommand)]
    Xmss(xmss::Command),
    /// Manage the state of an LMS key
    #[command(subcommand)]
    Lms(stateful::Command),
}

impl Command {
    pub(crate) fn run(self, registry: Registry) -> Result<Status> {
        match self {
            Self::Xmss(command) => command.run(registry),
            Self::Lms(command) => command.run::<tatu_lms::SigningKey>(registry),
        }
    }
}
