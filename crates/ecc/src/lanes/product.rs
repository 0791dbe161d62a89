//! A product of two numbers in lanes, and its reduction. IFMA has its own order of work, which is in
//! `split_product`.

use core::hint::black_box;
use core::ops::Range;

use tatu_simd_util::Vector;
use tatu_simd_util::digits::{Digits, Lanes, Widening};

use super::field::LaneField;
use super::radix::{Radix, SparsePrime};
use super::split_product::split_product;

/// Calls a method with each column's number as a constant, so that the code has no loops left.
macro_rules! for_each_column {
    ($product:ident.$method:ident$(::<$first:ident>)?, $columns:expr) => {
        for_each_column!(@ $product $method [$($first)?] $columns, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
            17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37)
    };
    (@ $product:ident $method:ident $first:tt $columns:expr, $($column:literal)+) => {$(
        if const { $columns.start <= $column && $column < $columns.end } {
            for_each_column!(@call $product $method $first $column);
        }
    )+};
    (@call $product:ident $method:ident [$($first:ident)?] $column:literal) => {
        $product.$method::<$($first,)? $column>()
    };
}
pub(super) use for_each_column;

/// `a·b / R + addend`. One copy of this for products and one for squares serve every formula.
///
/// The operands are separate arguments. An array of them would be copied through memory in a way that
/// makes each product wait for the one before it.
#[inline(never)]
pub(super) fn product<F: SparsePrime, D: Digits, const N: usize, const IS_SQUARE: bool>(
    field: &LaneField<F, D, N>,
    result: &mut [Lanes<D>; N],
    a: &[Lanes<D>; N],
    b: &[Lanes<D>; N],
    addend: &[Lanes<D>; N],
) {
    field.digits.vectorize(
        #[inline(always)]
        move || {
            if const { D::IS_SPLIT } {
                split_product::<F, D, N, IS_SQUARE>(field, result, a, b, addend);
            } else {
                let zero = field.splat(0);
                let (columns, loaded) = ([[zero; 2]; N], [[zero; N]; 2]);
                let mut product = Product::<F, D, N, IS_SQUARE> {
                    field,
                    a,
                    b,
                    addend,
                    columns,
                    loaded,
                    result,
                    carry: zero,
                };
                product.strip::<0>();
                product.strip::<1>();
                product.strip::<2>();
                for_each_column!(
                    product.finish_column,
                    (0..LaneField::<F, D, N>::RADIX.rounds + N)
                );
            }
        },
    )
}

/// A product and its reduction, which are done together one column of digits at a time.
///
/// Montgomery's method adds `q·p` for the quotient `q` that clears the low columns. Here that is
/// `q·(p + 1) - q`, and `p + 1` has few digits. Subtracting `q` is the same as dropping a column's
/// low bits, so those bits are the quotient's digit.
///
/// A lane cannot go below zero. So a negative digit of `p + 1` is multiplied by the complement of the
/// quotient's digit instead. That adds a constant too much, and the field's `offset` takes it away.
///
/// A *row* is one digit of `a` times all of `b`. Long numbers do not fit in the registers, so most rows
/// are first added up in *strips* of a few.
struct Product<'a, F, D: Digits, const N: usize, const IS_SQUARE: bool> {
    field: &'a LaneField<F, D, N>,
    a: &'a [Lanes<D>; N],
    b: &'a [Lanes<D>; N],
    addend: &'a [Lanes<D>; N],
    /// The sums of the strips so far. A finished column keeps its quotient digit here.
    columns: [[Lanes<D>; 2]; N],
    /// The digits of `a` and `b` that have been read for the present strip.
    loaded: [[Lanes<D>; N]; 2],
    result: &'a mut [Lanes<D>; N],
    carry: Lanes<D>,
}

impl<F: SparsePrime, D: Digits, const N: usize, const IS_SQUARE: bool>
    Product<'_, F, D, N, IS_SQUARE>
{
    const RADIX: Radix = LaneField::<F, D, N>::RADIX;

    /// How many rows a strip has. Its digits of `a`, and as many of `b`, then fit in the registers.
    const HEIGHT: usize = if Lanes::<D>::LANES > 4 { 14 } else { 6 };

    /// The rows that go through strips. The rest are multiplied as the columns are finished.
    /// A square has half the products, and gains nothing from strips.
    const IN_STRIPS: usize = if IS_SQUARE { 0 } else { (N - 1) / Self::HEIGHT * Self::HEIGHT };

    const fn rows_of(strip: usize) -> Range<usize> {
        strip * Self::HEIGHT..(strip + 1) * Self::HEIGHT
    }

    /// The columns that some of `rows` reach.
    const fn columns_of(rows: Range<usize>) -> Range<usize> {
        rows.start..rows.end + N - 1
    }

    #[inline(always)]
    fn strip<const STRIP: usize>(&mut self) {
        if const { Self::rows_of(STRIP).end <= Self::IN_STRIPS } {
            for_each_column!(self.add_strip_to_column::<STRIP>, Self::columns_of(Self::rows_of(STRIP)));
            // The compiler would otherwise hold every digit and sum in registers, and spill them.
            (self.a, self.b) = black_box((self.a, self.b));
        }
    }

    #[inline(always)]
    fn add_strip_to_column<const STRIP: usize, const K: usize>(&mut self) {
        self.load(const { Self::rows_of(STRIP) }, K);
        let before = self.sum_of_strips::<K>(const { Self::rows_of(STRIP).start });
        self.columns.as_flattened_mut()[K] =
            self.add_products(before, const { Self::rows_of(STRIP) }, K);
    }

    /// What column `K` holds beside products: a digit of the addend or of the offset.
    #[inline(always)]
    fn constant_of<const K: usize>(&self) -> Option<Lanes<D>> {
        if const { K >= Self::RADIX.rounds && K + 1 < Self::RADIX.rounds + N } {
            Some(self.addend[K - Self::RADIX.rounds])
        } else if const { K < N && Self::RADIX.has_negative_term() } {
            Some(self.field.offset[K])
        } else {
            None
        }
    }

    /// A square's sum is doubled, so its constant comes later.
    #[inline(always)]
    fn start_of<const K: usize>(&self) -> Option<Lanes<D>> {
        if IS_SQUARE { None } else { self.constant_of::<K>() }
    }

    /// Reads the digits that `rows` first need in `column`.
    #[inline(always)]
    fn load(&mut self, rows: Range<usize>, column: usize) {
        let place = column.wrapping_sub(rows.start);
        if place < N {
            self.loaded[1][place] = self.b[place];
        }
        if !IS_SQUARE && rows.contains(&column) {
            self.loaded[0][column] = self.a[column];
        }
    }

    /// What the first `rows` have left in column `K`.
    #[inline(always)]
    fn sum_of_strips<const K: usize>(&self, rows: usize) -> Option<Lanes<D>> {
        let is_reached = rows > 0 && Self::columns_of(0..rows).contains(&K);
        if is_reached { Some(self.columns.as_flattened()[K]) } else { self.start_of::<K>() }
    }

    #[inline(always)]
    fn finish_column<const K: usize>(&mut self) {
        let (field, rounds) = (self.field, Self::RADIX.rounds);
        self.load(Self::IN_STRIPS..N, K);
        let mut sum =
            self.add_products(self.sum_of_strips::<K>(Self::IN_STRIPS), Self::IN_STRIPS..N, K);
        if const { IS_SQUARE } {
            sum = sum
                .wrapping_add(sum)
                .wrapping_add(self.constant_of::<K>().unwrap_or(field.splat(0)));
            if const { K / 2 < N && K.is_multiple_of(2) } {
                sum = sum.add_product(self.loaded[1][K / 2], self.loaded[1][K / 2]);
            }
        }
        // The terms that wait longest for their quotient digit come last.
        sum = self.add_term::<3>(sum, K);
        sum = self.add_term::<2>(sum, K);
        sum = self.add_term::<1>(sum, K);
        sum = self.add_term::<0>(sum, K).wrapping_add(self.carry);

        let low = sum & field.splat(Self::RADIX.mask());
        self.carry = sum.shift_right(Self::RADIX.width as u32);
        if const { K < Self::RADIX.rounds } {
            self.columns.as_flattened_mut()[K] = low;
        } else if const { K + 1 < Self::RADIX.rounds + N } {
            self.result[K - rounds] = low;
        } else {
            // An addend's top digit may be below zero until the carry reaches it, so it comes last.
            self.result[N - 1] = sum.wrapping_add(self.addend[N - 1]);
        }
    }

    /// Adds each product in `rows` of digits whose places add up to `place`. For a square it takes each
    /// pair of different digits once. Starting from `None` saves the addition to zero.
    #[inline(always)]
    fn add_products(
        &self,
        mut sum: Option<Lanes<D>>,
        rows: Range<usize>,
        place: usize,
    ) -> Lanes<D> {
        let end = if IS_SQUARE { place.div_ceil(2) } else { place + 1 };
        for i in (place + 1).saturating_sub(N).max(rows.start)..end.min(rows.end) {
            let (a, b) = (self.loaded[usize::from(IS_SQUARE)][i], self.loaded[1][place - i]);
            sum = Some(match sum {
                Some(sum) => sum.add_product(a, b),
                None => a.product(b),
            });
        }
        sum.unwrap_or(self.field.splat(0))
    }

    /// Adds to column `column` its part of the quotient times term `TERM` of `p + 1`.
    #[inline(always)]
    fn add_term<const TERM: usize>(&self, mut sum: Lanes<D>, column: usize) -> Lanes<D> {
        if const { Self::RADIX.terms[TERM].1 == 0 } {
            return sum;
        }
        let (field, (place, digit)) = (self.field, const { Self::RADIX.terms[TERM] });
        let complement = field.splat(if digit < 0 { Self::RADIX.mask() } else { 0 });
        let (size, round) = (digit.unsigned_abs(), column.wrapping_sub(place));
        if round < Self::RADIX.rounds {
            let quotient = self.columns.as_flattened()[round] ^ complement;
            sum = if const { !Self::RADIX.terms[TERM].1.unsigned_abs().is_power_of_two() } {
                sum.add_product(quotient, field.splat(size))
            } else {
                sum.wrapping_add(quotient.shift_left(size.ilog2()))
            };
        }
        sum
    }
}
