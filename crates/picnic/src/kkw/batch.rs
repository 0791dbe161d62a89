//! The steps that the signer and the verifier share, on a batch of up to 32 repetitions.
//!
//! For each round, a party's random tape holds its `n`-bit share of the state's mask `M`, followed by
//! one bit for each of the `n` gates.

use alloc::vec::Vec;
use core::array::from_fn;

use tatu_lowmc::shares;
use tatu_simd_util::Simd;

use super::parties::{LAST_PARTY, PARTIES};
use super::tree::{Nodes, Tree, ancestor, sibling};
use crate::gates::{Boxes, Gates};
use crate::hash::Part::{Each, Number, Same};
use crate::hash::{Part, prefix};
use crate::lanes::{Allocator, Row, Share, Strings, ZERO_SHARE, number, numbers};
use crate::params::Shape;
use crate::statement::Statement;

/// The levels of a repetition's seed tree below its root.
pub(super) const PARTY_LEVELS: usize = PARTIES.ilog2() as usize;

/// The seeds that give all parties' but that of `hidden`, deepest first.
pub(super) fn nodes_beside(hidden: usize) -> [usize; PARTY_LEVELS] {
    from_fn(|up| sibling(ancestor(party_node(hidden), up as u32)))
}

fn party_node(party: usize) -> usize {
    Tree { leaves: PARTIES }.leaf(party)
}

/// What a signature may show of the repetitions.
pub(super) struct Record<'a> {
    /// The nodes of each repetition's own seed tree.
    pub(super) seeds: [Strings<'a>; 2 * PARTIES - 1],
    pub(super) aux: Strings<'a>,
    pub(super) commitments: [Strings<'a>; PARTIES],
    pub(super) masked_key: Strings<'a>,
    /// What each party says at the gates.
    pub(super) views: [Strings<'a>; PARTIES],
}

impl<'a> Record<'a> {
    pub(super) fn new(shape: &Shape, allocator: &mut Allocator<'a>) -> Self {
        Self {
            seeds: from_fn(|_| allocator.take(shape.seed_len)),
            aux: allocator.take(shape.view_len()),
            commitments: from_fn(|_| allocator.take(shape.digest_len())),
            masked_key: allocator.take(shape.block_len()),
            views: from_fn(|_| allocator.take(shape.view_len())),
        }
    }
}

/// What is needed only while a batch runs.
pub(super) struct Scratch<'a> {
    pub(super) tapes: [Strings<'a>; PARTIES],
    /// The XOR of the tapes.
    sum: Strings<'a>,
    digest: Strings<'a>,
}

impl<'a> Scratch<'a> {
    pub(super) fn new(shape: &Shape, allocator: &mut Allocator<'a>) -> Self {
        let tape_len = (2 * shape.gates()).div_ceil(8);
        Self {
            tapes: from_fn(|_| allocator.take(tape_len)),
            sum: allocator.take(tape_len),
            digest: allocator.take(shape.digest_len()),
        }
    }
}

/// One repetition's places for its two digests.
pub(super) struct Entry<'a> {
    pub(super) repetition: usize,
    /// The hash of the parties' commitments.
    pub(super) preprocessing_digest: &'a mut [u8],
    /// The hash of the masked key and the views: a leaf of the Merkle tree.
    pub(super) views_digest: &'a mut [u8],
}

impl<'a> Entry<'a> {
    /// The entries of all repetitions.
    pub(super) fn all(shape: &Shape, digests: &'a mut [u8], merkle: &'a mut Nodes) -> Vec<Self> {
        let places = digests.chunks_exact_mut(shape.digest_len()).zip(merkle.leaves_mut());
        let entry = |(repetition, (preprocessing_digest, views_digest))| Self {
            repetition,
            preprocessing_digest,
            views_digest,
        };
        places.enumerate().map(entry).collect()
    }
}

pub(super) struct Batch<'a, 'r, 's, 'e> {
    pub(super) statement: Statement<'a>,
    pub(super) salt: &'a [u8],
    /// A repetition for each lane.
    pub(super) entries: &'a mut [Entry<'e>],
    pub(super) record: &'a mut Record<'r>,
    pub(super) scratch: Scratch<'s>,
}

impl Batch<'_, '_, '_, '_> {
    fn repetitions(&self) -> Row {
        numbers(self.entries.iter().map(|entry| entry.repetition))
    }

    /// Does and hashes all preprocessing, from the leaves of `seeds`. Returns the key's mask.
    pub(super) fn preprocess_from(&mut self, seeds: &Nodes) -> Share {
        for (lane, entry) in self.entries.iter().enumerate() {
            self.record.seeds[0].write(lane, seeds.leaf(entry.repetition));
        }
        (0..PARTY_LEVELS).for_each(|level| self.expand_seeds(level));
        self.expand_tapes();
        let key_mask = self.compute_aux();
        self.commit_to_aux();
        self.hash_commitments();
        key_mask
    }

    /// Derives the seeds of the next level from those of `level`. The root's is 0.
    pub(super) fn expand_seeds(&mut self, level: usize) {
        let (shake, repetitions) = (self.statement.shake(), self.repetitions());
        for node in (1 << level) - 1..(2 << level) - 1 {
            let nodes = self.record.seeds.get_disjoint_mut([node, 2 * node + 1, 2 * node + 2]);
            let ([parent, left, right], label) = (nodes.expect("it has children"), number(node));
            let input = [
                Same(prefix::SEED_TREE),
                Each(parent),
                Same(self.salt),
                Number(&repetitions),
                Same(&label),
            ];
            shake.in_lanes(self.entries.len(), &input, &mut [left.rows, right.rows]);
        }
    }

    /// Expands the parties' seeds.
    ///
    /// The specification hashes the same input for a tape as for a commitment, but for the last
    /// party's. So those commitments are the starts of the tapes, and are taken here. This is the flaw
    /// that keeps picnic3 from signing outside `hazmat`.
    pub(super) fn expand_tapes(&mut self) {
        let (shake, repetitions) = (self.statement.shake(), self.repetitions());
        for (party, tape) in self.scratch.tapes.iter_mut().enumerate() {
            let (seed, label) = (&self.record.seeds[party_node(party)], number(party));
            let input = [Each(seed), Same(self.salt), Number(&repetitions), Same(&label)];
            shake.in_lanes(self.entries.len(), &input, &mut [tape.rows]);
            self.record.commitments[party].copy_from(tape.rows);
        }
    }

    /// Returns the key's mask, which it finds on the way.
    fn compute_aux(&mut self) -> Share {
        let (statement, Scratch { tapes, sum, .. }) = (self.statement, &mut self.scratch);
        tapes.iter().for_each(|tape| sum.add(tape.rows));
        let (shape, mut mask) = (statement.shape, ZERO_SHARE);
        mask.copy_from_slice(&sum.rows[..ZERO_SHARE.len()]);
        let backend = statement.options.backend;
        shares::unwind_masks(
            shape.instance(),
            backend,
            &mut mask,
            &mut |round, outputs, changes| {
                let gates = Preprocessing {
                    round: Round { index: round, bits: shape.round_gates() },
                    sum: sum.rows,
                    last_tape: tapes[LAST_PARTY].rows,
                    output_mask: &outputs[0],
                    change: &mut changes[0],
                    aux: self.record.aux.rows,
                };
                statement.run_gates(self.entries.len(), gates);
            },
        );
        mask
    }

    /// Commits to the last party's seed and `aux`.
    pub(super) fn commit_to_aux(&mut self) {
        let (repetitions, label) = (self.repetitions(), number(LAST_PARTY));
        let Record { seeds, aux, commitments, .. } = &mut *self.record;
        let seed = &seeds[party_node(LAST_PARTY)];
        let input = [Each(seed), Each(aux), Same(self.salt), Number(&repetitions), Same(&label)];
        let output = &mut *commitments[LAST_PARTY].rows;
        self.statement.shake().in_lanes(self.entries.len(), &input, &mut [output]);
    }

    /// Fills in the entries' `preprocessing_digest`.
    pub(super) fn hash_commitments(&mut self) {
        let (input, digest) =
            (self.record.commitments.each_ref().map(Each), &mut self.scratch.digest);
        self.statement.shake().in_lanes(self.entries.len(), &input, &mut [digest.rows]);
        for (lane, entry) in self.entries.iter_mut().enumerate() {
            digest.read(lane, entry.preprocessing_digest);
        }
    }

    /// Adds to the views what each party says in `round`.
    ///
    /// A signer gives the true `state`, which the tapes' sum then masks. A verifier gives the
    /// state's offset, and the rest in `masked`.
    pub(super) fn broadcast(&mut self, round: usize, state: &[u8], masked: Option<Masked<'_>>) {
        let gates = Broadcast {
            round: Round { index: round, bits: self.statement.shape.round_gates() },
            state,
            masked,
            scratch: &self.scratch,
            record: self.record,
        };
        self.statement.run_gates(self.entries.len(), gates);
    }

    /// Fills in the entries' `views_digest`.
    pub(super) fn hash_views(&mut self) {
        let (record, digest) = (&*self.record, &mut self.scratch.digest);
        let input: [Part<'_>; 1 + PARTIES] = from_fn(|i| match i.checked_sub(1) {
            None => Each(&record.masked_key),
            Some(party) => Each(&record.views[party]),
        });
        self.statement.shake().in_lanes(self.entries.len(), &input, &mut [digest.rows]);
        for (lane, entry) in self.entries.iter_mut().enumerate() {
            digest.read(lane, entry.views_digest);
        }
    }
}

/// Where a round's bits start.
#[derive(Clone, Copy)]
struct Round {
    index: usize,
    bits: usize,
}

impl Round {
    #[inline(always)]
    fn in_view(self) -> usize {
        self.index * self.bits
    }

    #[inline(always)]
    fn mask_on_tape(self) -> usize {
        2 * self.index * self.bits
    }

    #[inline(always)]
    fn gates_on_tape(self) -> usize {
        self.mask_on_tape() + self.bits
    }
}

/// Chooses `aux` so that the parties' bits for a gate add up to the product of its inputs' masks,
/// plus the mask that its output needs.
struct Preprocessing<'a> {
    round: Round,
    sum: &'a [Row],
    last_tape: &'a [Row],
    output_mask: &'a Share,
    change: &'a mut Share,
    aux: &'a mut [Row],
}

impl Gates for Preprocessing<'_> {
    #[inline(always)]
    fn apply<S: Simd>(&mut self, boxes: Boxes<S>) {
        let (mask, gates) =
            (boxes.get(self.sum, self.round.mask_on_tape()), self.round.gates_on_tape());
        let change = mask ^ boxes.get(self.output_mask, 0);
        let wanted = boxes.and(mask, mask) ^ boxes.reorder(boxes.linear_change(mask) ^ change);
        let of_others = boxes.get(self.sum, gates) ^ boxes.get(self.last_tape, gates);
        boxes.add(self.aux, self.round.in_view(), wanted ^ of_others);
        boxes.add(self.change, 0, change);
    }
}

/// A verifier's side of a round: the masked state without its offset, and where its change goes.
pub(super) struct Masked<'a> {
    pub(super) input: &'a Share,
    pub(super) change: &'a mut Share,
}

struct Broadcast<'a, 'm, 'r, 's> {
    round: Round,
    state: &'a [u8],
    masked: Option<Masked<'m>>,
    scratch: &'a Scratch<'s>,
    record: &'a mut Record<'r>,
}

impl Gates for Broadcast<'_, '_, '_, '_> {
    #[inline(always)]
    fn apply<S: Simd>(&mut self, boxes: Boxes<S>) {
        let (round, Record { aux, views, .. }) = (self.round, &mut *self.record);
        let x = boxes.splat(self.state)
            ^ match &self.masked {
                Some(masked) => boxes.get(masked.input, 0),
                None => boxes.get(self.scratch.sum.rows, round.mask_on_tape()),
            };
        for party in 0..PARTIES {
            let tape = &*self.scratch.tapes[party].rows;
            let mask = boxes.get(tape, round.mask_on_tape());
            let random = if party == LAST_PARTY {
                boxes.get(aux.rows, round.in_view())
            } else {
                boxes.get(tape, round.gates_on_tape())
            };
            let said = boxes.and(x, mask) ^ boxes.and(mask, x) ^ random;
            boxes.add(views[party].rows, round.in_view(), said);
        }
        if let Some(masked) = &mut self.masked {
            let mut z = boxes.and(x, x);
            for view in views.iter() {
                z = z ^ boxes.get(view.rows, round.in_view());
            }
            boxes.add(masked.change, 0, boxes.change(x, z));
        }
    }
}
