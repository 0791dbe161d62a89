//! The hash functions, computed several at a time in vector lanes.

use tatu_simd_util::Backend;

use super::function::Function;
use super::hashes::{Hashes, Walk};
use super::lanes::Seeded;
use super::serial::SeededStream;
use crate::address::{Head, Tail};

/// The hash functions under one public seed: `F` stands for `PRF` too, and `H` for `T_l`.
pub(crate) struct Suite<F, H, const N: usize> {
    pub(super) f: Seeded<F, N>,
    pub(super) h: Seeded<H, N>,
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
