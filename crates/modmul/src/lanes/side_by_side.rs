//! One operation in each lane, on moduli of the same number of limbs.

use alloc::vec::Vec;

use tatu_simd_util::digits::{DigitKernel, Digits};
use tatu_simd_util::valgrind::mark_reached;
use tatu_simd_util::wiped::{WipedBuffer, with_scratch};

use super::columns::{Product, radix_for};
use super::radix::Radix;
use super::scan::LaneTable;
use super::{Constants, Shape, Unit};
use crate::limbs;
use crate::power::{Chain, WIDEST_WINDOW, best_width, raise_by_fixed_windows};

/// One lane's modulus and operands, as `Montgomery` keeps them.
pub(crate) struct Lane<'a> {
    pub(crate) ring: Constants<'a>,
    /// The first operand, and then the result.
    pub(crate) value: &'a mut [u64],
    /// The second operand of a product.
    pub(crate) factor: &'a [u64],
    /// That of a power.
    pub(crate) exponent: &'a [u8],
}

/// What every lane does with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Multiply,
    Square,
    Power,
}

/// Takes from one lane to as many as the unit has. The rest compute on zeros.
pub(crate) fn operate(unit: impl Unit, operation: Operation, lanes: &mut [Lane<'_>]) {
    let (shape, n) = (unit.shape().expect("the unit has lanes"), lanes[0].value.len());
    mark_reached(if shape.is_split { "IFMA's lanes" } else { "lanes" });
    let radix = radix_for(shape, n);
    let len = radix.digits * shape.lanes;
    let mut memory = WipedBuffer::zeroed(4 * len + shape.lanes);
    let (mu, memory) = memory.split_at_mut(shape.lanes);
    let mut numbers = memory.chunks_exact_mut(len);
    let [a, b, modulus, scratch] = [(); 4].map(|()| numbers.next().expect("there are four"));

    mu.iter_mut().zip(&*lanes).for_each(|(mu, lane)| *mu = lane.ring.mu);
    let mut ring = Ring { unit, shape, radix, modulus: &[], mu, scratch };
    ring.read(modulus, lanes, |lane| lane.ring.modulus, 0);
    ring.modulus = modulus;
    // Shifting the operands by `excess` in all makes a product's divisor `r^n`, as with limbs.
    match operation {
        Operation::Multiply => {
            ring.read(a, lanes, |lane| lane.value, radix.excess);
            ring.read(b, lanes, |lane| lane.factor, 0);
            ring.product(a, Some(b));
        }
        Operation::Square => {
            ring.read(a, lanes, |lane| lane.value, radix.excess / 2);
            ring.product(a, None);
        }
        Operation::Power => ring.raise(a, b, lanes),
    }
    ring.write(lanes, a);
}

/// The moduli of all lanes.
struct Ring<'a, U> {
    unit: U,
    shape: Shape,
    radix: Radix,
    modulus: &'a [u64],
    mu: &'a [u64],
    /// Space for a number.
    scratch: &'a mut [u64],
}

impl<U: Unit> Ring<'_, U> {
    /// Sets `digits` to a `number` of each lane, times `2^shift`.
    fn read(
        &mut self,
        digits: &mut [u64],
        lanes: &[Lane<'_>],
        number: for<'a> fn(&'a Lane<'_>) -> &'a [u64],
        shift: usize,
    ) {
        let limbs = &mut self.scratch[..lanes[0].value.len() * self.shape.lanes];
        for (index, lane) in lanes.iter().enumerate() {
            for (vector, &limb) in limbs.chunks_exact_mut(self.shape.lanes).zip(number(lane)) {
                vector[index] = limb;
            }
        }
        self.unit.run(Convert::Split { radix: self.radix, digits, limbs, shift });
    }

    /// Sets each lane's value from `digits`, which are below `2M`.
    fn write(&mut self, lanes: &mut [Lane<'_>], digits: &[u64]) {
        let (n, stride) = (lanes[0].value.len(), self.shape.lanes);
        let limbs = &mut self.scratch[..(n + 1) * stride];
        self.unit.run(Convert::Join { radix: self.radix, limbs, digits });
        with_scratch(n + 1, |value| {
            for (index, lane) in lanes.iter_mut().enumerate() {
                for (limb, vector) in value.iter_mut().zip(limbs.chunks_exact(stride)) {
                    *limb = vector[index];
                }
                debug_assert!(value[n] <= 1);
                limbs::reduce_once_into(
                    lane.value,
                    &value[..n],
                    value[n] & 1 == 1,
                    lane.ring.modulus,
                );
            }
        });
    }

    /// Sets `power` to each lane's value to its exponent, in the limbs' form. [`radix`](super::radix)
    /// explains the conversions.
    fn raise(&mut self, power: &mut [u64], base: &mut [u64], lanes: &[Lane<'_>]) {
        let Self { unit, shape, radix, .. } = *self;
        self.read(power, lanes, |lane| lane.ring.entry_factor, 0);
        radix.power_of_two(base, shape.lanes, 2 * radix.excess);
        self.product(power, Some(base));
        self.read(base, lanes, |lane| lane.value, radix.excess);
        self.product(base, Some(power));

        let exponents: Vec<_> = lanes.iter().map(|lane| lane.exponent).collect();
        let bits = 8 * exponents.iter().map(|exponent| exponent.len()).max().unwrap_or(0);
        let width = best_width(bits, WIDEST_WINDOW, 2 * radix.digits);
        let table = &mut LaneTable::new(unit, shape, radix.digits, width, &exponents);
        raise_by_fixed_windows(self, table, [power, base], bits, width);

        radix.power_of_two(base, shape.lanes, 64 * lanes[0].value.len());
        self.product(power, Some(base));
    }
}

impl<U: Unit> Chain for Ring<'_, U> {
    fn product(&mut self, a: &mut [u64], b: Option<&[u64]>) {
        let Self { radix, modulus, mu, .. } = *self;
        self.unit.run(Product { radix, a, b, modulus, mu, quotient: self.scratch });
    }
}

/// [`Radix::split`] or [`Radix::join`], on the unit's vectors.
enum Convert<'a> {
    Split { radix: Radix, digits: &'a mut [u64], limbs: &'a [u64], shift: usize },
    Join { radix: Radix, limbs: &'a mut [u64], digits: &'a [u64] },
}

impl DigitKernel for Convert<'_> {
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, unit: D) {
        match self {
            Self::Split { radix, digits, limbs, shift } => {
                radix.split(unit.simd(), digits, limbs, shift);
            }
            Self::Join { radix, limbs, digits } => radix.join(unit.simd(), limbs, digits),
        }
    }
}
