//! The inside of the `tatu` command: arguments, files and messages, and no cryptography.
//!
//! This library exists for the command and its fuzz targets, and has no stable interface. Programs
//! should depend on `tatu-xmss` and its siblings.

// A key flows one way: `input` reads its bytes, `document` classifies them once, and `keyring`
// hands the result to the one `family` that owns it. Each module uses only those in the lines
// above its own:
//
//     paths, report, text
//     options
//     progress, document, named_key
//     input
//     guard, passphrase
//     output
//     job, key_pair
//     family
//     keyring, verification
//     families, lowmc
//     args
//     commands

#![forbid(unsafe_code)]

mod args;
mod commands;
mod document;
mod families;
mod family;
#[cfg(fuzzing)]
pub mod fuzzing;
mod guard;
mod input;
mod job;
mod key_pair;
mod keyring;
mod lowmc;
mod named_key;
mod options;
mod output;
mod passphrase;
mod paths;
mod progress;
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

/// Runs the README's examples as tests.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
