//! The hash functions of FIPS 205, sections 4.1 and 11.
//!
//! `PRF`, `F`, `H` and `T_l` all hash `PK.seed ‖ address ‖ input`, and keep `n` bytes. They differ in
//! their input, and in the SHA2 sets above 128 bits `H` and `T_l` take SHA-512. A [`Suite`] offers
//! them in batches. Only its kernels are compiled for each backend. A microcontroller
//! verifies with [`Serial`] instead.

#[cfg(feature = "alloc")]
mod derivation;
mod function;
mod lanes;
mod message;
mod serial;

use tatu_simd_util::Backend;
use tatu_simd_util::hash::chains;

#[cfg(feature = "alloc")]
pub(crate) use derivation::{Derivation, SigningHashes, Trace};
pub(crate) use function::Function;
#[cfg(feature = "alloc")]
pub(crate) use message::MessagePrf;
pub(crate) use message::{AnyHash, MessageHash, Output};
pub(crate) use serial::Serial;

use crate::address::{Head, Tail};
use lanes::Seeded;
use serial::SeededStream;

/// A request to move one value along its chain.
pub(crate) type Walk = chains::Walk<Tail>;

/// What verifying needs, on values of `N` bytes.
pub(crate) trait Hashes<const N: usize> {
    /// Applies `F` as the walks ask. A lane that ends one takes the next, so put long walks first.
    fn walk(&self, head: Head, walks: impl Iterator<Item = Walk>, values: &mut [[u8; N]]);

    /// Applies `H` to each pair, in lanes.
    fn parents(&self, head: Head, tails: &[Tail], pairs: &[[[u8; N]; 2]], parents: &mut [[u8; N]]);

    /// One call of `H` or `T_l`, where the next step waits for it and lanes would not help.
    fn single(&self, head: Head, tail: Tail, input: &[[u8; N]]) -> [u8; N];
}

/// The hash functions under one public seed: `F` stands for `PRF` too, and `H` for `T_l`.
pub(crate) struct Suite<F, H, const N: usize> {
    f: Seeded<F, N>,
    h: Seeded<H, N>,
    /// `H` after the public seed, for single calls.
    stream: SeededStream<H, N>,
}

impl<F: Function, H: Function, const N: usize> Suite<F, H, N> {
    pub(crate) fn new(backend: Backend, public_seed: &[u8; N]) -> Self {
        let stream = SeededStream::new(public_seed);
        Self { f: Seeded::new(backend, public_seed), h: Seeded::new(backend, public_seed), stream }
    }
}

impl<F: Function, H: Function, const N: usize> Hashes<N> for Suite<F, H, N> {
    fn walk(&self, head: Head, mut walks: impl Iterator<Item = Walk>, values: &mut [[u8; N]]) {
        self.f.walk(head, &mut || walks.next(), values);
    }

    fn parents(&self, head: Head, tails: &[Tail], pairs: &[[[u8; N]; 2]], parents: &mut [[u8; N]]) {
        self.h.compress(head, tails, pairs, parents);
    }

    fn single(&self, head: Head, tail: Tail, input: &[[u8; N]]) -> [u8; N] {
        self.stream.hash(&head, &tail, input)
    }
}
