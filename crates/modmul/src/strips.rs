//! Products in quadratic time, computed in *strips* of eight rows (two on 32-bit Arm).
//!
//! A single row loads and stores the sum at every limb. A strip instead multiplies eight limbs by
//! each limb of the other operand in turn, and keeps the eight unfinished columns in registers. So
//! one load and one store serve eight products. Each function here handles the rows that fill whole
//! strips, and leaves the rest to [`schoolbook`](crate::schoolbook).

use crate::arch::{Rows, STRIP, add_carrying};

/// The widest window that is not a whole strip.
const NARROW: usize = STRIP - 1;

/// Multiplies `long` by the whole strips of `short`. The low `long.len()` limbs of `product` must be zero.
#[inline(never)]
pub(crate) fn multiply<R: Rows>(rows: R, product: &mut [u64], long: &[u64], short: &[u64]) {
    for (i, strip) in short.as_chunks().0.iter().enumerate() {
        let (sum, above) = product[STRIP * i..].split_at_mut(long.len());
        above[..STRIP].copy_from_slice(&rows.add_strip([0; STRIP], sum, strip, long));
    }
}

/// Adds the product of `a` by the whole strips of `b` to `product`, cut to its length. `a` is at
/// least that long, and `b` at most.
#[inline(never)]
pub(crate) fn multiply_low<R: Rows>(rows: R, product: &mut [u64], a: &[u64], b: &[u64]) {
    for (i, strip) in b.as_chunks().0.iter().enumerate() {
        let (sum, top) =
            product[STRIP * i..].split_last_chunk_mut::<NARROW>().expect("a strip fits");
        let (factors, last) =
            a[..sum.len() + NARROW].split_last_chunk::<NARROW>().expect("it is as long");
        let mut window = rows.add_strip([0; STRIP], sum, strip, factors);
        // The window narrows as it meets the end.
        macro_rules! slides {
            ($($width:literal)+) => {$(
                top[NARROW - $width] =
                    rows.slide::<$width>(&mut window, strip, last[NARROW - $width], top[NARROW - $width]);
            )+};
        }
        #[cfg(not(tatu_umaal))]
        slides!(7 6 5 4 3 2);
        slides!(1);
    }
}

/// Sets `product` to the sum of the products of two different limbs of `a`, which is whole strips.
/// Its low half must be zero.
#[inline(never)]
pub(crate) fn triangle<R: Rows>(rows: R, product: &mut [u64], a: &[u64]) {
    for (i, strip) in a.as_chunks().0.iter().enumerate() {
        let (corner, rest) =
            product[2 * STRIP * i..].split_first_chunk_mut::<STRIP>().expect("there is room");
        let mut window = [0; STRIP];
        // Within the strip, each limb meets those below it, and the window widens.
        macro_rules! slides {
            ($($width:literal)+) => {$(
                corner[$width] = rows.slide::<$width>(&mut window, strip, strip[$width], corner[$width]);
            )+};
        }
        slides!(1);
        #[cfg(not(tatu_umaal))]
        slides!(2 3 4 5 6 7);
        let factors = &a[STRIP * (i + 1)..];
        let (sum, above) = rest.split_at_mut(factors.len());
        above[..STRIP].copy_from_slice(&rows.add_strip(window, sum, strip, factors));
    }
}

/// The rows of [`clear_low_limbs`](crate::schoolbook::clear_low_limbs) that fill whole strips.
/// Returns the carry that is still to be added above the last of them.
#[inline(never)]
pub(crate) fn clear_low_limbs<R: Rows>(
    rows: R,
    value: &mut [u64],
    count: usize,
    modulus: &[u64],
    mu: u64,
) -> bool {
    let (lowest, factors) = modulus.split_first_chunk().expect("a strip fits");
    let mut carry = false;
    for i in 0..count / STRIP {
        let (cleared, sum) = value[STRIP * i..].split_first_chunk_mut().expect("there is room");
        // The limbs that are cleared make room for the strip of the quotient.
        let mut window: [u64; STRIP] = *cleared;
        for quotient in &mut *cleared {
            *quotient = window[0].wrapping_mul(mu);
            rows.slide::<STRIP>(&mut window, lowest, *quotient, 0);
        }
        let window = rows.add_strip(window, sum, cleared, factors);
        let above = &mut sum[factors.len()..][..STRIP];
        for j in 0..STRIP {
            (above[j], carry) = add_carrying(above[j], window[j], carry);
        }
    }
    carry
}
