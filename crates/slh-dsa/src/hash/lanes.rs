//! The kernels that hash public values, with one hash in each vector lane.

use core::iter;
use core::marker::PhantomData;

use tatu_common::chains;
use tatu_simd_util::Backend;
use tatu_simd_util::hash::{HashKernel, LaneHash};

use super::{Function, Walk};
use crate::address::{Head, NEXT_STEP, TAIL_LEN, Tail};

/// The bytes that a piece of any hash holds.
const PIECE_LEN: usize = 32;

/// A hash function that has taken in the public seed.
pub(super) struct Seeded<F, const N: usize> {
    pub(super) backend: Backend,
    suspended: [u8; 64],
    function: PhantomData<F>,
}

impl<F: Function, const N: usize> Seeded<F, N> {
    /// The bytes of the padded seed.
    pub(super) const LEN: usize = N.next_multiple_of(F::SEED_BLOCK);
    /// SHA-2's state has half a block's bytes, and SHAKE's is the seed itself.
    const SUSPENDED_LEN: usize = if F::SEED_BLOCK > N { F::SEED_BLOCK / 2 } else { N };
    const TAIL_AT: usize = Self::LEN + size_of::<F::Head>();
    const INPUT_AT: usize = Self::TAIL_AT + TAIL_LEN;

    pub(super) fn new(backend: Backend, public_seed: &[u8; N]) -> Self {
        let mut seeded = Self { backend, suspended: [0; 64], function: PhantomData };
        F::in_lanes(backend, Seed { public_seed, seeded: &mut seeded });
        seeded
    }

    pub(super) fn walk(
        &self,
        head: Head,
        walks: &mut dyn FnMut() -> Option<Walk>,
        values: &mut [[u8; N]],
    ) {
        F::in_lanes(self.backend, Walks { seeded: self, head, walks, values });
    }

    /// Hashes each input of `VALUES` values under its tail.
    pub(super) fn compress<const VALUES: usize>(
        &self,
        head: Head,
        tails: &[Tail],
        inputs: &[[[u8; N]; VALUES]],
        outputs: &mut [[u8; N]],
    ) {
        F::in_lanes(self.backend, Compress { seeded: self, head, tails, inputs, outputs });
    }

    /// A state that has absorbed all that the lanes share.
    #[inline(always)]
    pub(super) fn prefix<H: LaneHash>(&self, hash: H, head: Head) -> H::State {
        let mut state = hash.resume(&hash.splat(&self.suspended[..Self::SUSPENDED_LEN]));
        let head = hash.splat(F::encode(head).as_ref());
        hash.absorb(&mut state, Self::LEN, &head, size_of::<F::Head>());
        state
    }

    /// A copy of `prefix` that waits for its input.
    #[inline(always)]
    fn addressed<H: LaneHash>(hash: H, prefix: &H::State, tails: &H::Piece) -> H::State {
        let mut state = hash.fork(prefix, Self::TAIL_AT);
        hash.absorb(&mut state, Self::TAIL_AT, tails, TAIL_LEN);
        state
    }

    /// `F` or `PRF`, on values that stay in the lanes' layout.
    #[inline(always)]
    pub(super) fn of_value<H: LaneHash>(
        hash: H,
        prefix: &H::State,
        tails: &H::Piece,
        values: &H::Piece,
    ) -> H::Piece {
        let mut state = Self::addressed(hash, prefix, tails);
        hash.absorb(&mut state, Self::INPUT_AT, values, N);
        hash.finish(&mut state, Self::INPUT_AT + N)
    }

    /// One turn of the loop of algorithm 5, `chain`.
    #[inline(always)]
    pub(super) fn step<H: LaneHash>(
        hash: H,
        prefix: &H::State,
        tails: &mut H::Piece,
        values: &mut H::Piece,
    ) {
        *values = Self::of_value(hash, prefix, tails, values);
        *tails = hash.add(tails, &hash.splat(&NEXT_STEP));
    }
}

/// Puts one tail in each of the first lanes of `piece`.
#[inline(always)]
pub(super) fn gather<H: LaneHash>(hash: H, tails: &[Tail], piece: &mut H::Piece) {
    for lane in 0..tails.len().min(H::LANES) {
        hash.set_lane(piece, lane, &tails[lane]);
    }
}

/// Reads one value from each of the first lanes of `piece`.
#[inline(always)]
pub(super) fn scatter<H: LaneHash, const N: usize>(
    hash: H,
    piece: &H::Piece,
    values: &mut [[u8; N]],
) {
    for lane in 0..values.len().min(H::LANES) {
        hash.get_lane(piece, lane, &mut values[lane]);
    }
}

struct Seed<'a, F, const N: usize> {
    public_seed: &'a [u8; N],
    seeded: &'a mut Seeded<F, N>,
}

impl<F: Function, const N: usize> HashKernel for Seed<'_, F, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let (mut state, length) = (hash.start(), Seeded::<F, N>::SUSPENDED_LEN);
        hash.absorb(&mut state, 0, &hash.splat(self.public_seed), length);
        hash.absorb(&mut state, length, &hash.splat(&[]), Seeded::<F, N>::LEN - length);
        hash.get_lane(&hash.suspend(&state), 0, &mut self.seeded.suspended[..length]);
    }
}

struct Walks<'a, F, const N: usize> {
    seeded: &'a Seeded<F, N>,
    head: Head,
    walks: &'a mut dyn FnMut() -> Option<Walk>,
    values: &'a mut [[u8; N]],
}

impl<F: Function, const N: usize> HashKernel for Walks<'_, F, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let prefix = self.seeded.prefix(hash, self.head);
        chains::walk(
            hash,
            iter::from_fn(self.walks),
            self.values,
            #[inline(always)]
            |tails, values, steps| {
                for _ in 0..steps {
                    Seeded::<F, N>::step(hash, &prefix, tails, values);
                }
            },
        );
    }
}

struct Compress<'a, F, const N: usize, const VALUES: usize> {
    seeded: &'a Seeded<F, N>,
    head: Head,
    tails: &'a [Tail],
    inputs: &'a [[[u8; N]; VALUES]],
    outputs: &'a mut [[u8; N]],
}

impl<F: Function, const N: usize, const VALUES: usize> Compress<'_, F, N, VALUES> {
    /// The inputs lie in memory, where they can be cut anywhere. After this many bytes the hash is at
    /// the start of a word, so that the rest needs no shifting.
    const FIRST_CUT: usize = PIECE_LEN - Seeded::<F, N>::INPUT_AT % PIECE_LEN;
    const WHOLE_PIECES: usize = (VALUES * N - Self::FIRST_CUT) / PIECE_LEN;
    const LAST_CUT: usize = Self::FIRST_CUT + Self::WHOLE_PIECES * PIECE_LEN;

    /// Absorbs `length` bytes of each input, from byte `at` on, by way of `piece`.
    #[inline(always)]
    fn absorb<H: LaneHash>(
        hash: H,
        (state, piece): (&mut H::State, &mut H::Piece),
        inputs: &[[[u8; N]; VALUES]],
        at: usize,
        length: usize,
    ) {
        for lane in 0..inputs.len().min(H::LANES) {
            hash.set_lane(piece, lane, &inputs[lane].as_flattened()[at..][..length]);
        }
        hash.absorb(state, Seeded::<F, N>::INPUT_AT + at, piece, length);
    }
}

impl<F: Function, const N: usize, const VALUES: usize> HashKernel for Compress<'_, F, N, VALUES> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let (prefix, mut piece) = (self.seeded.prefix(hash, self.head), hash.splat(&[]));
        let (mut tails, mut inputs) = (self.tails.chunks(H::LANES), self.inputs.chunks(H::LANES));
        for outputs in self.outputs.chunks_mut(H::LANES) {
            let (Some(tails), Some(inputs)) = (tails.next(), inputs.next()) else { return };
            gather(hash, tails, &mut piece);
            let mut state = Seeded::<F, N>::addressed(hash, &prefix, &piece);
            Self::absorb(hash, (&mut state, &mut piece), inputs, 0, Self::FIRST_CUT);
            for whole in 0..Self::WHOLE_PIECES {
                let at = Self::FIRST_CUT + whole * PIECE_LEN;
                Self::absorb(hash, (&mut state, &mut piece), inputs, at, PIECE_LEN);
            }
            let rest = VALUES * N - Self::LAST_CUT;
            Self::absorb(hash, (&mut state, &mut piece), inputs, Self::LAST_CUT, rest);
            scatter(hash, &hash.finish(&mut state, Seeded::<F, N>::INPUT_AT + VALUES * N), outputs);
        }
    }
}
