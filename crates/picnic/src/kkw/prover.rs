//! Signing. The masked state is the true state XOR its mask, so only the preprocessing needs matrix
//! products.

use alloc::vec;
use alloc::vec::Vec;

use tatu_common::guard;
use tatu_simd_util::sponge::{Sponge, Stream};

use super::batch::{Batch, Entry, Record, Scratch, nodes_beside};
use super::encoding::{Challenge, challenge_hash};
use super::parties::LAST_PARTY;
use super::tree::{Nodes, Tree};
use crate::hash::Digest;
use crate::lanes::{LANES, Memory};
use crate::params::{SALT_LEN, Shape};
use crate::statement::{Statement, Witness, draw_salt};

fn records<'a>(shape: &Shape, memory: &'a mut Memory) -> Vec<Record<'a>> {
    let mut allocator = memory.allocator();
    (0..shape.repetitions.div_ceil(LANES)).map(|_| Record::new(shape, &mut allocator)).collect()
}

pub(crate) struct Prover {
    /// The records of all repetitions.
    memory: Memory,
    salt: [u8; SALT_LEN],
    seeds: Nodes,
    merkle: Nodes,
}

impl Prover {
    pub(crate) fn commit(
        statement: Statement<'_>,
        witness: Witness<'_>,
        mut randomness: Stream,
    ) -> (Self, Sponge) {
        let (shape, shake) = (statement.shape, statement.shake());
        let (tree, salt) = (Tree { leaves: shape.repetitions }, draw_salt(&mut randomness));
        let mut seeds = Nodes::new(tree, shape.seed_len);
        randomness.read(seeds.node_mut(0));
        seeds.expand_seeds(shake, &salt, &[0]);

        let batches = shape.repetitions.div_ceil(LANES);
        let mut memory = Memory::new(batches, |allocator| _ = Record::new(shape, allocator));
        let mut merkle = Nodes::new(tree, shape.digest_len());
        let mut digests = vec![0; shape.repetitions * shape.digest_len()];
        let mut entries = Entry::all(shape, &mut digests, &mut merkle);
        let mut records = records(shape, &mut memory);
        let mut jobs = Vec::from_iter(records.iter_mut().zip(entries.chunks_mut(LANES)));
        statement.options.executor.for_each(guard::PROOF, &mut jobs, |(record, entries)| {
            let mut memory = Memory::new(1, |allocator| _ = Scratch::new(shape, allocator));
            let scratch = Scratch::new(shape, &mut memory.allocator());
            simulate(Batch { statement, salt: &salt, entries, record, scratch }, witness, &seeds);
        });

        merkle.hash_paths(shake, &salt, &Vec::from_iter(0..shape.repetitions));
        let hash = challenge_hash(statement, &digests, merkle.node(0), &salt);
        (Self { memory, salt, seeds, merkle }, hash)
    }

    pub(crate) fn respond(mut self, statement: Statement<'_>, hash: Digest) -> Vec<u8> {
        let (shape, hash) = (statement.shape, &hash[..statement.shape.digest_len()]);
        let challenge = Challenge::expand(shape, statement.options.backend, hash);
        let mut signature = [hash, &self.salt].concat();
        signature.reserve_exact(challenge.openings_len(shape));
        challenge.seed_nodes.iter().for_each(|&node| signature.extend(self.seeds.node(node)));
        challenge.merkle_nodes.iter().for_each(|&node| signature.extend(self.merkle.node(node)));
        let records = records(shape, &mut self.memory);
        for &(t, hidden) in &challenge.opened {
            let record = &records[t / LANES];
            let seeds = nodes_beside(hidden).map(|node| &record.seeds[node]);
            let aux = (hidden != LAST_PARTY).then_some(&record.aux);
            let rest = [&record.masked_key, &record.views[hidden], &record.commitments[hidden]];
            for shown in seeds.into_iter().chain(aux).chain(rest) {
                shown.append_to(t % LANES, &mut signature);
            }
        }
        signature
    }
}

/// Runs a batch from its seeds to its digests.
fn simulate(mut batch: Batch<'_, '_, '_, '_>, witness: Witness<'_>, seeds: &Nodes) {
    let key_mask = batch.preprocess_from(seeds);
    batch.record.masked_key.copy_from(&key_mask);
    batch.record.masked_key.add_to_each(witness.key);
    for round in 0..batch.statement.shape.lowmc.rounds() {
        batch.broadcast(round, witness.states.before_round(round), None);
    }
    batch.hash_views();
}
