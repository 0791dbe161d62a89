//! Signing: commit to every party, answer the first challenge, and open all parties but one.

use alloc::vec;
use alloc::vec::Vec;

use tatu_common::Executor;
use tatu_simd_util::valgrind::mark_public;
use tatu_simd_util::wiped::WipedBuffer;

use super::chain::{self, Entries};
use super::encoding::Proof;
use super::params::MAX_N;
use super::permutation::{self, Permutation};
use super::pipeline::{self, Afterwards};
use super::round::{Context, Round, Seeds};
use super::sponge::{Sponge, Tag};
use super::statement::Statement;
use super::{challenge, field, parties};

/// The secret permutation π.
pub(super) struct Witness<'a> {
    pub(super) permutation: &'a [u8],
    pub(super) inverse: &'a [u8],
}

pub(super) struct Prover<'a> {
    pub(super) context: Context<'a>,
    pub(super) executor: Executor,
    pub(super) statement: &'a Statement,
    pub(super) witness: Witness<'a>,
}

/// A round, and its parties' combined mask `v`.
type Committed = (Round, WipedBuffer<u16>);

impl Prover<'_> {
    /// `prefix` has absorbed the salt, the message and the public key.
    pub(super) fn prove(&self, master_seed: &[u8], prefix: Sponge) -> Vec<u8> {
        let Context { shape, backend, salt } = self.context;
        // Sign 4.
        let mut roots = WipedBuffer::zeroed(shape.rounds * shape.seed_len);
        Tag::Prg
            .stream(Sponge::new(backend, shape.xof()).chain(salt).chain(master_seed))
            .read(&mut roots);

        // Sign 5 and 6: the commitments, and their hash h1.
        let mut first = prefix.clone();
        let rounds = pipeline::run(
            self.executor,
            roots.chunks_exact(shape.seed_len).enumerate(),
            |(number, root)| self.commit(number, root),
            vec![&mut |committed: &Committed| first.absorb(&committed.0.commitments)],
            Afterwards::Keep,
        );
        let h1 = &Tag::FirstChallenge.digest(first)[..shape.digest_len()];

        // Sign 7 to 9: the first challenge, the responses to it, and their hash h2.
        let coefficients = challenge::coefficients(shape, backend, h1);
        let mut second = prefix.chain(h1);
        let mut rounds = pipeline::run(
            self.executor,
            rounds.into_iter().zip(coefficients.chunks_exact(shape.t)),
            |(committed, coefficients)| self.respond(committed, coefficients),
            vec![&mut |round: &Round| second.absorb(round.outputs().as_flattened())],
            Afterwards::Keep,
        );
        let h2 = &Tag::SecondChallenge.digest(second)[..shape.digest_len()];

        // Sign 10 to 12: the second challenge, and the openings that answer it.
        let mut openings = Vec::with_capacity(shape.rounds * shape.opening_len());
        let (mut vectors, mut permutations) = (Vec::new(), Vec::new());
        for (round, hidden) in rounds.iter_mut().zip(challenge::hidden_parties(shape, backend, h2))
        {
            openings.extend_from_slice(round.commitment_mut(hidden));
            for level in 1..=shape.depth() {
                openings.extend_from_slice(round.node(round.sibling(hidden, level)));
            }
            let output = &round.outputs()[hidden * shape.n..][..shape.n];
            vectors.extend(output.iter().map(|&entry| u16::from_le_bytes(entry)));
            match hidden {
                0 => permutations.extend(0..shape.n as u8),
                _ => permutations.extend_from_slice(&round.permutations[..shape.n]),
            }
        }
        // These reveal the seeds and permutations of all parties but one in each round, as the signature
        // does. The hidden permutation is uniform, so the rest say nothing of π.
        mark_public(&mut openings[..]);
        mark_public(&mut permutations[..]);
        Proof { salt, h1, h2, openings: &openings, vectors, permutations }.encode(shape)
    }

    /// Sign 5, for one round.
    fn commit(&self, number: usize, root: &[u8]) -> Committed {
        let Context { shape, backend, .. } = self.context;
        let mut round = parties::expand(self.context, number, Seeds::Root(root));
        let (product, sum) = chain::fold(backend, &mut round);
        // One sort applies the product to the sum, which gives v, and inverts it.
        let both = permutation::scatter(backend, &product[..shape.n], |i| {
            (i as u32) << 16 | u32::from(sum[i])
        });
        let mut mask = WipedBuffer::zeroed(shape.n);
        mask.copy_from_slice(&both.map(|word| word as u16)[..shape.n]);
        // p_0 = product⁻¹ ∘ π, so that all the parties together apply π.
        let first: Permutation =
            permutation::scatter(backend, self.witness.inverse, |i| both[i] >> 16)
                .map(|word| word as u8);
        let image = &mut [0; MAX_N][..shape.m];
        self.statement.multiply(backend, &mask, image);
        round.commit(self.context, &first[..shape.n], image);
        (round, mask)
    }

    /// Sign 8, for one round. Computes every party's output from the last one's: `π[Σ κ_j x_j] + v`.
    fn respond(&self, (mut round, mask): Committed, coefficients: &[u16]) -> Round {
        let backend = self.context.backend;
        let input = field::combine(coefficients, &self.statement.inputs);
        let mut output: Entries = permutation::apply(backend, self.witness.permutation, &input);
        for (entry, &mask) in output.iter_mut().zip(&*mask) {
            *entry = field::reduce(entry.wrapping_add(mask).into());
        }
        chain::unwind(backend, &mut round, &output);
        round.join_outputs();
        round
    }
}
