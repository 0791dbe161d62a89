//! How blocks are processed. No option changes a result.

use tatu_simd_util::Backend;

/// Backend and threads. The default is the fastest backend, on the calling thread.
///
/// ```
/// use tatu_lowmc::{Backend, Keys, Lowmc128_128_20, Options};
///
/// let options = Options::new().backend(Backend::Portable);
/// Lowmc128_128_20::instance().encrypt_with(Keys::One(&[1; 16]), &mut [0; 16], options)?;
/// # Ok::<(), tatu_lowmc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) backend: Backend,
    #[cfg(feature = "rayon")]
    pub(crate) is_parallel: bool,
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

    /// Shares batches of more than 1024 blocks among the threads of the caller's rayon pool.
    #[cfg(feature = "rayon")]
    pub fn parallel(self) -> Self {
        Self { is_parallel: true, ..self }
    }
}
