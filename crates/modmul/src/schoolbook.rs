//! Products in quadratic time, computed one row at a time. A *row* is one operand times one limb of
//! the other.

use crate::arch::{Rows, STRIP, add_carrying, sub_borrowing};
use crate::{limbs, strips};

/// Evaluates `body` with `length` bound, as a constant where it is a usual size of a modulus or of
/// half of one: the rows are then straight code.
macro_rules! with_usual_lengths {
    ($value:expr, |$length:ident| $body:expr) => {
        with_usual_lengths!($value, $length, $body, 16 24 32 64)
    };
    ($value:expr, $length:ident, $body:expr, $($usual:literal)+) => {
        match $value {
            $($usual => {
                let $length: usize = $usual;
                $body
            })+
            $length => $body,
        }
    };
}

/// Has a function of `strips` do as many of `count` rows as it can, and evaluates to how many.
macro_rules! in_strips {
    ($rows:ident, $count:expr, $function:ident($($argument:expr),+)) => {
        if R::HAS_STRIPS && $count >= STRIP {
            strips::$function($rows, $($argument),+);
            $count - $count % STRIP
        } else {
            0
        }
    };
}

/// Of the rows that multiply each limb of `a` by those above it, runs the ones with these lengths.
/// `row` gives the limb that is carried out.
macro_rules! triangle_rows {
    ($product:expr, $a:ident, |$sum:ident, $limbs:ident, $factor:ident| $row:expr; $($length:literal)+) => {$(
        if let Some((&[.., $factor], $limbs)) = $a.split_last_chunk::<$length>() {
            let above = $product.last_chunk_mut::<{ 2 * $length + 1 }>().expect("it is longer");
            let ($sum, above) = above.split_first_chunk_mut().expect("it is longer");
            above[0] = $row;
        }
    )+};
}

/// Adds `limbs * factor` to the start of `sum`, and returns the limb that is carried out.
#[inline(always)]
pub(crate) fn add_row<R: Rows>(rows: R, sum: &mut [u64], mut limbs: &[u64], factor: u64) -> u64 {
    let (mut sum, mut carry) = (&mut sum[..limbs.len()], 0);
    macro_rules! take {
        ($repeat:ident $count:literal) => {
            $repeat let Some((part, rest)) = limbs.split_first_chunk::<$count>() {
                let (part_sum, rest_sum) = sum.split_first_chunk_mut().expect("it is as long");
                carry = rows.add_row(part_sum, part, factor, carry);
                (sum, limbs) = (rest_sum, rest);
            }
        };
    }
    take!(while 32);
    take!(if 16);
    take!(if 8);
    take!(if 4);
    take!(if 2);
    if let (Some(sum), Some(last)) = (sum.first_chunk_mut::<1>(), limbs.first_chunk()) {
        carry = rows.add_row(sum, last, factor, carry);
    }
    carry
}

/// `product = long * short`, which has the limbs of both.
#[inline(never)]
pub(crate) fn multiply<R: Rows>(rows: R, product: &mut [u64], long: &[u64], short: &[u64]) {
    product[..long.len()].fill(0);
    let done = in_strips!(rows, short.len(), multiply(product, long, short));
    with_usual_lengths!(long.len(), |n| {
        for (i, &factor) in short.iter().enumerate().skip(done) {
            let sum = &mut product[i..][..n + 1];
            sum[n] = add_row(rows, sum, &long[..n], factor);
        }
    });
}

/// `product = a * a`: each product of two different limbs once, doubled, and then the squares.
/// The low half of `product` must be zero.
#[inline(never)]
pub(crate) fn square<R: Rows>(rows: R, product: &mut [u64], a: &[u64]) {
    let n = a.len();
    let product = &mut product[..2 * n];
    if n.is_multiple_of(STRIP) && in_strips!(rows, n, triangle(product, a)) == n {
        return rows.double_and_add_squares(product, a);
    }
    product[2 * n - 1] = 0;
    // The row of limb `i` has the `n - 1 - i` limbs above it. The last 31 rows are straight code.
    for i in 0..n.saturating_sub(32) {
        product[n + i] = add_row(rows, &mut product[2 * i + 1..], &a[i + 1..], a[i]);
    }
    triangle_rows!(product, a, |sum, limbs, factor| rows.add_row(sum, limbs, factor, 0);
        31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1);
    rows.double_and_add_squares(product, a);
}

/// `product = a * b`, cut to the product's length.
#[inline(never)]
pub(crate) fn multiply_low<R: Rows>(rows: R, product: &mut [u64], a: &[u64], b: &[u64]) {
    product.fill(0);
    let b = &b[..b.len().min(product.len())];
    let done = if a.len() < product.len() {
        0
    } else {
        in_strips!(rows, b.len(), multiply_low(product, a, b))
    };
    for (i, &factor) in b.iter().enumerate().skip(done) {
        let sum = &mut product[i..];
        let carry = add_row(rows, sum, &a[..a.len().min(sum.len())], factor);
        if let Some(next) = sum.get_mut(a.len()) {
            *next = carry;
        }
    }
}

/// `product = a * b`, less the limb products of weight below `r^lowest`.
#[inline(never)]
pub(crate) fn multiply_high<R: Rows>(
    rows: R,
    product: &mut [u64],
    a: &[u64],
    b: &[u64],
    lowest: usize,
) {
    product.fill(0);
    for (i, &factor) in b.iter().enumerate() {
        let skipped = lowest.saturating_sub(i).min(a.len());
        product[i + a.len()] = add_row(rows, &mut product[i + skipped..], &a[skipped..], factor);
    }
}

/// Adds the multiple of `modulus` that clears the low `count` limbs of `value`, and returns the
/// carry. Those limbs are left as nonsense. `mu` is `-1 / modulus` modulo `r`.
#[inline(never)]
pub(crate) fn clear_low_limbs<R: Rows>(
    rows: R,
    value: &mut [u64],
    count: usize,
    modulus: &[u64],
    mu: u64,
) -> bool {
    let done = if R::HAS_STRIPS { count - count % STRIP } else { 0 };
    let carry = done > 0 && strips::clear_low_limbs(rows, value, done, modulus, mu);
    with_usual_lengths!(modulus.len(), |n| {
        for i in done..count {
            // The cleared limb keeps its row's carry, which belongs `n` limbs up.
            let sum = &mut value[i..][..n];
            sum[0] = add_row(rows, sum, &modulus[..n], sum[0].wrapping_mul(mu));
        }
    });
    let (carries, above) = value.split_at_mut(modulus.len());
    limbs::add_with_carry(&mut above[done..], &carries[done..count], carry)
}

/// `a * b / r^N` modulo `modulus`, alternating rows of product and of reduction in registers.
#[inline(always)]
pub(crate) fn montgomery_product<R: Rows, const N: usize>(
    rows: R,
    a: &[u64; N],
    b: &[u64; N],
    modulus: &[u64; N],
    mu: u64,
) -> [u64; N] {
    // With `top` as one more bit, `sum` stays below twice the modulus.
    let (mut sum, mut top) = ([0; N], false);
    for i in 0..N {
        let product_carry = rows.add_short_row(&mut sum, b, a[i]);
        let factor = sum[0].wrapping_mul(mu);
        let reduction_carry = rows.add_short_row(&mut sum, modulus, factor);
        let highest;
        (highest, top) = add_carrying(product_carry, reduction_carry, top);
        sum = core::array::from_fn(|i| if i + 1 < N { sum[i + 1] } else { highest });
    }
    reduce_short(sum, top, modulus)
}

/// [`limbs::reduce_once`] in registers.
#[inline(always)]
fn reduce_short<const N: usize>(value: [u64; N], top: bool, modulus: &[u64; N]) -> [u64; N] {
    let (mut difference, mut borrow) = (value, false);
    for i in 0..N {
        (difference[i], borrow) = sub_borrowing(value[i], modulus[i], borrow);
    }
    let was_reduced = limbs::mask(sub_borrowing(top.into(), 0, borrow).1);
    core::array::from_fn(|i| crate::arch::select(was_reduced, value[i], difference[i]))
}

/// The halves of `a * a`, in registers, for up to six limbs.
#[inline(always)]
pub(crate) fn square_short<R: Rows, const N: usize>(rows: R, a: &[u64; N]) -> [[u64; N]; 2] {
    const { assert!(N <= 6) };
    let mut halves = [[0; N]; 2];
    triangle_rows!(halves.as_flattened_mut(), a, |sum, limbs, factor| {
        if limbs.len() == N - 1 { rows.short_row(sum, limbs, factor) } else { rows.add_short_row(sum, limbs, factor) }
    }; 5 4 3 2 1);
    rows.double_and_add_squares(halves.as_flattened_mut(), a);
    halves
}
