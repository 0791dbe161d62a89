//! Hashing one message at a time, of any length, for the hash-based schemes.
//!
//! On most targets these are RustCrypto's types. On a microcontroller they are compact replacements,
//! which run their rounds in loops and cannot panic.

#[cfg(any(compact_hashes, test))]
mod compact_sha2;
#[cfg(any(compact_hashes, test))]
mod compact_shake;
#[cfg(test)]
mod tests;

pub use sha2::digest::Update;
#[cfg(compact_hashes)]
pub use {
    compact_sha2::{Sha256, Sha512},
    compact_shake::{Shake128, Shake256},
};
#[cfg(not(compact_hashes))]
pub use {
    sha2::{Sha256, Sha512},
    shake::{Shake128, Shake256},
};

use super::HashKernel;
use crate::Backend;

/// A hash function. A value of the type hashes one stream, and is wiped on drop.
pub trait Function: Update + Default + Clone + Send + Sync {
    /// The first `N` bytes of the digest, or all of it and then zeros. `N` is a multiple of 8, up to 64.
    #[inline(always)]
    fn finish<const N: usize>(mut self) -> [u8; N] {
        self.finish_in_place()
    }

    /// The same without a move, which `opt-level = "z"` would not remove. The stream is then of no use.
    fn finish_in_place<const N: usize>(&mut self) -> [u8; N];

    /// Runs `kernel` with the same function in lanes.
    fn in_lanes<K: HashKernel>(backend: Backend, kernel: K) -> K::Output;
}

macro_rules! functions {
    ($($Function:ident $in_lanes:ident $finish:ident;)+) => {$(
        impl Function for $Function {
            #[inline(always)]
            fn finish_in_place<const N: usize>(&mut self) -> [u8; N] {
                const { assert!(N.is_multiple_of(8) && N <= 64) };
                let mut digest = [0; N];
                #[cfg(compact_hashes)]
                self.finish_into(&mut digest);
                #[cfg(not(compact_hashes))]
                $finish(self, &mut digest);
                digest
            }

            #[inline(always)]
            fn in_lanes<K: HashKernel>(backend: Backend, kernel: K) -> K::Output {
                backend.$in_lanes(kernel)
            }
        }
    )+};
}

functions! {
    Sha256 sha256 truncate;
    Sha512 sha512 truncate;
    Shake128 shake128 squeeze;
    Shake256 shake256 squeeze;
}

#[cfg(not(compact_hashes))]
#[inline(always)]
fn truncate(hash: &mut impl sha2::digest::FixedOutputReset, digest: &mut [u8]) {
    let whole = hash.finalize_fixed_reset();
    let length = whole.len().min(digest.len());
    digest[..length].copy_from_slice(&whole[..length]);
}

#[cfg(not(compact_hashes))]
#[inline(always)]
fn squeeze(hash: &mut impl sha2::digest::ExtendableOutputReset, digest: &mut [u8]) {
    hash.finalize_xof_reset_into(digest);
}
