//! How a key does its work. No option changes a result.

use tatu_simd_util::Backend;

/// Backend, threads and memory. The default is the fastest backend, on the calling thread, with no
/// tree kept.
///
/// ```
/// use tatu_slh_dsa::{Options, Sha2_128f, SigningKey};
///
/// let options = Options::new().keep_top_tree();
/// let key = SigningKey::generate_with(Sha2_128f, &mut getrandom::SysRng, options)?;
/// # Ok::<(), tatu_slh_dsa::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) backend: Backend,
    #[cfg(feature = "alloc")]
    pub(crate) keeps_top_tree: bool,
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

    /// Keeps the top layer's tree, which making or reading a secret key computes anyway. That spares
    /// each signature about a tenth of its work in an `s` set, and a twentieth in an `f` set.
    ///
    /// | sets | memory |
    /// |---|---|
    /// | 128s, 256s | 17 KiB |
    /// | 192s | 25 KiB |
    /// | 128f, 192f, 256f | 2 KiB at most |
    #[cfg(feature = "alloc")]
    pub fn keep_top_tree(mut self) -> Self {
        self.keeps_top_tree = true;
        self
    }

    /// Shares key generation and signing among the threads of the caller's rayon pool, by one-time
    /// keys, FORS trees and layers. Verifying stays on the calling thread, and so does key generation
    /// in an `f` set, whose one small tree just fills the lanes.
    #[cfg(feature = "rayon")]
    pub fn parallel(self) -> Self {
        Self { is_parallel: true, ..self }
    }
}
