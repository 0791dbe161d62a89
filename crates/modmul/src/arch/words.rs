//! Arithmetic on limbs for 32-bit Arm and RISC-V, built from 32-bit words.
//!
//! The compiler finds the carry of a 64-bit sum by comparing 64-bit numbers, and it does the same
//! inside 128-bit sums and products. On a CPU without a conditional move, such a comparison becomes a
//! branch. So these functions take the place of those in `whole`, and never compare more than a word.

use tatu_simd_util::ct::Mask;

#[cfg(tatu_umaal)]
use super::arm::add_word_product;

#[inline(always)]
pub(super) fn words(limb: u64) -> [u32; 2] {
    [limb as u32, (limb >> 32) as u32]
}

#[inline(always)]
pub(super) fn limb([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The low and the high limb of `a·b + c + d`.
#[inline(always)]
pub(crate) fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let ([a0, a1], mut low, mut high) = (words(a), words(c), words(d));
    let ([low0, low1], [high0, high1], [b0, b1]) = (&mut low, &mut high, words(b));
    add_word_product(low0, [high0, high1], [a0, a1], b0);
    add_word_product(low1, [high0, high1], [a0, a1], b1);
    (limb(low), limb(high))
}

/// Adds `factor` times a limb, and `sum`, to the two words of `window`. The lowest word of the
/// result replaces `sum`, and the other two replace `window`.
#[cfg(not(tatu_umaal))]
#[inline(always)]
fn add_word_product(sum: &mut u32, [low, high]: [&mut u32; 2], limb: [u32; 2], factor: u32) {
    (*sum, *low) = limb[0].carrying_mul_add(factor, *sum, *low);
    (*low, *high) = limb[1].carrying_mul_add(factor, *low, *high);
}

/// One instruction along two limbs, between one that moves `carry` into the flag and one that
/// moves the flag to its lowest bit.
#[cfg(target_arch = "arm")]
macro_rules! with_carry {
    ($a:ident, $b:ident, $carry:ident, $before:literal, $each:literal, $after:literal) => {{
        let (mut a, b, mut carry) = (words($a), words($b), u32::from($carry));
        // SAFETY: these are base instructions on registers.
        unsafe {
            core::arch::asm!(
                $before,
                concat!($each, " {a0}, {a0}, {b0}"),
                concat!($each, " {a1}, {a1}, {b1}"),
                $after,
                a0 = inout(reg) a[0], a1 = inout(reg) a[1], b0 = in(reg) b[0], b1 = in(reg) b[1],
                carry = inout(reg) carry,
                options(pure, nomem, nostack),
            );
        }
        (limb(a), carry & 1 == 1)
    }};
}

/// RISC-V has no carry flag, but it compares two words without a branch.
#[cfg(not(target_arch = "arm"))]
#[inline(always)]
fn along_words(
    a: u64,
    b: u64,
    carry: bool,
    step: impl Fn(u32, u32, bool) -> (u32, bool),
) -> (u64, bool) {
    let ([a0, a1], [b0, b1]) = (words(a), words(b));
    let (low, carry) = step(a0, b0, carry);
    let (high, carry) = step(a1, b1, carry);
    (limb([low, high]), carry)
}

/// `a + b + carry`, and the carry out.
#[inline(always)]
pub(crate) fn add_carrying(a: u64, b: u64, carry: bool) -> (u64, bool) {
    #[cfg(target_arch = "arm")]
    return with_carry!(
        a,
        b,
        carry,
        "lsrs {carry}, {carry}, #1",
        "adcs",
        "adcs {carry}, {carry}, {carry}"
    );
    #[cfg(not(target_arch = "arm"))]
    along_words(a, b, carry, u32::carrying_add)
}

/// `a - b - borrow`, and the borrow out.
#[inline(always)]
pub(crate) fn sub_borrowing(a: u64, b: u64, borrow: bool) -> (u64, bool) {
    #[cfg(target_arch = "arm")]
    return with_carry!(
        a,
        b,
        borrow,
        "rsbs {carry}, {carry}, #0",
        "sbcs",
        "sbcs {carry}, {carry}, {carry}"
    );
    #[cfg(not(target_arch = "arm"))]
    along_words(a, b, borrow, u32::borrowing_sub)
}

#[inline(always)]
fn wide(low: u64, high: u64) -> i128 {
    i128::from(high) << 64 | i128::from(low)
}

/// `a + b`, wrapping.
#[inline(always)]
pub(crate) fn wide_sum(a: i128, b: i128) -> i128 {
    let (low, carry) = add_carrying(a as u64, b as u64, false);
    wide(low, add_carrying((a >> 64) as u64, (b >> 64) as u64, carry).0)
}

/// `a - b`, wrapping.
#[inline(always)]
pub(crate) fn wide_difference(a: i128, b: i128) -> i128 {
    let (low, borrow) = sub_borrowing(a as u64, b as u64, false);
    wide(low, sub_borrowing((a >> 64) as u64, (b >> 64) as u64, borrow).0)
}

/// `a·b`, for limbs in two's complement.
#[inline(always)]
pub(crate) fn signed_product(a: u64, b: u64) -> i128 {
    // Read without its sign, a negative limb is 2^64 too large. That adds the other limb to the top.
    let excess = |signed: u64, other| Mask::from_low_bit(signed >> 63).select(other, 0);
    let (low, high) = multiply_add(a, b, 0, 0);
    wide(low, high.wrapping_sub(excess(a, b)).wrapping_sub(excess(b, a)))
}

#[cfg(test)]
#[test]
fn words_give_the_results_of_whole_limbs() {
    let limbs = [0, 1, u32::MAX.into(), 1 << 32, 1 << 63, u64::MAX, 0x9e37_79b9_7f4a_7c15];
    for (a, b) in limbs.into_iter().flat_map(|a| limbs.map(|b| (a, b))) {
        assert_eq!(signed_product(a, b), i128::from(a as i64) * i128::from(b as i64));
        for carry in [false, true] {
            assert_eq!(add_carrying(a, b, carry), a.carrying_add(b, carry));
            assert_eq!(sub_borrowing(a, b, carry), a.borrowing_sub(b, carry));
        }
        for (c, d) in limbs.into_iter().flat_map(|c| limbs.map(|d| (c, d))) {
            assert_eq!(multiply_add(a, b, c, d), a.carrying_mul_add(b, c, d));
            let (left, right) = (wide(a, b), wide(c, d));
            assert_eq!(wide_sum(left, right), left.wrapping_add(right));
            assert_eq!(wide_difference(left, right), left.wrapping_sub(right));
        }
    }
}
