//! The partial reductions, which remove up to half of the modulus's length, and the final correction.
//! With so short a quotient, its product with the modulus splits into square blocks. So Karatsuba's
//! method pays off at smaller sizes than it does in a full reduction.

use crate::limbs::{self, word_from_bit};
use crate::{Modulus, Size};

// The fewest limbs removed for which blocks beat rows, as measured with ADX.
const LOW_BY_BLOCKS: usize = 96;
const HIGH_BY_BLOCKS: usize = 32;

/// As [`Modulus::reduce_low`], where `value` has room for the carry.
pub(super) fn reduce_low(
    modulus: &Modulus<impl Size>,
    value: &mut [u64],
    u: usize,
    scratch: &mut [u64],
) {
    if u < LOW_BY_BLOCKS {
        modulus.reduce_low(value, u, scratch);
    } else {
        modulus.reduce_low_by_products(value, u, scratch);
    }
}

/// As [`Modulus::reduce_high`], where `value` has `n + u` limbs, with `2u <= n`, and is below `M·r^u`.
pub(super) fn reduce_high(modulus: &Modulus<impl Size>, value: &mut [u64], scratch: &mut [u64]) {
    let (n, kernel) = (modulus.limbs().len(), modulus.kernel());
    let u = value.len() - n;
    if u < HIGH_BY_BLOCKS {
        return modulus.reduce_high(value, scratch);
    }
    let (quotient, scratch) = scratch.split_at_mut(u + 1);
    modulus.high_quotient(quotient, value, scratch);
    // The low `n + 1` limbs of `Q·M` are a rectangle and a triangle. The top limb of `Q` is zero.
    let (quotient, (low, high)) = (&quotient[..u], modulus.limbs().split_at(n - u));
    let (multiple, scratch) = scratch.split_at_mut(n);
    kernel.multiply(multiple, quotient, low, scratch);
    limbs::sub(&mut value[..=n], multiple);
    kernel.multiply_low(&mut multiple[..=u], quotient, high, scratch);
    limbs::sub(&mut value[n - u..=n], &multiple[..=u]);
}

/// Reduces `z`, of `n + 1` limbs, from below `8M`. Other threads are idle meanwhile, so in place of
/// three masked subtractions it takes one, after a quotient estimated from the top 24 bits of `M`.
pub(super) fn reduce_near(modulus: &Modulus<impl Size>, z: &mut [u64], scratch: &mut [u64]) {
    let (n, shift) = (modulus.limbs().len(), modulus.bits().saturating_sub(24));
    // `2^(shift + 48) / M`. The two floors lose less than 2^-19 of a unit, and the last less than 1.
    let reciprocal = word_from_bit(modulus.nu(), 128 * n - shift - 48);
    let quotient = word_from_bit(z, shift).wrapping_mul(reciprocal) >> 48;
    let (multiple, scratch) = scratch.split_at_mut(n + 1);
    modulus.kernel().multiply(multiple, modulus.limbs(), &[quotient], scratch);
    limbs::sub(z, multiple);
    let (z, top) = z.split_at_mut(n);
    limbs::reduce_once(z, top[0] & 1 == 1, modulus.limbs());
    debug_assert!(
        top[0] <= 1 && limbs::is_below_vartime(z, modulus.limbs()),
        "it was not below 8M"
    );
}
