//! The code of the `tatu` command. It handles arguments, files and messages, and leaves the
//! cryptography to the other crates.
//!
//! This library exists for the command and its fuzz targets, and has no stable interface. Programs
//! should depend on `tatu-xmss` and its siblings.

// `docs/architecture.md` gives the order of the modules, and follows a key file through them.

#![forbid(unsafe_code)]

mod access;
mod args;
mod commands;
mod digest;
mod families;
mod family;
#[cfg(fuzzing)]
pub mod fuzzing;
mod guard;
mod input;
mod job;
mod key;
mod key_pair;
mod lowmc;
mod memory;
mod message;
mod options;
mod output;
mod passphrase;
mod paths;
mod pem;
mod progress;
mod quoting;
mod reader;
mod registry;
mod report;
mod text;
mod verification;

use std::process::ExitCode;

/// Runs the command on the arguments of this process.
#[doc(hidden)]
pub fn run() -> ExitCode {
    let status = commands::run(args::Cli::from_process()).unwrap_or_else(report::Failure::report);
    ExitCode::from(status as u8)
}

/// Runs the examples of the repository's README as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
