//! `tatu lowmc` reads lines `KEYHEX BLOCKHEX` and answers each with a block in hex, or writes the
//! circuit of an instance.

mod batch;
mod circuit;
mod lines;

use std::cell::OnceCell;
use std::io;
use std::path::Path;

use clap::{Args, Subcommand};
use tatu_lowmc::{Error, Instance, Keys, Options, Parameters};

use crate::options::Machine;
use crate::output::Output;
use crate::quoting::escaped;
use crate::report::{Failure, Result};
use batch::Batch;
use lines::LineReader;

/// What `tatu algs` puts before an instance's name, and `--instance` takes or does without.
pub(crate) const PREFIX: &str = "LowMC-";

/// Memory for the lines that are in hand, as text and as bytes.
const LINES_MEMORY: usize = 8 << 20;

type Direction = fn(&Instance, Keys<'_>, &mut [u8], Options) -> std::result::Result<(), Error>;

pub(crate) const HELP: &str = "\
Example:
  echo 80000000000000000000000000000000 abff0000000000000000000000000000 |
    tatu lowmc encrypt --instance 128-128-20
  tatu lowmc circuit --instance 128-128-20 > lowmc.txt

LowMC is no general-purpose cipher: Picnic's instances are safe for one block per key only.";

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Read lines "KEYHEX PLAINTEXTHEX", and write a ciphertext in hex for each
    Encrypt(Lowmc),
    /// Read lines "KEYHEX CIPHERTEXTHEX", and write a plaintext in hex for each
    Decrypt(Lowmc),
    /// Write the encryption as a Boolean circuit in Bristol Fashion: key, plaintext to ciphertext
    Circuit(Lowmc),
}

#[derive(Debug, Args)]
#[command(after_help = HELP)]
pub(crate) struct Lowmc {
    /// Block bits, key bits and rounds, such as 129-129-4; `tatu algs` lists Picnic's six
    #[arg(long, value_name = "N-K-R")]
    instance: String,
    /// S-boxes per round; needed for any instance but those six, unless its name ends in -mM
    #[arg(long, value_name = "M")]
    sboxes: Option<usize>,
}

impl Command {
    pub(crate) fn run(self, machine: Machine) -> Result<()> {
        let (Self::Encrypt(args) | Self::Decrypt(args) | Self::Circuit(args)) = &self;
        let (parameters, generated) = (parameters(args)?, OnceCell::new());
        check_memory(parameters, 1, 0)?;
        let instance = Instance::shared(parameters)
            .unwrap_or_else(|| generated.get_or_init(|| Instance::new(parameters)));
        match self {
            Self::Encrypt(_) => run(instance, machine, Instance::encrypt_with),
            Self::Decrypt(_) => run(instance, machine, Instance::decrypt_with),
            Self::Circuit(_) => circuit::print(instance),
        }
    }
}

/// What follows [`PREFIX`], in any letter case.
pub(crate) fn strip_prefix(name: &str) -> Option<&str> {
    let (start, rest) = name.split_at_checked(PREFIX.len())?;
    start.eq_ignore_ascii_case(PREFIX).then_some(rest)
}

/// Refuses batches of `blocks` if the system would not give them more than the `held` bytes.
fn check_memory(parameters: Parameters, blocks: usize, held: usize) -> Result<()> {
    let needed = parameters.most_memory(blocks).saturating_sub(held);
    crate::memory::check_available(needed + LINES_MEMORY, &format!("{PREFIX}{parameters}"))
}

fn run(instance: &Instance, machine: Machine, direction: Direction) -> Result<()> {
    let options = Options::new().backend(machine.backend);
    let options = if machine.is_parallel() { options.parallel() } else { options };
    let cipher =
        |keys: &[u8], blocks: &mut [u8]| direction(instance, Keys::PerBlock(keys), blocks, options);
    let stdin = crate::input::stdin().map_err(|error| Failure::io(stdin_name(), "read", &error))?;
    answer(stdin, instance, cipher, |lines| Output::Stdout.write(lines))
}

/// Each batch is whatever has arrived, so a file goes through the wide kernels, and a program that
/// waits for each answer gets it.
pub(crate) fn answer(
    reader: impl io::Read,
    instance: &Instance,
    cipher: impl Fn(&[u8], &mut [u8]) -> std::result::Result<(), Error>,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (parameters, mut input, mut longest) = (instance.parameters(), LineReader::new(reader), 1);
    while let Some(lines_read) = input.next_lines()? {
        let mut batch = Batch::parse(&lines_read, parameters);
        // A longer batch may call for another kernel, whose tables are made at first use.
        if batch.len() > longest {
            longest = batch.len();
            check_memory(parameters, longest, instance.memory())?;
        }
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
