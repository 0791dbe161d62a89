//! Defines the command line. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};
use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

use crate::family::Algorithm;
use crate::options::{Machine, NewKey, Suffix, Terms, Unlock};
use crate::quoting::escaped;
use crate::{families, lowmc};

const AFTER_HELP: &str = "\
Example:
  tatu keygen --alg SLH-DSA-SHA2-128s --out release
  tatu sign --key release.key firmware.bin
  tatu verify --pub release.pub firmware.bin

Exit status: 0 done or valid, 1 a signature is not valid, 2 anything else.";

/// Sign and verify files, agree on secrets, and evaluate LowMC
#[derive(Debug, Parser)]
#[command(name = "tatu", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) machine: Machine,
}

impl Cli {
    /// Parses the arguments, or exits with a message in which they are only text.
    pub(crate) fn from_process() -> Self {
        Self::try_parse().unwrap_or_else(|mut error| {
            use ContextKind::{InvalidArg, InvalidSubcommand, InvalidValue, Suggested};
            for kind in [InvalidArg, InvalidValue, InvalidSubcommand] {
                if let Some(ContextValue::String(typed)) = error.get(kind)
                    && let safe = escaped(typed)
                    && safe != *typed
                {
                    error.insert(kind, ContextValue::String(safe));
                    // It would quote the argument again.
                    error.remove(Suggested);
                }
            }
            error.exit()
        })
    }
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// List every algorithm name, with sizes
    Algs,
    /// Make a key pair: PREFIX.key and PREFIX.pub
    Keygen(Keygen),
    /// Write a detached signature, FILE.sig, for each file
    Sign(Sign),
    /// Check each file against its signature
    Verify(Verify),
    /// Describe a key: algorithm, fingerprint, signatures left
    Info(Info),
    /// Write the public key of a key or certificate to standard output
    Pubkey(Pubkey),
    /// Set, change or remove the passphrase of a secret key
    Passphrase(ChangePassphrase),
    /// Write the ECDH secret of two keys to standard output, in hex
    Derive(Derive),
    #[command(flatten)]
    Family(families::Command),
    /// Run the LowMC block cipher on lines from standard input, or write its circuit
    #[command(subcommand, after_help = lowmc::HELP)]
    Lowmc(lowmc::Command),
    /// Write a shell's completion script to standard output
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

pub(crate) fn parse_algorithm(name: &str) -> Result<Algorithm, String> {
    if lowmc::strip_prefix(name).is_some() {
        return Err("LowMC is a cipher, without key files; see `tatu lowmc --help`".into());
    }
    families::registry(Machine::default()).algorithm(name)
}

#[derive(Debug, Args)]
pub(crate) struct Keygen {
    /// The algorithm, such as SLH-DSA-SHA2-128s, LMS-SHA256_M24_H15_W4 or P-256; `tatu algs` lists them
    #[arg(long, value_name = "NAME", value_parser = parse_algorithm)]
    pub(crate) alg: Algorithm,
    #[command(flatten)]
    pub(crate) new_key: NewKey,
    /// Derive the key from the hex seeds in FILE (for tests: in XMSS and LMS, they restart the index)
    #[arg(long, value_name = "FILE")]
    pub(crate) seed_file: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Sign {
    /// The secret key; - is standard input, except for XMSS and LMS
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    #[command(flatten)]
    pub(crate) unlock: Unlock,
    /// Where the signature of a single file goes; - is standard output. It replaces only an empty
    /// file or a signature [default: FILE.sig]
    #[arg(long, value_name = "SIG", conflicts_with = "suffix")]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) suffix: Suffix,
    #[command(flatten)]
    pub(crate) terms: Terms,
    /// The files to sign; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Verify {
    /// The public key or X.509 certificate: PEM, DER, or with --alg raw bytes or hex. Of several,
    /// any one will do
    #[arg(long = "pub", value_name = "FILE", required = true)]
    pub(crate) public_keys: Vec<PathBuf>,
    /// The algorithm that the keys must have
    #[arg(long, value_name = "NAME", value_parser = parse_algorithm)]
    pub(crate) alg: Option<Algorithm>,
    /// The signature of a single file: raw bytes, hex or base64 [default: FILE.sig]
    #[arg(long, value_name = "SIG", conflicts_with = "suffix")]
    pub(crate) sig: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) suffix: Suffix,
    #[command(flatten)]
    pub(crate) terms: Terms,
    /// Check signatures of a broken algorithm (picnic3), although anyone may have forged them
    #[arg(long)]
    pub(crate) allow_broken: bool,
    /// Also write one JSON object for each file to standard output
    #[arg(long)]
    pub(crate) json: bool,
    /// The files to check; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Debug, Args)]
#[command(after_help = "The secret is not uniform: pass it through a key derivation function.")]
pub(crate) struct Derive {
    /// Your secret key, on P-256, P-384 or P-521; - is standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    #[command(flatten)]
    pub(crate) unlock: Unlock,
    /// The other party's public key or X.509 certificate: PEM, DER, raw bytes or hex
    #[arg(long = "pub", value_name = "FILE")]
    pub(crate) public_key: PathBuf,
    /// The curve that the keys must be on
    #[arg(long, value_name = "NAME", value_parser = parse_algorithm)]
    pub(crate) alg: Option<Algorithm>,
}

#[derive(Debug, Args)]
pub(crate) struct Info {
    /// Write one JSON object
    #[arg(long)]
    pub(crate) json: bool,
    /// The algorithm of a raw public key
    #[arg(long, value_name = "NAME", value_parser = parse_algorithm)]
    pub(crate) alg: Option<Algorithm>,
    #[command(flatten)]
    pub(crate) unlock: Unlock,
    /// A secret key, public key or X.509 certificate
    pub(crate) file: PathBuf,
}

#[derive(Debug, Args)]
pub(crate) struct Pubkey {
    /// A secret key, public key or X.509 certificate; - is standard input, except for a secret key with state
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    #[command(flatten)]
    pub(crate) unlock: Unlock,
    /// The algorithm of a raw public key
    #[arg(long, value_name = "NAME", value_parser = parse_algorithm)]
    pub(crate) alg: Option<Algorithm>,
    /// The encoding; an algorithm without an OID has no DER form
    #[arg(long, value_enum, default_value_t = Format::Pem, default_value_if("bare", "true", "raw"))]
    pub(crate) format: Format,
    /// Write the XMSS form that Botan reads, in place of RFC 9802's
    #[arg(long)]
    pub(crate) legacy_oid: bool,
    /// Write an LMS key of one level raw, without HSS's four bytes in front
    #[arg(long)]
    pub(crate) bare: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Pem,
    Der,
    Raw,
}

#[derive(Debug, Args)]
pub(crate) struct ChangePassphrase {
    /// The secret key, which is changed in place
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    #[command(flatten)]
    pub(crate) unlock: Unlock,
    /// The first line of FILE is the new passphrase [default: ask on the terminal]
    #[arg(long, value_name = "FILE")]
    pub(crate) new_passphrase_file: Option<PathBuf>,
    /// Store the key unencrypted
    #[arg(long, conflicts_with = "new_passphrase_file")]
    pub(crate) remove: bool,
}
