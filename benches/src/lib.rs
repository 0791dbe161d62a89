//! The benchmark cases, and what their runners share.
//!
//! | command | measures |
//! |---|---|
//! | `cargo bench` | every case, with criterion's statistics and plots |
//! | `cargo compare` | every case against its peers |
//! | `cargo bench-threads` | XMSS key generation by strategy and thread count |
//! | `cargo bench-modmul` | a modular product by method, thread count and size |
//! | `cargo bench-ecc` | scalar multiplication by multiplier, method and coordinates |
//! | `cargo bench-command` | the `tatu` binary, from fresh processes |
//!
//! A crate's cases are a module of `cases`, and its peers sit behind the feature `peers`.

mod buffers;
mod case;
mod cases;
mod work;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub use case::{Case, Peer};
pub use cases::{EccRow, EccStudy, ModmulRow, all_cases};
pub use tatu_figures::{Result, exit_status, median};
pub use work::Work;

/// A pool of exactly `threads` threads.
pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("the system can start threads")
}
