//! Values that the threads of one signer share.

/// A value behind a mutex with `std`, and in a cell without it.
#[derive(Debug, Default)]
pub struct Shared<T>(
    #[cfg(feature = "std")] std::sync::Mutex<T>,
    #[cfg(not(feature = "std"))] core::cell::RefCell<T>,
);

impl<T> Shared<T> {
    /// Wraps `value`.
    pub fn new(value: T) -> Self {
        Self(value.into())
    }

    /// `access` must be brief. Above all it must not wait for rayon, which runs other jobs on a
    /// waiting thread: one of those jobs could want this lock.
    pub fn with<R>(&self, access: impl FnOnce(&mut T) -> R) -> R {
        #[cfg(feature = "std")]
        let mut guard = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        #[cfg(not(feature = "std"))]
        let mut guard = self.0.borrow_mut();
        access(&mut guard)
    }
}

/// The cache that has come furthest, with its index. A thread takes a copy, works on the copy
/// with no lock held, and offers it back.
pub(crate) struct Newest<C>(Shared<(u64, C)>);

impl<C: Clone> Newest<C> {
    pub(crate) fn new(cache: C) -> Self {
        Self(Shared::new((0, cache)))
    }

    pub(crate) fn snapshot(&self) -> C {
        self.0.with(|(_, cache)| cache.clone())
    }

    pub(crate) fn replace(&self, index: u64, cache: &C) {
        self.0.with(|newest| *newest = (index, cache.clone()));
    }

    /// Keeps `cache` unless another thread has come further than `index`.
    pub(crate) fn offer(&self, index: u64, cache: &C) {
        self.0.with(|newest| {
            if newest.0 <= index {
                *newest = (index, cache.clone());
            }
        });
    }
}
