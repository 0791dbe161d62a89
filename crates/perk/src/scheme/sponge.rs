//! How PERK uses SHA-3 and SHAKE: which function a set has, and the tag that ends each input.

pub(super) use tatu_simd_util::sponge::{Function, Sponge, Sponges, Stream};

use super::params::{MAX_SEED_LEN, Shape};

/// The byte that ends each kind of input.
#[derive(Clone, Copy)]
pub(super) enum Tag {
    Commitment = 0,
    FirstChallenge = 1,
    SecondChallenge = 2,
    Tree = 3,
    Prg = 4,
    PartyVector = 5,
    /// Not of the specification: our derivation of signing randomness.
    Hedge = 0xff,
}

impl Shape {
    /// SHA3-256, -384 or -512.
    pub(super) fn hash(&self) -> Function {
        Function::sha3(self.digest_len())
    }

    /// SHAKE128 at level I, and SHAKE256 above.
    pub(super) fn xof(&self) -> Function {
        if self.seed_len == 16 { Function::SHAKE128 } else { Function::SHAKE256 }
    }
}

/// The first `digest_len` bytes are a salt, digest or commitment.
pub(super) type Digest = [u8; 2 * MAX_SEED_LEN];

impl Tag {
    /// Ends the input of `sponge` with this tag.
    pub(super) fn stream(self, sponge: Sponge) -> Stream {
        sponge.chain(&[self as u8]).finish()
    }

    /// The start of [`stream`](Self::stream).
    pub(super) fn digest(self, sponge: Sponge) -> Digest {
        let mut digest = [0; _];
        self.stream(sponge).read(&mut digest);
        digest
    }
}

/// Absorbs each entry as two little-endian bytes.
pub(super) fn chain_entries(mut sponge: Sponge, entries: &[u16]) -> Sponge {
    let (quads, rest) = entries.as_chunks::<4>();
    for quad in quads {
        sponge.absorb(quad.map(u16::to_le_bytes).as_flattened());
    }
    rest.iter().fold(sponge, |sponge, entry| sponge.chain(&entry.to_le_bytes()))
}
