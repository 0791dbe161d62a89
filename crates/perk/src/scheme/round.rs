//! The memory of one round, which prover and verifier fill in the same way.

use alloc::vec;
use alloc::vec::Vec;

use tatu_simd_util::Backend;
use tatu_simd_util::valgrind::mark_public;
use tatu_simd_util::wiped::WipedBuffer;

use super::params::{Shape, Version};
use super::sponge::{Sponge, Tag, chain_entries};

/// What all rounds of one signature share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) shape: &'static Shape,
    pub(super) backend: Backend,
    pub(super) salt: &'a [u8],
}

/// What is known of a seed tree.
#[derive(Clone, Copy)]
pub(super) enum Seeds<'a> {
    Root(&'a [u8]),
    /// The siblings of the path to one party, top first. That party's own values are then
    /// wrong, and the verifier replaces them with the signature's.
    AllBut {
        hidden: usize,
        siblings: &'a [u8],
    },
}

pub(super) struct Round {
    pub(super) shape: &'static Shape,
    pub(super) number: u8,
    /// The seeds in heap order: node `k` has the children `2k + 1` and `2k + 2`.
    pub(super) tree: WipedBuffer<u8>,
    /// This round's input to the first challenge: every party's commitment, and the output's.
    pub(super) commitments: Vec<u8>,
    /// A row of `stride` entries for each party.
    pub(super) permutations: WipedBuffer<u8>,
    /// A row of `stride` little-endian entries for each party: its mask `v_i`, and later its output.
    pub(super) vectors: WipedBuffer<[u8; 2]>,
}

impl Round {
    /// A round that is all zeros, until [`expand`](super::parties::expand) fills it.
    pub(super) fn zeroed(shape: &'static Shape, number: usize) -> Self {
        Self {
            shape,
            number: number as u8,
            tree: WipedBuffer::zeroed((2 * shape.parties - 1) * shape.seed_len),
            commitments: vec![0; (shape.parties + 1) * shape.digest_len()],
            permutations: WipedBuffer::zeroed(shape.parties * shape.stride()),
            vectors: WipedBuffer::zeroed(shape.parties * shape.stride()),
        }
    }

    /// Sets party 0's permutation, and commits to it and to the masks' image `H · v`.
    pub(super) fn commit(&mut self, context: Context<'_>, first_permutation: &[u8], image: &[u16]) {
        let shape = self.shape;
        self.permutations[..shape.n].copy_from_slice(first_permutation);
        let start =
            Sponge::new(context.backend, shape.hash()).chain(context.salt).chain(&[self.number]);
        let first =
            start.clone().chain(&[0]).chain(first_permutation).chain(self.node(shape.parties - 1));
        self.commitment_mut(0)
            .copy_from_slice(&Tag::Commitment.digest(first)[..shape.digest_len()]);
        let output = Tag::Commitment.digest(chain_entries(start, image));
        self.commitment_mut(shape.parties).copy_from_slice(&output[..shape.digest_len()]);
        // This reveals the round's commitments. They hide their contents, and the verifier learns them all.
        mark_public(&mut self.commitments[..]);
    }

    #[inline(always)]
    pub(super) fn node(&self, node: usize) -> &[u8] {
        &self.tree[node * self.shape.seed_len..][..self.shape.seed_len]
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, node: usize) -> &mut [u8] {
        &mut self.tree[node * self.shape.seed_len..][..self.shape.seed_len]
    }

    /// The node at `level` that opens the parties beside the path to `hidden`.
    pub(super) fn sibling(&self, hidden: usize, level: usize) -> usize {
        (1 << level) - 1 + ((hidden >> (self.shape.depth() - level)) ^ 1)
    }

    /// The number of parties, as `party`, stands for the output.
    #[inline(always)]
    pub(super) fn commitment_mut(&mut self, party: usize) -> &mut [u8] {
        let (parties, length) = (self.shape.parties, self.shape.digest_len());
        let place = match self.shape.version {
            Version::V1_0 if party == parties => 0,
            Version::V1_0 => party + 1,
            Version::V1_1 if party == parties => parties,
            Version::V1_1 => parties - 1 - party,
        };
        &mut self.commitments[place * length..][..length]
    }

    /// A party's permutation and vector, each with its padding.
    #[inline(always)]
    pub(super) fn party_mut(&mut self, party: usize) -> (&mut [u8], &mut [[u8; 2]]) {
        let stride = self.shape.stride();
        (
            &mut self.permutations[party * stride..][..stride],
            &mut self.vectors[party * stride..][..stride],
        )
    }

    /// Closes the gaps between the parties' outputs, once the rows hold them.
    pub(super) fn join_outputs(&mut self) {
        let (n, stride) = (self.shape.n, self.shape.stride());
        for party in 1..self.shape.parties {
            self.vectors.copy_within(party * stride..party * stride + n, party * n);
        }
        // This reveals every party's output `s_i`, which the verifier recomputes. The hidden party's
        // mask keeps them from telling of π.
        mark_public(&mut self.vectors[..self.shape.parties * n]);
    }

    /// This round's input to the second challenge, after [`join_outputs`](Self::join_outputs).
    pub(super) fn outputs(&self) -> &[[u8; 2]] {
        &self.vectors[..self.shape.parties * self.shape.n]
    }
}
