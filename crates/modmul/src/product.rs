//! Products of any length. Short operands are multiplied row by row, longer ones by Karatsuba's
//! method, and the longest by Toom's.
//!
//! Karatsuba's method takes the difference of each operand's halves. The signs of those differences
//! are kept as masks, so the time depends only on lengths.

use crate::arch::{Kernel, with_rows};
use crate::{limbs, schoolbook};

// The fewest limbs for which splitting pays, as measured with ADX. Beside `umaal`, which adds for
// nothing, the sums of a split weigh more.
const SPLIT_PRODUCT: usize = if cfg!(tatu_umaal) { 48 } else { 32 };
const SPLIT_SQUARE: usize = 64;
const SPLIT_LOW: usize = 64;
const SPLIT_IN_THREE: usize = 300;

/// The work space for a whole product whose shorter operand has `n` limbs, or for a square.
/// Operands of different lengths need [`unbalanced_scratch_len`].
pub(crate) const fn scratch_len(n: usize) -> usize {
    // A level takes four halves or eight thirds, which sum to `4 * n`, and each rounds them up.
    if n < SPLIT_PRODUCT { 0 } else { 4 * n + n / 16 + 8 }
}

/// The part of [`scratch_len`] that one product or square uses, if it is too short for Toom's method.
#[inline]
pub(crate) fn exact_scratch_len(mut n: usize, is_square: bool) -> usize {
    debug_assert!(n < SPLIT_IN_THREE);
    let mut length = 0;
    while n >= if is_square { SPLIT_SQUARE } else { SPLIT_PRODUCT } {
        n = n.div_ceil(2);
        length += 4 * n;
    }
    length
}

/// The work space for any product, or any low product, whose shorter operand has `n` limbs at most.
pub(crate) const fn unbalanced_scratch_len(n: usize) -> usize {
    // Pieces of `2 * n` limbs nest as Euclid's remainders do, which sum to less than `3 * n`.
    if n < SPLIT_PRODUCT { 0 } else { 8 * n + n / 16 + 64 }
}

impl Kernel {
    /// `product = a * b`, which has the limbs of both.
    pub(crate) fn multiply(self, product: &mut [u64], a: &[u64], b: &[u64], scratch: &mut [u64]) {
        let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
        if short.len() < SPLIT_PRODUCT {
            with_rows!(self, |rows| schoolbook::multiply(rows, product, long, short));
        } else if long.len() == short.len() {
            self.split(product, a, Some(b), scratch);
        } else {
            let n = short.len();
            self.multiply(&mut product[..2 * n], &long[..n], short, scratch);
            product[2 * n..].fill(0);
            for (i, piece) in long.chunks(n).enumerate().skip(1) {
                let (part, scratch) = scratch.split_at_mut(piece.len() + n);
                self.multiply(part, piece, short, scratch);
                limbs::add(&mut product[i * n..][..part.len()], part);
            }
        }
    }

    /// `product = a * a`.
    pub(crate) fn square(self, product: &mut [u64], a: &[u64], scratch: &mut [u64]) {
        if a.len() < SPLIT_SQUARE {
            product[..a.len()].fill(0);
            with_rows!(self, |rows| schoolbook::square(rows, product, a));
        } else {
            self.split(product, a, None, scratch);
        }
    }

    /// `product = a * b`, or without `b` the square.
    #[inline(always)]
    pub(crate) fn multiply_or_square(
        self,
        product: &mut [u64],
        a: &[u64],
        b: Option<&[u64]>,
        scratch: &mut [u64],
    ) {
        match b {
            Some(b) => self.multiply(product, a, b, scratch),
            None => self.square(product, a, scratch),
        }
    }

    /// `product = a * b`, cut to the product's length.
    pub(crate) fn multiply_low(
        self,
        product: &mut [u64],
        a: &[u64],
        b: &[u64],
        scratch: &mut [u64],
    ) {
        let length = product.len();
        let (a, b) = (&a[..a.len().min(length)], &b[..b.len().min(length)]);
        // A whole product of the low halves, and two corners.
        let cut = length.div_ceil(2);
        if length < SPLIT_LOW || a.len().min(b.len()) < cut {
            return with_rows!(self, |rows| schoolbook::multiply_low(rows, product, a, b));
        }
        let (part, scratch) = scratch.split_at_mut(2 * cut);
        self.multiply(part, &a[..cut], &b[..cut], scratch);
        product.copy_from_slice(&part[..length]);
        for (upper, other) in [(&a[cut..], b), (&b[cut..], a)] {
            self.multiply_low(&mut part[..length - cut], upper, other, scratch);
            limbs::add(&mut product[cut..], &part[..length - cut]);
        }
    }

    fn split(self, product: &mut [u64], a: &[u64], b: Option<&[u64]>, scratch: &mut [u64]) {
        match a.len() {
            // The last split of every usual size. With its length known, the sums are straight code.
            32 => self.karatsuba(&mut product[..64], &a[..32], b.map(|b| &b[..32]), scratch),
            ..SPLIT_IN_THREE => self.karatsuba(product, a, b, scratch),
            _ => self.toom(product, a, b, scratch),
        }
    }

    /// `a * b`, or `a * a` if there is no `b`. The middle term is
    /// `a0·b0 + a1·b1 - (a0 - a1)(b0 - b1)`.
    #[inline(always)]
    fn karatsuba(self, product: &mut [u64], a: &[u64], b: Option<&[u64]>, scratch: &mut [u64]) {
        let half = a.len().div_ceil(2);
        let (differences, scratch) = scratch.split_at_mut(2 * half);
        let (cross, scratch) = scratch.split_at_mut(2 * half);
        let (low, high) = product.split_at_mut(2 * half);
        let (a_difference, b_difference) = differences.split_at_mut(half);
        let a_is_negative = limbs::distance(a_difference, &a[..half], &a[half..]);
        let b_is_negative = if let Some(b) = b {
            let b_is_negative = limbs::distance(b_difference, &b[..half], &b[half..]);
            self.multiply(low, &a[..half], &b[..half], scratch);
            self.multiply(high, &a[half..], &b[half..], scratch);
            self.multiply(cross, a_difference, b_difference, scratch);
            b_is_negative
        } else {
            self.square(low, &a[..half], scratch);
            self.square(high, &a[half..], scratch);
            self.square(cross, a_difference, scratch);
            a_is_negative
        };
        let middle = differences;
        let same_signs = limbs::same(a_is_negative, b_is_negative);
        let top = u64::from(limbs::sum_of(middle, low, high))
            .wrapping_add(limbs::add_or_sub(same_signs, middle, cross));
        let (under_middle, above) = product[half..].split_at_mut(2 * half);
        let top = top.wrapping_add(limbs::add(under_middle, middle).into());
        limbs::add(above, &[top]);
    }
}
