//! A prime field with one number in each lane, by Montgomery's method.
//!
//! Vector `i` of a number holds digit `i` of every lane. A digit has room to spare in its lane, so
//! sums need no carries, and no number is ever reduced below the prime until it leaves the lanes.
//! The tests in `bounds` follow the worst case through every formula.

use core::marker::PhantomData;

use tatu_simd_util::Vector;
use tatu_simd_util::digits::{Digits, Lanes};

use super::product::product;
use super::radix::{Radix, SparsePrime};

/// What a sum is for, which says whether its carries are passed on. A number is *carried* if each
/// digit fits its width.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// No carries are needed.
    Addend,
    /// IFMA drops the bits of a digit that are beyond its width, so it needs the carries.
    Factor,
    Carried,
}

/// The operations that the formulas use.
///
/// Each writes to a number that the caller provides. A number is larger than all the registers, and
/// one that is returned would be copied. The methods that do return one are for code that is not hot.
pub(super) trait Arithmetic {
    type Number: Copy;

    /// Calls `work`, which must be `#[inline(always)]`, compiled with the lanes' instructions.
    fn vectorize<R>(&self, work: impl FnOnce() -> R) -> R;

    fn zero(&self) -> &Self::Number;

    /// `MULTIPLE·p`, plus each number times its coefficient, which is from -4 to 4. What is subtracted
    /// must be less than that multiple, with digits no larger than those of `UNITS` carried numbers.
    fn sum<const MULTIPLE: u64, const UNITS: u64>(
        &self,
        sum: &mut Self::Number,
        usage: Use,
        terms: &[(i64, &Self::Number)],
    );

    /// `a·b + addend`, carried. The addend costs no carries of its own.
    fn multiply_add(
        &self,
        product: &mut Self::Number,
        factors: [&Self::Number; 2],
        addend: &Self::Number,
    );

    /// `a^2 + addend`, carried.
    fn square_add(&self, square: &mut Self::Number, a: &Self::Number, addend: &Self::Number);

    #[inline(always)]
    fn multiply(&self, product: &mut Self::Number, factors: [&Self::Number; 2]) {
        self.multiply_add(product, factors, self.zero());
    }

    #[inline(always)]
    fn square(&self, square: &mut Self::Number, a: &Self::Number) {
        self.square_add(square, a, self.zero());
    }

    #[inline(never)]
    fn product_of(&self, a: &Self::Number, b: &Self::Number) -> Self::Number {
        let mut product = *a;
        self.multiply(&mut product, [a, b]);
        product
    }

    #[inline(always)]
    fn sum_of<const MULTIPLE: u64, const UNITS: u64>(
        &self,
        usage: Use,
        terms: &[(i64, &Self::Number)],
    ) -> Self::Number {
        let mut sum = *terms[0].1;
        self.sum::<MULTIPLE, UNITS>(&mut sum, usage, terms);
        sum
    }
}

/// The field of `F` in the lanes of `D`, where a number has `N` digits.
pub(super) struct LaneField<F, D: Digits, const N: usize> {
    pub(super) digits: D,
    zero: [Lanes<D>; N],
    /// What makes up for the way in which a product subtracts.
    pub(super) offset: [Lanes<D>; N],
    /// `R^2`, by which a plain number is multiplied to enter Montgomery's form.
    pub(super) entry_factor: [Lanes<D>; N],
    field: PhantomData<F>,
}

impl<F: SparsePrime, D: Digits, const N: usize> LaneField<F, D, N> {
    pub(super) const RADIX: Radix = Radix::of::<F>(D::IS_SPLIT);

    /// A field that lacks the constants which `crossing` computes.
    #[inline(always)]
    pub(super) fn without_constants(digits: D) -> Self {
        debug_assert_eq!(N, Self::RADIX.digits);
        let zero = [Lanes::<D>::splat(digits.simd(), 0); N];
        Self { digits, zero, offset: zero, entry_factor: zero, field: PhantomData }
    }

    #[inline(always)]
    pub(super) fn splat(&self, word: u64) -> Lanes<D> {
        Lanes::<D>::splat(self.digits.simd(), word)
    }

    /// The compiler makes one subtraction of this and the sum that it goes into.
    #[inline(always)]
    pub(super) fn negative(&self, digit: Lanes<D>) -> Lanes<D> {
        (digit ^ self.splat(u64::MAX)).wrapping_add(self.splat(1))
    }

    /// Takes each lane from `if_set` where `mask` is all ones, and from `if_clear` where it is zero.
    #[inline(always)]
    pub(super) fn select(
        &self,
        mask: Lanes<D>,
        if_set: &[Lanes<D>; N],
        if_clear: &[Lanes<D>; N],
    ) -> [Lanes<D>; N] {
        let mut chosen = [self.splat(0); N];
        for i in 0..N {
            chosen[i] = mask.choose(if_set[i], if_clear[i]);
        }
        chosen
    }

    /// Negates a product in the lanes whose mask is all ones. The result is fit to be a factor.
    #[inline(never)]
    pub(super) fn negate_where(&self, masks: &[u64], number: &mut [Lanes<D>; N]) {
        self.vectorize(
            #[inline(always)]
            || {
                let opposite = self.sum_of::<2, 1>(Use::Factor, &[(-1, number)]);
                *number =
                    self.select(Lanes::<D>::load(self.digits.simd(), masks), &opposite, number);
            },
        );
    }

    /// Puts `other` in the lanes of `own` whose mask is all ones.
    #[inline(never)]
    pub(super) fn assign_where(
        &self,
        masks: &[u64],
        own: &mut [Lanes<D>; N],
        other: &[Lanes<D>; N],
    ) {
        self.vectorize(
            #[inline(always)]
            || {
                let mask = Lanes::<D>::load(self.digits.simd(), masks);
                for i in 0..N {
                    own[i] = mask.choose(other[i], own[i]);
                }
            },
        );
    }
}

impl<F: SparsePrime, D: Digits, const N: usize> Arithmetic for LaneField<F, D, N> {
    type Number = [Lanes<D>; N];

    #[inline(always)]
    fn vectorize<R>(&self, work: impl FnOnce() -> R) -> R {
        self.digits.vectorize(work)
    }

    #[inline(always)]
    fn zero(&self) -> &Self::Number {
        &self.zero
    }

    #[inline(always)]
    fn sum<const MULTIPLE: u64, const UNITS: u64>(
        &self,
        sum: &mut Self::Number,
        usage: Use,
        terms: &[(i64, &Self::Number)],
    ) {
        let (bias, mut carry) = (const { &Self::RADIX.bias(MULTIPLE, UNITS) }, self.splat(0));
        for i in 0..N {
            let mut digit = self.splat(bias[i]);
            for &(coefficient, number) in terms {
                let size = coefficient.unsigned_abs();
                let mut term = number[i].shift_left(size.ilog2());
                if size == 3 {
                    term = term.wrapping_add(number[i]);
                }
                if coefficient < 0 {
                    term = self.negative(term);
                }
                digit = digit.wrapping_add(term);
            }
            sum[i] = digit.wrapping_add(carry);
            if (usage == Use::Carried || usage == Use::Factor && D::IS_SPLIT) && i + 1 < N {
                carry = sum[i].shift_right(Self::RADIX.width as u32);
                sum[i] = sum[i] & self.splat(Self::RADIX.mask());
            }
        }
    }

    #[inline(always)]
    fn multiply_add(
        &self,
        result: &mut Self::Number,
        [a, b]: [&Self::Number; 2],
        addend: &Self::Number,
    ) {
        product::<F, D, N, false>(self, result, a, b, addend);
    }

    #[inline(always)]
    fn square_add(&self, result: &mut Self::Number, a: &Self::Number, addend: &Self::Number) {
        product::<F, D, N, true>(self, result, a, a, addend);
    }
}
