//! The wiped buffer on the heap.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

use super::{items_per_piece, wipe};

const CACHE_LINE: usize = 64;

/// A slice on the heap that is wiped on drop, and hidden from `Debug`. Moving it leaves no copy.
/// A buffer of integers starts on a cache line, so that no vector straddles two.
///
/// ```
/// use tatu_simd_util::wiped::WipedBuffer;
///
/// let mut seeds = WipedBuffer::<u8>::zeroed(32);
/// seeds[..3].copy_from_slice(b"key");
/// assert_eq!(seeds.as_ptr().addr() % 64, 0);
/// assert_eq!(format!("{seeds:?}"), "WipedBuffer(..)");
/// ```
pub struct WipedBuffer<T: Copy + Default> {
    /// Padding up to `start`, and then the contents. It never grows, as that would leave a copy.
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> WipedBuffer<T> {
    /// A buffer of `length` zeros.
    pub fn zeroed(length: usize) -> Self {
        let most_padding = if length == 0 { 0 } else { (CACHE_LINE - 1) / size_of::<T>() };
        let mut items = Vec::<T>::with_capacity(length + most_padding);
        let start = items.as_ptr().align_offset(CACHE_LINE).min(most_padding);
        while items.len() < start + length {
            items.resize((items.len() + items_per_piece::<T>()).min(start + length), T::default());
        }
        Self { items, start }
    }

    /// Lengthens the buffer with zeros to `length` items, unless it has that many.
    pub fn grow_to(&mut self, length: usize) {
        if length > self.len() {
            let mut larger = Self::zeroed(length);
            larger[..self.len()].copy_from_slice(self);
            *self = larger;
        }
    }
}

impl<T: Copy + Default> From<&[T]> for WipedBuffer<T> {
    fn from(items: &[T]) -> Self {
        let mut buffer = Self::zeroed(items.len());
        buffer.copy_from_slice(items);
        buffer
    }
}

impl<T: Copy + Default> Clone for WipedBuffer<T> {
    fn clone(&self) -> Self {
        Self::from(&self[..])
    }
}

impl<T: Copy + Default> Deref for WipedBuffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T: Copy + Default> DerefMut for WipedBuffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}

impl<T: Copy + Default> Drop for WipedBuffer<T> {
    fn drop(&mut self) {
        wipe(self);
    }
}

impl<T: Copy + Default> fmt::Debug for WipedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WipedBuffer(..)")
    }
}
