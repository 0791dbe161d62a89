//! Products modulo `r^n - 1`, in which the upper half wraps around onto the lower.
//!
//! When one half of a product is already known, a wrapped product gives the other half for little
//! more than half the work. With `h = n / 2`, it takes one product of `h` limbs modulo `r^h + 1`, and
//! one wrapped product modulo `r^h - 1`. Zero may be represented by a value whose bits are all ones.

use crate::arch::Kernel;
use crate::limbs;

/// The fewest limbs for which splitting pays, as measured with ADX.
const SPLIT_WRAPPED: usize = 32;

/// The length to pad `n` limbs to, so that it can be halved as often as pays.
pub(crate) fn wrapped_len(n: usize) -> usize {
    n.next_multiple_of((n / SPLIT_WRAPPED).next_power_of_two())
}

/// `a += b` modulo `r^n - 1`, where `a` has `n` limbs. The sum is zero only if both are.
pub(crate) fn add_wrapped(a: &mut [u64], b: &[u64]) {
    let carry = limbs::add(a, b);
    limbs::add(a, &[carry.into()]);
}

impl Kernel {
    /// Replaces `a` with `a * b` modulo `r^n - 1`, where both have `n` limbs. It changes `b`, and
    /// takes the work space of a whole product and `2n` limbs more.
    pub(crate) fn multiply_wrapped(self, a: &mut [u64], b: &mut [u64], scratch: &mut [u64]) {
        let (n, h) = (a.len(), a.len() / 2);
        let (own, scratch) = scratch.split_at_mut(2 * n);
        if n < SPLIT_WRAPPED || n % 2 == 1 {
            self.multiply(own, a, b, scratch);
            a.copy_from_slice(&own[..n]);
            return add_wrapped(a, &own[n..]);
        }

        // Modulo `r^h + 1` a number is the difference of its halves, and so is the product `y`.
        let (differences, product) = own.split_at_mut(n);
        let (a_difference, b_difference) = differences.split_at_mut(h);
        let ((a_low, a_high), (b_low, b_high)) = (a.split_at_mut(h), b.split_at_mut(h));
        let a_is_negative = limbs::distance(a_difference, a_low, a_high);
        let b_is_negative = limbs::distance(b_difference, b_low, b_high);
        self.multiply(product, a_difference, b_difference, scratch);
        let (y, addend) = (a_difference, b_difference);
        let upper_is_larger = limbs::distance(y, &product[..h], &product[h..]);
        let y_is_positive =
            limbs::same(!limbs::same(a_is_negative, b_is_negative), upper_is_larger);

        // Modulo `r^h - 1` it is their sum. Call that product `x`.
        add_wrapped(a_low, a_high);
        add_wrapped(b_low, b_high);
        self.multiply_wrapped(a_low, b_low, scratch);

        // The result is `y + t·(r^h + 1)`, where `t = (x - y) / 2` modulo `r^h - 1`. There, to negate
        // is to flip the bits, and to halve is to rotate them.
        let flip = y_is_positive.select(u64::MAX, 0);
        addend.iter_mut().zip(&*y).for_each(|(addend, y)| *addend = y ^ flip);
        add_wrapped(a_low, addend);
        limbs::halve(a_low, a_low[0]);
        a_high.copy_from_slice(a_low);
        let overflow = limbs::add_or_sub(!y_is_positive, a, y);
        limbs::add_or_sub(!y_is_positive, a, &[overflow & 1]);
    }
}
