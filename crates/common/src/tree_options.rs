//! The extra options of a stateful scheme, whose trees can take hours to build.

use alloc::boxed::Box;
use core::fmt;
use core::ops::ControlFlow;

use crate::{Arc, Options};

/// How threads share the leaves of a tree. With either strategy they also share the rows above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Each thread computes whole leaves. This is the faster strategy.
    #[default]
    Ots,
    /// The threads work on one leaf at a time, and share its chains and the hashes that join them.
    Winternitz,
}

/// How far the tree that is being built has come. A key with several layers reports each in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The leaves that are finished.
    pub done: u64,
    /// The leaves of the tree.
    pub total: u64,
}

type Callback = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// The extra settings of a stateful scheme: how threads share a tree, and who hears of its progress.
#[derive(Clone, Default)]
pub struct TreeBuilding {
    strategy: Strategy,
    progress: Option<Arc<Callback>>,
}

impl Options<TreeBuilding> {
    /// Shares the work among the threads of the caller's rayon pool.
    ///
    /// A forked child must not use this. It inherits the pool without its threads, and would wait
    /// for them for ever.
    #[cfg(feature = "rayon")]
    pub fn parallel(mut self, strategy: Strategy) -> Self {
        (self.executor, self.extra.strategy) = (self.executor.parallel(), strategy);
        self
    }

    /// Calls `callback`, on the calling thread, while a whole tree is built. If it returns
    /// [`ControlFlow::Break`], the work ends with the scheme's error `Cancelled`.
    pub fn progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.extra.progress = Some(Arc::from(Box::new(callback) as Box<Callback>));
        self
    }

    #[doc(hidden)]
    pub fn strategy(&self) -> Strategy {
        self.extra.strategy
    }

    pub(crate) fn report(&self, done: u32, total: u32) -> ControlFlow<()> {
        let progress = Progress { done: done.into(), total: total.into() };
        self.extra.progress.as_ref().map_or(ControlFlow::Continue(()), |report| report(progress))
    }
}

impl fmt::Debug for TreeBuilding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeBuilding").field("strategy", &self.strategy).finish_non_exhaustive()
    }
}
