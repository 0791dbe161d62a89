//! The field of `2^521 - 1`, on nine signed limbs of weight `2^(58·i)`.
//!
//! A limb of magnitude `m` is at most `m·(2^58 + 2^13)` in size. Sums and differences carry
//! nothing, and products need no second carry chain, so one kernel is best for every CPU.
//! What passes the top limb comes back doubled at the bottom, as `2^522 = 2`.

use core::array::from_fn;

use tatu_simd_util::ct::barrier;

use super::{Field, Rows, limbs_from_hex};
use crate::{inverse, limbs};

const WIDTH: usize = 58;
const MASK: u64 = (1 << WIDTH) - 1;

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
    const ONE: [u64; 9] = limbs_from_hex("1");

    fn enter<R: Rows>(_: R, plain: &[u64; 9]) -> [u64; 9] {
        from_fn(|i| {
            let (limb, bit) = (WIDTH * i / 64, WIDTH * i % 64);
            ((u128::from(plain[limb + 1]) << 64 | u128::from(plain[limb])) >> bit) as u64 & MASK
        })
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

    // The barriers keep these out of vectors, whose loads would wait for a product's stores.
    #[inline(always)]
    fn add<R: Rows>(_: R, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
        from_fn(|i| barrier(a[i].wrapping_add(b[i])))
    }

    #[inline(always)]
    fn subtract<R: Rows>(_: R, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
        from_fn(|i| barrier(a[i].wrapping_sub(b[i])))
    }

    #[inline(always)]
    fn halve<R: Rows>(_: R, a: &[u64; 9]) -> [u64; 9] {
        // Each limb's low bit moves down a limb, and the lowest goes round to bit 520.
        let incoming = |i: usize| if i < 8 { (a[i + 1] & 1) << 57 } else { (a[0] & 1) << 56 };
        from_fn(|i| barrier((a[i] as i64 >> 1) as u64).wrapping_add(incoming(i)))
    }

    #[inline(never)]
    fn multiply<R: Rows>(rows: R, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
        let doubled: [u64; 9] = from_fn(|i| barrier(b[i] << 1));
        carried(
            #[inline(always)]
            |k, mut sum| {
                for i in 0..9 {
                    let other = if i <= k { &b[k - i] } else { &doubled[9 + k - i] };
                    sum = rows.add_signed_product(sum, &a[i], other);
                }
                sum
            },
        )
    }

    #[inline(never)]
    fn square<R: Rows>(rows: R, a: &[u64; 9]) -> [u64; 9] {
        let doubled: [u64; 9] = from_fn(|i| barrier(a[i] << 1));
        carried(
            #[inline(always)]
            |k, mut sum| {
                for i in 0..9 {
                    // Doubled once for two different limbs, and once for passing the top.
                    let (j, right) = if i <= k { (k - i, a) } else { (9 + k - i, &doubled) };
                    if i <= j {
                        let left = if i < j { &doubled } else { a };
                        sum = rows.add_signed_product(sum, &left[i], &right[j]);
                    }
                }
                sum
            },
        )
    }

    #[inline(never)]
    fn invert<R: Rows>(rows: R, a: &[u64; 9]) -> [u64; 9] {
        Self::enter(rows, &inverse::invert_fixed(&Self::leave(rows, a), &Self::PRIME, Self::BITS))
    }
}

/// The limbs of a product, given a function that adds column `k` to a carry. A column is worth 17
/// limb products at most, so at magnitude 7 it stays below `2^126`.
#[inline(always)]
fn carried(add_column: impl Fn(usize, i128) -> i128) -> [u64; 9] {
    let (mut limbs, mut carry) = ([0; 9], 0);
    macro_rules! columns {
        ($($k:literal)+) => {$(
            let sum = add_column($k, carry);
            (limbs[$k], carry) = (sum as u64 & MASK, sum >> WIDTH);
        )+};
    }
    columns!(0 1 2 3 4 5 6 7 8);
    let lowest = (carry << 1).wrapping_add(limbs[0].into());
    (limbs[0], limbs[1]) = (lowest as u64 & MASK, limbs[1].wrapping_add((lowest >> WIDTH) as u64));
    limbs
}
