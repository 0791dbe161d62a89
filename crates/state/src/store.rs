//! Where a key's index lives.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::convert::Infallible;
use core::ops::Range;

use crate::shared::Shared;

/// Durable storage for the index of one key: a file, a counter in hardware, a row in a database.
///
/// A key is exactly as safe as its store's promise never to give out an index twice, whatever
/// crashes and however many signers ask at once. Skipping indices is always safe. To keep the
/// secret beside a store of your own, see `hazmat::export_secret` in the scheme's crate.
///
/// A [`Signer`](crate::Signer) refuses an index that its store has given it before. It knows
/// nothing of other signers, so this shows a broken store up and does not make one safe.
///
/// Dropping a signer may call [`save_cache`](Self::save_cache), so do not drop one while you hold
/// a lock that the store needs. A reference, `Box` or `Arc` to a store is a store too, as is
/// `Box<dyn Store<Error = E>>`.
///
/// ```
/// use std::{io, ops::Range};
///
/// # struct Chip;
/// # impl Chip {
/// #     fn read(&self) -> io::Result<u64> { Ok(0) }
/// #     fn add_and_return_old(&self, _: u64) -> io::Result<u64> { Ok(0) }
/// # }
/// /// A counter that its chip only ever raises, atomically.
/// struct Counter { chip: Chip, end: u64 }
///
/// impl tatu_state::Store for Counter {
///     type Error = io::Error;
///
///     fn unused(&self) -> io::Result<Range<u64>> {
///         Ok(self.chip.read()?..self.end)
///     }
///
///     fn reserve(&self, count: u64) -> io::Result<Range<u64>> {
///         // Asking for no more than is left keeps the counter from wrapping round.
///         let count = count.min(self.end.saturating_sub(self.chip.read()?));
///         let first = self.chip.add_and_return_old(count)?;
///         Ok(first..self.end.min(first + count))
///     }
/// }
/// ```
pub trait Store {
    /// Why the store refused or failed.
    type Error: core::error::Error + Send + Sync + 'static;

    /// The indices that are left. This is only a hint for preparing trees, and spends nothing.
    fn unused(&self) -> Result<Range<u64>, Self::Error>;

    /// Takes the next `count` indices: fewer if fewer are left, and none from an exhausted key.
    /// They must be marked as used, irrevocably, before this returns.
    fn reserve(&self, count: u64) -> Result<Range<u64>, Self::Error>;

    /// Notes that a message with this SHA-256 was signed at `index`. It is called before the
    /// signature is released, and an error withholds it.
    fn record(&self, index: u64, sha256: &[u8; 32]) -> Result<(), Self::Error> {
        let _ = (index, sha256);
        Ok(())
    }

    /// What [`save_cache`](Self::save_cache) was last given, if that is at hand. The bytes are
    /// public, and the signer authenticates them, so they need no care.
    fn load_cache(&self) -> Option<Vec<u8>> {
        None
    }

    /// Keeps tree nodes that spare the next signer from rebuilding them. It may fail in silence.
    fn save_cache(&self, bytes: &[u8]) {
        let _ = bytes;
    }
}

macro_rules! forward_store {
    ($($pointer:ty),+) => {$(
        impl<S: Store + ?Sized> Store for $pointer {
            type Error = S::Error;

            fn unused(&self) -> Result<Range<u64>, S::Error> {
                S::unused(self)
            }

            fn reserve(&self, count: u64) -> Result<Range<u64>, S::Error> {
                S::reserve(self, count)
            }

            fn record(&self, index: u64, sha256: &[u8; 32]) -> Result<(), S::Error> {
                S::record(self, index, sha256)
            }

            fn load_cache(&self) -> Option<Vec<u8>> {
                S::load_cache(self)
            }

            fn save_cache(&self, bytes: &[u8]) {
                S::save_cache(self, bytes);
            }
        }
    )+};
}

forward_store!(&S, Box<S>);
#[cfg(target_has_atomic = "ptr")]
forward_store!(alloc::sync::Arc<S>);

/// An index that is forgotten when the program ends: safe only for a key that is forgotten too.
///
/// ```
/// use tatu_state::{MemoryStore, Store};
///
/// assert_eq!(MemoryStore::new(0..3).reserve(5), Ok(0..3));
/// ```
#[derive(Debug)]
pub struct MemoryStore(Shared<Range<u64>>);

impl MemoryStore {
    /// A store that gives out `indices`.
    pub fn new(indices: Range<u64>) -> Self {
        Self(Shared::new(indices))
    }
}

impl Store for MemoryStore {
    type Error = Infallible;

    fn unused(&self) -> Result<Range<u64>, Infallible> {
        Ok(self.0.with(|unused| unused.clone()))
    }

    fn reserve(&self, count: u64) -> Result<Range<u64>, Infallible> {
        Ok(self.0.with(|unused| {
            let first = unused.start;
            unused.start += count.min(unused.end.saturating_sub(first));
            first..unused.start
        }))
    }
}
