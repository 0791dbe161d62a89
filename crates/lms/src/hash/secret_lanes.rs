//! The kernels that begin at the secret starts of chains. A start has the form of a chain's step: it is
//! the hash of the step number 255 and the tree's seed.

use tatu_simd_util::Backend;
use tatu_simd_util::hash::{HashKernel, LaneHash};

use super::lanes::{launch, step_address};
use super::{Address, ONE_TIME_KEY};
use crate::level::Family;
use crate::secret::{DERIVE, TreeSecret};

/// The value of each lane's chain after so many `steps` from its start. `chains` has their addresses at step 0.
#[inline(always)]
fn from_start<H: LaneHash, const N: usize>(
    hash: H,
    chains: &H::Piece,
    seed: &H::Piece,
    steps: u8,
) -> H::Piece {
    let mut value = *seed;
    for (first, steps) in [(DERIVE, 1), (0, steps)] {
        if steps > 0 {
            let mut address = hash.xor(chains, &hash.splat(&step_address(&[0; _], 0, 0, first)));
            hash.chain::<N>(&mut address, &mut value, steps);
        }
    }
    value
}

/// Sets `values` to those of one leaf's chains, from the chain `first` on, after so many `steps`.
pub(crate) fn chain_values(
    backend: Backend,
    tree: &TreeSecret,
    (leaf, first): (u32, usize),
    steps: u8,
    values: &mut [u8],
) {
    launch!(backend, tree.level.family, ChainValues { tree, leaf, first, steps, values });
}

struct ChainValues<'a, const N: usize> {
    tree: &'a TreeSecret,
    leaf: u32,
    first: usize,
    steps: u8,
    values: &'a mut [u8],
}

impl<const N: usize> HashKernel for ChainValues<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let (seed, mut lanes) = (hash.splat(&self.tree.seed[..N]), hash.splat(&[]));
        for lane in 0..H::LANES {
            hash.set_lane(
                &mut lanes,
                lane,
                &step_address(&self.tree.id, self.leaf, lane as u16, 0),
            );
        }
        let mut first = self.first;
        // With `first` a multiple of the number of lanes, XORing it adds it to each lane's number.
        debug_assert!(first.is_multiple_of(H::LANES));
        for values in self.values.as_chunks_mut::<N>().0.chunks_mut(H::LANES) {
            let chains = hash.xor(&lanes, &hash.splat(&step_address(&[0; _], 0, first as u16, 0)));
            let reached = from_start::<H, N>(hash, &chains, &seed, self.steps);
            for lane in 0..values.len() {
                hash.get_lane(&reached, lane, &mut values[lane]);
            }
            first += H::LANES;
        }
    }
}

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
        const ENDS_AT: usize = size_of::<Address>();
        let TreeSecret { level, id, seed } = self.tree;
        let (seed, mut leaves) = (hash.splat(&seed[..N]), hash.splat(&[]));
        let mut first = self.first;
        for keys in self.keys.as_chunks_mut::<N>().0.chunks_mut(H::LANES) {
            for lane in 0..H::LANES {
                hash.set_lane(&mut leaves, lane, &step_address(id, first + lane as u32, 0, 0));
            }
            let (mut key, tag) = (hash.start(), step_address(&[0; _], 0, ONE_TIME_KEY, 0));
            hash.absorb(&mut key, 0, &hash.xor(&leaves, &hash.splat(&tag)), ENDS_AT);
            for chain in 0..level.chains() {
                let chains =
                    hash.xor(&leaves, &hash.splat(&step_address(&[0; _], 0, chain as u16, 0)));
                let ends = from_start::<H, N>(hash, &chains, &seed, level.steps());
                hash.absorb(&mut key, ENDS_AT + chain * N, &ends, N);
            }
            let digests = hash.finish(&mut key, ENDS_AT + level.chains() * N);
            for lane in 0..keys.len() {
                hash.get_lane(&digests, lane, &mut keys[lane]);
            }
            first += H::LANES as u32;
        }
    }
}
