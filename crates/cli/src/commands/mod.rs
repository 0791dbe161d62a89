//! The subcommands that serve every family of algorithms.

mod algs;
mod completions;
mod derive;
mod info;
mod keygen;
mod pubkey;
mod sign;
mod verify;

use crate::args::{Cli, Command, LowmcCommand, XmssCommand};
use crate::report::{Failure, Result, Status};
use crate::{lowmc, xmss};

pub(crate) fn run(Cli { command, machine }: Cli) -> Result<Status> {
    if let Some(threads) = machine.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(|error| {
            Failure::new(format_args!("cannot start {threads} threads: {error}"))
                .advise("Ask for fewer with --threads.")
        })?;
    }
    match command {
        Command::Verify(args) => return verify::run(&args, machine),
        Command::Algs => algs::run(),
        Command::Keygen(args) => keygen::run(&args, machine),
        Command::Sign(args) => sign::run(&args, machine),
        Command::Info(args) => info::run(&args),
        Command::Pubkey(args) => pubkey::run(&args),
        Command::Derive(args) => derive::run(&args, machine),
        Command::Completions { shell } => completions::run(shell),
        Command::Xmss(XmssCommand::Advance(args)) => xmss::advance(&args),
        Command::Xmss(XmssCommand::Split(args)) => xmss::split(&args),
        Command::Xmss(XmssCommand::Import(args)) => xmss::import(&args, machine),
        Command::Lowmc(LowmcCommand::Encrypt(args)) => lowmc::encrypt(&args, machine),
        Command::Lowmc(LowmcCommand::Decrypt(args)) => lowmc::decrypt(&args, machine),
    }?;
    Ok(Status::Done)
}
