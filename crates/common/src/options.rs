//! The options of every scheme. No option changes a result.

use tatu_simd_util::Backend;

use crate::Executor;

/// Which instructions and threads do the work. The default is the fastest backend, on the calling
/// thread. No option changes a result.
///
/// Each scheme's crate exports this type under the same name, and says what threads gain there.
/// `Extra` holds the settings that only some schemes have.
///
/// ```
/// use tatu_simd_util::Backend;
///
/// let options: tatu_common::Options = tatu_common::Options::new();
/// let portable_on_all_cores = options.backend(Backend::Portable).parallel();
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options<Extra = ()> {
    #[doc(hidden)]
    pub backend: Backend,
    #[doc(hidden)]
    pub executor: Executor,
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    pub(crate) extra: Extra,
}

impl<Extra: Default> Options<Extra> {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses `backend` instead of the fastest one.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }
}

// The bound leaves out a stateful scheme's options, whose `parallel` takes a strategy.
#[cfg(feature = "rayon")]
impl<Extra: Copy> Options<Extra> {
    /// Shares the work among the threads of the caller's rayon pool.
    ///
    /// A forked child must not use this. It inherits the pool without its threads, and would wait
    /// for them for ever.
    pub fn parallel(self) -> Self {
        Self { executor: self.executor.parallel(), ..self }
    }
}

/// The extra setting of a stateless hash-based scheme: whether a key keeps its top tree in memory.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TopTree {
    #[cfg(feature = "alloc")]
    is_kept: bool,
}

#[cfg(feature = "alloc")]
impl Options<TopTree> {
    /// Keeps the top layer's tree, which is computed anyway when a secret key is made or read, so
    /// that signatures need not compute it again.
    pub fn keep_top_tree(self) -> Self {
        Self { extra: TopTree { is_kept: true }, ..self }
    }

    #[doc(hidden)]
    pub fn keeps_top_tree(self) -> bool {
        self.extra.is_kept
    }
}
