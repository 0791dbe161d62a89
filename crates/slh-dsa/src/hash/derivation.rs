//! The kernel that hashes secrets, and the interface through which signing uses the hash functions.

use core::ops::Range;

use tatu_simd_util::hash::{HashKernel, LaneHash};

use super::lanes::{Seeded, gather, scatter};
use super::{Function, Hashes, Suite};
use crate::address::{Head, Tail};

/// A request for secrets, each of which is then hashed `steps` times. WOTS+ takes 15 steps to the end
/// of a chain, and FORS one to a leaf.
pub(crate) struct Derivation<'a> {
    pub(crate) secret_seed: &'a [u8],
    /// For `PRF`.
    pub(crate) secret_head: Head,
    /// For `F`.
    pub(crate) step_head: Head,
    /// One for each secret. It serves its first step too.
    pub(crate) tails: &'a [Tail],
    pub(crate) steps: u8,
    pub(crate) trace: Option<Trace<'a>>,
}

/// Space for every value that some chains pass through.
pub(crate) struct Trace<'a> {
    /// Which of a derivation's tails.
    pub(crate) chains: Range<usize>,
    /// The values of all these chains before any step, then after one step, and so on.
    pub(crate) values: &'a mut [u8],
}

/// What key generation and signing need, on plain bytes, so that they are compiled once for all sets.
pub(crate) trait SigningHashes: Sync {
    /// Writes the last value of each of the derivation's chains.
    fn derive(&self, derivation: Derivation<'_>, ends: &mut [u8]);

    /// Applies `T_len` to the ends of the chains of each WOTS+ key pair.
    fn public_keys(&self, head: Head, tails: &[Tail], ends: &[u8], keys: &mut [u8]);

    /// Applies `H` to each pair of neighbours.
    fn parents(&self, head: Head, tails: &[Tail], children: &[u8], parents: &mut [u8]);

    /// One call of `T_l`.
    fn single(&self, head: Head, tail: Tail, input: &[u8], output: &mut [u8]);
}

impl<F: Function, H: Function, const N: usize> Suite<F, H, N> {
    /// This suite for a set whose WOTS+ key pairs have `LEN` chains.
    pub(crate) fn for_signing<const LEN: usize>(self) -> impl SigningHashes {
        OnBytes::<F, H, N, LEN>(self)
    }
}

struct OnBytes<F, H, const N: usize, const LEN: usize>(Suite<F, H, N>);

impl<F: Function, H: Function, const N: usize, const LEN: usize> SigningHashes
    for OnBytes<F, H, N, LEN>
{
    fn derive(&self, derivation: Derivation<'_>, ends: &mut [u8]) {
        let seeded = &self.0.f;
        F::in_lanes(seeded.backend, Derive { seeded, derivation, ends: ends.as_chunks_mut().0 });
    }

    fn public_keys(&self, head: Head, tails: &[Tail], ends: &[u8], keys: &mut [u8]) {
        let ends = ends.as_chunks().0.as_chunks::<LEN>().0;
        self.0.h.compress(head, tails, ends, keys.as_chunks_mut().0);
    }

    fn parents(&self, head: Head, tails: &[Tail], children: &[u8], parents: &mut [u8]) {
        let pairs = children.as_chunks().0.as_chunks().0;
        self.0.parents(head, tails, pairs, parents.as_chunks_mut().0);
    }

    fn single(&self, head: Head, tail: Tail, input: &[u8], output: &mut [u8]) {
        output.copy_from_slice(&self.0.single(head, tail, input.as_chunks().0));
    }
}

impl Trace<'_> {
    /// Records those of the chains from `first` on that are wanted, after `steps` steps.
    #[inline(always)]
    fn record<H: LaneHash, const N: usize>(
        &mut self,
        hash: H,
        first: usize,
        steps: u8,
        values: &H::Piece,
    ) {
        let Range { start, end } = self.chains;
        let row = &mut self.values.as_chunks_mut::<N>().0[usize::from(steps) * (end - start)..];
        for chain in start.max(first)..end.min(first + H::LANES) {
            hash.get_lane(values, chain - first, &mut row[chain - start]);
        }
    }
}

struct Derive<'a, 'b, F, const N: usize> {
    seeded: &'a Seeded<F, N>,
    derivation: Derivation<'b>,
    ends: &'a mut [[u8; N]],
}

impl<F: Function, const N: usize> HashKernel for Derive<'_, '_, F, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let Derivation { secret_seed, secret_head, step_head, tails, steps, mut trace } =
            self.derivation;
        let secret_seed = hash.splat(&secret_seed[..N]);
        let secret_prefix = self.seeded.prefix(hash, secret_head);
        let step_prefix = self.seeded.prefix(hash, step_head);
        for (batch, ends) in self.ends.chunks_mut(H::LANES).enumerate() {
            let (first, mut lane_tails) = (batch * H::LANES, hash.splat(&[]));
            gather(hash, &tails[first..], &mut lane_tails);
            let mut values =
                Seeded::<F, N>::of_value(hash, &secret_prefix, &lane_tails, &secret_seed);
            for taken in 0..steps + 1 {
                if let Some(trace) = &mut trace {
                    trace.record::<H, N>(hash, first, taken, &values);
                }
                if taken < steps {
                    Seeded::<F, N>::step(hash, &step_prefix, &mut lane_tails, &mut values);
                }
            }
            scatter(hash, &values, ends);
        }
    }
}
