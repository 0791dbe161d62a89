//! What every step of key generation and signing needs, and how the steps share threads.

use alloc::boxed::Box;
use alloc::vec::Vec;

use tatu_common::{Executor, guard};

use crate::hash::SigningHashes;
use crate::params::Shape;

pub(crate) struct Signer<'a> {
    pub(crate) shape: &'static Shape,
    pub(crate) hashes: &'a dyn SigningHashes,
    pub(crate) secret_seed: &'a [u8],
    pub(crate) executor: Executor,
}

/// Work that waits for no other: some leaves of an XMSS tree, or some FORS trees.
pub(crate) type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

impl Signer<'_> {
    /// Runs the jobs, on threads if those were asked for.
    pub(crate) fn run(&self, jobs: Vec<Job<'_>>) {
        self.executor.for_each(guard::HASH_TREES, jobs, |job| job());
    }
}
