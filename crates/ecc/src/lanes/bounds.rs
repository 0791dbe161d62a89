//! A proof of the formulas' bounds. They are run on the greatest value and digits that each number
//! could have, and every operation checks what it needs of its operands.

use alloc::vec::Vec;

use super::field::{Arithmetic, Use};
use super::formulas::{self, Chord, Point, Scratch};
use super::quads::{LANES, Quads, Terms};
use super::radix::{Radix, SparsePrime};
use super::single;

/// Upper bounds: `value` in multiples of the prime, and `units` in multiples of a carried digit's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    value: f64,
    units: f64,
}

const ZERO: Bound = Bound { value: 0.0, units: 0.0 };

const fn carried(value: f64) -> Bound {
    Bound { value, units: 1.0 }
}

struct Bounds<const IS_SPLIT: bool> {
    radix: Radix,
    bits: usize,
}

impl<const IS_SPLIT: bool> Bounds<IS_SPLIT> {
    fn of<F: SparsePrime>() -> Self {
        Self { radix: Radix::of::<F>(IS_SPLIT), bits: F::BITS }
    }

    /// The prime over `2^(width·digits)`.
    fn share_of(&self, digits: usize) -> f64 {
        (self.bits as f64 - (self.radix.width * digits) as f64).exp2()
    }

    /// The top digit is never cut, so it follows the value.
    fn greatest_digit(&self, a: &Bound) -> f64 {
        a.units.max(a.value * self.share_of(self.radix.digits))
    }
}

impl<const IS_SPLIT: bool> Arithmetic for Bounds<IS_SPLIT> {
    type Number = Bound;

    fn vectorize<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn zero(&self) -> &Bound {
        &ZERO
    }

    fn sum<const MULTIPLE: u64, const UNITS: u64>(
        &self,
        sum: &mut Bound,
        usage: Use,
        terms: &[(i64, &Bound)],
    ) {
        let (mut added, mut taken) = (ZERO, ZERO);
        for &(coefficient, term) in terms {
            assert!((1..=4).contains(&coefficient.abs()));
            let (total, size) =
                (if coefficient > 0 { &mut added } else { &mut taken }, coefficient.abs() as f64);
            *total = Bound {
                value: total.value + size * term.value,
                units: total.units + size * term.units,
            };
        }
        let (multiple, units) = (MULTIPLE as f64, UNITS as f64);
        // The margin covers what the bias's top digit has lent to the one below. With IFMA every factor
        // is carried first, which repays the loan, so only the value must stay above zero.
        let top_digit = ((self.bits - self.radix.width * (self.radix.digits - 1)) as f64).exp2();
        let margin = if IS_SPLIT { 0.0 } else { units + 1.0 };
        let has_margin = taken.value == 0.0 || top_digit * (multiple - taken.value) > margin;
        assert!(has_margin && taken.units <= units, "{taken:?} is too large to subtract");
        let bias_units = if MULTIPLE == 0 { 0.0 } else { units + 1.0 };
        let is_carried = usage == Use::Carried || usage == Use::Factor && IS_SPLIT;
        *sum = Bound {
            value: added.value + multiple,
            units: if is_carried { 1.0 } else { added.units + bias_units },
        };
    }

    fn multiply_add(&self, product: &mut Bound, [a, b]: [&Bound; 2], addend: &Bound) {
        let (width, [a_digit, b_digit]) =
            (self.radix.width as f64, [a, b].map(|n| self.greatest_digit(n)));
        let most = if IS_SPLIT { 1.0 } else { (32.0 - width).exp2() };
        assert!(a_digit <= most && b_digit <= most, "{a:?} or {b:?} does not fit the multiplier");
        // Without IFMA, the reduction, the addend and the carry are less than two products of carried digits.
        // With it, a column has far fewer than the 4096 halves of products that would fill it.
        let column = self.radix.digits as f64 * a_digit * b_digit + 2.0;
        assert!(IS_SPLIT || column <= (64.0 - 2.0 * width).exp2(), "{a:?} times {b:?} overflows");
        *product =
            carried(a.value * b.value * self.share_of(self.radix.rounds) + 1.001 + addend.value);
    }

    fn square_add(&self, square: &mut Bound, a: &Bound, addend: &Bound) {
        self.multiply_add(square, [a, a], addend);
    }
}

impl Quads for Bounds<true> {
    type Quad = [Bound; 4];

    fn zeros(&self) -> [Bound; 4] {
        [ZERO; 4]
    }

    fn sums<const MULTIPLE: u64, const UNITS: u64>(
        &self,
        usage: Use,
        terms: &[Terms<'_, [Bound; 4]>],
    ) -> [Bound; 4] {
        LANES.map(|lane| {
            let own = terms.iter().map(|(quad, terms)| (terms[lane].0, &quad[terms[lane].1]));
            let own = Vec::from_iter(own.filter(|(coefficient, _)| *coefficient != 0));
            let mut sum = ZERO;
            match own.iter().any(|(coefficient, _)| *coefficient < 0) {
                true => self.sum::<MULTIPLE, UNITS>(&mut sum, usage, &own),
                false => self.sum::<0, 0>(&mut sum, usage, &own),
            }
            sum
        })
    }

    fn products(&self, factors: [(&[Bound; 4], [usize; 4]); 2], addend: &[Bound; 4]) -> [Bound; 4] {
        LANES.map(|lane| {
            let mut product = ZERO;
            self.multiply_add(
                &mut product,
                factors.map(|(quad, of)| &quad[of[lane]]),
                &addend[lane],
            );
            product
        })
    }
}

#[track_caller]
fn assert_within(found: &[Bound], allowed: &[Bound]) {
    let is_within = |(a, b): (&Bound, &Bound)| a.value <= b.value && a.units <= b.units;
    assert!(found.iter().zip(allowed).all(is_within), "{found:?} exceeds {allowed:?}");
}

fn check_batch_formulas<const IS_SPLIT: bool>(field: Bounds<IS_SPLIT>) {
    let product = carried(1.5);
    let greatest = Point { x: carried(6.5), y: carried(4.5), z: product };
    let term = [product, field.sum_of::<2, 1>(Use::Factor, &[(-1, &product)])];
    let (chord, scratch) = (&mut Chord::new(&ZERO), &mut Scratch::new(&ZERO));
    let (mut doubled, mut sum) = (greatest, greatest);
    formulas::double(&field, &mut doubled, 1, scratch);
    formulas::add_affine(&field, &mut sum, &term, chord, scratch);
    for Point { x, y, z } in [doubled, sum] {
        assert_within(&[x, y, z], &[greatest.x, greatest.y, greatest.z]);
    }
    let (mut row, entered) = ([[ZERO; 2]; 16], Point { x: product, y: product, z: product });
    formulas::odd_multiples(
        &field,
        &entered,
        (&mut row, &mut [ZERO; 16]),
        (chord, scratch),
        |_| product,
    );
    assert_within(row.as_flattened(), &[product; 32]);
}

fn check_single_formulas(field: Bounds<true>) {
    let greatest = [2.1, 6.1, 3.1, 7.1].map(carried);
    let (mut doubled, mut sum) = (greatest, greatest);
    single::double(&field, &mut doubled, 1);
    single::add(&field, &mut sum, &greatest);
    for point in [doubled, sum, single::negative(&field, &sum)] {
        assert_within(&point, &greatest);
    }
}

#[test]
fn no_formula_overflows_a_digit_or_goes_below_zero() {
    fn check<F: SparsePrime>() {
        check_batch_formulas(Bounds::<false>::of::<F>());
        check_batch_formulas(Bounds::<true>::of::<F>());
        check_single_formulas(Bounds::of::<F>());
    }
    check::<tatu_modmul::fields::P256>();
    check::<tatu_modmul::fields::P384>();
    check::<tatu_modmul::fields::P521>();
}
