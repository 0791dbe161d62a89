//! Runs the real executable, as a user would.

mod audit;
mod completions;
mod concurrency;
mod ecc;
mod formats;
mod keys;
mod lowmc;
mod outputs;
mod passphrases;
mod perk;
mod picnic;
mod releases;
#[cfg(unix)]
mod rollbacks;
mod sandbox;
mod signing;
mod slh_dsa;
mod state;
mod wrappings;
