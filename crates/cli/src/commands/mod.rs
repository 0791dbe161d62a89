//! The subcommands that serve every family of algorithms.

mod algs;
mod completions;
mod derive;
mod info;
mod keygen;
mod passphrase;
mod pubkey;
mod sign;
mod verify;

use rayon::ThreadPoolBuilder;

use crate::args::{Cli, Command};
use crate::families;
use crate::options::Machine;
use crate::report::{Failure, Result, Status};

/// As much as the main thread has, since the command itself runs in the pool.
const STACK_LEN: usize = 8 << 20;

/// Runs the command in a pool of threads, or on this thread where no other may be started.
pub(crate) fn run(Cli { command, machine }: Cli) -> Result<Status> {
    if machine.is_parallel() {
        let threads = machine.threads.unwrap_or(0).into();
        match ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_LEN).build() {
            Ok(pool) => return pool.install(|| dispatch(command, machine)),
            Err(error) if threads > 1 => {
                return Err(Failure::new(format_args!("cannot start {threads} threads: {error}"))
                    .advise("Ask for fewer with --threads."));
            }
            Err(_) => {}
        }
    }
    dispatch(command, Machine { threads: Some(1), ..machine })
}

fn dispatch(command: Command, machine: Machine) -> Result<Status> {
    let keyring = families::keyring(machine);
    match command {
        Command::Verify(args) => return verify::run(&args, keyring),
        Command::Family(command) => return command.run(keyring),
        Command::Algs => algs::run(keyring),
        Command::Keygen(args) => keygen::run(&args, keyring),
        Command::Sign(args) => sign::run(&args, keyring),
        Command::Info(args) => info::run(&args, keyring),
        Command::Pubkey(args) => pubkey::run(&args, keyring),
        Command::Passphrase(args) => passphrase::run(&args, keyring),
        Command::Derive(args) => derive::run(&args, keyring),
        Command::Completions { shell } => completions::run(shell),
        Command::Lowmc(command) => command.run(machine),
    }?;
    Ok(Status::Done)
}
