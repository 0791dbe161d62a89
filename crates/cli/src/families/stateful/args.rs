//! Defines the command line that `tatu xmss` and `tatu lms` share. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::options::{NewKey, Suffix};

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Vouch that no index from INDEX on was used, as after a move, a restore or an upgrade
    Advance(Advance),
    /// Move the next unused indices to a new key file, for a standby signer
    Split(Split),
    /// Check signatures against the logs of a key and its standbys
    Audit(Audit),
}

#[derive(Debug, Args)]
pub(crate) struct Advance {
    /// The secret key
    #[arg(long, value_name = "FILE")]
    pub(super) key: PathBuf,
    /// The index of the next signature; those below it are given up for good
    #[arg(long, value_name = "INDEX")]
    pub(super) to: u64,
    /// Keep the log at PATH from now on
    #[arg(long, value_name = "PATH")]
    pub(super) log: Option<PathBuf>,
    /// Leave an old log even if it cannot be read; INDEX must be above every one ever used
    #[arg(long)]
    pub(super) abandon_log: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Split {
    /// The secret key that gives up the indices; if it is encrypted, so is the new one
    #[arg(long, value_name = "FILE")]
    pub(super) key: PathBuf,
    /// How many signatures the new key can make
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) count: u64,
    #[command(flatten)]
    pub(super) new_key: NewKey,
}

#[derive(Debug, Args)]
pub(crate) struct Audit {
    /// The public key or X.509 certificate: PEM, DER, or with --alg raw bytes or hex
    #[arg(long = "pub", value_name = "FILE")]
    pub(super) public_key: PathBuf,
    /// The parameter set that the key must have
    #[arg(long, value_name = "NAME")]
    pub(super) alg: Option<String>,
    /// A log of the key or of a standby; give the option once for each
    #[arg(long = "log", value_name = "FILE", required = true)]
    pub(super) logs: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) suffix: Suffix,
    /// Write the report as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// The signed files, each with its signature beside it
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
}
