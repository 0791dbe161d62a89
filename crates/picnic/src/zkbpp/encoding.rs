//! The challenge, and the bytes of a signature: the challenge, the salt and a response for each
//! repetition.

use alloc::vec;
use alloc::vec::Vec;

use super::parties::{LAST_PARTY, PARTIES, parties_from};
use super::party::unruh_len;
use crate::Error;
use crate::hash::{Digest, digest, prefix};
use crate::params::{SALT_LEN, Shape};
use crate::reader::Reader;
use crate::statement::Statement;

/// The first opened party of each repetition.
pub(crate) struct Challenge(pub(super) Vec<usize>);

impl Challenge {
    /// Reads `hash` as numbers of two bits, skips each 3, and hashes again when it runs out.
    pub(crate) fn expand(statement: Statement<'_>, mut hash: Digest) -> Self {
        let Shape { repetitions, .. } = *statement.shape;
        let mut parties = Vec::with_capacity(repetitions);
        loop {
            let bytes = &hash[..statement.shape.digest_len()];
            let pairs = bytes.iter().flat_map(|byte| [6, 4, 2, 0].map(|shift| byte >> shift & 3));
            let wanted = repetitions - parties.len();
            parties.extend(pairs.map(usize::from).filter(|&e| e < PARTIES).take(wanted));
            if parties.len() == repetitions {
                return Self(parties);
            }
            hash = digest(statement.shake().start(&[prefix::CHALLENGE, bytes]));
        }
    }

    /// Two bits for each repetition, the low one first.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.0.len().div_ceil(4)];
        for (t, &e) in self.0.iter().enumerate() {
            bytes[t / 4] |= (e as u8).reverse_bits() >> (t % 4 * 2);
        }
        bytes
    }

    fn decode(shape: &Shape, reader: &mut Reader<'_>) -> Result<Self, Error> {
        let bytes = reader.bits(2 * shape.repetitions)?;
        let party = |t: usize| usize::from(bytes[t / 4].reverse_bits() >> (t % 4 * 2) & 3);
        let parties = Vec::from_iter((0..shape.repetitions).map(party));
        let is_valid = parties.iter().all(|&e| e < PARTIES);
        is_valid.then_some(Self(parties)).ok_or(Error::SignatureEncoding)
    }

    /// The bytes of all the responses.
    pub(super) fn responses_len(&self, shape: &Shape) -> usize {
        let same = shape.digest_len() + shape.view_len() + 2 * shape.seed_len;
        let len = |&e: &usize| {
            let last_key = if opens_last_party(e) { shape.block_len() } else { 0 };
            same + unruh_len(shape, parties_from(e)[2]) + last_key
        };
        self.0.iter().map(len).sum()
    }
}

pub(super) fn opens_last_party(e: usize) -> bool {
    parties_from(e)[2] != LAST_PARTY
}

/// What a signature shows of a repetition, in the order of its bytes.
pub(super) struct Response<'a> {
    pub(super) hidden_commitment: &'a [u8],
    /// Empty but for the UR sets.
    pub(super) hidden_unruh: &'a [u8],
    /// The view of party `e + 1`, which depends on the hidden party.
    pub(super) second_view: &'a [u8],
    pub(super) seeds: [&'a [u8]; 2],
    /// The last party's share of the key. Empty if that party is hidden.
    pub(super) last_key: &'a [u8],
}

/// A signature whose length and padding are right.
pub(crate) struct Proof<'a> {
    pub(super) challenge: Challenge,
    pub(super) salt: &'a [u8],
    pub(super) responses: Vec<Response<'a>>,
}

impl<'a> Proof<'a> {
    pub(crate) fn decode(shape: &Shape, signature: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader(signature);
        let challenge = Challenge::decode(shape, &mut reader)?;
        let salt = reader.bytes(SALT_LEN)?;
        reader.expect_len(challenge.responses_len(shape))?;
        let mut responses = Vec::with_capacity(shape.repetitions);
        for &e in &challenge.0 {
            responses.push(Response {
                hidden_commitment: reader.bytes(shape.digest_len())?,
                hidden_unruh: reader.bytes(unruh_len(shape, parties_from(e)[2]))?,
                second_view: reader.bits(shape.gates())?,
                seeds: [reader.bytes(shape.seed_len)?, reader.bytes(shape.seed_len)?],
                last_key: reader.bits(if opens_last_party(e) {
                    shape.lowmc.key_bits()
                } else {
                    0
                })?,
            });
        }
        Ok(Self { challenge, salt, responses })
    }
}
