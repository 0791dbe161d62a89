//! Runs a subcommand. Those in this folder serve every family of algorithms.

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
use tatu_common::guard::Guard;

use crate::args::{Cli, Command};
use crate::families;
use crate::family::{SecretKey, Storage};
use crate::options::Machine;
use crate::reader::KeyReader;
use crate::report::{Failure, Result, Status};

/// As much as the main thread has, since the command itself runs in the pool.
const STACK_LEN: usize = 8 << 20;

/// Wipes the stack when a command ends. The schemes wipe after their own work, so this is for
/// what the command and its libraries leave: passphrases, AES keys and decoded secrets.
const STACK_GUARD: Guard<{ 128 << 10 }> = Guard;

/// Runs the command in a pool of threads, or on this thread where no other may be started.
pub(crate) fn run(Cli { command, machine }: Cli) -> Result<Status> {
    let dispatch = |command, machine| STACK_GUARD.run(|| dispatch(command, machine));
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
    let registry = families::registry(machine);
    match command {
        Command::Verify(args) => return verify::run(&args, registry),
        Command::Family(command) => return command.run(registry),
        Command::Algs => algs::run(registry),
        Command::Keygen(args) => keygen::run(&args, registry),
        Command::Sign(args) => sign::run(&args, registry),
        Command::Info(args) => info::run(&args, registry),
        Command::Pubkey(args) => pubkey::run(&args, registry),
        Command::Passphrase(args) => passphrase::run(&args, registry),
        Command::Derive(args) => derive::run(&args, registry),
        Command::Completions { shell } => completions::run(shell),
        Command::Lowmc(command) => command.run(machine),
    }?;
    Ok(Status::Done)
}

/// Whether `key`, which came from `file`, is stored there encrypted.
fn is_encrypted(file: &KeyReader<'_>, key: &dyn SecretKey) -> Result<bool> {
    match key.storage() {
        Storage::Stateless(_) => Ok(file.is_encrypted()),
        Storage::Stateful(state) => state.is_encrypted(),
    }
}
