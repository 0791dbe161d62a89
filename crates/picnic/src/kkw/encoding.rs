//! The challenge, and the bytes of a signature: the challenge's hash, the salt, an opening of each
//! tree, and a response for each opened repetition.

use alloc::vec::Vec;

use tatu_simd_util::Backend;
use tatu_simd_util::sponge::Sponge;

use super::batch::PARTY_LEVELS;
use super::parties::{LAST_PARTY, PARTIES};
use super::tree::Tree;
use crate::Error;
use crate::hash::{Shake, digest, prefix};
use crate::params::{MAX_DIGEST_LEN, SALT_LEN, Shape, System};
use crate::reader::Reader;
use crate::statement::Statement;

/// What a hash selects.
pub(super) struct Challenge {
    /// The opened repetitions in ascending order, each with its hidden party.
    pub(super) opened: Vec<(usize, usize)>,
    /// The nodes that a signature shows of the seed tree, and of the Merkle tree.
    pub(super) seed_nodes: Vec<usize>,
    pub(super) merkle_nodes: Vec<usize>,
}

impl Challenge {
    pub(super) fn expand(shape: &Shape, backend: Backend, hash: &[u8]) -> Self {
        let System::Kkw(wanted) = shape.system else { unreachable!("the set is of picnic3") };
        let (tree, len) = (Tree { leaves: shape.repetitions }, shape.digest_len());
        let mut source = [0; MAX_DIGEST_LEN];
        source[..len].copy_from_slice(hash);
        let mut repetitions = Vec::with_capacity(wanted);
        while repetitions.len() < wanted {
            for t in numbers_below(shape.repetitions, &source[..len]) {
                if repetitions.len() < wanted && !repetitions.contains(&t) {
                    repetitions.push(t);
                }
            }
            source = digest(Shake::new(shape, backend).start(&[prefix::CHALLENGE, &source[..len]]));
        }
        let hidden_parties = numbers_below(PARTIES, &source[..len]);
        let mut opened = Vec::from_iter(repetitions.iter().copied().zip(hidden_parties));
        debug_assert_eq!(opened.len(), wanted);
        opened.sort_unstable();
        Self {
            opened,
            seed_nodes: tree.seed_opening(&repetitions),
            merkle_nodes: tree.merkle_opening(&repetitions),
        }
    }

    /// The bytes that follow the salt.
    pub(super) fn openings_len(&self, shape: &Shape) -> usize {
        let same = PARTY_LEVELS * shape.seed_len
            + shape.block_len()
            + shape.view_len()
            + shape.digest_len();
        let with_aux = self.opened.iter().filter(|(_, hidden)| *hidden != LAST_PARTY).count();
        self.seed_nodes.len() * shape.seed_len
            + self.merkle_nodes.len() * shape.digest_len()
            + self.opened.len() * same
            + with_aux * shape.view_len()
    }
}

/// Cuts `bytes` into numbers just wide enough for `bound`, each with its lowest bit first, and skips
/// those that are not below it.
fn numbers_below(bound: usize, bytes: &[u8]) -> impl Iterator<Item = usize> {
    let width = bound.next_power_of_two().ilog2() as usize;
    let bit = |index: usize| usize::from(bytes[index / 8] >> (7 - index % 8) & 1);
    let number = move |piece: usize| (0..width).map(|i| bit(piece * width + i) << i).sum();
    (0..8 * bytes.len() / width).map(number).filter(move |&number| number < bound)
}

/// What a signature shows of an opened repetition, in the order of its bytes.
pub(super) struct Response<'a> {
    /// The seeds beside the hidden party's path, deepest first.
    pub(super) seeds: &'a [u8],
    /// Empty if the last party is the hidden one.
    pub(super) aux: &'a [u8],
    pub(super) masked_key: &'a [u8],
    pub(super) hidden_view: &'a [u8],
    pub(super) hidden_commitment: &'a [u8],
}

/// A signature whose length and padding are right.
pub(crate) struct Proof<'a> {
    pub(super) challenge: Challenge,
    pub(super) salt: &'a [u8],
    pub(super) seed_opening: &'a [u8],
    pub(super) merkle_opening: &'a [u8],
    pub(super) responses: Vec<Response<'a>>,
}

impl<'a> Proof<'a> {
    pub(crate) fn decode(
        shape: &Shape,
        backend: Backend,
        signature: &'a [u8],
    ) -> Result<Self, Error> {
        let mut reader = Reader(signature);
        let challenge = Challenge::expand(shape, backend, reader.bytes(shape.digest_len())?);
        let salt = reader.bytes(SALT_LEN)?;
        reader.expect_len(challenge.openings_len(shape))?;
        let seed_opening = reader.bytes(challenge.seed_nodes.len() * shape.seed_len)?;
        let merkle_opening = reader.bytes(challenge.merkle_nodes.len() * shape.digest_len())?;
        let mut responses = Vec::with_capacity(challenge.opened.len());
        for &(_, hidden) in &challenge.opened {
            responses.push(Response {
                seeds: reader.bytes(PARTY_LEVELS * shape.seed_len)?,
                aux: reader.bits(if hidden == LAST_PARTY { 0 } else { shape.gates() })?,
                masked_key: reader.bits(shape.lowmc.key_bits())?,
                hidden_view: reader.bits(shape.gates())?,
                hidden_commitment: reader.bytes(shape.digest_len())?,
            });
        }
        Ok(Self { challenge, salt, seed_opening, merkle_opening, responses })
    }
}

/// The challenge's hash, up to the message.
pub(super) fn challenge_hash(
    statement: Statement<'_>,
    preprocessing_digests: &[u8],
    merkle_root: &[u8],
    salt: &[u8],
) -> Sponge {
    let Statement { ciphertext, plaintext, .. } = statement;
    statement.shake().start(&[preprocessing_digests, merkle_root, salt, ciphertext, plaintext])
}
