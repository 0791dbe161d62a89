//! Deriving a round's seeds, commitments, permutations and masks, with one party in each vector lane.
//! This is the part of Sign 5 and Verify 5 that is computed from the seeds.

use tatu_simd_util::valgrind::declassify;
use tatu_simd_util::wiped::WipedBuffer;
use tatu_simd_util::{Kernel, Simd, Vector};

use super::field::{self, CANDIDATE_BITS, REJECTED_BITS, REJECTION_OFFSET};
use super::params::{MAX_N, MAX_SEED_LEN};
use super::round::{Context, Round, Seeds};
use super::sponge::{Function, Sponges, Tag};
use crate::sort::sort_columns;

/// The most Keccak lanes of any backend.
const MAX_LANES: usize = 8;

type State<S> = [<S as Simd>::U64; 25];

/// Derives the part of a round that comes from the seeds. That is everything except party 0's
/// permutation and commitment, and the commitment to the output.
pub(super) fn expand(context: Context<'_>, number: usize, seeds: Seeds<'_>) -> Round {
    let mut round = Round::zeroed(context.shape, number);
    context.backend.run(Expand { round: &mut round, salt: context.salt, seeds });
    round
}

struct Expand<'a> {
    round: &'a mut Round,
    salt: &'a [u8],
    seeds: Seeds<'a>,
}

impl Kernel for Expand<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        const { assert!(S::U64::LANES <= MAX_LANES) };
        let mut lanes = Lanes { simd, round: self.round, salt: self.salt.as_chunks().0 };
        lanes.grow_tree(self.seeds);
        for first in (0..lanes.round.shape.parties).step_by(S::U64::LANES) {
            lanes.commit(first);
            lanes.sample_masks(first);
        }
        lanes.sample_permutations();
    }
}

/// Up to two bytes between salt and seed: `first + step * lane`, little-endian.
#[derive(Clone, Copy, Default)]
struct Label {
    length: usize,
    first: u64,
    step: u64,
}

/// A party whose keys collided, with its sponge, which goes on from where they ended.
#[derive(Clone, Copy, Default)]
struct Retry {
    party: usize,
    state: [u64; 25],
}

struct Lanes<'a, S> {
    simd: S,
    round: &'a mut Round,
    salt: &'a [[u8; 8]],
}

impl<S: Simd> Lanes<'_, S> {
    /// Sets `state` to the sponges of `salt ‖ label ‖ seed ‖ tag`, for the seeds from `first_node`.
    #[inline(always)]
    fn hash_seeds(
        &self,
        function: Function,
        label: Label,
        first_node: usize,
        tag: Tag,
        state: &mut State<S>,
    ) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let zero = S::U64::splat(simd, 0);
                let (mut seed, mut labels) = ([zero; MAX_SEED_LEN / 8], zero);
                for lane in 0..S::U64::LANES {
                    labels.lanes_mut()[lane] = label.first + label.step * lane as u64;
                    for (word, bytes) in
                        seed.iter_mut().zip(self.round.node(first_node + lane).as_chunks().0)
                    {
                        word.lanes_mut()[lane] = u64::from_le_bytes(*bytes);
                    }
                }
                let mut sponges = Sponges::new(simd, function, state);
                sponges.absorb_same(self.salt.as_flattened());
                if label.length > 0 {
                    sponges.absorb(labels, label.length);
                }
                for &word in &seed[..self.salt.len() / 2] {
                    sponges.absorb(word, 8);
                }
                sponges.absorb_same(&[tag as u8]);
                sponges.finish();
            },
        );
    }

    #[inline(always)]
    fn blank_state(&self) -> State<S> {
        [S::U64::splat(self.simd, 0); 25]
    }

    #[inline(always)]
    fn leaf(&self, party: usize) -> usize {
        self.round.shape.parties - 1 + party
    }

    #[inline(always)]
    fn grow_tree(&mut self, seeds: Seeds<'_>) {
        let (shape, mut state) = (self.round.shape, self.blank_state());
        for level in 0..=shape.depth() {
            let nodes = (1 << level) - 1..(2 << level) - 1;
            match seeds {
                Seeds::Root(root) if level == 0 => self.round.node_mut(0).copy_from_slice(root),
                Seeds::Root(_) => {}
                Seeds::AllBut { .. } if level == 0 => continue,
                Seeds::AllBut { hidden, siblings } => {
                    let seed = &siblings[(level - 1) * shape.seed_len..][..shape.seed_len];
                    self.round.node_mut(self.round.sibling(hidden, level)).copy_from_slice(seed);
                }
            }
            if level == shape.depth() {
                return;
            }
            for first in nodes.clone().step_by(S::U64::LANES) {
                let label = Label { length: 1, first: first as u64, step: 1 };
                self.hash_seeds(shape.hash(), label, first, Tag::Tree, &mut state);
                for lane in 0..S::U64::LANES.min(nodes.end - first) {
                    let children = (2 * (first + lane) + 1) * shape.seed_len;
                    read_lane(&state, lane, &mut self.round.tree[children..][..2 * shape.seed_len]);
                }
            }
        }
    }

    #[inline(always)]
    fn commit(&mut self, first: usize) {
        let label = Label {
            length: 2,
            first: u64::from(self.round.number) | (first as u64) << 8,
            step: 1 << 8,
        };
        let mut state = self.blank_state();
        self.hash_seeds(
            self.round.shape.hash(),
            label,
            self.leaf(first),
            Tag::Commitment,
            &mut state,
        );
        for lane in 0..S::U64::LANES {
            read_lane(&state, lane, self.round.commitment_mut(first + lane));
        }
    }

    #[inline(always)]
    fn sample_masks(&mut self, first: usize) {
        let (simd, n, xof) = (self.simd, self.round.shape.n, self.round.shape.xof());
        let mut state = self.blank_state();
        self.hash_seeds(xof, Label::default(), self.leaf(first), Tag::PartyVector, &mut state);
        let mut counts = [0; MAX_LANES];
        loop {
            let (mut candidates, mut carries) = (state, S::U64::splat(simd, 0));
            let candidates = &mut candidates[..xof.rate];
            for word in candidates.iter_mut() {
                *word = *word & S::U64::splat(simd, CANDIDATE_BITS);
                carries = carries | word.wrapping_add(S::U64::splat(simd, REJECTION_OFFSET));
            }
            // This reveals in which places a candidate is above 1020. Those are dropped, and are
            // independent of the ones that are kept.
            let rejected = declassify(carries & S::U64::splat(simd, REJECTED_BITS));
            let mut is_done = true;
            for lane in 0..S::U64::LANES {
                let (row, count) = (self.round.party_mut(first + lane).1, &mut counts[lane]);
                if rejected.lanes()[lane] == 0 {
                    let taken = 4 * xof.rate.min(n.saturating_sub(*count).div_ceil(4));
                    read_lane(candidates, lane, row[*count..][..taken].as_flattened_mut());
                    *count += taken;
                } else {
                    for word in candidates.iter() {
                        if *count < n {
                            field::accept(word.lanes()[lane], row, count);
                        }
                    }
                }
                is_done &= *count >= n;
            }
            if is_done {
                return;
            }
            simd.keccak_f(&mut state);
        }
    }

    /// Up to a sixth of the tries fail. Those are collected and tried again together, so that the
    /// lanes stay full.
    #[inline(always)]
    fn sample_permutations(&mut self) {
        let (shape, lanes) = (self.round.shape, S::U64::LANES);
        let mut states = [self.blank_state(); 2];
        let mut rows = [S::U32::splat(self.simd, 0); MAX_N.next_multiple_of(4)];
        let mut retries = WipedBuffer::<Retry>::zeroed(0);
        let (mut waiting, mut keys_used) = (shape.parties, 0);
        while waiting > 0 {
            let mut failed = 0;
            for first in (0..waiting).step_by(S::U32::LANES) {
                let count = S::U32::LANES.min(waiting - first);
                let mut parties = [0; 2 * MAX_LANES];
                for slot in 0..count {
                    parties[slot] =
                        if keys_used == 0 { first + slot } else { retries[first + slot].party };
                    let (state, lane) = (&mut states[slot / lanes], slot % lanes);
                    if keys_used > 0 {
                        for (word, &saved) in state.iter_mut().zip(&retries[first + slot].state) {
                            word.lanes_mut()[lane] = saved;
                        }
                    } else if lane == 0 {
                        let leaf = self.leaf(first + slot);
                        self.hash_seeds(shape.xof(), Label::default(), leaf, Tag::Prg, state);
                    }
                }
                let collided =
                    self.sort_keys(&mut states, count.div_ceil(lanes), keys_used, &mut rows);
                self.store_permutations(&rows, &parties[..count]);
                for slot in 0..count {
                    // Party 0's permutation is not drawn, but computed from the others.
                    if collided.lanes()[slot] != 0 && parties[slot] != 0 {
                        if failed == retries.len() {
                            retries.grow_to(2 * failed + 8);
                        }
                        retries[failed].party = parties[slot];
                        for (saved, word) in
                            retries[failed].state.iter_mut().zip(&states[slot / lanes])
                        {
                            *saved = word.lanes()[slot % lanes];
                        }
                        failed += 1;
                    }
                }
            }
            (waiting, keys_used) = (failed, keys_used + shape.n);
        }
    }

    /// Sorts `key << 16 | position` for the next `n` keys of each lane, of which `sponges` states are
    /// in use. Returns a word that is not zero for each lane with two equal keys.
    #[inline(always)]
    fn sort_keys(
        &self,
        states: &mut [State<S>; 2],
        sponges: usize,
        keys_used: usize,
        rows: &mut [S::U32],
    ) -> S::U32 {
        let (simd, rows) = (self.simd, &mut rows[..self.round.shape.n]);
        let keys_per_block = 4 * self.round.shape.xof().rate;
        let mut at = keys_used.checked_sub(1).map_or(0, |last| last % keys_per_block + 1);
        let (mut position, one) = (S::U32::splat(simd, 0), S::U32::splat(simd, 1));
        for row in rows.iter_mut() {
            if at == keys_per_block {
                for state in &mut states[..sponges] {
                    simd.keccak_f(state);
                }
                at = 0;
            }
            let shift = 16 * (at % 4) as u32;
            let keys = [states[0][at / 4].shift_right(shift), states[1][at / 4].shift_right(shift)];
            *row = simd.low_halves(keys).shift_left(16) | position;
            (position, at) = (position.wrapping_add(one), at + 1);
        }
        sort_columns(simd, rows);
        let mut borrows = S::U32::splat(simd, 0);
        for i in 1..rows.len() {
            let difference = (rows[i - 1] ^ rows[i]).shift_right(16);
            borrows = borrows | difference.wrapping_add(S::U32::splat(simd, u32::MAX));
        }
        // This reveals which parties drew two equal keys, but not where. Their draws are thrown away
        // whole, and the next is independent of them.
        declassify(borrows.shift_right(31))
    }

    /// Turns the sorted columns into the parties' rows, four entries at a time.
    #[inline(always)]
    fn store_permutations(&mut self, rows: &[S::U32], parties: &[usize]) {
        let mut quads = [rows[0]; MAX_N.div_ceil(4)];
        let quads = &mut quads[..self.round.shape.n.div_ceil(4)];
        for (quad, [a, b, c, d]) in quads.iter_mut().zip(rows.as_chunks().0) {
            let even = (*a & S::U32::splat(self.simd, 0xffff)) | c.shift_left(16);
            let odd = (*b & S::U32::splat(self.simd, 0xffff)) | d.shift_left(16);
            *quad = even | odd.shift_left(8);
        }
        for (slot, &party) in parties.iter().enumerate() {
            for (bytes, quad) in
                self.round.party_mut(party).0.as_chunks_mut().0.iter_mut().zip(&*quads)
            {
                *bytes = quad.lanes()[slot].to_le_bytes();
            }
        }
    }
}

/// Fills `bytes` with the first words of one lane.
#[inline(always)]
fn read_lane<V: Vector<Word = u64>>(words: &[V], lane: usize, bytes: &mut [u8]) {
    for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.lanes()[lane].to_le_bytes();
    }
}
