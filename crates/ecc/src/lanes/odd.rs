//! Scalars made odd, which rids a multiplication of the cases that its formulas get wrong.
//!
//! The order `n` is odd, so one of `k` and `n - k` is, and `k·P` is `(n - k)·(-P)`. For 0 that gives
//! `n`, whose last addition meets opposite points and rightly leaves `Z = 0`.

use tatu_modmul::fields::Field;
use tatu_simd_util::ct::Mask;

use crate::curve_group::Plain;
use crate::digits::{Digit, Number, WINDOW};
use crate::named::Parameters;

/// An odd number from 1 to `n`, and the sign with which it stands for a scalar.
pub(super) struct OddScalar<C: Parameters> {
    pub(super) limbs: Plain<C>,
    /// 1 or 0.
    pub(super) is_negative: u64,
}

impl<C: Parameters> OddScalar<C> {
    /// How many digits [`Self::digit`] has.
    pub(super) const DIGITS: usize = C::Order::BITS.div_ceil(WINDOW);

    pub(super) fn new(scalar: &Plain<C>) -> Self {
        let is_negative = !scalar.as_ref()[0] & 1;
        let (is_even, mut limbs, mut borrow) =
            (Mask::from_low_bit(is_negative), C::Order::PRIME, false);
        for (limb, &own) in limbs.as_mut().iter_mut().zip(scalar.as_ref()) {
            (*limb, borrow) = limb.borrowing_sub(own, borrow);
            *limb = is_even.select(*limb, own);
        }
        Self { limbs, is_negative }
    }

    /// A digit of weight `32^index`, with the scalar's sign. Every digit is odd, from -31 to 31, so
    /// none is 0. Its `size` here counts the odd numbers from 0, as a row of odd multiples does.
    ///
    /// From the top, the sum before an addition is `32·t` with `0 < 32·t <= k / 32^index + 32`. Until
    /// the last addition that is less than `n - 31`, so it is neither the digit nor its negative.
    #[inline(always)]
    pub(super) fn digit(&self, index: usize) -> Digit {
        // The six bits, made odd, less 32. The top digit has nothing above it to borrow from.
        let half = self.limbs.as_ref().bits(index * WINDOW + 1, WINDOW);
        let is_negative = u64::from(index + 1 < Self::DIGITS) & !(half >> (WINDOW - 1));
        let size = (half ^ is_negative.wrapping_neg()) & ((1 << (WINDOW - 1)) - 1);
        Digit { size, is_negative: is_negative ^ self.is_negative }
    }

    /// Whether the last addition meets two equal points, so that the product is twice the sum before
    /// it. That needs `k = n + 2d` for a last digit `d` that is negative, and so for `d = 32 - n`
    /// modulo 64. Of the three curves, only P-384 has such a scalar: `n - 38`.
    pub(super) fn ends_in_doubling(&self) -> Mask {
        let mut special = C::Order::PRIME;
        let size = (special.as_ref()[0] % 64).checked_sub(32);
        special.as_mut()[0] -= 2 * size.unwrap_or(0);
        let pairs = special.as_ref().iter().zip(self.limbs.as_ref());
        Mask::equal(pairs.fold(u64::from(size.is_none()), |any, (a, b)| any | (a ^ b)), 0)
    }
}
