//! The SHAKE sponge, a byte at a time.

#![allow(
    missing_debug_implementations,
    missing_docs,
    unreachable_pub,
    reason = "on a microcontroller they stand in for RustCrypto's"
)]

use super::Update;
use crate::{Portable, Simd};

pub type Shake128 = Shake<168>;
pub type Shake256 = Shake<136>;

/// SHAKE with a rate of `RATE` bytes.
#[derive(Clone, Default)]
pub struct Shake<const RATE: usize> {
    words: [u64; 25],
    /// The bytes since the last permutation.
    filled: usize,
}

impl<const RATE: usize> Shake<RATE> {
    fn xor_byte(&mut self, byte: u8) {
        self.words[self.filled % RATE / 8] ^= u64::from(byte) << (self.filled % 8 * 8);
    }

    /// Writes as many whole words of the first 64 bytes of output as fit.
    #[inline(never)]
    pub(super) fn finish_into(&mut self, digest: &mut [u8]) {
        self.xor_byte(0x1f);
        self.filled = RATE - 1;
        self.update(&[0x80]);
        for (bytes, word) in digest.as_chunks_mut().0.iter_mut().zip(&self.words[..8]) {
            *bytes = word.to_le_bytes();
        }
    }
}

impl<const RATE: usize> Update for Shake<RATE> {
    #[inline(never)]
    fn update(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.xor_byte(byte);
            self.filled = (self.filled + 1) % RATE;
            if self.filled == 0 {
                Portable.keccak_f_single(&mut self.words);
            }
        }
    }
}

impl<const RATE: usize> Drop for Shake<RATE> {
    fn drop(&mut self) {
        self.words = [0; 25];
        zeroize::optimization_barrier(self);
    }
}
