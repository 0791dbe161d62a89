//! The field of `2^521 - 1`, on nine signed limbs of weight `2^(58·i)`.
//!
//! A limb is said to have *magnitude* `m` if its absolute value is at most `m·(2^58 + 2^13)`. Sums
//! and differences do not propagate carries, and each column of a product carries only once. Whatever
//! overflows the top limb is doubled and added at the bottom, because `2^522 = 2` in this field.

use core::array::from_fn;

use super::{Field, Portable, Rows, debug_assert_operands, power_of_two, unvectorised};
use crate::arch::{wide_difference, wide_sum};
use crate::{inverse, limbs};

const WIDTH: usize = 58;
const MASK: u64 = (1 << WIDTH) - 1;
/// The largest size of a limb of magnitude 1.
const UNIT_MAGNITUDE: u64 = (1 << WIDTH) + (1 << 13);

#[derive(Clone, Copy)]
pub enum P521 {}

impl Field for P521 {
    type Limbs = [u64; 9];

    const PRIME: [u64; 9] = {
        let mut limbs = [u64::MAX; 9];
        limbs[8] = 0x1ff;
        limbs
    };
    const BITS: usize = 521;
    const ZERO: [u64; 9] = [0; 9];
    const ONE: [u64; 9] = power_of_two(0, WIDTH);
    const DIGIT_RADIX: [u64; 9] = power_of_two(8 * Self::DIGIT_LEN, WIDTH);

    fn has_magnitude_vartime(a: &[u64; 9], magnitude: u64) -> bool {
        a.iter().all(|&limb| (limb as i64).unsigned_abs() <= magnitude * UNIT_MAGNITUDE)
    }

    fn enter<R: Rows>(_: R, plain: &[u64; 9]) -> [u64; 9] {
        from_fn(|i| limbs::word_from_bit(plain, WIDTH * i) & MASK)
    }

    fn leave<R: Rows>(_: R, a: &[u64; 9]) -> [u64; 9] {
        let mut plain = [0; 9];
        for (i, digit) in Self::canonical(a).into_iter().enumerate() {
            let (limb, shifted) = (WIDTH * i / 64, u128::from(digit) << (WIDTH * i % 64));
            plain[limb] |= shifted as u64;
            plain[limb + 1] |= (shifted >> 64) as u64;
        }
        plain
    }

    fn canonical(a: &[u64; 9]) -> [u64; 9] {
        debug_assert_operands::<Self>(a, None);
        // A pass cuts at bit 521, and the next adds what was cut off. That is 15 at most in size,
        // then 1, then 0, which leaves a number from 0 to the prime.
        let (mut digits, mut carry) = (*a, 0i64);
        let width = |i: usize| if i < 8 { WIDTH } else { WIDTH - 1 };
        for _ in 0..3 {
            for i in 0..9 {
                let sum = (digits[i] as i64).wrapping_add(carry);
                (digits[i], carry) = (sum as u64 & ((1 << width(i)) - 1), sum >> width(i));
            }
        }
        let is_prime =
            limbs::equals_word(&from_fn::<_, 9, _>(|i| digits[i] ^ ((1 << width(i)) - 1)), 0);
        digits.map(|digit| is_prime.select(0, digit))
    }

    #[inline(always)]
    fn carry(a: &[u64; 9]) -> [u64; 9] {
        debug_assert_operands::<Self>(a, None);
        let excess = |i: usize| (a[i] as i64 >> WIDTH) as u64;
        let incoming = |i: usize| if i > 0 { excess(i - 1) } else { excess(8) << 1 };
        unvectorised(from_fn(|i| (a[i] & MASK).wrapping_add(incoming(i))))
    }

    #[inline(always)]
    fn add<R: Rows>(_: R, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
        debug_assert_operands::<Self>(a, Some(b));
        unvectorised(from_fn(|i| a[i].wrapping_add(b[i])))
    }

    #[inline(always)]
    fn subtract<R: Rows>(_: R, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
        debug_assert_operands::<Self>(a, Some(b));
        unvectorised(from_fn(|i| a[i].wrapping_sub(b[i])))
    }

    #[inline(always)]
    fn halve<R: Rows>(_: R, a: &[u64; 9]) -> [u64; 9] {
        debug_assert_operands::<Self>(a, None);
        // Each limb's low bit moves down a limb, and the lowest goes round to bit 520.
        let incoming = |i: usize| if i < 8 { (a[i + 1] & 1) << 57 } else { (a[0] & 1) << 56 };
        unvectorised(from_fn(|i| ((a[i] as i64 >> 1) as u64).wrapping_add(incoming(i))))
    }

    #[inline(always)]
    fn multiply<R: Rows>(rows: R, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
        debug_assert_operands::<Self>(a, Some(b));
        #[cfg(target_arch = "x86_64")]
        if let Some(adx) = rows.adx() {
            return unvectorised(adx.multiply_521(a, b));
        }
        unvectorised(multiply(rows, a, b))
    }

    #[inline(always)]
    fn square<R: Rows>(rows: R, a: &[u64; 9]) -> [u64; 9] {
        debug_assert_operands::<Self>(a, None);
        #[cfg(target_arch = "x86_64")]
        if let Some(adx) = rows.adx() {
            return unvectorised(adx.square_521(a));
        }
        unvectorised(square(rows, a))
    }

    #[inline(never)]
    fn invert<R: Rows>(rows: R, a: &[u64; 9]) -> [u64; 9] {
        Self::enter(rows, &inverse::invert_fixed(&Self::leave(rows, a), &Self::PRIME, Self::BITS))
    }
}

/// In 45 limb products (Granger and Scott): `a_i·b_j + a_j·b_i` is
/// `a_i·b_i + a_j·b_j + (a_j - a_i)(b_i - b_j)`, and a column has each index just once.
#[inline(never)]
fn multiply<R: Rows>(rows: R, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
    let diagonal: [i128; 9] = from_fn(|i| Portable.add_signed_product(0, a[i], b[i]));
    // In column `k`, the indices above `k` pass the top, and count twice.
    let mut rest = diagonal.into_iter().fold(0, wide_sum) << 1;
    carried(
        #[inline(always)]
        |k, carry| {
            rest = wide_difference(rest, diagonal[k]);
            let mut sum = wide_sum(rest, carry);
            for i in 0..9 {
                let (j, passes) = partner(i, k);
                if i < j {
                    let right = b[i].wrapping_sub(b[j]) << passes;
                    sum = rows.add_signed_product(sum, a[j].wrapping_sub(a[i]), right);
                }
            }
            sum
        },
    )
}

#[inline(never)]
fn square<R: Rows>(rows: R, a: &[u64; 9]) -> [u64; 9] {
    carried(
        #[inline(always)]
        |k, mut sum| {
            for i in 0..9 {
                let (j, passes) = partner(i, k);
                if i <= j {
                    sum = rows.add_signed_product(sum, a[i] << u32::from(i < j), a[j] << passes);
                }
            }
            sum
        },
    )
}

/// The index that meets `i` in column `k`, and 1 if their product passes the top.
#[inline(always)]
fn partner(i: usize, k: usize) -> (usize, u32) {
    if i <= k { (k - i, 0) } else { (9 + k - i, 1) }
}

/// The limbs of a product, from `column`, which adds one to a carry. A column is worth 17 limb
/// products at most, so at magnitude 7 it stays below `2^126`.
#[inline(always)]
fn carried(mut column: impl FnMut(usize, i128) -> i128) -> [u64; 9] {
    let (mut limbs, mut carry) = ([0; 9], 0);
    macro_rules! columns {
        ($($k:literal)+) => {$(
            let sum = column($k, carry);
            (limbs[$k], carry) = (sum as u64 & MASK, sum >> WIDTH);
        )+};
    }
    columns!(0 1 2 3 4 5 6 7 8);
    let lowest = wide_sum(carry << 1, limbs[0].into());
    (limbs[0], limbs[1]) = (lowest as u64 & MASK, limbs[1].wrapping_add((lowest >> WIDTH) as u64));
    limbs
}
