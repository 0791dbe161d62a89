//! The kernel that walks chains, with one chain in each vector lane. This kernel and those for secrets
//! are the only parts of the crate that are compiled once for each hash family and backend.
//!
//! A step hashes an address, the step's number and a value. That is at most 55 bytes, so it takes one
//! compression of SHA-256.

use tatu_common::chains;
use tatu_simd_util::Backend;
use tatu_simd_util::hash::{CHAIN_PREFIX_LEN, HashKernel, LaneHash};

use super::{Address, address};
use crate::level::{Family, ID_LEN};

/// An address, the number of a step, and a zero that fills the last word.
pub(crate) type StepAddress = [u8; CHAIN_PREFIX_LEN + 1];

/// A request to move one value along its chain.
pub(crate) type Walk = chains::Walk<StepAddress>;

const STEP_AT: usize = size_of::<Address>();

#[inline(always)]
pub(crate) fn step_address(id: &[u8; ID_LEN], leaf: u32, chain: u16, step: u8) -> StepAddress {
    let mut bytes = [0; _];
    bytes[..STEP_AT].copy_from_slice(&address(id, leaf, chain));
    bytes[STEP_AT] = step;
    bytes
}

/// Runs the kernel `$Kernel<N>` with a family's hash and length.
macro_rules! launch {
    ($backend:expr, $family:expr, $Kernel:ident $fields:tt) => {
        match $family {
            Family::Sha256M32 => $backend.sha256($Kernel::<32> $fields),
            Family::Sha256M24 => $backend.sha256($Kernel::<24> $fields),
            Family::ShakeM32 => $backend.shake256($Kernel::<32> $fields),
            Family::ShakeM24 => $backend.shake256($Kernel::<24> $fields),
        }
    };
}
#[cfg(feature = "alloc")]
pub(super) use launch;

/// Moves `values` as the walks ask. A lane that ends one takes the next, so put long walks first.
pub(crate) fn walk(
    backend: Backend,
    family: Family,
    walks: &mut dyn FnMut() -> Option<Walk>,
    values: &mut [u8],
) {
    launch!(backend, family, Walks { walks, values });
}

struct Walks<'a, const N: usize> {
    walks: &'a mut dyn FnMut() -> Option<Walk>,
    values: &'a mut [u8],
}

impl<const N: usize> HashKernel for Walks<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        chains::walk::<H, _, N>(
            hash,
            core::iter::from_fn(self.walks),
            self.values.as_chunks_mut().0,
            #[inline(always)]
            |address, value, steps| hash.chain::<N>(address, value, steps),
        );
    }
}
