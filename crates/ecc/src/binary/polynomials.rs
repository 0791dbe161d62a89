//! The two binary fields, as polynomials in pairs of limbs: their products, and how each reduces.
//!
//! A product of two limbs fills a pair. Half of them start at an even limb and half at an odd one,
//! so an [`Unreduced`] keeps the two kinds apart, and they are joined only once, while reducing:
//!
//! ```text
//! limb   0     1     2     3     4     5     6     7
//!       [ even[0] ] [ even[1] ] [ even[2] ] [ even[3] ]
//!             [ odd[0]  ] [ odd[1]  ] [ odd[2]  ]
//! ```
//!
//! A reduction stops as soon as the value fits in the limbs, at 256 or 320 bits, so it never has to
//! shift by the field's degree. Only [`Field::canonical`] reduces a value fully, to below that
//! degree.

use core::ops::BitXor;

use tatu_simd_util::carryless::{Carryless, Pair};
use tatu_simd_util::ct::Mask;

/// Space for an element of either field, low limb first. What it does not need is zero.
pub(crate) type Limbs = [u64; 2 * MOST_PAIRS];

const MOST_PAIRS: usize = 3;

pub(crate) const ONE: Limbs = [1, 0, 0, 0, 0, 0];

/// For limbs that are [canonical](Field::canonical).
pub(crate) fn is_zero(limbs: &Limbs) -> Mask {
    Mask::equal(limbs.iter().fold(0, |all, limb| all | limb), 0)
}

/// The polynomials over GF(2) modulo `f`.
#[allow(unreachable_pub)]
pub trait Field: Copy + Send + Sync + 'static {
    /// Of `f`. The standards call it `m`.
    const DEGREE: usize;
    /// The exponents of the other terms of `f`.
    const LOW_TERMS: &[usize];
    /// An element's trace is the sum of this bit and bit 0.
    const TRACE_BIT: usize;
    const LIMBS: usize = Self::DEGREE.div_ceil(64);
    const PAIRS: usize = Self::LIMBS.div_ceil(2);

    /// An array of [`PAIRS`](Self::PAIRS). A last limb that is not the field's may hold anything.
    type Pairs<P: Pair>: Copy + Send + Sync + AsRef<[P]> + AsMut<[P]>;

    fn filled<P: Pair>(pair: P) -> Self::Pairs<P>;

    fn reduce<K: Carryless>(token: K, product: Unreduced<K::Pair>) -> Self::Pairs<K::Pair>;

    /// The one form of `limbs` that is below the degree.
    #[inline(always)]
    fn canonical(mut limbs: Limbs) -> Limbs {
        let excess = limbs[Self::LIMBS - 1] >> (Self::DEGREE % 64);
        limbs[Self::LIMBS - 1] &= (1 << (Self::DEGREE % 64)) - 1;
        limbs[Self::LIMBS..].fill(0);
        // The excess has 23 or 37 bits, and no term moves it out of one limb.
        for term in Self::LOW_TERMS {
            limbs[term / 64] ^= excess << (term % 64);
        }
        limbs
    }
}

/// `f = z^233 + z^74 + 1`.
#[derive(Clone, Copy, Debug)]
#[allow(unreachable_pub)]
pub enum Degree233 {}

impl Field for Degree233 {
    const DEGREE: usize = 233;
    const LOW_TERMS: &[usize] = &[74, 0];
    const TRACE_BIT: usize = 159;

    type Pairs<P: Pair> = [P; 2];

    #[inline(always)]
    fn filled<P: Pair>(pair: P) -> [P; 2] {
        [pair; 2]
    }

    /// `z^256` is `z^97 + z^23`. So each of the two high pairs moves down by four limbs, and is added
    /// there shifted by 23 bits, and by a limb and 33 bits.
    #[inline(always)]
    fn reduce<K: Carryless>(token: K, product: Unreduced<K::Pair>) -> [K::Pair; 2] {
        let (Unreduced { mut even, mut odd }, zero) = (product, token.pair([0; 2]));
        for i in [1, 0] {
            let high = even[i + 2] ^ odd[i + 1].straddle(odd[i + 2]);
            even[i] = even[i] ^ high.shift_left(23);
            odd[i] = odd[i] ^ high.shift_right(64 - 23) ^ high.shift_left(33);
            even[i + 1] = even[i + 1] ^ high.shift_right(64 - 33);
        }
        [even[0] ^ zero.straddle(odd[0]), even[1] ^ odd[0].straddle(odd[1])]
    }
}

/// `f = z^283 + z^12 + z^7 + z^5 + 1`.
#[derive(Clone, Copy, Debug)]
#[allow(unreachable_pub)]
pub enum Degree283 {}

impl Field for Degree283 {
    const DEGREE: usize = 283;
    const LOW_TERMS: &[usize] = &[12, 7, 5, 0];
    const TRACE_BIT: usize = 271;

    type Pairs<P: Pair> = [P; 3];

    #[inline(always)]
    fn filled<P: Pair>(pair: P) -> [P; 3] {
        [pair; 3]
    }

    /// `z^320` fits one limb. So the limbs 9 to 5 are each multiplied by it, and added five limbs
    /// lower. Limb 9 goes first, since its product reaches into limb 5.
    #[inline(always)]
    fn reduce<K: Carryless>(token: K, product: Unreduced<K::Pair>) -> [K::Pair; 3] {
        let (Unreduced { mut even, mut odd }, zero) = (product, token.pair([0; 2]));
        let z_320 = token.pair([(1 << 12 | 1 << 7 | 1 << 5 | 1) << (320 - 283); 2]);
        even[2] = even[2] ^ even[4].multiply_high(z_320);
        for i in 0..2 {
            let high = odd[i + 2] ^ even[i + 2].straddle(even[i + 3]);
            even[i] = even[i] ^ high.multiply_low(z_320);
            odd[i] = odd[i] ^ high.multiply_high(z_320);
        }
        [
            even[0] ^ zero.straddle(odd[0]),
            even[1] ^ odd[0].straddle(odd[1]),
            even[2] ^ odd[1].straddle(odd[1]),
        ]
    }
}

/// A product, or a sum of products. The [module's page](self) shows where its parts lie.
#[derive(Clone, Copy)]
#[allow(unreachable_pub, missing_debug_implementations)]
pub struct Unreduced<P> {
    even: [P; 2 * MOST_PAIRS],
    odd: [P; 2 * MOST_PAIRS - 1],
}

impl<P: Pair> Unreduced<P> {
    /// Karatsuba's method on the two limbs of a pair, around the same on the pairs: 9 products of
    /// limbs for four, and 14 for five.
    #[inline(always)]
    pub(super) fn product<F: Field>(zero: P, a: &[P], b: &[P]) -> Self {
        let (mut a_sums, mut b_sums, whole) =
            ([zero; MOST_PAIRS], [zero; MOST_PAIRS], F::LIMBS / 2);
        for i in 0..F::PAIRS {
            a_sums[i] = if i < whole { a[i] ^ a[i].straddle(a[i]) } else { a[i] };
            b_sums[i] = if i < whole { b[i] ^ b[i].straddle(b[i]) } else { b[i] };
        }
        let lows = convolve::<P, false>(zero, a, b, F::PAIRS);
        let highs = convolve::<P, true>(zero, a, b, whole);
        let sums = convolve::<P, false>(zero, &a_sums, &b_sums, F::PAIRS);
        let mut product = Self { even: [zero; _], odd: [zero; _] };
        for i in 0..2 * F::PAIRS - 1 {
            product.even[i] = product.even[i] ^ lows[i];
            product.odd[i] = sums[i] ^ lows[i] ^ highs[i];
            product.even[i + 1] = highs[i];
        }
        product
    }

    /// The mixed terms of a square come in twos, and cancel.
    #[inline(always)]
    pub(super) fn square<F: Field>(zero: P, a: &[P]) -> Self {
        let mut even = [zero; _];
        for i in 0..F::LIMBS {
            even[i] = if i % 2 == 0 { a[i / 2].square_low() } else { a[i / 2].square_high() };
        }
        Self { even, odd: [zero; _] }
    }
}

impl<P: Pair> BitXor for Unreduced<P> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        for i in 0..self.odd.len() {
            (self.even[i], self.odd[i]) =
                (self.even[i] ^ other.even[i], self.odd[i] ^ other.odd[i]);
        }
        self
    }
}

/// Entry `k` is the sum of `a[i]·b[j]` over `i + j = k`, of the first `len` pairs' low or high limbs.
/// `a[i]·b[j] + a[j]·b[i]` comes from one product of sums, less the two on the diagonal.
#[inline(always)]
fn convolve<P: Pair, const HIGH: bool>(
    zero: P,
    a: &[P],
    b: &[P],
    len: usize,
) -> [P; 2 * MOST_PAIRS - 1] {
    #[inline(always)]
    fn multiply<P: Pair, const HIGH: bool>(a: P, b: P) -> P {
        if HIGH { a.multiply_high(b) } else { a.multiply_low(b) }
    }
    let (mut diagonal, mut sums) = ([zero; MOST_PAIRS], [zero; _]);
    for i in 0..len {
        diagonal[i] = multiply::<P, HIGH>(a[i], b[i]);
        sums[2 * i] = diagonal[i];
    }
    for (i, j) in [(0, 1), (0, 2), (1, 2)] {
        if j < len {
            let both = multiply::<P, HIGH>(a[i] ^ a[j], b[i] ^ b[j]);
            sums[i + j] = sums[i + j] ^ both ^ diagonal[i] ^ diagonal[j];
        }
    }
    sums
}
