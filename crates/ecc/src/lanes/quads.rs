//! Arithmetic on *quads*, which hold four numbers of one formula in the four lanes of a vector.

use tatu_simd_util::Vector;
use tatu_simd_util::digits::{Digits, Lanes};

use super::field::{Arithmetic, LaneField, Use};
use super::radix::SparsePrime;
use super::split_product::split_product;

/// The lanes of a quad, in order.
pub(super) const LANES: [usize; 4] = [0, 1, 2, 3];

/// A quad, and what each lane of a sum takes from it: a coefficient from -4 to 4, and a lane.
pub(super) type Terms<'a, T> = (&'a T, [(i64, usize); 4]);

/// The term of a lane that takes nothing.
pub(super) const NONE: (i64, usize) = (0, 0);

/// The operations that the formulas of `single` use.
pub(super) trait Quads: Arithmetic {
    type Quad: Copy;

    fn zeros(&self) -> Self::Quad;

    /// Four sums at once. Those that subtract get `MULTIPLE·p` added, as in [`Arithmetic::sum`].
    fn sums<const MULTIPLE: u64, const UNITS: u64>(
        &self,
        usage: Use,
        terms: &[Terms<'_, Self::Quad>],
    ) -> Self::Quad;

    /// Four products at once, plus `addend`, carried. A factor is a quad, with the lane that each
    /// product takes from it.
    fn products(&self, factors: [(&Self::Quad, [usize; 4]); 2], addend: &Self::Quad) -> Self::Quad;
}

impl<F: SparsePrime, D: Digits, const N: usize> LaneField<F, D, N> {
    #[inline(always)]
    fn four(&self, word: impl Fn(usize) -> u64) -> Lanes<D> {
        Lanes::<D>::load(self.digits.simd(), &[word(0), word(1), word(2), word(3)])
    }

    /// A coefficient is the difference of two powers of two, either of which may be absent: 3 is 4 - 1,
    /// and -3 is 1 - 4. This multiplies by the first power, or for a `sign` of -1 by the second.
    #[inline(always)]
    fn times_power(&self, digit: Lanes<D>, terms: &[(i64, usize); 4], sign: i64) -> Lanes<D> {
        let count = |lane: usize| match sign * terms[lane].0 {
            1 | -3 => 0,
            2 => 1,
            3 | 4 => 2,
            _ => 64,
        };
        self.digits.shift_each_left(digit, self.four(count))
    }

    /// Digit `i` of what `terms` add to the sums, and all ones in the lanes where they subtract.
    #[inline(always)]
    fn digit_of(&self, (quad, terms): &Terms<'_, [Lanes<D>; N]>, i: usize) -> [Lanes<D>; 2] {
        let source = |lane: usize| if terms[lane].0 == 0 { lane } else { terms[lane].1 } as u64;
        let digit = self.digits.pick_lanes(quad[i], self.four(source));
        let (added, taken) =
            (self.times_power(digit, terms, 1), self.times_power(digit, terms, -1));
        [added.wrapping_add(self.negative(taken)), self.four(|lane| (terms[lane].0 >> 63) as u64)]
    }
}

impl<F: SparsePrime, D: Digits, const N: usize> Quads for LaneField<F, D, N> {
    type Quad = [Lanes<D>; N];

    #[inline(always)]
    fn zeros(&self) -> Self::Quad {
        [self.splat(0); N]
    }

    #[inline(always)]
    fn sums<const MULTIPLE: u64, const UNITS: u64>(
        &self,
        usage: Use,
        terms: &[Terms<'_, Self::Quad>],
    ) -> Self::Quad {
        let bias = const { &Self::RADIX.bias(MULTIPLE, UNITS) };
        let (mut sums, mut carry) = (self.zeros(), self.splat(0));
        for i in 0..N {
            let mut subtracts = self.splat(0);
            // The compiler would not unroll a loop here, and would then work out the constants as it runs.
            macro_rules! add_terms {
                ($($index:literal)+) => {$(
                    if let Some(terms) = terms.get($index) {
                        let [digit, is_negative] = self.digit_of(terms, i);
                        (sums[i], subtracts) = (sums[i].wrapping_add(digit), subtracts | is_negative);
                    }
                )+};
            }
            add_terms!(0 1 2 3 4);
            debug_assert!(terms.len() <= 5);
            let biased = sums[i].wrapping_add(self.splat(bias[i]) & subtracts);
            sums[i] = self.digits.settled(biased).wrapping_add(carry);
            if usage != Use::Addend && i + 1 < N {
                carry = sums[i].shift_right(Self::RADIX.width as u32);
                sums[i] = sums[i] & self.splat(Self::RADIX.mask());
            }
        }
        sums
    }

    #[inline(always)]
    fn products(&self, factors: [(&Self::Quad, [usize; 4]); 2], addend: &Self::Quad) -> Self::Quad {
        let ([(a, of_a), (b, of_b)], [mut left, mut right, mut products]) =
            (factors, [self.zeros(); 3]);
        for i in 0..N {
            left[i] = self.digits.pick_lanes(a[i], self.four(|lane| of_a[lane] as u64));
            right[i] = self.digits.pick_lanes(b[i], self.four(|lane| of_b[lane] as u64));
        }
        // P-256's product is so short that a call, which passes the numbers through memory, would show.
        if const { N <= 5 } {
            split_product::<F, D, N, false>(self, &mut products, &left, &right, addend);
        } else {
            self.multiply_add(&mut products, [&left, &right], addend);
        }
        products
    }
}
