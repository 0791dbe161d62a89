//! How a key does its work. No option changes a result.

use tatu_simd_util::Backend;

/// Backend and threads. The default is the fastest backend, on the calling thread.
///
/// ```
/// use tatu_perk::{Backend, IFast3, Options, SigningKey};
///
/// let options = Options::new().backend(Backend::Portable);
/// let key = SigningKey::generate_with(IFast3, &mut getrandom::SysRng, options)?;
/// # Ok::<(), tatu_perk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options {
    backend: Backend,
    #[cfg(feature = "rayon")]
    pub(super) is_parallel: bool,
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

    /// The backend for the kernels, which take turns with the serial hashes.
    pub(super) fn kernels(self) -> Backend {
        self.backend.amid_serial_work()
    }

    /// Shares the rounds among the threads of the caller's rayon pool. About half of the work is
    /// one serial hash, so two or three threads reach the limit.
    #[cfg(feature = "rayon")]
    pub fn parallel(self) -> Self {
        Self { is_parallel: true, ..self }
    }
}
