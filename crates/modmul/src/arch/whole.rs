//! Arithmetic on limbs for the CPUs whose registers hold a whole limb, and for targets that have no
//! code of their own.
//!
//! Code on secrets gets every carry, 128-bit sum and 128-bit product from these functions, and not
//! from the integers' own methods, so that `words` can replace them on small CPUs.

/// The low and the high limb of `a·b + c + d`.
#[inline(always)]
pub(crate) fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    a.carrying_mul_add(b, c, d)
}

/// One instruction on two limbs, after one that moves `carry` into the flag, and before one that reads the
/// flag as `$condition`. The compiler's own code for a chain of carries has branches on aarch64.
#[cfg(target_arch = "aarch64")]
macro_rules! with_carry {
    ($a:ident, $b:ident, $carry:ident, $before:literal, $step:literal, $condition:literal) => {{
        let (mut a, mut carry) = ($a, u64::from($carry));
        // SAFETY: these are base instructions on registers, and `cset` gives 0 or 1.
        unsafe {
            core::arch::asm!(
                $before,
                concat!($step, " {a}, {a}, {b}"),
                concat!("cset {carry}, ", $condition),
                a = inout(reg) a, b = in(reg) $b, carry = inout(reg) carry,
                options(pure, nomem, nostack),
            );
            core::hint::assert_unchecked(carry < 2);
        }
        (a, carry != 0)
    }};
}

/// `a + b + carry`, in the form that the compiler turns into a chain of `adc`.
#[inline(always)]
pub(crate) fn add_carrying(a: u64, b: u64, carry: bool) -> (u64, bool) {
    #[cfg(target_arch = "x86_64")]
    {
        let mut sum = 0;
        let carry = core::arch::x86_64::_addcarry_u64(carry.into(), a, b, &mut sum);
        (sum, carry != 0)
    }
    #[cfg(target_arch = "aarch64")]
    return with_carry!(a, b, carry, "cmp {carry}, #1", "adcs", "cs");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    a.carrying_add(b, carry)
}

/// `a - b - borrow`, in the form that the compiler turns into a chain of `sbb`.
#[inline(always)]
pub(crate) fn sub_borrowing(a: u64, b: u64, borrow: bool) -> (u64, bool) {
    #[cfg(target_arch = "x86_64")]
    {
        let mut difference = 0;
        let borrow = core::arch::x86_64::_subborrow_u64(borrow.into(), a, b, &mut difference);
        (difference, borrow != 0)
    }
    #[cfg(target_arch = "aarch64")]
    return with_carry!(a, b, borrow, "cmp xzr, {carry}", "sbcs", "cc");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    a.borrowing_sub(b, borrow)
}

/// `a + b`, wrapping.
#[inline(always)]
pub(crate) fn wide_sum(a: i128, b: i128) -> i128 {
    a.wrapping_add(b)
}

/// `a - b`, wrapping.
#[inline(always)]
pub(crate) fn wide_difference(a: i128, b: i128) -> i128 {
    a.wrapping_sub(b)
}

/// `a·b`, for limbs in two's complement.
#[inline(always)]
pub(crate) fn signed_product(a: u64, b: u64) -> i128 {
    i128::from(a as i64).wrapping_mul((b as i64).into())
}
