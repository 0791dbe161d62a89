//! Many operations at once: key generation, ECDH, and ECDSA signing and verifying.
//!
//! Each item gets its own result, which equals that of the single call, and a bad item changes no
//! other. Where a call takes `keys`, give one key for all items or one for each.
//!
//! ```
//! use tatu_ecc::batch::{self, Options};
//! use tatu_ecc::{Error, P256, ecdsa::SigningKey};
//!
//! let keys: Vec<SigningKey<P256>> = batch::generate(3, &mut getrandom::SysRng, Options::new())?;
//! let signatures = batch::sign(&keys, &["one", "two", "three"], Options::new())?;
//!
//! let public = Vec::from_iter(keys.iter().map(SigningKey::public_key));
//! let verdicts = batch::verify(&public, &["one", "2", "three"], &signatures, Options::new())?;
//! assert_eq!(*verdicts, [Ok(()), Err(Error::InvalidSignature), Ok(())]);
//! assert_eq!(verdicts.all(), Err(Error::InvalidSignature));
//! # Ok::<(), Error>(())
//! ```
//!
//! A batch may have any length. On P-256, P-384 and P-521 its items share their inversions, and
//! with AVX2 or AVX-512 each vector lane computes another item. Items that would leave a vector too
//! empty are done one by one. The other curves give the same results, at about the speed of a loop.
//! A batch of one item has nothing to share, so it is the single call.
//!
//! Which way an item goes depends on lengths, and on which public keys are prepared. Operations on
//! secrets are constant-time, and wipe their stack and work space. That space is less than 1 MiB a
//! thread, however long the batch is.

mod agreement;
mod products;
mod signing;
mod verifying;

use core::borrow::Borrow;

pub use agreement::{agree, generate};
pub use signing::{sign, sign_hashes, sign_with_rng};
use tatu_common::guard::{Guard, prime_curve_depth};
pub use verifying::{Verdicts, verify, verify_hashes};

use crate::Error;

/// Which instructions and threads do a batch's work. No option changes a result. A batch of one item
/// is the single call, and chooses its instructions as that call does.
///
/// The default is the fastest backend, on the calling thread. With the feature `rayon`,
/// `Options::new().parallel()` shares the items among the threads of the caller's pool. The
/// [module's page](self) has an example.
pub type Options = tatu_common::Options;

/// How many items share an inversion, and go to a thread at once.
const CHUNK_LEN: usize = 64;

/// The guard of the pool's threads while they work on secrets. It is deep enough for every curve, as
/// SS-1536 has the largest elements.
const FOR_ANY_CURVE: Guard<{ prime_curve_depth(1536 / 8) }> = Guard;

/// Calls `work` with consecutive chunks of `results`, each with the index of its first item. The pool's
/// threads work inside `guard`, and the calling thread needs a guard of its own.
fn for_each_chunk<const BYTES: usize, T: Send>(
    options: Options,
    guard: Guard<BYTES>,
    results: &mut [T],
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    // A short batch is cut finer, into whole vectors, so that every thread gets a part.
    let share = results.len().div_ceil(options.executor.threads());
    let length = share.next_multiple_of(8).clamp(8, CHUNK_LEN);
    let chunks = results.chunks_mut(length).enumerate();
    options.executor.for_each(guard, chunks, |(number, chunk)| work(number * length, chunk));
}

/// Checks that `keys` has one key, or one for each of `count` items, and gives each item's key.
fn key_of<'a, K: 'a>(
    keys: &'a [impl Borrow<K> + Sync],
    count: usize,
) -> Result<impl Fn(usize) -> &'a K + Sync, Error> {
    if keys.len() != 1 {
        same_length(keys.len(), count)?;
    }
    Ok(move |index: usize| keys[index.min(keys.len() - 1)].borrow())
}

fn same_length(left: usize, right: usize) -> Result<(), Error> {
    if left == right { Ok(()) } else { Err(Error::BatchLengths { left, right }) }
}
