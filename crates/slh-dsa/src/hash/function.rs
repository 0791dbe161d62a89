//! What tells the three underlying hash functions apart.

use sha2::digest::{FixedOutput, Update};
use sha2::{Sha256, Sha512};
use shake::{ExtendableOutput, Shake256};
use tatu_simd_util::Backend;
use tatu_simd_util::hash::HashKernel;

use crate::address::Head;

/// A hash function. A value of the type hashes one stream.
pub(crate) trait Function: Update + Default + Clone + Sync {
    /// The public seed is padded with zeros to a multiple of this, so that SHA-2 compresses it once.
    const SEED_BLOCK: usize;
    /// The bytes of a [`Head`].
    type Head: AsRef<[u8]>;

    fn encode(head: Head) -> Self::Head;

    /// The first `N` bytes of the digest, or all of it and then zeros.
    fn finish<const N: usize>(self) -> [u8; N];

    fn in_lanes<K: HashKernel>(backend: Backend, kernel: K) -> K::Output;
}

macro_rules! sha2_function {
    ($Sha2:ty, $block:literal, $in_lanes:ident) => {
        impl Function for $Sha2 {
            const SEED_BLOCK: usize = $block;
            type Head = [u8; 10];

            #[inline(always)]
            fn encode(head: Head) -> Self::Head {
                head.compressed()
            }

            fn finish<const N: usize>(self) -> [u8; N] {
                let mut bytes = [0; N];
                bytes.iter_mut().zip(self.finalize_fixed()).for_each(|(to, from)| *to = from);
                bytes
            }

            fn in_lanes<K: HashKernel>(backend: Backend, kernel: K) -> K::Output {
                backend.$in_lanes(kernel)
            }
        }
    };
}

sha2_function!(Sha256, 64, sha256);
sha2_function!(Sha512, 128, sha512);

impl Function for Shake256 {
    const SEED_BLOCK: usize = 1;
    type Head = [u8; 20];

    #[inline(always)]
    fn encode(head: Head) -> Self::Head {
        head.full()
    }

    fn finish<const N: usize>(self) -> [u8; N] {
        let mut bytes = [0; N];
        self.finalize_xof_into(&mut bytes);
        bytes
    }

    fn in_lanes<K: HashKernel>(backend: Backend, kernel: K) -> K::Output {
        backend.shake256(kernel)
    }
}
