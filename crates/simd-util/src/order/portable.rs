//! The operations of sorting networks on a single lane. They avoid the scalar `min`, which a compiler
//! may turn into a branch.

use super::Order;
use crate::portable::U32x1;

impl Order for U32x1 {
    #[inline(always)]
    fn min_max(self, other: Self) -> (Self, Self) {
        let (min, max) = scalar_min_max(self.0, other.0);
        (Self(min), Self(max))
    }

    #[inline(always)]
    fn reverse_lanes(self) -> Self {
        self
    }

    #[inline(always)]
    fn interleave_quads(self, other: Self) -> (Self, Self) {
        (self, other)
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn scalar_min_max(a: u32, b: u32) -> (u32, u32) {
    let (min, max);
    // SAFETY: the instructions touch only the named registers and the flags.
    unsafe {
        core::arch::asm!(
            "cmp {max:e}, {a:e}",
            "mov {min:e}, {a:e}",
            "cmovb {min:e}, {max:e}",
            "cmovb {max:e}, {a:e}",
            a = in(reg) a,
            min = out(reg) min,
            max = inout(reg) b => max,
            options(pure, nomem, nostack),
        );
    }
    (min, max)
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
fn scalar_min_max(a: u32, b: u32) -> (u32, u32) {
    let (min, max);
    // SAFETY: the instructions touch only the named registers and the flags.
    unsafe {
        core::arch::asm!(
            "cmp {a:w}, {b:w}",
            "csel {min:w}, {a:w}, {b:w}, lo",
            "csel {max:w}, {b:w}, {a:w}, lo",
            a = in(reg) a,
            b = in(reg) b,
            min = out(reg) min,
            max = lateout(reg) max,
            options(pure, nomem, nostack),
        );
    }
    (min, max)
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
use masked_min_max as scalar_min_max;

#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[inline(always)]
fn masked_min_max(a: u32, b: u32) -> (u32, u32) {
    // The first barrier hides that the top half is a borrow, which would make this a comparison;
    // the second, that the mask has only two values.
    let difference = crate::ct::barrier(b.into()).wrapping_sub(a.into());
    let swap = crate::ct::Mask::from_low_bit(difference >> 63).select((a ^ b).into(), 0) as u32;
    (a ^ swap, b ^ swap)
}

#[cfg(test)]
#[test]
fn the_fallback_orders_extreme_words() {
    let words = [0, 1, (1 << 31) - 1, 1 << 31, u32::MAX - 1, u32::MAX];
    for a in words {
        for b in words {
            assert_eq!(masked_min_max(a, b), (a.min(b), a.max(b)));
        }
    }
}
