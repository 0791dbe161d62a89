//! The arithmetic of [`Saturated`](super::Saturated) fields on 32-bit CPUs. A field element does not
//! fit in their registers, and their flash memory is scarce. So each operation is one routine, shared
//! by all primes of the same length.

use super::{Portable, Rows};
use crate::arch::{add_carrying, sub_borrowing};
use crate::limbs;

/// Whether this target takes these routines.
pub(super) const IS_USED: bool = usize::BITS < 64;

/// `a·b / r^N`. `mu` is `-1 / prime` modulo `r`.
#[inline(never)]
pub(super) fn multiply<const N: usize>(
    a: &[u64; N],
    b: &[u64; N],
    prime: &[u64; N],
    mu: u64,
) -> [u64; N] {
    #[inline(never)]
    fn add_row<const N: usize>(sum: &mut [u64; N], limbs: &[u64; N], factor: u64) -> u64 {
        Portable.add_row(sum, limbs, factor, 0)
    }
    let (mut halves, mut top) = ([[0; N]; 2], false);
    for i in 0..N {
        // There is always room, but a panic would cost flash.
        if let Some((sum, [above, ..])) = halves.as_flattened_mut()[i..].split_first_chunk_mut() {
            let product_carry = add_row(sum, b, a[i]);
            let reduction_carry = add_row(sum, prime, sum[0].wrapping_mul(mu));
            (*above, top) = add_carrying(product_carry, reduction_carry, top);
        }
    }
    difference(&halves[1], top, prime, prime)
}

#[inline(never)]
pub(super) fn add<const N: usize>(a: &[u64; N], b: &[u64; N], prime: &[u64; N]) -> [u64; N] {
    let mut sum = *a;
    let top = add_if(true, &mut sum, b);
    difference(&sum, top, prime, prime)
}

/// `a - b`, with `top` as one more bit of `a`, plus the prime if that is negative.
#[inline(never)]
pub(super) fn difference<const N: usize>(
    a: &[u64; N],
    top: bool,
    b: &[u64; N],
    prime: &[u64; N],
) -> [u64; N] {
    let (mut difference, mut borrow) = ([0; N], false);
    for i in 0..N {
        (difference[i], borrow) = sub_borrowing(a[i], b[i], borrow);
    }
    add_if(borrow & !top, &mut difference, prime);
    difference
}

#[inline(never)]
pub(super) fn halve<const N: usize>(a: &[u64; N], prime: &[u64; N]) -> [u64; N] {
    let mut even = *a;
    let top = add_if(a[0] & 1 == 1, &mut even, prime);
    limbs::halve(&mut even, top.into());
    even
}

/// `numerator / a` by the binary form of Euclid's algorithm, or 0 if `a` is 0. It leaks `a`, and takes
/// a twentieth of the flash of divsteps.
#[inline(never)]
pub(super) fn divide_vartime<const N: usize>(
    numerator: &[u64; N],
    a: &[u64; N],
    prime: &[u64; N],
) -> [u64; N] {
    // Each pair is a number and its product by the quotient. `odd` ends at their common divisor, 1.
    let (mut shrinking, mut odd) = (&mut [*a, *numerator], &mut [*prime, [0; N]]);
    while shrinking[0] != [0; N] {
        if shrinking[0][0] & 1 == 1 {
            if limbs::is_below_vartime(&shrinking[0], &odd[0]) {
                core::mem::swap(&mut shrinking, &mut odd);
            }
            limbs::sub(&mut shrinking[0], &odd[0]);
            if limbs::sub(&mut shrinking[1], &odd[1]) {
                add_if(true, &mut shrinking[1], prime);
            }
        }
        let [number, product] = &mut *shrinking;
        limbs::halve(number, 0);
        let top = product[0] & 1 == 1 && add_if(true, product, prime);
        limbs::halve(product, top.into());
    }
    odd[1]
}

/// `a += b` if the secret `condition` holds. Returns the carry.
#[inline(never)]
fn add_if<const N: usize>(condition: bool, a: &mut [u64; N], b: &[u64; N]) -> bool {
    let (condition, mut carry) = (limbs::mask(condition), false);
    for i in 0..N {
        (a[i], carry) = add_carrying(a[i], condition.select(b[i], 0), carry);
    }
    carry
}

/// Only 32-bit targets reach this through a field.
#[cfg(test)]
mod tests {
    use super::divide_vartime;
    use crate::fields::{Element, Field, P256};

    #[test]
    fn a_quotient_equals_that_by_divsteps() {
        let (one, mut other) = (Element::<P256>::ONE, Element::from_plain(&[7, 0, 0, 0]));
        let edges =
            [Element::ZERO, one, -one, one.half(), Element::from_plain(&[0, 0, 0, 1 << 63])];
        let powers = core::iter::repeat_with(|| {
            other = other.square() + one;
            other
        });
        for a in edges.into_iter().chain(powers.take(100)) {
            let quotient = divide_vartime(&[3, 0, 0, 0], &a.to_plain(), &P256::PRIME);
            assert_eq!(quotient, ((one + one + one) * a.invert()).to_plain());
        }
    }
}
