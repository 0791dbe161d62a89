//! SHA-256 and SHA-512, with their rounds in loops.

#![allow(
    missing_debug_implementations,
    missing_docs,
    unreachable_pub,
    reason = "on a microcontroller they stand in for RustCrypto's"
)]

use core::mem::MaybeUninit;

use super::Update;
use crate::Vector;
use crate::hash::sha2_constants::Sha2Word;
use crate::hash::sha2_rounds::{round, scheduled};
use crate::portable::{Portable, U32x1, U64x1};

/// `for $i in 0..$count`, with the test at the end. That saves a branch a turn, and `opt-level = "z"`
/// would not move it there.
macro_rules! repeat {
    ($i:ident < $count:expr => $body:block) => {
        let mut $i = 0;
        loop {
            $body
            $i += 1;
            if $i == $count {
                break;
            }
        }
    };
}

macro_rules! sha2 {
    ($Sha2:ident, $Word:ty, $Vector:ty, $rounds:literal) => {
        // In this order the block is aligned, and its words are read whole.
        #[derive(Clone)]
        #[repr(C)]
        pub struct $Sha2 {
            chaining: [$Word; 8],
            block: [u8; Self::BLOCK],
            /// The bytes so far. Those after the last whole block are in `block`.
            length: u64,
        }

        impl $Sha2 {
            const BLOCK: usize = 16 * size_of::<$Word>();

            #[inline(never)]
            fn compress(&mut self) {
                let vector = |word| <$Vector>::splat(Portable, word);
                // Clearing it first would cost a tenth of the instructions.
                let mut schedule = [MaybeUninit::uninit(); $rounds];
                repeat!(i < 16 => {
                    schedule[i].write(vector(<$Word>::from_be_bytes(self.block.as_chunks().0[i])));
                });
                repeat!(i < $rounds - 16 => {
                    // SAFETY: all words before `i + 16` have been written.
                    let earlier = unsafe {
                        [
                            schedule[i].assume_init(),
                            schedule[i + 1].assume_init(),
                            schedule[i + 9].assume_init(),
                            schedule[i + 14].assume_init(),
                        ]
                    };
                    schedule[i + 16].write(scheduled(earlier));
                });
                let mut working = [vector(0); 8];
                unroll!(i in [0 1 2 3 4 5 6 7] { working[i] = vector(self.chaining[i]) });
                // A turn of the loop ends by moving all eight words, so two rounds share one.
                let constants = <$Word>::ROUND_CONSTANTS.as_chunks::<2>().0;
                repeat!(pair < $rounds / 2 => {
                    // SAFETY: the whole schedule has been written.
                    let [first, second] = unsafe {
                        [schedule[2 * pair].assume_init(), schedule[2 * pair + 1].assume_init()]
                    };
                    let first = first.wrapping_add(vector(constants[pair][0]));
                    let second = second.wrapping_add(vector(constants[pair][1]));
                    round(&mut working, first);
                    round(&mut working, second);
                });
                unroll!(i in [0 1 2 3 4 5 6 7] {
                    self.chaining[i] = self.chaining[i].wrapping_add(working[i].lanes()[0]);
                });
            }

            /// Writes as many whole words of the digest as fit.
            #[inline(never)]
            pub(super) fn finish_into(&mut self, digest: &mut [u8]) {
                // The padding is a one bit, zeros, and the bit length in the last two words of a block.
                let (filled, bits) = (self.length as usize % Self::BLOCK, self.length << 3);
                if let Some(rest) = self.block.get_mut(filled..) {
                    rest.fill(0);
                }
                self.block[filled] = 0x80;
                if filled >= 14 * size_of::<$Word>() {
                    self.compress();
                    self.block.fill(0);
                }
                if let Some(end) = self.block.last_chunk_mut() {
                    *end = bits.to_be_bytes();
                }
                self.compress();
                for (bytes, word) in digest.as_chunks_mut().0.iter_mut().zip(&self.chaining) {
                    *bytes = word.to_be_bytes();
                }
            }
        }

        impl Default for $Sha2 {
            #[inline]
            fn default() -> Self {
                Self { chaining: Sha2Word::INITIAL, block: [0; _], length: 0 }
            }
        }

        impl Update for $Sha2 {
            #[inline(never)]
            fn update(&mut self, mut bytes: &[u8]) {
                while !bytes.is_empty() {
                    let filled = self.length as usize % Self::BLOCK;
                    let taken = bytes.len().min(Self::BLOCK - filled);
                    // SAFETY: `bytes` has `taken` bytes, the block has room for them, and the two
                    // cannot overlap. `copy_from_slice` and indexing would link their panics.
                    unsafe {
                        let free = self.block.as_mut_ptr().add(filled);
                        free.copy_from_nonoverlapping(bytes.as_ptr(), taken);
                        bytes = bytes.get_unchecked(taken..);
                    }
                    self.length = self.length.wrapping_add(taken as u64);
                    if filled + taken == Self::BLOCK {
                        self.compress();
                    }
                }
            }
        }

        impl Drop for $Sha2 {
            #[inline(never)]
            fn drop(&mut self) {
                self.chaining = [0; 8];
                self.block = [0; _];
                zeroize::optimization_barrier(self);
            }
        }
    };
}

sha2!(Sha256, u32, U32x1, 64);
sha2!(Sha512, u64, U64x1, 80);
