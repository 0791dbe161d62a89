//! Runs the real executable, as a user would.

mod completions;
mod concurrency;
mod ecc;
mod formats;
mod keys;
mod lowmc;
mod outputs;
mod perk;
mod sandbox;
mod signing;
mod state;
