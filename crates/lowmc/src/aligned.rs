//! Heap bytes that start on a cache line, so that no vector straddles two.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

const LINE: usize = 64;

/// The most to fill in one call. From 2 KiB, glibc uses x86's string instructions, which start so
/// slowly on Zen 3 that they cost a batch of eight blocks 5%.
pub(crate) const PIECE: usize = 1024;

pub(crate) struct Aligned {
    bytes: Vec<u8>,
    start: usize,
}

impl Aligned {
    pub(crate) fn zeroed(length: usize) -> Self {
        let mut bytes = Vec::<u8>::with_capacity(length + LINE - 1);
        let start = bytes.as_ptr().addr().wrapping_neg() % LINE;
        while bytes.len() < start + length {
            bytes.resize((bytes.len() + PIECE).min(start + length), 0);
        }
        Self { bytes, start }
    }
}

impl Deref for Aligned {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }
}
