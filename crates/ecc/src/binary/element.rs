//! Operators over a binary [`Field`]. All of them are constant-time.

use core::ops::{Add, Mul};

use tatu_simd_util::carryless::{Carryless, Pair};
use tatu_simd_util::ct::Mask;

use super::polynomials::{Field, Limbs, ONE, Unreduced, is_zero};

/// It carries the token that multiplies it, so that a formula is written once for all instructions.
#[derive(Clone, Copy)]
pub(crate) struct Element<F: Field, K: Carryless> {
    pairs: F::Pairs<K::Pair>,
    pub(crate) token: K,
}

impl<F: Field, K: Carryless> Element<F, K> {
    /// From the first [`Field::LIMBS`] of `limbs`.
    #[inline(always)]
    pub(crate) fn new(token: K, limbs: &[u64]) -> Self {
        let (mut element, limbs) = (Self::zero(token), &limbs[..F::LIMBS]);
        for i in 0..F::PAIRS {
            let high = limbs.get(2 * i + 1).copied().unwrap_or(0);
            element.pairs.as_mut()[i] = token.pair([limbs[2 * i], high]);
        }
        element
    }

    #[inline(always)]
    pub(crate) fn zero(token: K) -> Self {
        Self { pairs: F::filled(token.pair([0; 2])), token }
    }

    #[inline(always)]
    pub(crate) fn one(token: K) -> Self {
        Self::new(token, &ONE)
    }

    /// The canonical limbs.
    #[inline]
    pub(crate) fn limbs(self) -> Limbs {
        let mut limbs = Limbs::default();
        for (limbs, pair) in limbs.as_chunks_mut().0.iter_mut().zip(self.pairs.as_ref()) {
            *limbs = pair.limbs();
        }
        F::canonical(limbs)
    }

    pub(crate) fn is_zero(self) -> Mask {
        is_zero(&self.limbs())
    }

    /// Whether the sum of the element's `m` conjugates is 1, and not 0.
    pub(crate) fn has_trace(self) -> Mask {
        let limbs = self.limbs();
        Mask::from_low_bit(limbs[0] ^ limbs[F::TRACE_BIT / 64] >> (F::TRACE_BIT % 64))
    }

    #[inline(always)]
    pub(crate) fn select(condition: Mask, if_true: Self, if_false: Self) -> Self {
        if_false + (if_true + if_false).only_if(condition)
    }

    /// The element, or else 0.
    #[inline(always)]
    pub(crate) fn only_if(mut self, condition: Mask) -> Self {
        let mask = self.token.pair([condition.select(u64::MAX, 0); 2]);
        for pair in self.pairs.as_mut() {
            *pair = *pair & mask;
        }
        self
    }

    /// `self * other`, to be inlined into a loop that is inside [`Carryless::vectorize`].
    #[inline(always)]
    pub(crate) fn inline_product(self, other: Self) -> Self {
        self.reduced(self.unreduced_product(other))
    }

    /// The same for `a * b + c * d`, with one reduction.
    #[inline(always)]
    pub(crate) fn inline_two_products([a, b]: [Self; 2], [c, d]: [Self; 2]) -> Self {
        a.reduced(a.unreduced_product(b) ^ c.unreduced_product(d))
    }

    /// The same for [`square`](Self::square).
    #[inline(always)]
    pub(crate) fn inline_square(self) -> Self {
        self.reduced(Unreduced::square::<F>(self.token.pair([0; 2]), self.pairs.as_ref()))
    }

    #[inline(always)]
    fn unreduced_product(self, other: Self) -> Unreduced<K::Pair> {
        Unreduced::product::<F>(self.token.pair([0; 2]), self.pairs.as_ref(), other.pairs.as_ref())
    }

    #[inline(always)]
    fn reduced(self, product: Unreduced<K::Pair>) -> Self {
        Self { pairs: F::reduce(self.token, product), token: self.token }
    }

    #[inline]
    pub(crate) fn square(self) -> Self {
        self.token.vectorize(
            #[inline(always)]
            || self.inline_square(),
        )
    }

    /// The power `2^count`.
    pub(crate) fn square_times(self, count: usize) -> Self {
        self.token.vectorize(
            #[inline(always)]
            || {
                let mut power = self;
                for _ in 0..count {
                    power = power.inline_square();
                }
                power
            },
        )
    }

    /// The power `2^m - 2`, which for 0 is 0 (Itoh and Tsujii). The exponent's run of ones is doubled
    /// for each bit of `m - 1`, and gains one more where that bit is set.
    pub(crate) fn invert(self) -> Self {
        let (mut power, ones) = (self, F::DEGREE - 1);
        for place in (0..ones.ilog2()).rev() {
            power = power.square_times(ones >> (place + 1)) * power;
            if ones >> place & 1 == 1 {
                power = power.square() * self;
            }
        }
        power.square()
    }

    /// The sum of the powers `4^i`, for `i` up to `(m - 1) / 2`. If the element has no trace, that is
    /// a `w` for which `w^2 + w` is the element.
    pub(crate) fn half_trace(self) -> Self {
        self.sum_of_conjugates::<2>()
    }

    /// The sum of the powers `2^(STRIDE·i)`, for `i` up to `(m - 1) / 2`.
    pub(crate) fn sum_of_conjugates<const STRIDE: usize>(self) -> Self {
        self.token.vectorize(
            #[inline(always)]
            || {
                let mut sum = self;
                for _ in 0..F::DEGREE / 2 {
                    for _ in 0..STRIDE {
                        sum = sum.inline_square();
                    }
                    sum = sum + self;
                }
                sum
            },
        )
    }
}

impl<F: Field, K: Carryless> Add for Element<F, K> {
    type Output = Self;

    #[inline(always)]
    #[expect(clippy::suspicious_arithmetic_impl, reason = "coefficients add modulo 2")]
    fn add(mut self, other: Self) -> Self {
        for i in 0..F::PAIRS {
            self.pairs.as_mut()[i] = self.pairs.as_ref()[i] ^ other.pairs.as_ref()[i];
        }
        self
    }
}

impl<F: Field, K: Carryless> Mul for Element<F, K> {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.token.vectorize(
            #[inline(always)]
            || self.inline_product(other),
        )
    }
}
