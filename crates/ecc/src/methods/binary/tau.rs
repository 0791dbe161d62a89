//! Scalars in the base `τ`, in variable time. On these Koblitz curves `τ^2 + τ + 2 = 0`.

use alloc::vec::Vec;

use crate::methods::integer::Integer;

/// The number `r0 + r1·τ`. Five limbs hold a scalar of 283 bits, with room to spare.
#[derive(Clone, Copy)]
struct Number([Integer<[u64; 5]>; 2]);

/// Digits 0, 1 and -1 from the lowest up, with a 0 in every two neighbours. They act on a point over
/// the field of that `degree` as `scalar` does, and there are only a few more than the degree.
pub(super) fn naf(scalar: &[u64], degree: usize) -> Vec<i8> {
    let (mut rest, mut digits) = (reduce(scalar, degree), Vec::with_capacity(degree + 8));
    while !rest.0.iter().all(Integer::is_zero) {
        // The digit that leaves a multiple of `τ^2`, so that the next one is 0.
        let [r0, r1] = rest.0.map(|part| part.0[0]);
        let digit = if r0 % 2 == 0 { 0 } else { 2 - (r0.wrapping_sub(r1 << 1) % 4) as i8 };
        if digit < 0 {
            rest.0[0] += &Number::from_limbs(&[1]).0[0];
        }
        rest.shift_down();
        digits.push(digit);
    }
    digits
}

/// A scalar itself has twice as many digits as the degree `m`. But `τ^m` moves no point, so its
/// quotient by `τ^m` may be added to the remainder.
fn reduce(scalar: &[u64], degree: usize) -> Number {
    let [mut quotient, mut remainder, mut power] = [scalar, &[], &[1]].map(Number::from_limbs);
    for _ in 0..degree {
        if quotient.0[0].0[0] % 2 == 1 {
            remainder.add(&power);
        }
        quotient.shift_down();
        power.shift_up();
    }
    quotient.add(&remainder);
    quotient
}

impl Number {
    fn from_limbs(limbs: &[u64]) -> Self {
        let mut parts = [Integer([0; _]); 2];
        parts[0].0[..limbs.len()].copy_from_slice(limbs);
        Self(parts)
    }

    fn add(&mut self, other: &Self) {
        self.0[0] += &other.0[0];
        self.0[1] += &other.0[1];
    }

    /// Drops the lowest bit of `r0`, and divides by `τ`: `(r1 - r0 / 2, -r0 / 2)`.
    #[inline]
    fn shift_down(&mut self) {
        let [mut r0, mut r1] = self.0;
        r0.halve();
        r0.negate();
        r1 += &r0;
        self.0 = [r1, r0];
    }

    /// Multiplies by `τ`: `(-2·r1, r0 - r1)`.
    #[inline]
    fn shift_up(&mut self) {
        let [mut r0, mut r1] = self.0;
        r0 -= &r1;
        r1 *= 2;
        r1.negate();
        self.0 = [r1, r0];
    }
}

#[cfg(test)]
mod tests {
    use tatu_testkit::TestRng;

    /// The products are tested elsewhere, and would be right for a longer or denser form too.
    #[test]
    fn the_form_is_short_and_sparse() {
        let mut rng = TestRng::new("tau");
        for degree in [233, 283].repeat(100) {
            let mut scalar = [0; 5];
            tatu_modmul::fields::read_be_bytes(&mut scalar, &rng.bytes(degree / 8));
            let digits = super::naf(&scalar, degree);
            assert!(digits.len() <= degree + 6, "{} digits", digits.len());
            assert!(digits.windows(2).all(|two| two.contains(&0)));
        }
    }
}
