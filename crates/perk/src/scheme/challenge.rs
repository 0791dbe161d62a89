//! The two Fiat-Shamir challenges.

use alloc::vec::Vec;

use tatu_simd_util::Backend;

use super::field::Q;
use super::params::Shape;
use super::sponge::{Sponge, Stream, Tag};

/// Only the first half of a digest seeds its challenge.
fn stream(shape: &Shape, backend: Backend, digest: &[u8]) -> Stream {
    Tag::Prg.stream(Sponge::new(backend, shape.xof()).chain(&digest[..shape.seed_len]))
}

/// κ (Sign 7, Verify 3): for each round, `t` coefficients that are not all zero.
pub(super) fn coefficients(shape: &Shape, backend: Backend, h1: &[u8]) -> Vec<u16> {
    let mut stream = stream(shape, backend, h1);
    let mut entries =
        core::iter::repeat_with(|| stream.next_u16() & 0x3ff).filter(|&entry| entry < Q);
    let mut coefficients = Vec::with_capacity(shape.rounds * shape.t);
    while coefficients.len() < shape.rounds * shape.t {
        let start = coefficients.len();
        coefficients.extend(entries.by_ref().take(shape.t));
        if coefficients[start..].iter().all(|&entry| entry == 0) {
            coefficients.truncate(start);
        }
    }
    coefficients
}

/// α (Sign 10, Verify 4): the party that stays hidden in each round.
pub(super) fn hidden_parties(shape: &Shape, backend: Backend, h2: &[u8]) -> Vec<usize> {
    let mut stream = stream(shape, backend, h2);
    (0..shape.rounds).map(|_| usize::from(stream.next_u16()) % shape.parties).collect()
}
