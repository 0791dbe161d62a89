//! Verifying. The opened repetitions are batched apart from the rest.

use alloc::vec;
use alloc::vec::Vec;

use tatu_common::guard;
use tatu_lowmc::shares::{self, Trace};
use tatu_simd_util::sponge::Sponge;

use super::batch::{Batch, Entry, Masked, PARTY_LEVELS, Record, Scratch, nodes_beside};
use super::encoding::{Proof, Response, challenge_hash};
use super::tree::{Nodes, Tree};
use crate::Error;
use crate::lanes::{LANES, Memory, Strings};
use crate::params::MAX_DIGEST_LEN;
use crate::statement::Statement;

/// An opened repetition's hidden party, and what is shown instead.
type Opening<'a> = (usize, &'a Response<'a>);

struct Job<'a, 'e> {
    entries: &'a mut [Entry<'e>],
    /// One for each entry, if these repetitions are opened.
    openings: Option<&'a [Opening<'a>]>,
    is_refuted: bool,
}

/// Redoes all that a signature shows. Returns the challenge's hash, up to the message.
pub(crate) fn replay(statement: Statement<'_>, proof: &Proof<'_>) -> Result<Sponge, Error> {
    let (shape, shake, salt) = (statement.shape, statement.shake(), proof.salt);
    let (tree, challenge) = (Tree { leaves: shape.repetitions }, &proof.challenge);
    let mut seeds = Nodes::new(tree, shape.seed_len);
    seeds.set(&challenge.seed_nodes, proof.seed_opening);
    seeds.expand_seeds(shake, salt, &challenge.seed_nodes);

    let (repetitions, hidden): (Vec<_>, Vec<_>) = challenge.opened.iter().copied().unzip();
    let openings = Vec::from_iter(hidden.into_iter().zip(&proof.responses));
    let mut merkle = Nodes::new(tree, shape.digest_len());
    let mut digests = vec![0; shape.repetitions * shape.digest_len()];
    let (mut opened, mut others): (Vec<_>, Vec<_>) = Entry::all(shape, &mut digests, &mut merkle)
        .into_iter()
        .partition(|entry| repetitions.binary_search(&entry.repetition).is_ok());
    let opened = opened.chunks_mut(LANES).zip(openings.chunks(LANES).map(Some));
    let batches = opened.chain(others.chunks_mut(LANES).map(|entries| (entries, None)));
    let mut jobs = Vec::from_iter(batches.map(|(entries, openings)| Job {
        entries,
        openings,
        is_refuted: false,
    }));
    let offsets = statement.offsets();
    statement.options.executor.for_each(guard::PUBLIC, &mut jobs, |job| {
        let mut memory = Memory::new(1, |allocator| {
            _ = (Record::new(shape, allocator), Scratch::new(shape, allocator))
        });
        let allocator = &mut memory.allocator();
        let (record, scratch) =
            (&mut Record::new(shape, allocator), Scratch::new(shape, allocator));
        let mut batch = Batch { statement, salt, entries: job.entries, record, scratch };
        match job.openings {
            Some(openings) => job.is_refuted = !replay_opened(batch, openings, &offsets),
            None => _ = batch.preprocess_from(&seeds),
        }
    });
    if jobs.iter().any(|job| job.is_refuted) {
        return Err(Error::InvalidSignature);
    }

    merkle.set(&challenge.merkle_nodes, proof.merkle_opening);
    merkle.hash_paths(shake, salt, &repetitions);
    Ok(challenge_hash(statement, &digests, merkle.node(0), salt))
}

/// Returns whether every repetition ends in the ciphertext.
///
/// All 16 parties are computed, the hidden one from a seed that means nothing. Its tape is then
/// cleared, so that it adds nothing to the view that the signature gives.
fn replay_opened(
    mut batch: Batch<'_, '_, '_, '_>,
    openings: &[Opening<'_>],
    offsets: &Trace,
) -> bool {
    let (statement, shape) = (batch.statement, batch.statement.shape);
    for level in 0..PARTY_LEVELS {
        // The root is on every path, so it is never known.
        if level > 0 {
            batch.expand_seeds(level);
        }
        let up = PARTY_LEVELS - 1 - level;
        for (lane, &(hidden, response)) in openings.iter().enumerate() {
            let seed = &response.seeds[up * shape.seed_len..][..shape.seed_len];
            batch.record.seeds[nodes_beside(hidden)[up]].write(lane, seed);
        }
    }
    batch.expand_tapes();
    for (lane, &(hidden, response)) in openings.iter().enumerate() {
        batch.scratch.tapes[hidden].clear_lane(lane);
        batch.record.aux.write(lane, response.aux);
        batch.record.masked_key.write(lane, response.masked_key);
        batch.record.views[hidden].write(lane, response.hidden_view);
    }
    batch.commit_to_aux();
    for (lane, &(hidden, response)) in openings.iter().enumerate() {
        batch.record.commitments[hidden].write(lane, response.hidden_commitment);
    }
    batch.hash_commitments();

    let mut state = [batch.record.masked_key.to_share()];
    let backend = statement.options.backend;
    shares::encrypt(shape.instance(), backend, &mut state, &mut |round, inputs, changes| {
        let masked = Masked { input: &inputs[0], change: &mut changes[0] };
        batch.broadcast(round, offsets.before_round(round), Some(masked));
    });
    batch.hash_views();

    let mut results = Strings::within(&mut state[0], shape.block_len());
    results.add_to_each(offsets.result());
    let result = &mut [0; MAX_DIGEST_LEN][..shape.block_len()];
    (0..openings.len()).all(|lane| {
        results.read(lane, result);
        result == statement.ciphertext
    })
}
