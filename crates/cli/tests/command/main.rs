//! Runs the real executable, as a user would.

mod audit;
mod completions;
mod concurrency;
mod digests;
mod ecc;
mod foreign_encryption;
mod formats;
mod keys;
mod lms;
mod lowmc;
mod outputs;
mod passphrases;
mod perk;
mod picnic;
mod refusals;
mod releases;
mod rewriting;
#[cfg(unix)]
mod rollbacks;
mod sandbox;
mod signing;
mod slh_dsa;
mod state;
#[cfg(target_os = "linux")]
mod suggestions;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(target_os = "linux")]
mod traced;
#[cfg(target_os = "linux")]
mod tracer;
