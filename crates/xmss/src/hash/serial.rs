//! A [`PublicHasher`] that computes one hash at a time, for microcontrollers.

use core::num::NonZeroUsize;

use tatu_simd_util::hash::stream::Function;

use super::{Domain, PublicHasher, Row, Walk};
use crate::address::{Address, KEY_AND_MASK_BYTE, STEP_BYTE};

/// The digest of a stream that holds no secret, and so is not wiped.
macro_rules! finish_public {
    ($stream:ident) => {{
        let digest = $stream.finish_in_place();
        core::mem::forget($stream);
        digest
    }};
}

pub(crate) struct Serial<F, const N: usize> {
    /// The start of `PRF(public seed, ·)`.
    public_prf: F,
}

impl<F: Function, const N: usize> Serial<F, N> {
    #[inline(always)]
    pub(crate) fn new(public_seed: &[u8; N]) -> Self {
        let mut public_prf = F::default();
        Self::open(&mut public_prf, Domain::Prf, public_seed);
        Self { public_prf }
    }

    #[inline(never)]
    fn open(stream: &mut F, domain: Domain, key: &[u8; N]) {
        stream.update(&domain.encode(N)[..Domain::length(N)]);
        stream.update(key);
    }

    /// The key (0) or a mask (1 or 2) of the call at `address`.
    #[inline(never)]
    fn key_or_mask(&self, address: &mut Address, which: u8) -> [u8; N] {
        address[KEY_AND_MASK_BYTE] = which;
        let mut stream = self.public_prf.clone();
        stream.update(address);
        finish_public!(stream)
    }

    /// `F` of one value, or `H` of two.
    #[inline(never)]
    fn of_masked(&self, domain: Domain, address: &mut Address, values: &[&[u8; N]]) -> [u8; N] {
        let (mut stream, mut which) = (F::default(), 0);
        Self::open(&mut stream, domain, &self.key_or_mask(address, which));
        for value in values {
            which += 1;
            let mut masked = self.key_or_mask(address, which);
            let (words, value) = (masked.as_chunks_mut().0, value.as_chunks().0);
            for i in 0..N / 4 {
                words[i] =
                    (u32::from_ne_bytes(words[i]) ^ u32::from_ne_bytes(value[i])).to_ne_bytes();
            }
            stream.update(&masked);
        }
        finish_public!(stream)
    }
}

impl<F: Function, const N: usize> PublicHasher for Serial<F, N> {
    #[inline(always)]
    fn walk(&self, walks: &mut dyn FnMut() -> Option<Walk>, values: &mut [u8]) {
        while let Some(Walk { slot, mut address, steps }) = walks()
            && let Some(value) = values.as_chunks_mut().0.get_mut(slot)
        {
            for _ in 0..usize::from(steps) {
                *value = self.of_masked(Domain::Chain, &mut address, &[value]);
                address[STEP_BYTE] += 1;
            }
        }
    }

    #[inline(always)]
    fn pair_up(
        &self,
        trees: NonZeroUsize,
        address: &dyn Fn(usize, usize) -> Address,
        nodes: &mut [u8],
    ) {
        let (row, mut parent) = (Row { trees, address, nodes: nodes.as_chunks_mut().0 }, 0);
        while let Some((left, right)) = row.children(parent) {
            let node = self.of_masked(Domain::Node, &mut row.address(parent), &[left, right]);
            let Some(slot) = row.nodes.get_mut(parent) else { break };
            (*slot, parent) = (node, parent + 1);
        }
    }
}
