//! Greedy chains in the bases 2, 3 and 5.
//!
//! A chain writes a number as a signed sum of terms, each a product of powers of the bases. Each step
//! considers the terms that divide the previous term, and takes the one nearest to what is left of
//! the number. For example, starting from `2^7 3^2`, the chain for 1000 is `2^7 3^2 - 2^4 3^2 - 2^3`.

use alloc::vec;
use alloc::vec::Vec;

use tatu_modmul::fields::read_be_bytes;

use super::integer::Integer;

/// A sign, and the exponents of 2, 3 and 5.
pub(super) type Term = (i8, [usize; 3]);

/// For a number of 256 bits, the exponents of 3 and of 5 start at most at `limits`. For another they
/// are in proportion, and the exponent of 2 makes up the rest of its length.
pub(super) fn chain(number: &[u8], limits: [usize; 2]) -> Vec<Term> {
    let mut rest = Integer(vec![0; number.len() / 8 + 2]);
    read_be_bytes(&mut rest.0, number);
    let Some(size) = Size::of(&rest.0) else { return Vec::new() };
    let [threes, fives] = limits.map(|limit| size.bits * limit / 256);
    let odd_parts: Vec<Vec<_>> = Size::ONE
        .powers(3)
        .take(threes + 1)
        .map(|power| power.powers(5).take(fives + 1).collect())
        .collect();
    let mut exponents = [size.bits + 1 - odd_parts[threes][fives].bits, threes, fives];
    let (mut terms, mut sign) = (Vec::new(), 1);
    while let Some(size) = Size::of(&rest.0) {
        exponents = nearest(size, &odd_parts, exponents);
        terms.push((sign, exponents));
        rest -= &product(exponents, rest.0.len());
        if rest.is_negative() {
            rest.negate();
            sign = -sign;
        }
    }
    terms
}

/// The exponents, within `limits`, whose product is nearest to `target`.
fn nearest(target: Size, odd_parts: &[Vec<Size>], limits: [usize; 3]) -> [usize; 3] {
    let (mut least, mut best) = (u128::MAX, [0; 3]);
    for (threes, row) in odd_parts[..=limits[1]].iter().enumerate() {
        for (fives, odd) in row[..=limits[2]].iter().enumerate() {
            // Only a product that is as long as the target, or a bit longer or shorter, can be near.
            // Where the limit on 2 forbids those, the longest that it allows stands in.
            let Some(most) = (target.bits + 1).checked_sub(odd.bits) else { break };
            let most = most.min(limits[0]);
            for twos in most.saturating_sub(2)..=most {
                let shorter_by = (target.bits + 1 - odd.bits - twos).min(127);
                let value = u128::from(odd.top) << 1 >> shorter_by;
                let distance = value.abs_diff(target.top.into());
                if distance < least {
                    (least, best) = (distance, [twos, threes, fives]);
                }
            }
        }
    }
    best
}

fn product([twos, threes, fives]: [usize; 3], len: usize) -> Integer<Vec<u64>> {
    let mut product = Integer(vec![0; len]);
    product.0[twos / 64] = 1 << (twos % 64);
    for (base, exponent) in [(3u64, threes), (5, fives)] {
        // A limb holds 27 factors of either.
        (0..exponent)
            .step_by(27)
            .for_each(|done| product *= base.pow((exponent - done).min(27) as u32));
    }
    product
}

/// A positive number's length and its top 64 bits, which is enough to choose a term by.
#[derive(Clone, Copy)]
struct Size {
    bits: usize,
    top: u64,
}

impl Size {
    const ONE: Self = Self { bits: 1, top: 1 << 63 };

    /// `None` for 0.
    fn of(limbs: &[u64]) -> Option<Self> {
        let last = limbs.iter().rposition(|&limb| limb != 0)?;
        let below = last.checked_sub(1).map_or(0, |below| limbs[below]);
        let zeros = limbs[last].leading_zeros() as usize;
        let both = u128::from(limbs[last]) << 64 | u128::from(below);
        Some(Self { bits: 64 * (last + 1) - zeros, top: (both << zeros >> 64) as u64 })
    }

    /// The number, and then again and again `base` times the last.
    fn powers(self, base: u128) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), move |last| {
            let product = u128::from(last.top) * base;
            let more = 64 - product.leading_zeros() as usize;
            Some(Self { bits: last.bits + more, top: (product >> more) as u64 })
        })
    }
}
