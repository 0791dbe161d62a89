//! `tatu lowmc encrypt|decrypt`: lines `KEYHEX BLOCKHEX` in, one hex block a line out.

mod batch;
mod lines;

use std::io;
use std::path::Path;

use clap::{Args, Subcommand};
use tatu_lowmc::{Error, Instance, Keys, Options, Parameters};

use crate::options::Machine;
use crate::output::Output;
use crate::report::{Failure, Result, escaped};
use batch::Batch;
use lines::Lines;

/// What `tatu algs` puts before an instance's name, and `--instance` takes or does without.
pub(crate) const PREFIX: &str = "LowMC-";

type Direction = fn(&Instance, Keys<'_>, &mut [u8], Options) -> std::result::Result<(), Error>;

pub(crate) const HELP: &str = "\
Example:
  echo 80000000000000000000000000000000 abff0000000000000000000000000000 |
    tatu lowmc encrypt --instance 128-128-20

LowMC is no general-purpose cipher: Picnic's instances are safe for one block per key only.";

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Read lines "KEYHEX PLAINTEXTHEX", and write a ciphertext in hex for each
    Encrypt(Lowmc),
    /// Read lines "KEYHEX CIPHERTEXTHEX", and write a plaintext in hex for each
    Decrypt(Lowmc),
}

#[derive(Debug, Args)]
#[command(after_help = HELP)]
pub(crate) struct Lowmc {
    /// Block bits, key bits and rounds, such as 129-129-4; `tatu algs` lists Picnic's six
    #[arg(long, value_name = "N-K-R")]
    instance: String,
    /// S-boxes per round; needed for any instance but those six
    #[arg(long, value_name = "M")]
    sboxes: Option<usize>,
}

impl Command {
    pub(crate) fn run(self, machine: Machine) -> Result<()> {
        match self {
            Self::Encrypt(args) => run(&args, machine, Instance::encrypt_with),
            Self::Decrypt(args) => run(&args, machine, Instance::decrypt_with),
        }
    }
}

/// What follows [`PREFIX`], in any letter case.
pub(crate) fn strip_prefix(name: &str) -> Option<&str> {
    let (start, rest) = name.split_at_checked(PREFIX.len())?;
    start.eq_ignore_ascii_case(PREFIX).then_some(rest)
}

fn run(args: &Lowmc, machine: Machine, direction: Direction) -> Result<()> {
    let parameters = parameters(args)?;
    let generated;
    let instance = match Instance::shared(parameters) {
        Some(instance) => instance,
        None => {
            generated = Instance::new(parameters);
            &generated
        }
    };
    let options = Options::new().backend(machine.backend);
    let options = if machine.is_parallel() { options.parallel() } else { options };
    let cipher =
        |keys: &[u8], blocks: &mut [u8]| direction(instance, Keys::PerBlock(keys), blocks, options);
    answer(io::stdin().lock(), parameters, cipher, |lines| Output::Stdout.write(lines))
}

/// Each batch is whatever has arrived, so a file goes through the wide kernels, and a program that
/// waits for each answer gets it.
pub(crate) fn answer(
    reader: impl io::Read,
    parameters: Parameters,
    cipher: impl Fn(&[u8], &mut [u8]) -> std::result::Result<(), Error>,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut input = Lines::new(reader);
    while let Some(passage) = input.next_passage()? {
        let mut batch = Batch::parse(&passage, parameters);
        batch.apply(&cipher)?;
        write(&batch.to_hex_lines())?;
        batch.finish()?;
    }
    Ok(())
}

fn parameters(Lowmc { instance, sboxes }: &Lowmc) -> Result<Parameters> {
    Parameters::from_name(strip_prefix(instance).unwrap_or(instance), *sboxes).map_err(|error| {
        Failure::new(format_args!("--instance {}: {error}", escaped(instance))).advise(
            "Name an instance that `tatu algs` lists, or give any other as\n\
             --instance BLOCKBITS-KEYBITS-ROUNDS --sboxes M.",
        )
    })
}

fn stdin_name() -> &'static Path {
    Path::new("standard input")
}

/// `cause` must not quote the line, which holds a key.
fn bad_line(number: u64, cause: impl std::fmt::Display) -> Failure {
    Failure::at(stdin_name(), format_args!("line {number}: {cause}"))
}
