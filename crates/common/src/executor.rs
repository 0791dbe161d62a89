//! Running independent jobs on the calling thread or in the caller's rayon pool.

use crate::guard::Guard;

/// Says where work runs. The default is the calling thread. Results never depend on it.
///
/// ```
/// let executor = tatu_common::Executor::new().parallel();
/// assert_ne!(executor, tatu_common::Executor::new());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Executor {
    #[cfg(feature = "rayon")]
    is_parallel: bool,
}

impl Executor {
    /// Runs work on the calling thread.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shares work among the threads of the caller's rayon pool.
    #[cfg(feature = "rayon")]
    pub fn parallel(self) -> Self {
        Self { is_parallel: true }
    }

    /// How many threads will share the work.
    #[doc(hidden)]
    #[inline]
    pub fn threads(self) -> usize {
        #[cfg(feature = "rayon")]
        if self.is_parallel {
            return rayon_core::current_num_threads();
        }
        1
    }

    /// Calls `work` on every job. Threads take one job at a time, in order, so put the longest first.
    ///
    /// Each thread of the pool works inside `guard`. Where there is only one thread or one job, the
    /// calling thread does the work, and must be inside a guard of its own if it handles secrets.
    ///
    /// ```
    /// use tatu_common::{Executor, guard};
    ///
    /// let mut squares = [1, 2, 3];
    /// Executor::new().parallel().for_each(guard::PUBLIC, &mut squares, |number| *number *= *number);
    /// assert_eq!(squares, [1, 4, 9]);
    /// ```
    #[doc(hidden)]
    #[inline]
    pub fn for_each<const BYTES: usize, Job>(
        self,
        #[cfg_attr(not(feature = "rayon"), expect(unused_variables))] guard: Guard<BYTES>,
        jobs: impl IntoIterator<Item = Job, IntoIter: ExactSizeIterator + Send>,
        work: impl Fn(Job) + Sync,
    ) {
        let jobs = jobs.into_iter();
        #[cfg(feature = "rayon")]
        if jobs.len() > 1 && self.threads() > 1 {
            let (count, queue) = (jobs.len(), std::sync::Mutex::new(jobs));
            // The lock is poisoned only by a panic that is already on its way to the caller.
            let next = || queue.lock().ok()?.next();
            return self.run_workers(guard, count, &|| core::iter::from_fn(next).for_each(&work));
        }
        jobs.for_each(work);
    }

    /// Calls both functions, on two threads if there are two. They must not handle secrets.
    #[doc(hidden)]
    pub fn join(self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        #[cfg(feature = "rayon")]
        if self.threads() > 1 {
            rayon_core::join(first, second);
            return;
        }
        first();
        second();
    }

    /// Starts `worker` inside `guard` once for each thread, but at most `limit` times and at least
    /// once, and waits for all to return. Workers must not wait for each other, because a busy pool
    /// may run them one after another.
    #[cfg(feature = "rayon")]
    #[doc(hidden)]
    pub fn run_workers<const BYTES: usize>(
        self,
        guard: Guard<BYTES>,
        limit: usize,
        worker: &(dyn Fn() + Sync),
    ) {
        run_in_pool(self.threads().min(limit), &|| guard.run(worker));
    }
}

/// This is not generic, so that rayon's machinery is compiled once for all schemes.
#[cfg(feature = "rayon")]
fn run_in_pool(count: usize, worker: &(dyn Fn() + Sync)) {
    rayon_core::scope(|scope| {
        for _ in 1..count {
            scope.spawn(|_| worker());
        }
        worker();
    });
}
