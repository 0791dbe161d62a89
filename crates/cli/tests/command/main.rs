//! Runs the real executable, as a user would.

mod concurrency;
mod formats;
mod keys;
mod outputs;
mod sandbox;
mod signing;
mod state;
