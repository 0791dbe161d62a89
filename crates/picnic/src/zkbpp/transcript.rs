//! The data from the repetitions that goes into the challenge's hash: all outputs, then all
//! commitments, then all of Unruh's commitments. Each of these lists is ordered by repetition, and
//! within a repetition by party.

use alloc::vec;
use alloc::vec::Vec;

use tatu_simd_util::sponge::Sponge;

use super::parties::{LAST_PARTY, PARTIES};
use super::party::{Party, unruh_len};
use crate::hash::prefix;
use crate::params::Shape;
use crate::statement::Statement;

/// A verifier learns all of this, so it needs no wiping.
pub(super) struct Transcript {
    shape: &'static Shape,
    bytes: Vec<u8>,
}

/// One repetition's places in the transcript.
pub(super) struct Entry<'a> {
    pub(super) repetition: usize,
    pub(super) outputs: [&'a mut [u8]; PARTIES],
    pub(super) commitments: [&'a mut [u8]; PARTIES],
    pub(super) unruh: [&'a mut [u8]; PARTIES],
}

impl Transcript {
    pub(super) fn new(shape: &'static Shape) -> Self {
        let unruh = 2 * unruh_len(shape, 0) + unruh_len(shape, LAST_PARTY);
        let entry_len = PARTIES * (shape.block_len() + shape.digest_len()) + unruh;
        Self { shape, bytes: vec![0; shape.repetitions * entry_len] }
    }

    pub(super) fn entries(&mut self) -> Vec<Entry<'_>> {
        fn places<'a>(
            bytes: &mut &'a mut [u8],
            len: impl Fn(usize) -> usize,
        ) -> [&'a mut [u8]; PARTIES] {
            core::array::from_fn(|party| bytes.split_off_mut(..len(party)).expect("there is room"))
        }

        let (shape, views) = (self.shape, PARTIES * self.shape.repetitions);
        let (mut outputs, rest) = self.bytes.split_at_mut(views * shape.block_len());
        let (mut commitments, mut unruh) = rest.split_at_mut(views * shape.digest_len());
        let entry = |repetition| Entry {
            repetition,
            outputs: places(&mut outputs, |_| shape.block_len()),
            commitments: places(&mut commitments, |_| shape.digest_len()),
            unruh: places(&mut unruh, |party| unruh_len(shape, party)),
        };
        (0..shape.repetitions).map(entry).collect()
    }

    /// The challenge's hash, up to the message.
    pub(super) fn hash(&self, statement: Statement<'_>, salt: &[u8]) -> Sponge {
        let Statement { ciphertext, plaintext, .. } = statement;
        statement.shake().start(&[prefix::CHALLENGE, &self.bytes, ciphertext, plaintext, salt])
    }
}

/// Fills in one party's part of the entries, which are its lanes.
pub(super) fn record(party: &Party<'_>, entries: &mut [Entry<'_>]) {
    for (lane, entry) in entries.iter_mut().enumerate() {
        party.output.read(lane, entry.outputs[party.index]);
        party.commitment.read(lane, entry.commitments[party.index]);
        party.unruh.read(lane, entry.unruh[party.index]);
    }
}
