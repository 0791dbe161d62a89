//! Operations on one secret permutation at a time, done with the sorting network.
//!
//! Each word is packed as `key << 24 | payload`. When the keys form a permutation, sorting the words
//! moves each payload to the position that its key names.

use tatu_simd_util::ct::Mask;
use tatu_simd_util::{Backend, Kernel, Simd};

use super::params::MAX_N;
use super::sponge::Stream;
use crate::sort::sort_words;

/// The first `n` entries are in use.
pub(super) type Permutation = [u8; MAX_N];

/// Puts `payload(i)`, which is below 2^24, at position `permutation[i]`.
pub(super) fn scatter(
    backend: Backend,
    permutation: &[u8],
    payload: impl Fn(usize) -> u32,
) -> [u32; MAX_N] {
    let mut words = [0; MAX_N];
    for (i, &key) in permutation.iter().enumerate() {
        debug_assert!(payload(i) < 1 << 24);
        words[i] = u32::from(key) << 24 | payload(i);
    }
    backend.run(Sort(&mut words[..permutation.len()]));
    words.map(|word| word & 0xff_ffff)
}

/// `permutation[vector]`.
pub(super) fn apply(backend: Backend, permutation: &[u8], vector: &[u16]) -> [u16; MAX_N] {
    scatter(backend, permutation, |i| vector[i].into()).map(|word| word as u16)
}

pub(super) fn invert(backend: Backend, permutation: &[u8]) -> Permutation {
    scatter(backend, permutation, |i| i as u32).map(|word| word as u8)
}

/// The order of the next `n` 16-bit keys of `stream` that are all different.
pub(super) fn sample(backend: Backend, stream: &mut Stream, n: usize) -> Permutation {
    loop {
        let mut words = [0; MAX_N];
        for i in 0..n {
            words[i] = u32::from(stream.next_u16()) << 16 | i as u32;
        }
        backend.run(Sort(&mut words[..n]));
        let borrows = words[..n].windows(2).map(|pair| ((pair[0] ^ pair[1]) >> 16).wrapping_sub(1));
        let has_equal_keys =
            Mask::from_low_bit((borrows.fold(0, |all, one| all | one) >> 31).into());
        // This reveals whether two keys are equal, but not which. Then the draw is thrown away whole,
        // and the next is independent of it.
        if !has_equal_keys.declassify() {
            return words.map(|word| word as u8);
        }
    }
}

struct Sort<'a>(&'a mut [u32]);

impl Kernel for Sort<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        sort_words(simd, self.0);
    }
}
