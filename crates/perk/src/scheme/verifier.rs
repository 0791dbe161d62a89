//! Verification replays each round from its opening, and recomputes both challenges. All the data is
//! public, so this code is free to branch on it and to use it as an index.

use alloc::vec;

use tatu_common::Executor;
use tatu_simd_util::{Kernel, Simd};

use super::encoding::Proof;
use super::field::{self, Q};
use super::params::MAX_N;
use super::pipeline::{self, Afterwards};
use super::round::{Context, Round, Seeds};
use super::sponge::{Sponge, Tag};
use super::statement::Statement;
use super::{challenge, parties};

pub(super) struct Verifier<'a> {
    pub(super) context: Context<'a>,
    pub(super) executor: Executor,
    pub(super) statement: &'a Statement,
    pub(super) proof: &'a Proof<'a>,
}

impl Verifier<'_> {
    /// `prefix` has absorbed the salt, the message and the public key.
    pub(super) fn accepts(&self, prefix: Sponge) -> bool {
        let (Context { shape, backend, .. }, proof) = (self.context, self.proof);
        let coefficients = challenge::coefficients(shape, backend, proof.h1);
        let hidden = challenge::hidden_parties(shape, backend, proof.h2);
        // No hash covers party 0's permutation where it is hidden, so any other would verify too.
        let is_malleated = |(&hidden, permutation): (&usize, &[u8])| {
            hidden == 0 && !permutation.iter().copied().eq(0..shape.n as u8)
        };
        if hidden.iter().zip(proof.permutations.chunks_exact(shape.n)).any(is_malleated) {
            return false;
        }
        // Verify 6 and 7. The second hash takes h1 from the signature, so both run as the rounds go by.
        let (mut first, mut second) = (prefix.clone(), prefix.chain(proof.h1));
        pipeline::run(
            self.executor,
            coefficients.chunks_exact(shape.t).zip(hidden).enumerate(),
            |(number, (coefficients, hidden))| self.replay(number, coefficients, hidden),
            vec![
                &mut |round: &Round| second.absorb(round.outputs().as_flattened()),
                &mut |round: &Round| first.absorb(&round.commitments),
            ],
            Afterwards::Drop,
        );
        // Verify 8.
        Tag::FirstChallenge.digest(first).starts_with(proof.h1)
            && Tag::SecondChallenge.digest(second).starts_with(proof.h2)
    }

    /// Verify 5, for one round.
    fn replay(&self, number: usize, coefficients: &[u16], hidden: usize) -> Round {
        let (Context { shape, backend, .. }, n) = (self.context, self.context.shape.n);
        let opening = &self.proof.openings[number * shape.opening_len()..][..shape.opening_len()];
        let (hidden_commitment, siblings) = opening.split_at(shape.digest_len());
        let mut round = parties::expand(self.context, number, Seeds::AllBut { hidden, siblings });
        let first_permutation = &self.proof.permutations[number * n..][..n];
        round.permutations[..n].copy_from_slice(first_permutation);

        let mut vector = field::combine(coefficients, &self.statement.inputs);
        let hidden_output = &self.proof.vectors[number * n..][..n];
        backend.run(Forwards { round: &mut round, vector: &mut vector, hidden, hidden_output });
        round.join_outputs();

        // H · v = H · s_N - Σ κ_j y_j.
        let image = &mut [0; MAX_N][..shape.m];
        self.statement.multiply(backend, &vector, image);
        for (entry, known) in
            image.iter_mut().zip(field::combine(coefficients, &self.statement.outputs))
        {
            *entry = field::reduce((*entry + Q - known).into());
        }
        round.commit(self.context, first_permutation, image);
        round.commitment_mut(hidden).copy_from_slice(hidden_commitment);
        round
    }
}

/// Passes `vector` through the parties, replacing each mask with its party's output.
struct Forwards<'a> {
    round: &'a mut Round,
    vector: &'a mut [u16],
    hidden: usize,
    hidden_output: &'a [u16],
}

impl Kernel for Forwards<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let n = self.vector.len();
        // A byte cannot index past these, and their padding lets the sums run in whole vectors.
        let (mut vector, mut permuted) = ([0u16; 256], [0u16; 256]);
        vector[..n].copy_from_slice(self.vector);
        for party in 0..self.round.shape.parties {
            let (permutation, mask) = self.round.party_mut(party);
            if party == self.hidden {
                permuted[..n].copy_from_slice(self.hidden_output);
                mask.fill([0; 2]);
            } else {
                for (&position, &entry) in permutation[..n].iter().zip(&vector) {
                    permuted[usize::from(position)] = entry;
                }
            }
            for at in (0..n).step_by(32) {
                let (mask, permuted, vector) =
                    (&mut mask[at..][..32], &permuted[at..][..32], &mut vector[at..][..32]);
                for i in 0..32 {
                    let sum = permuted[i].wrapping_add(u16::from_le_bytes(mask[i]));
                    vector[i] = sum.min(sum.wrapping_sub(Q));
                    mask[i] = vector[i].to_le_bytes();
                }
            }
        }
        self.vector.copy_from_slice(&vector[..n]);
    }
}
