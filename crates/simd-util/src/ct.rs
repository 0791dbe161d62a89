//! Selection without branches.
//!
//! Branch-free source is not enough: a compiler that sees that a mask is all zeros or all ones
//! may put the branch back. So every [`Mask`] passes through a [`barrier`] when it is made.
//!
//! Small 32-bit CPUs have no conditional move, and there the compiler may use a branch for any
//! comparison. So on 32-bit targets a mask's formula has barriers inside it too, which keep the
//! compiler from recognising the formula as a comparison.

use core::ops::{BitAnd, BitOr, Not};

/// Returns `value`, and hides from the optimiser what is known about it.
///
/// ```
/// assert_eq!(tatu_simd_util::ct::barrier(7), 7);
/// ```
#[inline(always)]
pub fn barrier(value: u64) -> u64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"))]
    {
        let mut value = value;
        // SAFETY: the template is a comment.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
        }
        value
    }
    #[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
    {
        u64::from(barrier_32((value >> 32) as u32)) << 32 | u64::from(barrier_32(value as u32))
    }
    #[cfg(not(any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "riscv64",
        target_arch = "arm",
        target_arch = "riscv32"
    )))]
    // SAFETY: a reference is valid to read.
    unsafe {
        core::ptr::read_volatile(&value)
    }
}

#[inline(always)]
fn barrier_32(value: u32) -> u32 {
    #[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
    {
        let mut value = value;
        // SAFETY: the template is a comment.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
        }
        value
    }
    #[cfg(not(any(target_arch = "arm", target_arch = "riscv32")))]
    {
        barrier(value.into()) as u32
    }
}

/// A secret condition, held as 64 equal bits.
///
/// ```
/// use tatu_simd_util::ct::Mask;
///
/// let table = [10, 20, 30];
/// let secret_index = 1;
/// let entry = (0..).zip(table).fold(0, |kept, (i, x)| Mask::equal(i, secret_index).select(x, kept));
/// assert_eq!(entry, 20);
/// ```
#[derive(Clone, Copy)]
pub struct Mask(u64);

impl Mask {
    /// True if the lowest bit of `word` is set.
    #[inline(always)]
    pub fn from_low_bit(word: u64) -> Self {
        if usize::BITS < 64 {
            let half = u64::from(barrier_32((barrier_32(word as u32) & 1).wrapping_neg()));
            return Self(half << 32 | half);
        }
        Self(barrier((word & 1).wrapping_neg()))
    }

    /// True if `a == b`.
    #[inline(always)]
    pub fn equal(a: u64, b: u64) -> Self {
        let difference = a ^ b;
        // Only zero borrows into a top bit that it did not have.
        if usize::BITS < 64 {
            let folded = difference as u32 | (difference >> 32) as u32;
            return Self::from_low_bit(
                ((!folded & barrier_32(folded.wrapping_sub(1))) >> 31).into(),
            );
        }
        Self::from_low_bit((!difference & difference.wrapping_sub(1)) >> 63)
    }

    /// `if_true` or `if_false`, as the condition says.
    #[inline(always)]
    pub fn select(self, if_true: u64, if_false: u64) -> u64 {
        if_false ^ (self.0 & (if_true ^ if_false))
    }

    /// Makes the condition public. Say at the call why that is safe.
    #[inline(always)]
    pub fn declassify(self) -> bool {
        crate::valgrind::declassify(self.0) != 0
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl core::fmt::Debug for Mask {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Mask(..)")
    }
}
