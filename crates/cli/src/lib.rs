//! The inside of the `tatu` command: arguments, files and messages, and no cryptography.
//!
//! This library exists for the command and its fuzz targets, and has no stable interface. Programs
//! should depend on `tatu-xmss` and its siblings.

#![forbid(unsafe_code)]

mod algorithm;
mod args;
mod asn1;
mod commands;
mod ecc;
#[cfg(fuzzing)]
pub mod fuzzing;
mod guard;
mod input;
mod job;
mod key_pair;
mod lowmc;
mod output;
mod perk;
mod progress;
mod public_key;
mod report;
mod secret_key;
mod text;
mod xmss;

use std::process::ExitCode;

use clap::Parser;

/// Runs the command on the arguments of this process.
#[doc(hidden)]
pub fn run() -> ExitCode {
    let status = commands::run(args::Cli::parse()).unwrap_or_else(report::Failure::report);
    ExitCode::from(status as u8)
}

/// Runs the README's examples as tests.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
