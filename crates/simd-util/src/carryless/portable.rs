//! Carry-less products built from integer multiplications. A table of multiples would be faster, but
//! its lookups would leak the operands.

use core::ops::{BitAnd, BitXor};

use super::{Carryless, Pair};
use crate::Portable;

/// Two limbs in plain words.
#[derive(Clone, Copy, Debug)]
pub struct Words([u64; 2]);

impl crate::sealed::Sealed for Words {}

impl Carryless for Portable {
    type Pair = Words;

    #[inline(always)]
    fn pair(self, limbs: [u64; 2]) -> Words {
        Words(limbs)
    }

    #[inline]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl BitAnd for Words {
    type Output = Self;
    intrinsics! { bitand(a, b) = [a[0] & b[0], a[1] & b[1]]; }
}

impl BitXor for Words {
    type Output = Self;
    intrinsics! { bitxor(a, b) = [a[0] ^ b[0], a[1] ^ b[1]]; }
}

impl Pair for Words {
    #[inline(always)]
    fn limbs(self) -> [u64; 2] {
        self.0
    }

    intrinsics! {
        multiply_low(a, b) = multiply(a[0], b[0]);
        multiply_high(a, b) = multiply(a[1], b[1]);
        square_low(a) = halves(square(a[0]));
        square_high(a) = halves(square(a[1]));
        straddle(a, b) = [a[1], b[0]];
        shift_left(a; bits) = [a[0] << bits, a[1] << bits];
        shift_right(a; bits) = [a[0] >> bits, a[1] >> bits];
    }
}

#[inline(always)]
fn halves(wide: u128) -> [u64; 2] {
    [wide as u64, (wide >> 64) as u64]
}

#[inline(always)]
fn multiply(a: u64, b: u64) -> [u64; 2] {
    // A 32-bit CPU would build 128-bit integer products in code that branches on its carries.
    halves(if usize::BITS < 64 { multiply_by_words(a, b) } else { multiply_limbs(a, b) })
}

/// The bits 0, 5, 10 and so on.
const EVERY_FIFTH: u128 = 0x2108_4210_8421_0842_1084_2108_4210_8421;

/// Each operand is split into five classes, by a bit's place modulo 5. The integer product of two
/// classes adds up 13 bits at most in any place, so its carries end before the class's next place,
/// and a mask removes them.
#[inline(never)]
fn multiply_limbs(a: u64, b: u64) -> u128 {
    let class = |limb: u64, i: usize| u128::from(limb & (EVERY_FIFTH as u64) << i);
    let mut product = 0;
    unroll!(sum in [0 1 2 3 4] {
        let mut terms = 0;
        unroll!(i in [0 1 2 3 4] { terms ^= class(a, i).wrapping_mul(class(b, (sum + 5 - i) % 5)) });
        product |= terms & EVERY_FIFTH << sum;
    });
    product
}

/// Karatsuba's method, on three products of 32-bit words.
#[inline(never)]
fn multiply_by_words(a: u64, b: u64) -> u128 {
    let [a0, a1, b0, b1] = [a as u32, (a >> 32) as u32, b as u32, (b >> 32) as u32];
    let (low, high) = (multiply_words(a0, b0), multiply_words(a1, b1));
    let middle = multiply_words(a0 ^ a1, b0 ^ b1) ^ low ^ high;
    u128::from(low) ^ u128::from(middle) << 32 ^ u128::from(high) << 64
}

/// As [`multiply_limbs`]. Four classes are enough, since no place adds up more than 8 bits.
#[inline(never)]
fn multiply_words(a: u32, b: u32) -> u64 {
    const EVERY_FOURTH: u64 = 0x1111_1111_1111_1111;
    let class = |word: u32, i: usize| u64::from(word & (EVERY_FOURTH as u32) << i);
    let mut product = 0;
    unroll!(sum in [0 1 2 3] {
        let mut terms = 0;
        unroll!(i in [0 1 2 3] { terms ^= class(a, i).wrapping_mul(class(b, (sum + 4 - i) % 4)) });
        product |= terms & EVERY_FOURTH << sum;
    });
    product
}

/// A square has a zero after each bit of its root.
#[inline(never)]
fn square(limb: u64) -> u128 {
    let spread = |half: u32| {
        let mut bits = u64::from(half);
        unroll!(gap in [16 8 4 2 1] { bits = (bits | bits << gap) & (u64::MAX / ((1 << gap) + 1)) });
        u128::from(bits)
    };
    spread(limb as u32) | spread((limb >> 32) as u32) << 64
}

#[cfg(test)]
#[test]
fn products_by_words_equal_those_of_whole_limbs() {
    let limbs = [0, 1, u32::MAX.into(), 1 << 32, 1 << 63, u64::MAX, 0x9e37_79b9_7f4a_7c15];
    for a in limbs {
        for b in limbs {
            assert_eq!(multiply_by_words(a, b), multiply_limbs(a, b));
        }
    }
}
