//! The operations of sorting networks on a single lane. They avoid the scalar `min`, which a compiler
//! may turn into a branch.

use super::Order;
use crate::ct::{Mask, barrier};
use crate::portable::{U32x1, U64x1};

/// Implements [`Order`] with conditional moves, or else with the function `masked`. Each
/// architecture is given its modifier for a register of the word's width, and its name for "less".
macro_rules! one_lane {
    (
        $Vector:ty, $masked:ident;
        x86_64: $x86:literal, $x86_less:literal;
        aarch64: $arm:literal, $arm_less:literal;
    ) => {
        impl Order for $Vector {
            #[inline(always)]
            fn min_max(self, other: Self) -> (Self, Self) {
                let (min, max);
                #[cfg(target_arch = "x86_64")]
                // SAFETY: the instructions touch only the named registers and the flags.
                unsafe {
                    core::arch::asm!(
                        concat!("cmp {max:", $x86, "}, {a:", $x86, "}"),
                        concat!("mov {min:", $x86, "}, {a:", $x86, "}"),
                        concat!("cmov", $x86_less, " {min:", $x86, "}, {max:", $x86, "}"),
                        concat!("cmov", $x86_less, " {max:", $x86, "}, {a:", $x86, "}"),
                        a = in(reg) self.0,
                        min = out(reg) min,
                        max = inout(reg) other.0 => max,
                        options(pure, nomem, nostack),
                    );
                }
                #[cfg(target_arch = "aarch64")]
                // SAFETY: the instructions touch only the named registers and the flags.
                unsafe {
                    core::arch::asm!(
                        concat!("cmp {a:", $arm, "}, {b:", $arm, "}"),
                        concat!("csel {min:", $arm, "}, {a:", $arm, "}, {b:", $arm, "}, ", $arm_less),
                        concat!("csel {max:", $arm, "}, {b:", $arm, "}, {a:", $arm, "}, ", $arm_less),
                        a = in(reg) self.0,
                        b = in(reg) other.0,
                        min = out(reg) min,
                        max = lateout(reg) max,
                        options(pure, nomem, nostack),
                    );
                }
                #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
                {
                    (min, max) = $masked(self.0, other.0);
                }
                (Self(min), Self(max))
            }

            #[inline(always)]
            fn reverse_lanes(self) -> Self {
                self
            }

            #[inline(always)]
            fn interleave_in_128(self, other: Self) -> (Self, Self) {
                (self, other)
            }
        }
    };
}

one_lane! {
    U32x1, masked_min_max_32;
    x86_64: "e", "b";
    aarch64: "w", "lo";
}

one_lane! {
    U64x1, masked_min_max_64;
    x86_64: "r", "l";
    aarch64: "x", "lt";
}

#[allow(dead_code, reason = "x86-64 and aarch64 only test it")]
#[inline(always)]
fn masked_min_max_32(a: u32, b: u32) -> (u32, u32) {
    // The first barrier hides that the top half is a borrow, which would make this a comparison;
    // the second, that the mask has only two values.
    let difference = barrier(b.into()).wrapping_sub(a.into());
    let swap = Mask::from_low_bit(difference >> 63).select((a ^ b).into(), 0) as u32;
    (a ^ swap, b ^ swap)
}

#[allow(dead_code, reason = "x86-64 and aarch64 only test it")]
#[inline(always)]
fn masked_min_max_64(a: u64, b: u64) -> (u64, u64) {
    // If the signs differ, `b` is the smaller when it is negative. If they agree, `b - a` cannot
    // overflow, and `b` is the smaller when that is negative. The barrier keeps the compiler from
    // recognising this as a comparison, which a 32-bit CPU would make with branches.
    let (differing, difference) = (a ^ b, barrier(b.wrapping_sub(a)));
    let sign = (differing & b | !differing & difference) >> 63;
    let swap = Mask::from_low_bit(sign).select(differing, 0);
    (a ^ swap, b ^ swap)
}

#[cfg(test)]
#[test]
fn the_fallbacks_order_extreme_words() {
    let halves = [0, 1, (1 << 31) - 1, 1 << 31, u32::MAX - 1, u32::MAX];
    for a in halves {
        for b in halves {
            assert_eq!(masked_min_max_32(a, b), (a.min(b), a.max(b)));
        }
    }
    let words = halves.map(|high| halves.map(|low| i64::from(high) << 32 | i64::from(low)));
    for &a in words.as_flattened() {
        for &b in words.as_flattened() {
            let expected = (a.min(b) as u64, a.max(b) as u64);
            assert_eq!(masked_min_max_64(a as u64, b as u64), expected);
        }
    }
}
