//! The keyed hash functions of RFC 8391, section 5.1, in batches.
//!
//! This is the only part of the crate that is compiled once per hash family and backend. The rest of
//! the crate calls it through [`Hasher`], and sees each hash value as `n` plain bytes.

mod lanes;
mod serial;
mod stream;

use core::marker::PhantomData;
use core::num::NonZeroUsize;

use tatu_common::chains;
use tatu_simd_util::Backend;
use tatu_simd_util::hash::stream::Function;
#[cfg(feature = "alloc")]
use tatu_simd_util::hash::stream::{Sha256, Sha512, Shake128, Shake256};
use tatu_simd_util::hash::{HashKernel, LaneHash};

pub(crate) use serial::Serial;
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
    #[inline(always)]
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

/// The hash functions under one public seed. Those added here are for signing.
pub(crate) trait Hasher: PublicHasher + Sync {
    /// The bytes in a value.
    #[cfg(feature = "alloc")]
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
}

/// The hash functions that verifying needs, under one public seed.
pub(crate) trait PublicHasher {
    /// Applies `F` as the walks ask. A lane that ends one takes the next, so put long walks first.
    fn walk(&self, walks: &mut dyn FnMut() -> Option<Walk>, values: &mut [u8]);

    /// Applies `H` to one row of each of `trees` interleaved trees, in place.
    ///
    /// Node `position` of tree `tree` is value `position * trees + tree`, before and after, and
    /// `address(tree, position)` belongs to that parent. An unpaired last node is left alone.
    fn pair_up(
        &self,
        trees: NonZeroUsize,
        address: &dyn Fn(usize, usize) -> Address,
        nodes: &mut [u8],
    );
}

/// The arguments of [`PublicHasher::pair_up`]. A parent's slot is never above its children's, so
/// parents that are computed in order overwrite only nodes that have been used.
struct Row<'a, const N: usize> {
    trees: NonZeroUsize,
    address: &'a dyn Fn(usize, usize) -> Address,
    nodes: &'a mut [[u8; N]],
}

impl<const N: usize> Row<'_, N> {
    #[inline(always)]
    fn address(&self, parent: usize) -> Address {
        (self.address)(parent % self.trees, parent / self.trees)
    }

    /// `None` past the last parent.
    #[inline(always)]
    fn children(&self, parent: usize) -> Option<(&[u8; N], &[u8; N])> {
        let left = 2 * parent - parent % self.trees;
        Some((self.nodes.get(left)?, self.nodes.get(left + self.trees.get())?))
    }
}

/// For [`PublicHasher::pair_up`].
pub(crate) const ONE_TREE: NonZeroUsize = NonZeroUsize::MIN;

/// Calls `work` with a hasher that lives on the stack.
#[cfg(feature = "alloc")]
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

#[cfg(feature = "alloc")]
fn dispatch(backend: Backend, family: Family, seed: &[u8], work: Work<'_>) {
    macro_rules! launch {
        ($Function:ty, $n:literal) => {
            launch::<$Function, $n>(backend, family, seed.try_into().expect("n bytes"), work)
        };
    }
    match family {
        Family::Sha256N24 => launch!(Sha256, 24),
        Family::Sha256N32 => launch!(Sha256, 32),
        Family::Sha512N64 => launch!(Sha512, 64),
        Family::Shake128N32 => launch!(Shake128, 32),
        Family::Shake256N24 => launch!(Shake256, 24),
        Family::Shake256N32 => launch!(Shake256, 32),
        Family::Shake256N64 => launch!(Shake256, 64),
    }
}

/// Calls `work` with a hasher of the one family that has the function `F` and `N` bytes.
#[inline(always)]
pub(crate) fn launch<F: Function, const N: usize>(
    backend: Backend,
    family: Family,
    seed: &[u8; N],
    work: Work<'_>,
) {
    F::in_lanes(backend, Launch::<F, N> { function: PhantomData, family, seed, work });
}

struct Launch<'a, F, const N: usize> {
    function: PhantomData<F>,
    family: Family,
    seed: &'a [u8; N],
    work: Work<'a>,
}

impl<F: Function, const N: usize> HashKernel for Launch<'_, F, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        (self.work)(&lanes::Lanes::<H, F, N>::new(hash, self.family, self.seed));
    }
}
