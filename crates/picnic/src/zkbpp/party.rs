//! The steps that the signer and the verifier share, for one party in each of up to 32 repetitions.

use tatu_simd_util::Simd;

use super::parties::LAST_PARTY;
use crate::gates::Boxes;
use crate::hash::Part::{Each, Number, Same};
use crate::hash::prefix;
use crate::lanes::{Allocator, Row, Strings, number};
use crate::params::{Shape, System};
use crate::statement::Statement;

/// The bytes of a party's second commitment `G`, which only Unruh's transform has.
pub(super) fn unruh_len(shape: &Shape, party: usize) -> usize {
    let key_len = if party == LAST_PARTY { shape.block_len() } else { 0 };
    if shape.system == System::Unruh { shape.seed_len + key_len + shape.view_len() } else { 0 }
}

pub(super) struct Party<'a> {
    pub(super) index: usize,
    pub(super) seed: Strings<'a>,
    /// Each hash of the seed, in turn.
    hashed_seed: Strings<'a>,
    /// The share of the key, unless this is the last party, and then a bit for each gate.
    tape: Strings<'a>,
    /// Where the gates' bits start on the tape.
    tape_offset: usize,
    pub(super) key: Strings<'a>,
    /// The party's share of each gate's output.
    pub(super) view: Strings<'a>,
    /// The share of the ciphertext.
    pub(super) output: Strings<'a>,
    pub(super) commitment: Strings<'a>,
    pub(super) unruh: Strings<'a>,
}

impl<'a> Party<'a> {
    pub(super) fn new(shape: &Shape, index: usize, allocator: &mut Allocator<'a>) -> Self {
        let key_on_tape = if index == LAST_PARTY { 0 } else { shape.block_len() };
        Self {
            index,
            seed: allocator.take(shape.seed_len),
            hashed_seed: allocator.take(shape.digest_len()),
            tape: allocator.take(key_on_tape + shape.view_len()),
            tape_offset: 8 * key_on_tape,
            key: allocator.take(shape.block_len()),
            view: allocator.take(shape.view_len()),
            output: allocator.take(shape.block_len()),
            commitment: allocator.take(shape.digest_len()),
            unruh: allocator.take(unruh_len(shape, index)),
        }
    }

    /// Expands the seeds of the `count` repetitions that `repetitions` numbers.
    pub(super) fn expand_tape(
        &mut self,
        statement: Statement<'_>,
        salt: &[u8],
        repetitions: &Row,
        count: usize,
    ) {
        self.hash_seed(statement, prefix::TAPE_SEED, count);
        let index_and_len = [number(self.index), number(self.tape.len)];
        let input = [
            Each(&self.hashed_seed),
            Same(salt),
            Number(repetitions),
            Same(index_and_len.as_flattened()),
        ];
        statement.shake().in_lanes(count, &input, &mut [self.tape.rows]);
        if self.index != LAST_PARTY {
            self.key.copy_from(self.tape.rows);
            self.key.clear_after(statement.shape.lowmc.key_bits());
        }
    }

    /// The tape's bits for `boxes`, in a round that starts at gate `offset`.
    #[inline(always)]
    pub(super) fn random_bits<S: Simd>(&self, boxes: Boxes<S>, offset: usize) -> S::U64 {
        boxes.get(self.tape.rows, self.tape_offset + offset)
    }

    /// Commits to seed, key, view and output.
    pub(super) fn commit(&mut self, statement: Statement<'_>, count: usize) {
        self.hash_seed(statement, prefix::COMMITMENT_SEED, count);
        let [seed, key, view, output] =
            [&self.hashed_seed, &self.key, &self.view, &self.output].map(Each);
        let input = [Same(prefix::COMMITMENT), seed, key, view, output];
        statement.shake().in_lanes(count, &input, &mut [self.commitment.rows]);

        if statement.shape.system == System::Unruh {
            self.hash_seed(statement, prefix::UNRUH_SEED, count);
            let key = if self.index == LAST_PARTY { Each(&self.key) } else { Same(&[]) };
            let input =
                [Each(&self.hashed_seed), key, Each(&self.view), Same(&number(self.unruh.len))];
            statement.shake().in_lanes(count, &input, &mut [self.unruh.rows]);
        }
    }

    fn hash_seed(&mut self, statement: Statement<'_>, prefix: &[u8], count: usize) {
        let input = [Same(prefix), Each(&self.seed)];
        statement.shake().in_lanes(count, &input, &mut [self.hashed_seed.rows]);
    }
}

/// A party's share of the gates' outputs, from its own and the next party's shares `x` of their
/// inputs, and from the bits of their two tapes.
#[inline(always)]
pub(super) fn and_gates<S: Simd>(boxes: Boxes<S>, x: [S::U64; 2], random: [S::U64; 2]) -> S::U64 {
    let [own, next] = x;
    boxes.and(own, own ^ next) ^ boxes.and(next, own) ^ random[0] ^ random[1]
}
