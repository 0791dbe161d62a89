//! The bytes of a signature (Sign 12, Verify 2):
//!
//! ```text
//! salt ‖ h1 ‖ h2 ‖ each round's hidden commitment and opening ‖ all z1 ‖ all z2
//! ```

use alloc::vec;
use alloc::vec::Vec;

use super::field::Q;
use super::params::{MAX_N, Shape};
use super::{Error, bits, rank};

/// A signature taken apart. Each list holds the rounds' items end to end.
#[derive(Clone)]
pub(super) struct Proof<'a> {
    pub(super) salt: &'a [u8],
    pub(super) h1: &'a [u8],
    pub(super) h2: &'a [u8],
    /// The hidden party's commitment, and the tree nodes that open all others, top first.
    pub(super) openings: &'a [u8],
    /// `z1`: the hidden party's output.
    pub(super) vectors: Vec<u16>,
    /// `z2`: party 0's permutation, or the identity where that party is hidden.
    pub(super) permutations: Vec<u8>,
}

impl<'a> Proof<'a> {
    pub(super) fn encode(&self, shape: &Shape) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(shape.signature_len());
        for part in [self.salt, self.h1, self.h2, self.openings] {
            bytes.extend_from_slice(part);
        }
        bits::pack(self.vectors.iter().copied(), 10, &mut bytes);
        if shape.rank_len == 0 {
            let (base, width) = shape.pair_base_and_bits();
            let join = |&[first, second]: &[u8; 2]| u16::from(first) + base * u16::from(second);
            bits::pack(self.permutations.as_chunks().0.iter().map(join), width, &mut bytes);
        } else {
            for permutation in self.permutations.chunks_exact(shape.n) {
                rank::encode_vartime(permutation, shape.rank_len, &mut bytes);
            }
        }
        bytes
    }

    /// Accepts just the strings that `encode` can write.
    pub(super) fn decode(shape: &Shape, bytes: &'a [u8]) -> Result<Self, Error> {
        let (expected, found) = (shape.signature_len(), bytes.len());
        if found != expected {
            return Err(Error::SignatureLength { expected, found });
        }
        let (salt, rest) = bytes.split_at(shape.digest_len());
        let (h1, rest) = rest.split_at(shape.digest_len());
        let (h2, rest) = rest.split_at(shape.digest_len());
        let (openings, rest) = rest.split_at(shape.rounds * shape.opening_len());
        let (vectors, permutations) = rest.split_at(shape.vectors_len());
        let vectors = bits::unpack(vectors, 10, shape.rounds * shape.n, Q);
        let (vectors, permutations) = vectors
            .zip(decode_permutations(shape, permutations))
            .ok_or(Error::SignatureEncoding)?;
        Ok(Self { salt, h1, h2, openings, vectors, permutations })
    }
}

fn decode_permutations(shape: &Shape, bytes: &[u8]) -> Option<Vec<u8>> {
    let mut entries = vec![0; shape.rounds * shape.n];
    if shape.rank_len > 0 {
        for (rank, permutation) in bytes.chunks(shape.rank_len).zip(entries.chunks_mut(shape.n)) {
            rank::decode_vartime(rank, permutation)?;
        }
        return Some(entries);
    }
    let (base, width) = shape.pair_base_and_bits();
    let pairs = bits::unpack(bytes, width, entries.len() / 2, base * shape.n as u16)?;
    // Exact for pairs below 2^15 and bases below 2^8, and it vectorises where a division does not.
    let reciprocal = (1u32 << 23).div_ceil(base.into());
    for (entries, pair) in entries.as_chunks_mut().0.iter_mut().zip(pairs) {
        let second = ((u32::from(pair) * reciprocal) >> 23) as u16;
        *entries = [(pair - base * second) as u8, second as u8];
    }
    entries.chunks(shape.n).all(is_permutation).then_some(entries)
}

fn is_permutation(entries: &[u8]) -> bool {
    let mut seen = [false; 256];
    entries.iter().for_each(|&entry| seen[usize::from(entry)] = true);
    seen[..entries.len()] == [true; MAX_N][..entries.len()]
}
