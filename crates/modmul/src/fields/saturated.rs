//! Fields in Montgomery form on full 64-bit limbs. Every value is below the prime.

use core::array::from_fn;
use core::marker::PhantomData;

use tatu_simd_util::ct::barrier;

use super::{Field, Rows, compact, debug_assert_operands, power_of_two};
use crate::arch::add_carrying;
use crate::{inverse, limbs, montgomery, schoolbook};

/// A prime of `N` limbs. One with a special shape brings its own products.
pub trait Prime<const N: usize>: Copy + Send + Sync + 'static {
    const VALUE: [u64; N];

    /// `a * b / r^N`, or without `b` the square.
    #[inline(always)]
    fn product<R: Rows>(rows: R, a: &[u64; N], b: Option<&[u64; N]>) -> [u64; N] {
        let (mut product, mu) = (*a, Saturated::<Self, N>::MU);
        let kernel =
            if N <= 6 { montgomery::in_registers::<R, N> } else { montgomery::interleaved::<R, N> };
        kernel(rows, &mut product, b.map(|b| &b[..]), &Self::VALUE, mu);
        product
    }

    /// `sum`, with `top` as one more bit, reduced from below twice the prime.
    #[inline(always)]
    fn reduced<R: Rows>(rows: R, sum: [u64; N], top: bool) -> [u64; N] {
        reduced::<Self, R, N>(rows, sum, top)
    }

    /// `a * b / r^N` on a 32-bit CPU, where this and the next two are calls.
    #[inline(always)]
    fn compact_product(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        compact::multiply(a, b, &Self::VALUE, Saturated::<Self, N>::MU)
    }

    #[inline(always)]
    fn compact_sum(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        compact::add(a, b, &Self::VALUE)
    }

    #[inline(always)]
    fn compact_difference(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        compact::difference(a, false, b, &Self::VALUE)
    }
}

/// The field of a [`Prime`].
#[derive(Clone, Copy)]
pub struct Saturated<P, const N: usize>(PhantomData<P>);

impl<P: Prime<N>, const N: usize> Saturated<P, N> {
    /// `-1 / p` modulo `r`.
    const MU: u64 = limbs::invert_word(P::VALUE[0]).wrapping_neg();
    const RADIX_SQUARED: [u64; N] = Self::times_radix(Self::ONE);
    const RADIX_CUBED: [u64; N] = Self::times_radix(Self::RADIX_SQUARED);
    const PLAIN_ONE: [u64; N] = power_of_two(0, 64);

    /// Times `r^N`, by doubling. It branches, and is for constants only.
    const fn times_radix(mut value: [u64; N]) -> [u64; N] {
        let mut doublings = 0;
        while doublings < 64 * N {
            let (mut difference, mut carry, mut borrow, mut i) = (value, 0, 0, 0);
            while i < N {
                (value[i], carry) = (value[i] << 1 | carry, value[i] >> 63);
                let wide = value[i] as i128 - P::VALUE[i] as i128 + borrow;
                (difference[i], borrow, i) = (wide as u64, wide >> 64, i + 1);
            }
            if carry == 1 || borrow == 0 {
                value = difference;
            }
            doublings += 1;
        }
        value
    }
}

impl<P: Prime<N>, const N: usize> Field for Saturated<P, N> {
    type Limbs = [u64; N];

    const PRIME: [u64; N] = P::VALUE;
    const BITS: usize = 64 * N - P::VALUE[N - 1].leading_zeros() as usize;
    const ZERO: [u64; N] = [0; N];
    const ONE: [u64; N] = Self::times_radix(Self::PLAIN_ONE);
    const DIGIT_RADIX: [u64; N] = Self::times_radix(power_of_two(8 * Self::DIGIT_LEN, 64));

    fn has_magnitude_vartime(a: &[u64; N], _: u64) -> bool {
        limbs::is_below_vartime(a, &P::VALUE)
    }

    fn enter<R: Rows>(rows: R, plain: &[u64; N]) -> [u64; N] {
        Self::multiply(rows, plain, &Self::RADIX_SQUARED)
    }

    fn leave<R: Rows>(rows: R, a: &[u64; N]) -> [u64; N] {
        Self::multiply(rows, a, &Self::PLAIN_ONE)
    }

    #[inline(always)]
    fn canonical(a: &[u64; N]) -> [u64; N] {
        debug_assert_operands::<Self>(a, None);
        *a
    }

    #[inline(always)]
    fn add<R: Rows>(rows: R, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        debug_assert_operands::<Self>(a, Some(b));
        if compact::IS_USED {
            return P::compact_sum(a, b);
        }
        let (sum, top) = rows.sum(*a, *b);
        P::reduced(rows, sum, top)
    }

    #[inline(always)]
    fn subtract<R: Rows>(rows: R, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        debug_assert_operands::<Self>(a, Some(b));
        if compact::IS_USED {
            return P::compact_difference(a, b);
        }
        let (difference, is_negative) = rows.difference(*a, 0, *b);
        rows.sum(difference, masked::<P, N>(is_negative)).0
    }

    #[inline(always)]
    fn halve<R: Rows>(rows: R, a: &[u64; N]) -> [u64; N] {
        debug_assert_operands::<Self>(a, None);
        if compact::IS_USED {
            return compact::halve(a, &P::VALUE);
        }
        let (even, top) = rows.sum(*a, masked::<P, N>(barrier((a[0] & 1).wrapping_neg())));
        from_fn(|i| barrier(even[i] >> 1) | if i + 1 < N { even[i + 1] } else { top.into() } << 63)
    }

    #[inline(always)]
    fn multiply<R: Rows>(rows: R, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        debug_assert_operands::<Self>(a, Some(b));
        if compact::IS_USED { P::compact_product(a, b) } else { P::product(rows, a, Some(b)) }
    }

    #[inline(always)]
    fn square<R: Rows>(rows: R, a: &[u64; N]) -> [u64; N] {
        debug_assert_operands::<Self>(a, None);
        if compact::IS_USED { P::compact_product(a, a) } else { P::product(rows, a, None) }
    }

    #[inline(never)]
    fn invert<R: Rows>(rows: R, a: &[u64; N]) -> [u64; N] {
        Self::multiply(rows, &inverse::invert_fixed(a, &P::VALUE, Self::BITS), &Self::RADIX_CUBED)
    }

    #[inline(always)]
    fn invert_vartime<R: Rows>(rows: R, a: &[u64; N]) -> [u64; N] {
        if compact::IS_USED {
            return compact::divide_vartime(&Self::RADIX_SQUARED, a, &P::VALUE);
        }
        Self::invert(rows, a)
    }
}

/// The prime if `mask` is all ones, and 0 if it is 0.
#[inline(always)]
fn masked<P: Prime<N>, const N: usize>(mask: u64) -> [u64; N] {
    let mut limbs = P::VALUE;
    for i in 0..N {
        limbs[i] &= mask;
    }
    limbs
}

/// [`Prime::reduced`] for any prime and any CPU.
#[inline(always)]
pub(super) fn reduced<P: Prime<N>, R: Rows, const N: usize>(
    rows: R,
    sum: [u64; N],
    top: bool,
) -> [u64; N] {
    let (difference, is_negative) = rows.difference(sum, top.into(), P::VALUE);
    rows.sum(difference, masked::<P, N>(is_negative)).0
}

/// A prime whose shape makes a limb of Montgomery's reduction cheap.
pub(super) trait Shaped<const N: usize>: Prime<N> {
    /// `(low + q·p) / r`, for the limb `q` that makes this exact. It always fits.
    fn round<R: Rows>(rows: R, low: [u64; N]) -> [u64; N];

    /// Each round waits for the one before, so the rows of the product run between them.
    #[inline(always)]
    fn multiply<R: Rows>(rows: R, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        // With `top` as one more bit, `sum` stays below twice the prime.
        let (mut sum, mut top) = ([0; N], false);
        for i in 0..N {
            let carry = match i {
                0 => rows.short_row(&mut sum, b, a[i]),
                _ => rows.add_short_row(&mut sum, b, a[i]),
            };
            sum = Self::round(rows, sum);
            (sum[N - 1], top) = add_carrying(sum[N - 1], carry, top);
        }
        Self::reduced(rows, sum, top)
    }

    #[inline(always)]
    fn square<R: Rows>(rows: R, a: &[u64; N]) -> [u64; N] {
        let [mut low, high] = schoolbook::square_short(rows, a);
        for _ in 0..N {
            low = Self::round(rows, low);
        }
        // The low half has become at most the prime, and the high half is below it.
        Saturated::<Self, N>::add(rows, &low, &high)
    }
}
