//! A product of two numbers and its reduction, for IFMA, which splits each product of digits into two
//! halves.
//!
//! The reduction is the one that `product` describes, but the order of the work differs. IFMA adds as it
//! multiplies, and takes four cycles to do so, so each step of a column's sum would wait for the one
//! before it. This code goes row by row instead, where neighbouring steps add to different sums. It
//! also keeps the low and the high halves of a column apart until the column is finished.

use tatu_simd_util::Vector;
use tatu_simd_util::digits::{Digits, Lanes};

use super::field::LaneField;
use super::product::for_each_column;
use super::radix::{Radix, SparsePrime};

/// `a·b / R + addend`, carried. For a square, `b` is `a`.
#[inline(always)]
pub(super) fn split_product<F: SparsePrime, D: Digits, const N: usize, const IS_SQUARE: bool>(
    field: &LaneField<F, D, N>,
    result: &mut [Lanes<D>; N],
    a: &[Lanes<D>; N],
    b: &[Lanes<D>; N],
    addend: &[Lanes<D>; N],
) {
    let (zero, radix) = (field.splat(0), const { LaneField::<F, D, N>::RADIX });
    let (low, high) = ([zero; COLUMNS], [zero; COLUMNS]);
    let mut sums = Sums::<F, D, N, IS_SQUARE> { field, a, b, low, high, carry: zero };
    if const { IS_SQUARE } {
        for_each_column!(sums.add_row_of_square, (0..N));
    } else {
        for column in 0..N {
            sums.high[column] = sums.offset(column);
        }
        sums.add_row(0);
    }
    for_each_column!(sums.clear_column, (0..LaneField::<F, D, N>::RADIX.rounds));
    for i in 0..N {
        let halves = sums.low[radix.rounds + i].wrapping_add(sums.high[radix.rounds + i]);
        let sum = field.digits.settled(halves.wrapping_add(addend[i])).wrapping_add(sums.carry);
        sums.carry = sum.shift_right(radix.width as u32);
        result[i] = if i + 1 < N { sum & field.splat(radix.mask()) } else { sum };
    }
}

/// The columns of the longest product.
const COLUMNS: usize = 22;

struct Sums<'a, F, D: Digits, const N: usize, const IS_SQUARE: bool> {
    field: &'a LaneField<F, D, N>,
    a: &'a [Lanes<D>; N],
    b: &'a [Lanes<D>; N],
    /// For each column, the sum of the low halves that belong to it.
    low: [Lanes<D>; COLUMNS],
    /// The same for the high halves.
    high: [Lanes<D>; COLUMNS],
    /// What the last finished column passes on.
    carry: Lanes<D>,
}

impl<F: SparsePrime, D: Digits, const N: usize, const IS_SQUARE: bool>
    Sums<'_, F, D, N, IS_SQUARE>
{
    const RADIX: Radix = LaneField::<F, D, N>::RADIX;

    #[inline(always)]
    fn offset(&self, column: usize) -> Lanes<D> {
        let has_offset = column < N && const { Self::RADIX.has_negative_term() };
        if has_offset { self.field.offset[column] } else { self.field.splat(0) }
    }

    #[inline(always)]
    fn add_product(&mut self, column: usize, a: Lanes<D>, b: Lanes<D>) {
        self.low[column] = self.field.digits.add_low(self.low[column], a, b);
        self.high[column + 1] = self.field.digits.add_high(self.high[column + 1], a, b);
    }

    /// Adds digit `i` of `a` times `b`. For a square it takes each pair of different digits once.
    #[inline(always)]
    fn add_row(&mut self, i: usize) {
        for j in if IS_SQUARE { i + 1 } else { 0 }..N {
            self.add_product(i + j, self.a[i], self.b[j]);
        }
    }

    /// Adds row `I` of a square. No later row reaches the two columns in which the square of digit `I`
    /// lies, so they are doubled, and then get that square.
    #[inline(always)]
    fn add_row_of_square<const I: usize>(&mut self) {
        self.add_row(I);
        for column in 2 * I..2 * I + 2 {
            self.low[column] = self.low[column].wrapping_add(self.high[column]).shift_left(1);
            self.high[column] = self.offset(column);
        }
        self.add_product(2 * I, self.a[I], self.a[I]);
    }

    /// Adds the multiple of the prime that clears column `K`.
    #[inline(always)]
    fn clear_column<const K: usize>(&mut self) {
        let field = self.field;
        // The rows stay one ahead of the reduction, which leaves the CPU work while it waits for a quotient.
        if const { !IS_SQUARE && K + 1 < N } {
            self.add_row(K + 1);
        }
        // IFMA reads only the low bits of this, which are the quotient's digit.
        let mut quotient = self.high[K].wrapping_add(self.carry).wrapping_add(self.low[K]);
        self.carry = quotient;
        if let (0, digit) = const { Self::RADIX.terms[0] } {
            // P-384 has 2^32 in its lowest digit, so the quotient's digit is the column times `2^32 + 1`.
            quotient = quotient.wrapping_add(quotient.shift_left(digit.ilog2()));
            self.carry = field.digits.add_low(self.carry, quotient, field.splat(digit as u64));
        }
        self.carry = self.carry.shift_right(Self::RADIX.width as u32);
        for (place, digit) in const { Self::RADIX.terms } {
            if digit != 0 {
                let factor = if digit < 0 { quotient ^ field.splat(u64::MAX) } else { quotient };
                self.add_product(K + place, factor, field.splat(digit.unsigned_abs()));
            }
        }
    }
}
