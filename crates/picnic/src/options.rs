//! How a key does its work. No option changes a result.

use tatu_simd_util::Backend;

/// Backend and threads. The default is the fastest backend, on the calling thread.
///
/// ```
/// use tatu_picnic::{Backend, L1Fs, Options, SigningKey};
///
/// let options = Options::new().backend(Backend::Portable);
/// let key = SigningKey::generate_with(L1Fs, &mut getrandom::SysRng, options)?;
/// # Ok::<(), tatu_picnic::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) backend: Backend,
    #[cfg(feature = "rayon")]
    is_parallel: bool,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses `backend` instead of the fastest one.
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = backend;
        self
    }

    /// Shares the repetitions, 32 at a time, among the threads of the caller's rayon pool. The
    /// challenge is one serial hash, which limits the gain, most of all in the UR sets.
    #[cfg(feature = "rayon")]
    pub fn parallel(self) -> Self {
        Self { is_parallel: true, ..self }
    }

    /// Calls `work` on every batch of repetitions, in any order.
    pub(crate) fn for_each<T: Send>(self, batches: &mut [T], work: impl Fn(&mut T) + Sync) {
        #[cfg(feature = "rayon")]
        if self.is_parallel {
            use rayon::prelude::*;
            return batches.par_iter_mut().for_each(|batch| guarded(|| work(batch)));
        }
        batches.iter_mut().for_each(work);
    }
}

/// Runs `work`, and then wipes the stack on which it kept seeds, shares and the states of hashes.
pub(crate) fn guarded<R>(work: impl FnOnce() -> R) -> R {
    tatu_simd_util::stack::wiped_after::<{ 32 << 10 }, R>(work)
}
