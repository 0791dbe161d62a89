//! Signing.
//!
//! The signer knows the true state in every round, so it computes matrix products only for parties 1
//! and 2. Party 0's share is whatever makes the three shares add up to the true state. Party 0 is
//! also the one that adds the plaintext and the round constants.

use alloc::vec::Vec;

use tatu_common::guard;
use tatu_lowmc::shares;
use tatu_simd_util::Simd;
use tatu_simd_util::sponge::{Sponge, Stream};

use super::encoding::{Challenge, opens_last_party};
use super::parties::{LAST_PARTY, PARTIES, parties_from};
use super::party::{Party, and_gates};
use super::transcript::{Entry, Transcript, record};
use crate::gates::{Boxes, Gates};
use crate::hash::Digest;
use crate::lanes::{Allocator, LANES, Memory, Share, numbers};
use crate::params::{MAX_DIGEST_LEN, SALT_LEN, Shape};
use crate::statement::{Statement, Witness, draw_salt};

type Batch<'a> = [Party<'a>; PARTIES];

fn batch<'a>(shape: &Shape, allocator: &mut Allocator<'a>) -> Batch<'a> {
    core::array::from_fn(|index| Party::new(shape, index, allocator))
}

fn batches<'a>(shape: &Shape, memory: &'a mut Memory) -> Vec<Batch<'a>> {
    let mut allocator = memory.allocator();
    (0..shape.repetitions.div_ceil(LANES)).map(|_| batch(shape, &mut allocator)).collect()
}

pub(crate) struct Prover {
    /// Every party of every repetition.
    memory: Memory,
    salt: [u8; SALT_LEN],
}

impl Prover {
    pub(crate) fn commit(
        statement: Statement<'_>,
        witness: Witness<'_>,
        mut randomness: Stream,
    ) -> (Self, Sponge) {
        let shape = statement.shape;
        let mut memory =
            Memory::new(shape.repetitions.div_ceil(LANES), |allocator| _ = batch(shape, allocator));
        let mut batches = batches(shape, &mut memory);
        let seed = &mut [0; MAX_DIGEST_LEN][..shape.seed_len];
        for t in 0..shape.repetitions {
            for party in &mut batches[t / LANES] {
                randomness.read(seed);
                party.seed.write(t % LANES, seed);
            }
        }
        let salt = draw_salt(&mut randomness);

        let mut transcript = Transcript::new(shape);
        let mut entries = transcript.entries();
        let mut jobs = Vec::from_iter(batches.iter_mut().zip(entries.chunks_mut(LANES)));
        statement.options.executor.for_each(guard::PROOF, &mut jobs, |(parties, entries)| {
            simulate(statement, witness, &salt, parties, entries);
        });
        (Self { memory, salt }, transcript.hash(statement, &salt))
    }

    pub(crate) fn respond(mut self, statement: Statement<'_>, hash: Digest) -> Vec<u8> {
        let (shape, challenge) = (statement.shape, Challenge::expand(statement, hash));
        let mut signature = challenge.encode();
        signature.reserve_exact(SALT_LEN + challenge.responses_len(shape));
        signature.extend(self.salt);
        let batches = batches(shape, &mut self.memory);
        for (t, &e) in challenge.0.iter().enumerate() {
            let (parties, lane) = (&batches[t / LANES], t % LANES);
            let [first, second, hidden] = parties_from(e).map(|index| &parties[index]);
            for shown in
                [&hidden.commitment, &hidden.unruh, &second.view, &first.seed, &second.seed]
            {
                shown.append_to(lane, &mut signature);
            }
            if opens_last_party(e) {
                parties[LAST_PARTY].key.append_to(lane, &mut signature);
            }
        }
        signature
    }
}

/// Runs a batch from its seeds to its commitments.
fn simulate(
    statement: Statement<'_>,
    witness: Witness<'_>,
    salt: &[u8],
    parties: &mut Batch<'_>,
    entries: &mut [Entry<'_>],
) {
    let (shape, count) = (statement.shape, entries.len());
    let repetitions = numbers(entries.iter().map(|entry| entry.repetition));
    parties.iter_mut().for_each(|party| party.expand_tape(statement, salt, &repetitions, count));
    let [first, second, last] = parties;
    last.key.add_to_each(witness.key);
    last.key.add(first.key.rows);
    last.key.add(second.key.rows);

    let mut shares = [second.key.to_share(), last.key.to_share()];
    let backend = statement.options.backend;
    shares::encrypt(shape.instance(), backend, &mut shares, &mut |round, inputs, changes| {
        let (offset, state) = (round * shape.round_gates(), witness.states.before_round(round));
        statement.run_gates(count, ThreeParties { parties, offset, state, inputs, changes });
    });
    let [first, others @ ..] = parties;
    first.output.add_to_each(statement.ciphertext);
    for (party, output) in others.iter_mut().zip(&shares) {
        party.output.copy_from(output);
        first.output.add(output);
    }

    for party in parties {
        party.commit(statement, count);
        record(party, entries);
    }
}

/// A round of all three parties. `inputs` and `changes` are those of parties 1 and 2.
struct ThreeParties<'a, 'b> {
    parties: &'a mut Batch<'b>,
    /// The gates of the earlier rounds.
    offset: usize,
    state: &'a [u8],
    inputs: &'a [Share],
    changes: &'a mut [Share],
}

impl Gates for ThreeParties<'_, '_> {
    #[inline(always)]
    fn apply<S: Simd>(&mut self, boxes: Boxes<S>) {
        let (second, last) = (boxes.get(&self.inputs[0], 0), boxes.get(&self.inputs[1], 0));
        let x = [boxes.splat(self.state) ^ second ^ last, second, last];
        let mut random = x;
        for j in 0..PARTIES {
            random[j] = self.parties[j].random_bits(boxes, self.offset);
        }
        for j in 0..PARTIES {
            let next = (j + 1) % PARTIES;
            let z = and_gates(boxes, [x[j], x[next]], [random[j], random[next]]);
            boxes.add(self.parties[j].view.rows, self.offset, z);
            if j > 0 {
                boxes.add(&mut self.changes[j - 1], 0, boxes.change(x[j], z));
            }
        }
    }
}
