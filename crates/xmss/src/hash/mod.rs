//! The keyed hash functions of RFC 8391, section 5.1, in batches.
//!
//! This is the only part of the crate that is compiled once per hash family and backend. The rest
//! works on plain bytes, `n` to a value, through [`Hasher`].

mod lanes;
mod stream;

use tatu_simd_util::Backend;
use tatu_simd_util::hash::{HashKernel, LaneHash, chains};

pub(crate) use stream::Stream;

use crate::address::Address;
use crate::params::Family;

/// The number that opens each kind of hash input.
#[derive(Clone, Copy)]
pub(crate) enum Domain {
    Chain = 0,
    Node = 1,
    Message = 2,
    Prf = 3,
    #[cfg(feature = "alloc")]
    PrfKeygen = 4,
}

impl Domain {
    /// The bytes that the number takes.
    const fn length(n: usize) -> usize {
        if n == 24 { 4 } else { n }
    }

    /// The number, in the first [`length`](Self::length) bytes.
    #[inline(always)]
    fn encode(self, n: usize) -> [u8; 64] {
        let mut bytes = [0; 64];
        bytes[Self::length(n) - 1] = self as u8;
        bytes
    }
}

/// A request to move one value along its chain.
pub(crate) type Walk = chains::Walk<Address>;

/// The hash functions under one public seed.
pub(crate) trait Hasher: Sync {
    /// The bytes in a value.
    fn n(&self) -> usize;

    /// How many calls cost no more than one.
    #[cfg(feature = "alloc")]
    fn lanes(&self) -> usize;

    /// Sets value `i` to `PRF(key(i), input(i))`.
    #[cfg(feature = "alloc")]
    fn prf<'k>(
        &self,
        key: &dyn Fn(usize) -> &'k [u8],
        input: &dyn Fn(usize) -> [u8; 32],
        values: &mut [u8],
    );

    /// Sets value `i` to `PRF_keygen(key, public seed ‖ address(i))`.
    #[cfg(feature = "alloc")]
    fn prf_keygen(&self, key: &[u8], address: &dyn Fn(usize) -> Address, values: &mut [u8]);

    /// Applies `F` as the walks ask. A lane that ends one takes the next, so put long walks first.
    fn walk(&self, walks: &mut dyn Iterator<Item = Walk>, values: &mut [u8]);

    /// Applies `H` to one row of each of `trees` interleaved trees, in place.
    ///
    /// Node `position` of tree `tree` is value `position * trees + tree`, before and after, and
    /// `address(tree, position)` belongs to that parent. An unpaired last node is left alone.
    fn pair_up(&self, trees: usize, address: &dyn Fn(usize, usize) -> Address, nodes: &mut [u8]);
}

/// Calls `work` with a hasher that lives on the stack.
pub(crate) fn with_hasher<R>(
    backend: Backend,
    family: Family,
    public_seed: &[u8],
    work: impl FnOnce(&dyn Hasher) -> R,
) -> R {
    // Erasing the closure's type keeps each family and backend from being compiled per caller.
    let (mut work, mut result) = (Some(work), None);
    dispatch(backend, family, public_seed, &mut |hasher| {
        result = work.take().map(|work| work(hasher))
    });
    result.expect("every backend runs its kernel")
}

type Work<'a> = &'a mut dyn FnMut(&dyn Hasher);

fn dispatch(backend: Backend, family: Family, seed: &[u8], work: Work<'_>) {
    match family {
        Family::Sha256N24 => backend.sha256(Launch::<24> { family, seed, work }),
        Family::Sha256N32 => backend.sha256(Launch::<32> { family, seed, work }),
        Family::Sha512N64 => backend.sha512(Launch::<64> { family, seed, work }),
        Family::Shake128N32 => backend.shake128(Launch::<32> { family, seed, work }),
        Family::Shake256N24 => backend.shake256(Launch::<24> { family, seed, work }),
        Family::Shake256N32 => backend.shake256(Launch::<32> { family, seed, work }),
        Family::Shake256N64 => backend.shake256(Launch::<64> { family, seed, work }),
    }
}

struct Launch<'a, const N: usize> {
    family: Family,
    seed: &'a [u8],
    work: Work<'a>,
}

impl<const N: usize> HashKernel for Launch<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        (self.work)(&lanes::Lanes::<H, N>::new(hash, self.family, self.seed));
    }
}
