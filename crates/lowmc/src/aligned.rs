//! Heap bytes that start on a cache line, so that no vector straddles two.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

const LINE: usize = 64;

pub(crate) struct Aligned {
    bytes: Vec<u8>,
    start: usize,
}

impl Aligned {
    pub(crate) fn zeroed(length: usize) -> Self {
        let mut bytes = vec![0; length + LINE - 1];
        let start = bytes.as_ptr().addr().wrapping_neg() % LINE;
        bytes.truncate(start + length);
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
