//! Verifying.
//!
//! The lengths of a party's hashes depend on its index. So repetitions are batched by their
//! challenge, and all lanes of a batch open the same two parties.

use alloc::vec::Vec;

use tatu_common::guard;
use tatu_lowmc::shares::{self, Trace};
use tatu_simd_util::Simd;
use tatu_simd_util::sponge::Sponge;

use super::encoding::Proof;
use super::parties::{LAST_PARTY, PARTIES, parties_from};
use super::party::{Party, and_gates};
use super::transcript::{Entry, Transcript, record};
use crate::gates::{Boxes, Gates};
use crate::lanes::{Allocator, LANES, Memory, Share, numbers};
use crate::params::Shape;
use crate::statement::Statement;

/// Redoes the opened parties. Returns the challenge's hash, up to the message.
pub(crate) fn replay(statement: Statement<'_>, proof: &Proof<'_>) -> Sponge {
    let mut transcript = Transcript::new(statement.shape);
    let mut by_challenge: [Vec<Entry<'_>>; PARTIES] = Default::default();
    for (entry, &e) in transcript.entries().into_iter().zip(&proof.challenge.0) {
        by_challenge[e].push(entry);
    }
    let mut batches = Vec::from_iter(by_challenge.iter_mut().flat_map(|all| all.chunks_mut(LANES)));
    let offsets = statement.offsets();
    statement.options.executor.for_each(guard::PUBLIC, &mut batches, |entries| {
        replay_batch(statement, proof, &offsets, entries);
    });
    transcript.hash(statement, proof.salt)
}

fn opened<'a>(shape: &Shape, e: usize, allocator: &mut Allocator<'a>) -> [Party<'a>; 2] {
    core::array::from_fn(|i| Party::new(shape, parties_from(e)[i], allocator))
}

fn replay_batch(
    statement: Statement<'_>,
    proof: &Proof<'_>,
    offsets: &Trace,
    entries: &mut [Entry<'_>],
) {
    let (shape, count, e) =
        (statement.shape, entries.len(), proof.challenge.0[entries[0].repetition]);
    let mut memory = Memory::new(1, |allocator| _ = opened(shape, e, allocator));
    let parties = &mut opened(shape, e, &mut memory.allocator());
    for (lane, entry) in entries.iter().enumerate() {
        let response = &proof.responses[entry.repetition];
        parties[1].view.write(lane, response.second_view);
        for (party, seed) in parties.iter_mut().zip(response.seeds) {
            party.seed.write(lane, seed);
            if party.index == LAST_PARTY {
                party.key.write(lane, response.last_key);
            }
        }
    }
    let repetitions = numbers(entries.iter().map(|entry| entry.repetition));
    parties
        .iter_mut()
        .for_each(|party| party.expand_tape(statement, proof.salt, &repetitions, count));

    let mut shares = [parties[0].key.to_share(), parties[1].key.to_share()];
    let backend = statement.options.backend;
    shares::encrypt(shape.instance(), backend, &mut shares, &mut |round, inputs, changes| {
        let (offset, state_offset) = (round * shape.round_gates(), offsets.before_round(round));
        statement.run_gates(count, TwoParties { parties, offset, state_offset, inputs, changes });
    });
    for (party, output) in parties.iter_mut().zip(&shares) {
        party.output.copy_from(output);
        if party.index == 0 {
            party.output.add_to_each(offsets.result());
        }
        party.commit(statement, count);
        record(party, entries);
    }

    let ([first, second], hidden) = (parties, parties_from(e)[2]);
    let hidden_output = &mut first.output;
    hidden_output.add(second.output.rows);
    hidden_output.add_to_each(statement.ciphertext);
    for (lane, entry) in entries.iter_mut().enumerate() {
        let response = &proof.responses[entry.repetition];
        hidden_output.read(lane, entry.outputs[hidden]);
        entry.commitments[hidden].copy_from_slice(response.hidden_commitment);
        entry.unruh[hidden].copy_from_slice(response.hidden_unruh);
    }
}

/// A round of the two opened parties. The second one's view is given.
struct TwoParties<'a, 'b> {
    parties: &'a mut [Party<'b>; 2],
    /// The gates of the earlier rounds.
    offset: usize,
    /// What plaintext and constants add to the share of party 0.
    state_offset: &'a [u8],
    inputs: &'a [Share],
    changes: &'a mut [Share],
}

impl Gates for TwoParties<'_, '_> {
    #[inline(always)]
    fn apply<S: Simd>(&mut self, boxes: Boxes<S>) {
        let mut x = [boxes.get(&self.inputs[0], 0), boxes.get(&self.inputs[1], 0)];
        let mut random = x;
        for i in 0..2 {
            random[i] = self.parties[i].random_bits(boxes, self.offset);
            if self.parties[i].index == 0 {
                x[i] = x[i] ^ boxes.splat(self.state_offset);
            }
        }
        let z = [and_gates(boxes, x, random), boxes.get(self.parties[1].view.rows, self.offset)];
        boxes.add(self.parties[0].view.rows, self.offset, z[0]);
        for i in 0..2 {
            boxes.add(&mut self.changes[i], 0, boxes.change(x[i], z[i]));
        }
    }
}
