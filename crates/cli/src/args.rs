//! The command line. The comments here are the text of `--help`.

use std::fmt;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use tatu_simd_util::Backend;

use crate::algorithm::Algorithm;

const AFTER_HELP: &str = "\
Example:
  tatu keygen --alg XMSS-SHA2_10_256 --out release
  tatu sign --key release.key firmware.bin
  tatu verify --pub release.pub firmware.bin

Exit status: 0 done or valid, 1 a signature is not valid, 2 anything else.";

const LOWMC_HELP: &str = "\
Example:
  echo 80000000000000000000000000000000 abff0000000000000000000000000000 |
    tatu lowmc encrypt --instance 128-128-20

LowMC is no general-purpose cipher: Picnic's instances are safe for one block per key only.";

/// Sign and verify files, agree on secrets, and evaluate LowMC
#[derive(Debug, Parser)]
#[command(name = "tatu", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) machine: Machine,
}

#[derive(Clone, Copy, Debug, Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Machine {
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Which CPU instructions to use; the default is the fastest here
    #[arg(long, global = true, value_name = "NAME", default_value_t = Backend::detect())]
    pub(crate) backend: Backend,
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
    /// Write the public half of a secret key to standard output
    Pubkey(Pubkey),
    /// Write the ECDH secret of two keys to standard output, in hex
    Derive(Derive),
    /// Manage the state of an XMSS key
    #[command(subcommand)]
    Xmss(XmssCommand),
    /// Run the LowMC block cipher on lines "KEYHEX BLOCKHEX" from standard input
    #[command(subcommand, after_help = LOWMC_HELP)]
    Lowmc(LowmcCommand),
    /// Write a shell's completion script to standard output
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

#[derive(Debug, Subcommand)]
pub(crate) enum LowmcCommand {
    /// Read lines "KEYHEX PLAINTEXTHEX", and write a ciphertext in hex for each
    Encrypt(Lowmc),
    /// Read lines "KEYHEX CIPHERTEXTHEX", and write a plaintext in hex for each
    Decrypt(Lowmc),
}

#[derive(Debug, Args)]
#[command(after_help = LOWMC_HELP)]
pub(crate) struct Lowmc {
    /// Block bits, key bits and rounds, such as 129-129-4; `tatu algs` lists Picnic's six
    #[arg(long, value_name = "N-K-R")]
    pub(crate) instance: String,
    /// S-boxes per round; needed for any instance but those six
    #[arg(long, value_name = "M")]
    pub(crate) sboxes: Option<usize>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum XmssCommand {
    /// Skip forward to an index, as after restoring a backup; this cannot be undone
    Advance(Advance),
    /// Move the next unused indices to a new key file, for a standby signer
    Split(Split),
    /// Convert a secret key of Botan, xmss-reference or liboqs, keeping its index
    Import(Import),
}

#[derive(Debug, Args)]
pub(crate) struct NewKey {
    /// Write PREFIX.key and PREFIX.pub, which must not exist
    #[arg(long, value_name = "PREFIX")]
    pub(crate) out: PathBuf,
    /// Keep the XMSS key's log here, best on another volume [default: PREFIX.key.log]
    #[arg(long, value_name = "PATH")]
    pub(crate) log: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Keygen {
    /// The algorithm, such as XMSS-SHA2_10_256, PERK-I-fast3 or P-256; `tatu algs` lists them
    #[arg(long, value_name = "NAME")]
    pub(crate) alg: Algorithm,
    #[command(flatten)]
    pub(crate) new_key: NewKey,
    /// Derive the key from the hex seeds in FILE (for tests: in XMSS, they restart the index)
    #[arg(long, value_name = "FILE")]
    pub(crate) seed_file: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Sign {
    /// The secret key; - is standard input, except for XMSS
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    /// Where the signature of a single file goes; - is standard output [default: FILE.sig]
    #[arg(long, value_name = "SIG")]
    pub(crate) out: Option<PathBuf>,
    /// ECDSA's hash [default: sha256, sha384, sha512 for P-256, P-384, P-521]
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) hash: Option<Hash>,
    /// The files to sign; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Verify {
    /// The public key or X.509 certificate: PEM, DER, or with --alg raw bytes or hex
    #[arg(long = "pub", value_name = "FILE")]
    pub(crate) public_key: PathBuf,
    /// The algorithm that the key must have
    #[arg(long, value_name = "NAME")]
    pub(crate) alg: Option<Algorithm>,
    /// The signature of a single file: raw bytes, hex or base64 [default: FILE.sig]
    #[arg(long, value_name = "SIG")]
    pub(crate) sig: Option<PathBuf>,
    /// The hash that an ECDSA signer used [default: sha256, sha384, sha512 for P-256, P-384, P-521]
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) hash: Option<Hash>,
    /// The files to check; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Hash {
    #[value(aliases = ["sha-224", "sha2-224"])]
    Sha224,
    #[value(aliases = ["sha-256", "sha2-256"])]
    Sha256,
    #[value(aliases = ["sha-384", "sha2-384"])]
    Sha384,
    #[value(aliases = ["sha-512", "sha2-512"])]
    Sha512,
    #[value(name = "sha512-224", aliases = ["sha-512/224", "sha512/224"])]
    Sha512_224,
    #[value(name = "sha512-256", aliases = ["sha-512/256", "sha512/256"])]
    Sha512_256,
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no value is skipped").get_name())
    }
}

#[derive(Debug, Args)]
#[command(after_help = "The secret is not uniform: pass it through a key derivation function.")]
pub(crate) struct Derive {
    /// Your secret key, on P-256, P-384 or P-521; - is standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    /// The other party's public key or X.509 certificate: PEM, DER, raw bytes or hex
    #[arg(long = "pub", value_name = "FILE")]
    pub(crate) public_key: PathBuf,
    /// The curve that the keys must be on
    #[arg(long, value_name = "NAME")]
    pub(crate) alg: Option<Algorithm>,
}

#[derive(Debug, Args)]
pub(crate) struct Info {
    /// Write one JSON object
    #[arg(long)]
    pub(crate) json: bool,
    /// The algorithm of a raw public key
    #[arg(long, value_name = "NAME")]
    pub(crate) alg: Option<Algorithm>,
    /// A secret key, public key or X.509 certificate
    pub(crate) file: PathBuf,
}

#[derive(Debug, Args)]
pub(crate) struct Pubkey {
    /// The secret key; - is standard input, except for XMSS
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    /// The encoding; PERK has no DER form
    #[arg(long, value_enum, default_value_t = Format::Pem)]
    pub(crate) format: Format,
    /// Write the XMSS form that Botan reads, in place of RFC 9802's
    #[arg(long)]
    pub(crate) legacy_oid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Pem,
    Der,
    Raw,
}

#[derive(Debug, Args)]
pub(crate) struct Advance {
    /// The secret key
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    /// The index of the next signature
    #[arg(long, value_name = "INDEX")]
    pub(crate) to: u64,
    /// Keep the log at PATH from now on
    #[arg(long, value_name = "PATH")]
    pub(crate) log: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Split {
    /// The secret key that gives up the indices
    #[arg(long, value_name = "FILE")]
    pub(crate) key: PathBuf,
    /// How many signatures the new key can make
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) count: u64,
    #[command(flatten)]
    pub(crate) new_key: NewKey,
}

#[derive(Debug, Args)]
pub(crate) struct Import {
    /// Botan's PKCS#8 key (PEM or DER), or a raw key of xmss-reference or liboqs
    pub(crate) file: PathBuf,
    /// The key's parameter set, where the file leaves it open
    #[arg(long, value_name = "NAME")]
    pub(crate) alg: Option<Algorithm>,
    #[command(flatten)]
    pub(crate) new_key: NewKey,
}
