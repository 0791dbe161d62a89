//! One number across the lanes, for IFMA: a vector holds eight neighbouring digits.
//!
//! The product takes one step for each digit of `b`. A step adds that digit times `a`, and the
//! multiple of `M` that clears the lowest column. It then moves every column down one lane. The high
//! halves of the digit products belong one column higher, so they are added after the move. Carries
//! wait until the end: each step adds four halves to a column, so a column has room for the steps of
//! 1023 digits.

use tatu_simd_util::Vector;
use tatu_simd_util::digits::{DigitKernel, Digits, Lanes, Widening};
use tatu_simd_util::valgrind::mark_reached;
use tatu_simd_util::wiped::with_scratch;

use super::radix::{Radix, SPLIT_WIDTH};
use super::{Constants, Unit};
use crate::power::{self, Chain, Exponent};
use crate::{Backend, limbs};

/// The digits in the widest vector.
const LANES: usize = 8;
const MASK: u64 = (1 << SPLIT_WIDTH) - 1;

/// So many digits are exactly so many limbs.
const RUN_DIGITS: usize = 16;
const RUN_LIMBS: usize = 13;

/// Beyond this, Toom's product and the reduction by products catch up.
pub(super) const MOST_LIMBS: usize = 512;

/// Whether to take this way for so many `products` in a row, of `n` limbs. With few limbs, the time
/// goes in waiting for each digit of the quotient, and with few products in the conversions.
#[inline]
pub(crate) fn wins(backend: Backend, n: usize, products: usize) -> bool {
    let fewest_limbs = if products < 16 { 24 } else { 13 };
    (fewest_limbs..=MOST_LIMBS).contains(&n) && backend.shape().is_some_and(|shape| shape.is_split)
}

/// Replaces `value` with its product by `factor`, or without one with its square, in the limbs' form.
/// The unit must split its products, and the number fill more than one vector.
pub(crate) fn multiply(
    unit: impl Unit,
    constants: Constants<'_>,
    value: &mut [u64],
    factor: Option<&[u64]>,
) {
    in_digits(unit, constants, value, |ring, value, [a, b]| {
        // Shifting the operands by `excess` in all makes the divisor `r^n`.
        let excess = ring.radix.excess;
        if let Some(factor) = factor {
            ring.read(a, value, excess);
            ring.read(b, factor, 0);
            ring.product(a, Some(b));
        } else {
            ring.read(a, value, excess / 2);
            ring.product(a, None);
        }
    });
}

/// The same for a power. [`radix`](super::radix) explains the conversions.
pub(crate) fn raise(
    unit: impl Unit,
    constants: Constants<'_>,
    value: &mut [u64],
    exponent: Exponent<'_>,
) {
    in_digits(unit, constants, value, |ring, value, [power, base]| {
        let radix = ring.radix;
        ring.read(power, constants.entry_factor, 0);
        radix.power_of_two(base, 1, 2 * radix.excess);
        ring.product(power, Some(base));
        ring.read(base, value, radix.excess);
        ring.product(base, Some(power));
        power::raise(ring, constants.backend, [power, base], exponent);
        radix.power_of_two(base, 1, 64 * value.len());
        ring.product(power, Some(base));
    });
}

/// Calls `work` with `value` and room for two numbers in digits. Then sets `value` from the first of
/// those, which must be below `2M`.
#[inline(always)]
fn in_digits<U: Unit>(
    unit: U,
    constants: Constants<'_>,
    value: &mut [u64],
    work: impl FnOnce(&mut Ring<'_, U>, &[u64], [&mut [u64]; 2]),
) {
    mark_reached("across IFMA's lanes");
    let (n, radix) = (value.len(), Radix::new(value.len(), SPLIT_WIDTH));
    let len = radix.digits.next_multiple_of(LANES);
    with_scratch(4 * len + 2 * LANES, |memory: &mut [u64]| {
        let start = memory.as_ptr().addr().wrapping_neg() / 8 % LANES;
        let (numbers, scratch) = memory[start..].split_at_mut(3 * len);
        let mut numbers = numbers.chunks_exact_mut(len);
        let [first, second, modulus] = [(); 3].map(|()| numbers.next().expect("there are three"));
        let ring = &mut Ring { unit, radix, modulus: &[], mu: constants.mu, scratch };
        ring.read(modulus, constants.modulus, 0);
        ring.modulus = modulus;
        work(ring, value, [first, second]);

        let unreduced = ring.scratch.as_chunks_mut().0;
        let (runs, rest) = first.as_chunks();
        unreduced.iter_mut().zip(runs).for_each(|(limbs, run)| join::<RUN_DIGITS>(limbs, run));
        if let Some(half) = rest.first_chunk::<LANES>() {
            join(&mut unreduced[runs.len()], half);
        }
        let (unreduced, top) = (&ring.scratch[..n], ring.scratch[n]);
        debug_assert!(top <= 1);
        limbs::reduce_once_into(value, unreduced, top & 1 == 1, constants.modulus);
    });
}

/// The first `N` digits of a run of limbs.
#[inline(always)]
fn split<const N: usize>(digits: &mut [u64; N], limbs: &[u64; RUN_LIMBS]) {
    for i in 0..N {
        digits[i] = limbs::word_from_bit(limbs, i * SPLIT_WIDTH as usize) & MASK;
    }
}

/// The run of limbs that has these digits, and zeros above.
#[inline(always)]
fn join<const N: usize>(limbs: &mut [u64; RUN_LIMBS], digits: &[u64; N]) {
    const WIDTH: usize = SPLIT_WIDTH as usize;
    let digit = |index: usize| digits.get(index).copied().unwrap_or(0);
    for i in 0..RUN_LIMBS {
        let (index, bit) = (64 * i / WIDTH, 64 * i % WIDTH);
        let third = digit(index + 2).unbounded_shl((2 * WIDTH - bit) as u32);
        limbs[i] = digit(index) >> bit | digit(index + 1) << (WIDTH - bit) | third;
    }
}

/// A modulus in digits, and work space, both aligned for vectors.
struct Ring<'a, U> {
    unit: U,
    radix: Radix,
    modulus: &'a [u64],
    mu: u64,
    /// Space for a number and one more vector, and so for its limbs in whole runs.
    scratch: &'a mut [u64],
}

impl<U> Ring<'_, U> {
    /// Cuts `number·2^shift` into digits.
    #[inline(never)]
    fn read(&mut self, digits: &mut [u64], number: &[u64], shift: usize) {
        let padded = &mut self.scratch[..digits.len().div_ceil(RUN_DIGITS) * RUN_LIMBS];
        let (zeros, shifted) = padded.split_at_mut(shift / 64);
        zeros.fill(0);
        limbs::shift_left(shifted, number, shift as u32 % 64);
        let (padded, (runs, rest)) = (padded.as_chunks().0, digits.as_chunks_mut());
        runs.iter_mut().zip(padded).for_each(|(run, limbs)| split::<RUN_DIGITS>(run, limbs));
        if let Some(half) = rest.first_chunk_mut::<LANES>() {
            split(half, &padded[runs.len()]);
        }
    }
}

impl<U: Unit> Chain for Ring<'_, U> {
    fn product(&mut self, a: &mut [u64], b: Option<&[u64]>) {
        let (b, sum) = (&b.unwrap_or(a)[..self.radix.digits], &mut self.scratch[..a.len()]);
        self.unit.run(Product { sum, a, b, modulus: self.modulus, mu: self.mu });
        let mut carry = 0;
        for (digit, &column) in a.iter_mut().zip(&*sum) {
            carry += column;
            (*digit, carry) = (carry & MASK, carry >> SPLIT_WIDTH);
        }
    }
}

/// Sets `sum` to the columns of `a·b / R`, plus less than `M`.
struct Product<'a> {
    sum: &'a mut [u64],
    a: &'a [u64],
    b: &'a [u64],
    modulus: &'a [u64],
    mu: u64,
}

impl DigitKernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, digits: D) {
        if !D::IS_SPLIT {
            unreachable!("the digits are too wide for this unit");
        }
        let simd = digits.simd();
        let (sum, zero) = (Lanes::<D>::view_mut(simd, self.sum), Lanes::<D>::splat(simd, 0));
        // The columns of 1024, 1536 and 2048 bits stay in registers.
        macro_rules! by_length {
            ($($vectors:literal)+) => {
                match sum.len() {
                    $($vectors => {
                        let mut columns = [zero; $vectors];
                        add_turns(digits, &mut columns, self.a, self.b, self.modulus, self.mu);
                        sum.copy_from_slice(&columns);
                    })+
                    _ => {
                        sum.fill(zero);
                        add_turns(digits, sum, self.a, self.b, self.modulus, self.mu);
                    }
                }
            };
        }
        by_length!(3 4 5);
    }
}

/// A turn for each digit of `b`, on a `sum` that begins as zero.
#[inline(always)]
fn add_turns<D: Digits>(
    digits: D,
    sum: &mut [Lanes<D>],
    a: &[u64],
    b: &[u64],
    modulus: &[u64],
    mu: u64,
) {
    let (simd, len) = (digits.simd(), sum.len());
    let (a, modulus) = (&Lanes::<D>::view(simd, a)[..len], &Lanes::<D>::view(simd, modulus)[..len]);
    let (zero, mu) = (Lanes::<D>::splat(simd, 0), Lanes::<D>::splat(simd, mu));
    let mut first_lane = zero;
    first_lane.lanes_mut()[0] = u64::MAX;

    // Each turn waits for the one before through this vector, so it stays in a register, and what can
    // be multiplied ahead is added to zero first.
    let mut lowest = zero;
    for &factor in b {
        let factor = Lanes::<D>::splat(simd, factor);
        let product = digits.add_low(zero, a[0], factor);
        let quotient = digits.add_low(digits.add_low(zero, product, mu), lowest, mu);
        let quotient = Lanes::<D>::splat(simd, quotient.lanes()[0]);
        let first = lowest.wrapping_add(product);
        // Clearing the lowest digit rounds its column up, so the carry need not wait for the quotient.
        let carry = first.wrapping_add(Lanes::<D>::splat(simd, MASK)).shift_right(SPLIT_WIDTH);
        let high = digits.add_high(zero, a[0], factor).wrapping_add(carry & first_lane);
        let high = digits.add_high(high, modulus[0], quotient);

        let mut low = digits.add_low(digits.add_low(sum[1], a[1], factor), modulus[1], quotient);
        let first = digits.add_low(first, modulus[0], quotient);
        lowest = digits.shift_lanes(first, low).wrapping_add(high);
        for i in 1..len {
            let mut next = zero;
            if i + 1 < len {
                next = digits.add_low(sum[i + 1], a[i + 1], factor);
                next = digits.add_low(next, modulus[i + 1], quotient);
            }
            let high = digits.add_high(digits.add_high(zero, a[i], factor), modulus[i], quotient);
            (sum[i], low) = (digits.shift_lanes(low, next).wrapping_add(high), next);
        }
    }
    sum[0] = lowest;
}
