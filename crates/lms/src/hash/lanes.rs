//! The kernels that walk chains, with one chain in each vector lane. They are the only part of the
//! crate that is compiled once for each hash family and backend.
//!
//! A step hashes an address, the step's number and a value. That is at most 55 bytes, so it takes one
//! compression of SHA-256. A chain's secret start is the same hash, of step 255 and the tree's seed.

use tatu_common::chains;
use tatu_simd_util::Backend;
use tatu_simd_util::hash::{CHAIN_PREFIX_LEN, HashKernel, LaneHash};

use super::{Address, address};
use crate::level::{Family, ID_LEN};

/// An address, the number of a step, and a zero that fills the last word.
pub(crate) type StepAddress = [u8; CHAIN_PREFIX_LEN + 1];

/// A request to move one value along its chain.
pub(crate) type Walk = chains::Walk<StepAddress>;

const STEP_AT: usize = size_of::<Address>();

/// The number of the step that derives a secret from a seed.
#[cfg(feature = "alloc")]
pub(crate) const DERIVE: u8 = 255;

#[inline(always)]
pub(crate) fn step_address(id: &[u8; ID_LEN], leaf: u32, chain: u16, step: u8) -> StepAddress {
    let mut bytes = [0; _];
    bytes[..STEP_AT].copy_from_slice(&address(id, leaf, chain));
    bytes[STEP_AT] = step;
    bytes
}

/// Runs the kernel `$Kernel<N>` with a family's hash and length.
macro_rules! launch {
    ($backend:expr, $family:expr, $Kernel:ident $fields:tt) => {
        match $family {
            Family::Sha256M32 => $backend.sha256($Kernel::<32> $fields),
            Family::Sha256M24 => $backend.sha256($Kernel::<24> $fields),
            Family::ShakeM32 => $backend.shake256($Kernel::<32> $fields),
            Family::ShakeM24 => $backend.shake256($Kernel::<24> $fields),
        }
    };
}

/// Moves `values` as the walks ask. A lane that ends one takes the next, so put long walks first.
pub(crate) fn walk(
    backend: Backend,
    family: Family,
    walks: &mut dyn FnMut() -> Option<Walk>,
    values: &mut [u8],
) {
    launch!(backend, family, Walks { walks, values });
}

struct Walks<'a, const N: usize> {
    walks: &'a mut dyn FnMut() -> Option<Walk>,
    values: &'a mut [u8],
}

impl<const N: usize> HashKernel for Walks<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        chains::walk::<H, _, N>(
            hash,
            core::iter::from_fn(self.walks),
            self.values.as_chunks_mut().0,
            #[inline(always)]
            |address, value, steps| hash.chain::<N>(address, value, steps),
        );
    }
}

#[cfg(feature = "alloc")]
pub(crate) use signing::one_time_keys;

#[cfg(feature = "alloc")]
mod signing {
    use super::*;
    use crate::hash::ONE_TIME_KEY;
    use crate::secret::TreeSecret;

    /// Computes the one-time public keys, `K`, of the leaves from `first` on. Each lane has a leaf, so
    /// the chains' ends go into `K`'s hash without leaving the lanes.
    pub(crate) fn one_time_keys(backend: Backend, tree: &TreeSecret, first: u32, keys: &mut [u8]) {
        launch!(backend, tree.level.family, OneTimeKeys { tree, first, keys });
    }

    struct OneTimeKeys<'a, const N: usize> {
        tree: &'a TreeSecret,
        first: u32,
        keys: &'a mut [u8],
    }

    impl<const N: usize> HashKernel for OneTimeKeys<'_, N> {
        type Output = ();

        #[inline(always)]
        fn run<H: LaneHash>(self, hash: H) {
            let TreeSecret { level, id, seed } = self.tree;
            let (seed, mut leaves) = (hash.splat(&seed[..N]), hash.splat(&[]));
            let mut first = self.first;
            for keys in self.keys.as_chunks_mut::<N>().0.chunks_mut(H::LANES) {
                for lane in 0..H::LANES {
                    hash.set_lane(&mut leaves, lane, &step_address(id, first + lane as u32, 0, 0));
                }
                let (mut key, tag) = (hash.start(), step_address(&[0; _], 0, ONE_TIME_KEY, 0));
                hash.absorb(&mut key, 0, &hash.xor(&leaves, &hash.splat(&tag)), STEP_AT);
                for chain in 0..level.chains() {
                    let mut value = seed;
                    for (first_step, steps) in [(DERIVE, 1), (0, level.steps())] {
                        let start = step_address(&[0; _], 0, chain as u16, first_step);
                        hash.chain::<N>(
                            &mut hash.xor(&leaves, &hash.splat(&start)),
                            &mut value,
                            steps,
                        );
                    }
                    hash.absorb(&mut key, STEP_AT + chain * N, &value, N);
                }
                let digests = hash.finish(&mut key, STEP_AT + level.chains() * N);
                for lane in 0..keys.len() {
                    hash.get_lane(&digests, lane, &mut keys[lane]);
                }
                first += H::LANES as u32;
            }
        }
    }
}
