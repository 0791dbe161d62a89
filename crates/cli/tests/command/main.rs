//! Runs the real executable, as a user would.

mod concurrency;
mod formats;
mod keys;
mod lowmc;
mod outputs;
mod perk;
mod sandbox;
mod signing;
mod state;
