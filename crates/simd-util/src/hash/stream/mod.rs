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

/// The hash functions, as values.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each has the name of its type")]
pub enum Name {
    Sha256,
    Sha512,
    Shake128,
    Shake256,
}

/// The hash of one message, which is wiped on drop. It is a [`Function`], or [`AnyFunction`].
pub trait Hashing: Update + Clone + Send + Sync {
    /// Starts a message. A [`Function`] must be given its own name, and so links no other.
    fn named(name: Name) -> Self;

    /// The first `N` bytes of the digest, or all of it and then zeros. `N` is a multiple of 8, up to 64.
    /// This takes a reference, since `opt-level = "z"` would not remove a move. The stream is then of no use.
    fn finish_in_place<const N: usize>(&mut self) -> [u8; N];
}

/// A hash function that is known at compile time.
pub trait Function: Hashing + Default {
    /// Ends the message, as [`finish_in_place`](Hashing::finish_in_place) does.
    #[inline(always)]
    fn finish<const N: usize>(mut self) -> [u8; N] {
        self.finish_in_place()
    }

    /// Runs `kernel` with the same function in lanes.
    fn in_lanes<K: HashKernel>(backend: Backend, kernel: K) -> K::Output;
}

macro_rules! functions {
    ($($Function:ident $in_lanes:ident $finish:ident;)+) => {
        /// A hash function that is chosen at run time.
        #[derive(Clone)]
        #[allow(missing_debug_implementations, missing_docs, reason = "it may hold a secret")]
        pub enum AnyFunction {
            $($Function($Function),)+
        }

        impl Update for AnyFunction {
            #[inline]
            fn update(&mut self, bytes: &[u8]) {
                match self {
                    $(Self::$Function(hash) => hash.update(bytes),)+
                }
            }
        }

        impl Hashing for AnyFunction {
            #[inline]
            fn named(name: Name) -> Self {
                match name {
                    $(Name::$Function => Self::$Function($Function::default()),)+
                }
            }

            fn finish_in_place<const N: usize>(&mut self) -> [u8; N] {
                match self {
                    $(Self::$Function(hash) => hash.finish_in_place(),)+
                }
            }
        }

        $(impl Hashing for $Function {
            #[inline(always)]
            fn named(_: Name) -> Self {
                Self::default()
            }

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
        }

        impl Function for $Function {
            #[inline(always)]
            fn in_lanes<K: HashKernel>(backend: Backend, kernel: K) -> K::Output {
                backend.$in_lanes(kernel)
            }
        })+
    };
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
