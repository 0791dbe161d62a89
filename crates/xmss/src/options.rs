//! How trees are computed. No option changes a result.

use alloc::boxed::Box;
use core::fmt;
use core::ops::ControlFlow;

use tatu_simd_util::Backend;

use crate::Arc;
use crate::Error;

/// How threads share the work of a tree. With either, they share its Merkle levels too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Each thread computes whole leaves. This is the faster one.
    #[default]
    Ots,
    /// The threads work on one leaf at a time, sharing its chains and each level of its L-tree.
    Winternitz,
}

/// How far the tree that is being built has come. An XMSS^MT key reports each layer in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The leaves that are finished.
    pub done: u64,
    /// The leaves of the tree.
    pub total: u64,
}

type Callback = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// Backend, threads and progress reports. The default is the fastest backend, on the calling
/// thread, in silence.
///
/// ```
/// use std::ops::ControlFlow;
/// use tatu_xmss::{Error, Options, SigningKey};
///
/// let impatient = Options::new().progress(|_| ControlFlow::Break(()));
/// let key = SigningKey::generate("XMSS-SHA2_16_256".parse()?, &mut getrandom::SysRng, &impatient);
/// assert_eq!(key.unwrap_err(), Error::Cancelled);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) backend: Backend,
    pub(crate) strategy: Option<Strategy>,
    progress: Option<Arc<Callback>>,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses `backend` instead of the fastest one.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Uses the threads of the caller's rayon pool.
    ///
    /// A forked child must not use this: it inherits the pool without its threads, and would wait
    /// for them for ever.
    #[cfg(feature = "rayon")]
    pub fn parallel(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Calls `callback`, on the calling thread, as a whole tree is built. Returning
    /// [`ControlFlow::Break`] ends the work with [`Error::Cancelled`].
    pub fn progress(
        self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { progress: Some(Arc::from(Box::new(callback) as Box<Callback>)), ..self }
    }

    pub(crate) fn report(&self, done: u32, total: u32) -> Result<(), Error> {
        let progress = Progress { done: done.into(), total: total.into() };
        match &self.progress {
            Some(callback) if callback(progress).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// How many threads will share the work.
    pub(crate) fn threads(&self) -> usize {
        #[cfg(feature = "rayon")]
        if self.strategy.is_some() {
            return rayon::current_num_threads();
        }
        1
    }

    /// Calls `work(number, piece)` on consecutive pieces of `bytes`, on threads if they were asked for.
    pub(crate) fn for_each_piece(
        &self,
        bytes: &mut [u8],
        length: usize,
        work: impl Fn(usize, &mut [u8]) + Sync,
    ) {
        #[cfg(feature = "rayon")]
        if self.threads() > 1 && bytes.len() > length {
            use rayon::prelude::*;
            // One piece a job, so that an idle thread can always take the next.
            let pieces = bytes.par_chunks_mut(length).with_max_len(1);
            return pieces.enumerate().for_each(|(number, piece)| work(number, piece));
        }
        bytes.chunks_mut(length).enumerate().for_each(|(number, piece)| work(number, piece));
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Options");
        fields
            .field("backend", &self.backend)
            .field("strategy", &self.strategy)
            .finish_non_exhaustive()
    }
}
