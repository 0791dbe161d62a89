//! The prover's two passes through the parties of a round. The first computes `π_1` and `v` for Sign
//! 5, and the second serves Sign 8.
//!
//! Party `i` maps `s` to `p_i[s] + v_i`. That map is a scatter, which no instruction can do within
//! registers. Its inverse, `s'[k] = (s - v_i)[p_i[k]]`, is a table lookup, which a byte shuffle can
//! do. So both passes run backwards, starting from the last party. On a backend without shuffles,
//! each lookup is done with two sorts.

use tatu_simd_util::Backend;
use tatu_simd_util::bytes::{Bytes, Shuffle, ShuffleKernel, TABLE_LEN};

use super::field::{Q, reduce};
use super::params::MAX_N;
use super::permutation::{self, Permutation};
use super::round::Round;

/// The first `n` entries are in use.
pub(super) type Entries = [u16; MAX_N];

/// Sums up parties 1 and later. Returns their product `p_(N-1) ∘ … ∘ p_1`, and the vector that this
/// product turns into `v`: the last party's output if the first is given zeros.
pub(super) fn fold(backend: Backend, round: &mut Round) -> (Permutation, Entries) {
    let (product, negated) = run_backwards::<3>(backend, round, &[0; MAX_N]);
    let first_mask = round.party_mut(0).1;
    let mut sum = [0; MAX_N];
    for (sum, (mask, negated)) in sum.iter_mut().zip(first_mask.iter().zip(negated)) {
        *sum = subtract(u16::from_le_bytes(*mask), negated);
    }
    (product, sum)
}

/// Replaces each party's mask with its output, given the last party's output.
pub(super) fn unwind(backend: Backend, round: &mut Round, last_output: &Entries) {
    let first_output = run_backwards::<2>(backend, round, last_output).1;
    for (bytes, entry) in round.party_mut(0).1.iter_mut().zip(first_output) {
        *bytes = entry.to_le_bytes();
    }
}

fn subtract(a: u16, b: u16) -> u16 {
    reduce(u32::from(a).wrapping_add(Q.into()).wrapping_sub(b.into()))
}

/// Undoes the parties from the last down to party 1, and returns their product and that party's
/// input. A vector takes two byte planes. With a third the product is computed; without it, each
/// mask is replaced with its party's output.
fn run_backwards<const PLANES: usize>(
    backend: Backend,
    round: &mut Round,
    output: &Entries,
) -> (Permutation, Entries) {
    let pass = Backwards::<PLANES> { round, output };
    backend.run_shuffles(pass).unwrap_or_else(|pass| pass.by_sorting(backend))
}

struct Backwards<'a, const PLANES: usize> {
    round: &'a mut Round,
    output: &'a Entries,
}

impl<const PLANES: usize> Backwards<'_, PLANES> {
    fn by_sorting(self, backend: Backend) -> (Permutation, Entries) {
        let (n, mut vector) = (self.round.shape.n, *self.output);
        let mut product: Permutation = core::array::from_fn(|i| i as u8);
        for party in (1..self.round.shape.parties).rev() {
            let (permutation, mask) = self.round.party_mut(party);
            let inverse = permutation::invert(backend, &permutation[..n]);
            let both = permutation::scatter(backend, &inverse[..n], |i| {
                u32::from(product[i]) << 16
                    | u32::from(subtract(vector[i], u16::from_le_bytes(mask[i])))
            });
            if PLANES == 2 {
                mask[..n].copy_from_slice(&vector.map(u16::to_le_bytes)[..n]);
            }
            (product, vector) = (both.map(|word| (word >> 16) as u8), both.map(|word| word as u16));
        }
        (product, vector)
    }
}

impl<const PLANES: usize> ShuffleKernel for Backwards<'_, PLANES> {
    type Output = (Permutation, Entries);

    #[inline(always)]
    fn run<S: Shuffle>(self, simd: S) -> Self::Output {
        let (n, width, q) = (self.round.shape.n, S::Bytes::LEN, S::Bytes::splat_u16(simd, Q));
        let mut vector = [[0; 2]; TABLE_LEN];
        vector[..MAX_N].copy_from_slice(&self.output.map(u16::to_le_bytes));
        let mut product: [u8; TABLE_LEN] = core::array::from_fn(|i| i as u8);
        let mut planes = [[0; TABLE_LEN]; PLANES];
        for party in (1..self.round.shape.parties).rev() {
            let (permutation, mask) = self.round.party_mut(party);
            for at in (0..n).step_by(width) {
                let mut differences = [q; 2];
                for half in 0..2 {
                    let mask = mask[at + half * width / 2..].as_flattened_mut();
                    let output =
                        S::Bytes::load(simd, vector[at + half * width / 2..].as_flattened());
                    // If this borrows it is huge, and its sum with Q is the lesser.
                    let difference = output.sub_u16(S::Bytes::load(simd, mask));
                    differences[half] = difference.min_u16(difference.add_u16(q));
                    if PLANES == 2 {
                        output.store(mask);
                    }
                }
                let [low, high] = differences[0].unzip(differences[1]);
                low.store(&mut planes[0][at..]);
                high.store(&mut planes[1][at..]);
                if let Some(third) = planes.get_mut(2) {
                    S::Bytes::load(simd, &product[at..]).store(&mut third[at..]);
                }
            }
            for at in (0..n).step_by(width) {
                let found = S::Bytes::load(simd, &permutation[at..]).lookup(&planes, n);
                let [first, second] = found[0].zip(found[1]);
                first.store(vector[at..].as_flattened_mut());
                second.store(vector[at + width / 2..].as_flattened_mut());
                if let Some(third) = found.get(2) {
                    third.store(&mut product[at..]);
                }
            }
        }
        (
            core::array::from_fn(|i| product[i]),
            core::array::from_fn(|i| u16::from_le_bytes(vector[i])),
        )
    }
}
