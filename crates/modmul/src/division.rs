//! The two divisions that give a modulus its constants, in constant time.

use tatu_simd_util::wiped::with_scratch;

use crate::arch::{Kernel, sub_borrowing, with_rows};
use crate::{limbs, schoolbook};

/// Sets `quotient`, of `n + 1` limbs, to `floor((r^(2n) - 1) / modulus)`: Knuth's algorithm D. The
/// modulus's top limb has `zeros` leading zeros.
pub(crate) fn reciprocal(kernel: Kernel, quotient: &mut [u64], modulus: &[u64], zeros: u32) {
    let n = modulus.len();
    with_scratch(4 * n + 2, |scratch| {
        let (divisor, scratch) = scratch.split_at_mut(n);
        let (multiple, remainder) = scratch.split_at_mut(n + 1);
        limbs::shift_left(divisor, modulus, zeros);
        // Filling the shifted-in bits with ones does not change the quotient.
        remainder.fill(u64::MAX);
        remainder[2 * n] = (1 << zeros) - 1;
        for (i, digit) in quotient.iter_mut().enumerate().rev() {
            let window = &mut remainder[i..=i + n];
            *digit = estimate(window[n], window[n - 1], divisor[n - 1]);
            multiple.fill(0);
            multiple[n] =
                with_rows!(kernel, |rows| schoolbook::add_row(rows, multiple, divisor, *digit));
            // The estimate is too large by 2 at most.
            let mut is_negative = limbs::sub(window, multiple);
            for _ in 0..2 {
                *digit = digit.wrapping_sub(is_negative.into());
                is_negative &= !limbs::add_if(limbs::mask(is_negative), window, divisor);
            }
        }
    });
}

/// `floor((high * r + low) / divisor)`, or `r - 1` if that is less, bit by bit: the time of a
/// division instruction depends on its operands.
fn estimate(high: u64, mut low: u64, divisor: u64) -> u64 {
    let (mut remainder, mut quotient) = (high, 0);
    for _ in 0..64 {
        let overflowed = remainder >> 63;
        (remainder, low) = (remainder << 1 | low >> 63, low << 1);
        let (difference, borrow) = sub_borrowing(remainder, divisor, false);
        let fits = tatu_simd_util::ct::Mask::from_low_bit(overflowed | u64::from(!borrow));
        (remainder, quotient) =
            (fits.select(difference, remainder), quotient << 1 | fits.select(1, 0));
    }
    limbs::mask(sub_borrowing(high, divisor, false).1).select(quotient, u64::MAX)
}

/// Replaces `value` with `-value / odd` modulo the power of `r` that its length gives.
pub(crate) fn negated_exact_quotient(kernel: Kernel, value: &mut [u64], odd: &[u64]) {
    let mu = limbs::invert_word(odd[0]).wrapping_neg();
    for i in 0..value.len() {
        let (rest, digit) = (value.len() - i, value[i].wrapping_mul(mu));
        with_rows!(kernel, |rows| schoolbook::add_row(rows, &mut value[i..], &odd[..rest], digit));
        value[i] = digit;
    }
}
