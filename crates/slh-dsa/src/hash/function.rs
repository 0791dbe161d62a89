//! The differences between the three underlying hash functions.

use tatu_simd_util::hash::stream::{self, Sha256, Sha512, Shake256};

use crate::address::Head;

/// A hash function. A value of the type hashes one stream.
pub(crate) trait Function: stream::Function {
    /// The public seed is padded with zeros to a multiple of this, so that SHA-2 compresses it once.
    const SEED_BLOCK: usize;
    /// The bytes of a [`Head`].
    type Head: AsRef<[u8]>;

    fn encode(head: Head) -> Self::Head;
}

macro_rules! sha2_function {
    ($Sha2:ty, $block:literal) => {
        impl Function for $Sha2 {
            const SEED_BLOCK: usize = $block;
            type Head = [u8; 10];

            #[inline(always)]
            fn encode(head: Head) -> Self::Head {
                head.compressed()
            }
        }
    };
}

sha2_function!(Sha256, 64);
sha2_function!(Sha512, 128);

impl Function for Shake256 {
    const SEED_BLOCK: usize = 1;
    type Head = [u8; 20];

    #[inline(always)]
    fn encode(head: Head) -> Self::Head {
        head.full()
    }
}
