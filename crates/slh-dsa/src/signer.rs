//! What every step of key generation and signing needs, and how the steps share threads.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::Options;
use crate::hash::SigningHashes;
use crate::params::Shape;

pub(crate) struct Signer<'a> {
    pub(crate) shape: &'static Shape,
    pub(crate) hashes: &'a dyn SigningHashes,
    pub(crate) secret_seed: &'a [u8],
    #[cfg_attr(not(feature = "rayon"), expect(dead_code, reason = "it chooses threads"))]
    pub(crate) options: Options,
}

/// Work that waits for no other: some leaves of an XMSS tree, or some FORS trees.
pub(crate) type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

impl Signer<'_> {
    /// Runs the jobs, on threads if those were asked for.
    pub(crate) fn run(&self, jobs: Vec<Job<'_>>) {
        #[cfg(feature = "rayon")]
        if self.options.is_parallel && jobs.len() > 1 {
            use rayon::prelude::*;
            // One at a time, so that an idle thread can always take the next.
            return jobs.into_par_iter().with_max_len(1).for_each(with_wiped_stack);
        }
        jobs.into_iter().for_each(|job| job());
    }
}

/// Runs `work`, and then overwrites the stack on which it kept seeds and the values of chains.
pub(crate) fn with_wiped_stack<R>(work: impl FnOnce() -> R) -> R {
    // The widest kernels keep about 20 KiB there; one lane needs far less.
    const BYTES: usize = if cfg!(target_pointer_width = "64") { 32 << 10 } else { 8 << 10 };
    tatu_simd_util::stack::wiped_after::<BYTES, R>(work)
}
