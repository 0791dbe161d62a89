//! Moving numbers between the scalar code's form and the lanes.

use tatu_modmul::fields::{Element, reduce_once};
use tatu_simd_util::Vector;
use tatu_simd_util::digits::{Digits, Lanes};

use super::field::{Arithmetic, LaneField};
use super::formulas::Point;
use super::radix::SparsePrime;
use crate::prime::Jacobian;

/// No vector has more lanes.
pub(super) const MOST_LANES: usize = 8;

/// One more than the limbs of the longest number.
const MOST_LIMBS: usize = 10;

/// The scalar code's limbs of one number for each lane, with limb `i` of all lanes side by side.
#[derive(Clone, Copy)]
pub(super) struct Limbs([[u64; MOST_LANES]; MOST_LIMBS]);

impl Limbs {
    pub(super) const ZERO: Self = Self([[0; MOST_LANES]; MOST_LIMBS]);

    #[inline(always)]
    pub(super) fn set_lane(&mut self, lane: usize, limbs: &[u64]) {
        for (row, &limb) in self.0.iter_mut().zip(limbs) {
            row[lane] = limb;
        }
    }
}

impl<F: SparsePrime, D: Digits, const N: usize> LaneField<F, D, N> {
    pub(super) const LANES: usize = Lanes::<D>::LANES;

    #[inline(always)]
    pub(super) fn new(digits: D) -> Self {
        let (mut field, radix) = (Self::without_constants(digits), Self::montgomery_radix());
        // The complements of all quotient digits together add `R - 1` times each negative term.
        let mut excess = Element::ZERO;
        for (place, digit) in Self::RADIX.terms.into_iter().filter(|(_, digit)| *digit < 0) {
            excess = excess + power_of_two(place * Self::RADIX.width + (-digit).ilog2() as usize);
        }
        field.offset = field.digits_of(&[(Element::ONE - radix) * excess]);
        field.entry_factor = field.digits_of(&[radix.square()]);
        field
    }

    /// Montgomery's `R`, modulo the prime.
    pub(super) fn montgomery_radix() -> Element<F> {
        let exponent = Self::RADIX.width * Self::RADIX.rounds;
        power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2)
    }

    /// Cuts numbers whose limbs hold `limb_bits` bits each into digits.
    #[inline(always)]
    pub(super) fn cut(&self, number: &mut [Lanes<D>; N], limbs: &Limbs, limb_bits: usize) {
        let width = Self::RADIX.width;
        for i in 0..N {
            let (limb, shift) = (i * width / limb_bits, i * width % limb_bits);
            let mut digit =
                Lanes::<D>::load(self.digits.simd(), &limbs.0[limb]).shift_right(shift as u32);
            if shift + width > limb_bits {
                let above = Lanes::<D>::load(self.digits.simd(), &limbs.0[limb + 1]);
                digit = digit | above.shift_left((limb_bits - shift) as u32);
            }
            number[i] = digit & self.splat(Self::RADIX.mask());
        }
    }

    /// The plain digits of one number for each lane. The last number also fills any further lanes.
    #[inline(never)]
    pub(super) fn digits_of(&self, numbers: &[Element<F>]) -> [Lanes<D>; N] {
        let (mut limbs, mut plain) = (Limbs::ZERO, F::ZERO);
        for lane in 0..Self::LANES {
            plain = numbers.get(lane).map_or(plain, |number| number.to_plain());
            limbs.set_lane(lane, plain.as_ref());
        }
        let mut number = *self.zero();
        self.vectorize(
            #[inline(always)]
            || self.cut(&mut number, &limbs, 64),
        );
        number
    }

    /// The same in Montgomery's form.
    pub(super) fn enter(&self, numbers: &[Element<F>]) -> [Lanes<D>; N] {
        self.product_of(&self.digits_of(numbers), &self.entry_factor)
    }

    /// Writes the first lanes of `number` to `numbers`.
    #[inline(never)]
    pub(super) fn leave(&self, number: &[Lanes<D>; N], numbers: &mut [Element<F>]) {
        let mut one = *self.zero();
        one[0].lanes_mut().fill(1);
        let plain = self.product_of(number, &one);
        for (lane, number) in numbers.iter_mut().enumerate() {
            let mut limbs = [0; MOST_LIMBS];
            for (i, digits) in plain.iter().enumerate() {
                let bit = i * Self::RADIX.width;
                let shifted = u128::from(digits.lanes()[lane]) << (bit % 64);
                limbs[bit / 64] |= shifted as u64;
                limbs[bit / 64 + 1] |= (shifted >> 64) as u64;
            }
            *number = reduced(&limbs);
        }
    }

    /// Writes the first lanes of `point` to `points`.
    pub(super) fn leave_points(&self, point: &Point<[Lanes<D>; N]>, points: &mut [Jacobian<F>]) {
        let mut coordinates = [[Element::ZERO; MOST_LANES]; 3];
        for (number, numbers) in [&point.x, &point.y, &point.z].into_iter().zip(&mut coordinates) {
            self.leave(number, &mut numbers[..points.len()]);
        }
        for (lane, point) in points.iter_mut().enumerate() {
            let [x, y, z] = coordinates.each_ref().map(|numbers| numbers[lane]);
            *point = Jacobian { x, y, z };
        }
    }
}

fn power_of_two<F: SparsePrime>(exponent: usize) -> Element<F> {
    let mut plain = F::ZERO;
    plain.as_mut()[exponent / 64] = 1 << (exponent % 64);
    Element::from_plain(&plain)
}

/// The element for a number that is less than twice the prime.
fn reduced<F: SparsePrime>(number: &[u64; MOST_LIMBS]) -> Element<F> {
    let (mut plain, length) = (F::ZERO, F::ZERO.as_ref().len());
    plain.as_mut().copy_from_slice(&number[..length]);
    reduce_once(plain.as_mut(), number[length] & 1 == 1, F::PRIME.as_ref());
    Element::from_plain(&plain)
}
