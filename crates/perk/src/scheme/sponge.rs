//! SHA-3 and SHAKE on one stream. The two challenge hashes are about half of all the work, and the
//! backends' single-state Keccak is faster than the `sha3` crate's.

use tatu_simd_util::{Backend, Kernel, Simd};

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

/// One of the FIPS 202 functions.
#[derive(Clone, Copy)]
pub(super) struct Function {
    /// In 64-bit words.
    pub(super) rate: usize,
    /// The domain bits and the first bit of padding.
    pub(super) suffix: u8,
}

impl Function {
    /// SHA3-256, -384 or -512.
    pub(super) fn hash(shape: &Shape) -> Self {
        Self { rate: 25 - shape.digest_len() / 4, suffix: 0x06 }
    }

    /// SHAKE128 at level I, and SHAKE256 above.
    pub(super) fn xof(shape: &Shape) -> Self {
        Self { rate: if shape.seed_len == 16 { 21 } else { 17 }, suffix: 0x1f }
    }
}

/// The first `digest_len` bytes are a salt, digest or commitment.
pub(super) type Digest = [u8; 2 * MAX_SEED_LEN];

#[derive(Clone)]
pub(super) struct Sponge {
    backend: Backend,
    function: Function,
    state: [u64; 25],
    /// The bytes of the block that have been absorbed, or read.
    used: usize,
}

impl Sponge {
    pub(super) fn new(backend: Backend, function: Function) -> Self {
        Self { backend, function, state: [0; 25], used: 0 }
    }

    pub(super) fn absorb(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let at = self.used / 8;
            let taken = if self.used.is_multiple_of(8) && bytes.len() >= 8 {
                let words = self.state[at..self.function.rate].iter_mut().zip(bytes.as_chunks().0);
                words.map(|(state, word)| *state ^= u64::from_le_bytes(*word)).count() * 8
            } else {
                self.state[at] ^= u64::from(bytes[0]) << (self.used % 8 * 8);
                1
            };
            bytes = &bytes[taken..];
            self.used += taken;
            if self.used == 8 * self.function.rate {
                self.permute();
            }
        }
    }

    pub(super) fn chain(mut self, bytes: &[u8]) -> Self {
        self.absorb(bytes);
        self
    }

    /// Absorbs each entry as two little-endian bytes.
    pub(super) fn chain_entries(mut self, entries: &[u16]) -> Self {
        let (quads, rest) = entries.as_chunks::<4>();
        for quad in quads {
            self.absorb(quad.map(u16::to_le_bytes).as_flattened());
        }
        rest.iter().fold(self, |sponge, entry| sponge.chain(&entry.to_le_bytes()))
    }

    pub(super) fn finish(mut self, tag: Tag) -> Stream {
        self.absorb(&[tag as u8]);
        self.state[self.used / 8] ^= u64::from(self.function.suffix) << (self.used % 8 * 8);
        self.state[self.function.rate - 1] ^= 1 << 63;
        self.used = 8 * self.function.rate;
        Stream(self)
    }

    pub(super) fn digest(self, tag: Tag) -> Digest {
        let mut digest = [0; _];
        self.finish(tag).read(&mut digest);
        digest
    }

    fn permute(&mut self) {
        struct Permute<'a>(&'a mut [u64; 25]);

        impl Kernel for Permute<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                simd.keccak_f_single(self.0);
            }
        }

        self.backend.run(Permute(&mut self.state));
        self.used = 0;
    }
}

/// The output of a sponge, read in order.
pub(super) struct Stream(Sponge);

impl Stream {
    pub(super) fn read(&mut self, bytes: &mut [u8]) {
        for pair in bytes.as_chunks_mut().0 {
            *pair = self.next_u16().to_le_bytes();
        }
    }

    pub(super) fn next_u16(&mut self) -> u16 {
        let sponge = &mut self.0;
        if sponge.used == 8 * sponge.function.rate {
            sponge.permute();
        }
        let value = sponge.state[sponge.used / 8] >> (sponge.used % 8 * 8);
        sponge.used += 2;
        value as u16
    }

    /// Drops what is left of this block, and takes the whole of the next.
    pub(super) fn next_block(&mut self) -> &[u64] {
        self.0.permute();
        self.0.used = 8 * self.0.function.rate;
        &self.0.state[..self.0.function.rate]
    }
}
