//! The list of the families, and the only place outside their folders that names one.

mod ecc;
mod perk;
mod picnic;
mod slh_dsa;
mod xmss;

use clap::Subcommand;

use crate::guard::Guard;
use crate::keyring::Keyring;
use crate::options::Machine;
use crate::report::{Result, Status};

pub(crate) fn keyring(machine: Machine) -> Keyring {
    Keyring {
        families: &[&xmss::Xmss, &slh_dsa::SlhDsa, &perk::Perk, &picnic::Picnic, &ecc::Ecc],
        machine,
    }
}

/// A guard that knows every family's files.
pub(crate) fn guard() -> Guard {
    Guard::new(|head| keyring(Machine::default()).precious(head))
}

/// The subcommands that belong to one family.
#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Manage the state of an XMSS key
    #[command(subcommand)]
    Xmss(xmss::Command),
}

impl Command {
    pub(crate) fn run(self, keyring: Keyring) -> Result<Status> {
        match self {
            Self::Xmss(command) => command.run(keyring),
        }
    }
}
