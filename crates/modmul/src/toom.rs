//! Toom's product in three parts, for the longest operands.
//!
//! Each operand is treated as a polynomial of degree 2 in `r^k`, so their product `c` has degree 4.
//! Five products, each a third of the length, give the values of `c` at 0, 1, -1, 2 and infinity.
//! Those values determine its coefficients. Only the value at -1 can be negative, and its sign is
//! kept as a mask.

use tatu_simd_util::ct::Mask;

use crate::arch::{Kernel, multiply_add, sub_borrowing};
use crate::limbs;

/// The limbs of a value at a point: `k`, and one for the carries.
const fn value_len(n: usize) -> usize {
    n.div_ceil(3) + 1
}

impl Kernel {
    /// `a * b`, or `a * a` if there is no `b`. It takes eight values' worth of work space for itself.
    pub(crate) fn toom(
        self,
        product: &mut [u64],
        a: &[u64],
        b: Option<&[u64]>,
        scratch: &mut [u64],
    ) {
        let len = value_len(a.len());
        let (k, (own, scratch)) = (len - 1, scratch.split_at_mut(8 * len));
        let mut pairs = own.chunks_exact_mut(2 * len);
        let [values, at_one, at_minus_one, at_two] =
            [(); 4].map(|()| pairs.next().expect("there are four"));

        let (a_values, b_values) = product.split_at_mut(a.len());
        let (a_at_two, b_at_two) = values.split_at_mut(len);
        let a_is_negative = evaluate(a_values, a_at_two, a);
        let b_is_negative = b.map_or(a_is_negative, |b| evaluate(b_values, b_at_two, b));
        for (result, a_value, b_value) in [
            (&mut *at_one, &a_values[..len], &b_values[..len]),
            (at_minus_one, &a_values[len..2 * len], &b_values[len..2 * len]),
            (at_two, a_at_two, b_at_two),
        ] {
            self.multiply_or_square(result, a_value, b.and(Some(b_value)), scratch);
        }
        let (c0, above) = product.split_at_mut(2 * k);
        let (middle, c4) = above.split_at_mut(2 * k);
        self.multiply_or_square(c0, &a[..k], b.map(|b| &b[..k]), scratch);
        self.multiply_or_square(c4, &a[2 * k..], b.map(|b| &b[2 * k..]), scratch);

        // Each comment says what the line above it leaves. None is negative.
        let (c1, c2, c3) = (at_minus_one, at_one, at_two);
        limbs::negate_if(limbs::same(a_is_negative, b_is_negative), c1);
        limbs::add(c3, c1);
        divide_by_three(c3);
        // c3: c1 + c2 + 3·c3 + 5·c4
        limbs::add(c1, c2);
        limbs::halve(c1, 0);
        // c1: c1 + c3
        limbs::sub(c2, c0);
        // c2: c1 + c2 + c3 + c4
        limbs::sub(c3, c2);
        limbs::halve(c3, 0);
        // c3: c3 + 2·c4
        limbs::sub(c2, c1);
        limbs::sub(c2, c4);
        limbs::sub(c3, c4);
        limbs::sub(c3, c4);
        limbs::sub(c1, c3);

        middle.copy_from_slice(&c2[..2 * k]);
        limbs::add(c4, &c2[2 * k..]);
        limbs::add(&mut product[k..], c1);
        limbs::add(&mut product[3 * k..], c3);
    }
}

/// Writes the value of `a` at 1 and then the size of that at -1 to `at_ones`, and the value at 2 to
/// `at_two`. Says whether the value at -1 is negative.
fn evaluate(at_ones: &mut [u64], at_two: &mut [u64], a: &[u64]) -> Mask {
    let (len, k) = (at_two.len(), at_two.len() - 1);
    let (at_one, at_minus_one) = at_ones[..2 * len].split_at_mut(len);
    let (a0, a1, a2) = (&a[..k], &a[k..2 * k], &a[2 * k..]);
    at_one[k] = limbs::sum_of(&mut at_one[..k], a0, a2).into();
    let is_negative = limbs::distance(at_minus_one, at_one, a1);
    limbs::add(at_one, a1);
    // `2·(a0 + a1 + 2·a2) - a0`.
    limbs::sum_of(at_two, at_one, a2);
    limbs::double(at_two);
    limbs::sub(at_two, a0);
    is_negative
}

/// For a multiple of 3. Its product by `(r - 1) / 3` is `q·r - q`, so each limb of the quotient `q`
/// is the one below, less that limb of the product.
fn divide_by_three(value: &mut [u64]) {
    let mut below = 0u64;
    for limb in value {
        let (low, high) = multiply_add(*limb, u64::MAX / 3, 0, 0);
        let borrow;
        (*limb, borrow) = sub_borrowing(below, low, false);
        below = limb.wrapping_sub(high).wrapping_sub(borrow.into());
    }
}
