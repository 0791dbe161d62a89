//! Leaving no secret behind, on the heap or on the stack.

use alloc::boxed::Box;
use alloc::vec;
use core::ops::{Deref, DerefMut};

/// Heap memory that is wiped at the speed of `memset`, where `Zeroizing` writes item by item.
pub(super) struct SecretBuffer<T: Copy + Default>(Box<[T]>);

impl<T: Copy + Default> SecretBuffer<T> {
    pub(super) fn zeroed(length: usize) -> Self {
        Self(vec![T::default(); length].into())
    }

    /// Makes `index` valid, leaving no copy of the contents behind.
    pub(super) fn grow_past(&mut self, index: usize) {
        if index >= self.len() {
            let mut larger = Self::zeroed(2 * index + 8);
            larger[..self.len()].copy_from_slice(self);
            *self = larger;
        }
    }
}

impl<T: Copy + Default> Deref for SecretBuffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy + Default> DerefMut for SecretBuffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Copy + Default> Drop for SecretBuffer<T> {
    fn drop(&mut self) {
        self.0.fill(T::default());
        zeroize::optimization_barrier(&*self.0);
    }
}

/// Runs `work`, and then overwrites the stack on which it kept seeds, states and permutations.
pub(super) fn with_wiped_stack<R>(work: impl FnOnce() -> R) -> R {
    // The widest kernels keep about 20 KiB there; one lane needs far less.
    const BYTES: usize = if cfg!(target_pointer_width = "64") { 32 << 10 } else { 8 << 10 };
    tatu_simd_util::stack::wiped_after::<BYTES, R>(work)
}
