//! Linear-time operations on little-endian limbs. Their time depends on lengths alone.

use tatu_simd_util::ct::{Mask, barrier};

use crate::arch::{add_carrying, sub_borrowing};

/// The limbs of a carry chain that are straight code. A 32-bit CPU has no registers for more than two.
const RUN: usize = if usize::BITS < 64 { 2 } else { 8 };

#[inline(always)]
pub(crate) fn mask(condition: bool) -> Mask {
    Mask::from_low_bit(condition.into())
}

/// Whether both conditions hold, or neither.
#[inline(always)]
pub(crate) fn same(a: Mask, b: Mask) -> Mask {
    (a & b) | !(a | b)
}

/// Replaces each limb of `a` by `step` of it and `operand` of the limb of `b`, or of zero past its end.
#[inline(always)]
fn chain(
    a: &mut [u64],
    b: &[u64],
    mut carry: bool,
    operand: impl Fn(u64) -> u64,
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) -> bool {
    let (a, above) = a.split_at_mut(b.len());
    // The carry stays in its flag only within straight code, which no other operation interrupts.
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks_mut::<RUN>(), b.as_chunks::<RUN>());
    for (a, b) in a_runs.iter_mut().zip(b_runs) {
        let b: [u64; RUN] = core::array::from_fn(|i| operand(b[i]));
        for i in 0..RUN {
            (a[i], carry) = step(a[i], b[i], carry);
        }
    }
    for (a, &b) in a_rest.iter_mut().zip(b_rest) {
        (*a, carry) = step(*a, operand(b), carry);
    }
    let (runs, rest) = above.as_chunks_mut::<RUN>();
    for a in runs {
        for i in 0..RUN {
            (a[i], carry) = step(a[i], operand(0), carry);
        }
    }
    for a in rest {
        (*a, carry) = step(*a, operand(0), carry);
    }
    carry
}

/// `a += b`, where `b` may be shorter. Returns the carry.
#[inline]
pub(crate) fn add(a: &mut [u64], b: &[u64]) -> bool {
    chain(a, b, false, |limb| limb, add_carrying)
}

/// `a += b + carry`, where `b` may be shorter. Returns the carry.
#[inline]
pub(crate) fn add_with_carry(a: &mut [u64], b: &[u64], carry: bool) -> bool {
    chain(a, b, carry, |limb| limb, add_carrying)
}

/// `a -= b`, where `b` may be shorter. Returns the borrow.
#[inline]
pub(crate) fn sub(a: &mut [u64], b: &[u64]) -> bool {
    chain(a, b, false, |limb| limb, sub_borrowing)
}

/// Sets `output` to `step` of `a` and `operand` of `b`, which may be shorter, and returns the carry.
#[inline(always)]
fn chain_into(
    output: &mut [u64],
    a: &[u64],
    b: &[u64],
    operand: impl Fn(u64) -> u64,
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) -> bool {
    let (b_runs, b_rest) = b.as_chunks::<RUN>();
    let (output, above) = output.split_at_mut(RUN * b_runs.len());
    let mut carry = false;
    for ((output, a), b) in
        output.as_chunks_mut::<RUN>().0.iter_mut().zip(a.as_chunks::<RUN>().0).zip(b_runs)
    {
        let b: [u64; RUN] = core::array::from_fn(|i| operand(b[i]));
        for i in 0..RUN {
            (output[i], carry) = step(a[i], b[i], carry);
        }
    }
    for (i, (above, &a)) in above.iter_mut().zip(&a[output.len()..]).enumerate() {
        (*above, carry) = step(a, operand(b_rest.get(i).copied().unwrap_or(0)), carry);
    }
    carry
}

/// `sum = a + b`, where `b` may be shorter. Returns the carry.
#[inline]
pub(crate) fn sum_of(sum: &mut [u64], a: &[u64], b: &[u64]) -> bool {
    chain_into(sum, a, b, |limb| limb, add_carrying)
}

/// `difference = a - b`, where `b` may be shorter. Returns the borrow.
#[inline]
pub(crate) fn difference_of(difference: &mut [u64], a: &[u64], b: &[u64]) -> bool {
    chain_into(difference, a, b, |limb| limb, sub_borrowing)
}

/// `distance = |a - b|`, where `b` may be shorter. Says whether `b` is the larger.
#[inline]
pub(crate) fn distance(distance: &mut [u64], a: &[u64], b: &[u64]) -> Mask {
    let is_negative = mask(difference_of(distance, a, b));
    negate_if(is_negative, distance);
    is_negative
}

/// `a += b` if `condition` holds. Returns the carry.
#[inline]
pub(crate) fn add_if(condition: Mask, a: &mut [u64], b: &[u64]) -> bool {
    chain(a, b, false, |limb| condition.select(limb, 0), add_carrying)
}

/// `difference = a - b` if `condition` holds, and `a` if not.
#[inline]
pub(crate) fn difference_if(condition: Mask, difference: &mut [u64], a: &[u64], b: &[u64]) {
    chain_into(difference, a, b, |limb| condition.select(limb, 0), sub_borrowing);
}

/// `a -= b` if `subtract` holds, and `a += b` if not. Returns what that adds to a next limb up.
#[inline]
pub(crate) fn add_or_sub(subtract: Mask, a: &mut [u64], b: &[u64]) -> u64 {
    let flip = subtract.select(u64::MAX, 0);
    flip.wrapping_add(chain(a, b, flip & 1 == 1, |limb| limb ^ flip, add_carrying).into())
}

/// Two's complement, if `condition` holds.
#[inline]
pub(crate) fn negate_if(condition: Mask, a: &mut [u64]) {
    let flip = condition.select(u64::MAX, 0);
    let ((runs, rest), mut carry) = (a.as_chunks_mut::<RUN>(), flip & 1 == 1);
    for a in runs {
        // The barrier keeps this out of vectors, whose loads would wait for the last pass's stores.
        let flipped: [u64; RUN] = core::array::from_fn(|i| barrier(a[i]) ^ flip);
        for i in 0..RUN {
            (a[i], carry) = add_carrying(flipped[i], 0, carry);
        }
    }
    for a in rest {
        (*a, carry) = add_carrying(*a ^ flip, 0, carry);
    }
}

/// `a = b` if `condition` holds.
#[inline(always)]
pub(crate) fn assign_if(condition: Mask, a: &mut [u64], b: &[u64]) {
    a.iter_mut().zip(b).for_each(|(a, &b)| *a = condition.select(b, *a));
}

/// Whether `a` and `b` agree, as far as both go.
#[inline]
pub(crate) fn equal(a: &[u64], b: &[u64]) -> Mask {
    Mask::equal(a.iter().zip(b).fold(0, |all, (a, b)| all | (a ^ b)), 0)
}

/// Whether the limbs are those of `word`.
#[inline]
pub(crate) fn equals_word(a: &[u64], word: u64) -> Mask {
    Mask::equal(a[1..].iter().fold(a[0] ^ word, |all, limb| all | limb), 0)
}

/// Reduces `a`, with `top` as one more bit, from below `2 * modulus`.
#[inline]
pub fn reduce_once(a: &mut [u64], top: bool, modulus: &[u64]) {
    let borrow = sub(a, modulus);
    add_if(mask(borrow & !top), a, modulus);
}

/// [`reduce_once`] into another place, which is faster.
#[inline]
pub(crate) fn reduce_once_into(reduced: &mut [u64], a: &[u64], top: bool, modulus: &[u64]) {
    let was_reduced = difference_of(reduced, a, modulus) & !top;
    assign_if(mask(was_reduced), reduced, a);
}

/// Reduces `z`, of `n + 1` limbs, from below `bound * modulus`, in `ceil(log2(bound))` masked
/// subtractions. `scratch` has `n + 1` limbs.
pub(crate) fn ladder(z: &mut [u64], modulus: &[u64], bound: usize, scratch: &mut [u64]) {
    let multiple = &mut scratch[..z.len()];
    for bits in (0..bound.next_power_of_two().ilog2()).rev() {
        shift_left(multiple, modulus, bits);
        reduce_once(z, false, multiple);
    }
}

/// `output = a << bits`, for a public count below 64, cut or padded to the output's length.
pub(crate) fn shift_left(output: &mut [u64], a: &[u64], bits: u32) {
    let (output, above) = output.split_at_mut(a.len().min(output.len()));
    let mut spilled = 0;
    for (output, &limb) in output.iter_mut().zip(a) {
        (*output, spilled) = (limb << bits | spilled, limb >> 1 >> (63 - bits));
    }
    above.fill(0);
    if let Some(next) = above.first_mut() {
        *next = spilled;
    }
}

/// Shifts up by one bit, and drops the highest.
pub(crate) fn double(a: &mut [u64]) {
    let mut below = 0;
    for limb in a {
        (*limb, below) = (*limb << 1 | below >> 63, *limb);
    }
}

/// Shifts down by one bit, and brings in the lowest bit of `above`.
pub(crate) fn halve(a: &mut [u64], mut above: u64) {
    for limb in a.iter_mut().rev() {
        (*limb, above) = (*limb >> 1 | above << 63, *limb);
    }
}

/// The 64 bits from a public place up. Past the limbs they are zero.
#[inline(always)]
pub fn word_from_bit(limbs: &[u64], bit: usize) -> u64 {
    let limb = |index: usize| u128::from(limbs.get(index).copied().unwrap_or(0));
    ((limb(bit / 64 + 1) << 64 | limb(bit / 64)) >> (bit % 64)) as u64
}

/// Reads a big-endian number, and says whether it fits.
pub fn read_be_bytes(limbs: &mut [u64], bytes: &[u8]) -> Mask {
    let (excess, bytes) = bytes.split_at(bytes.len().saturating_sub(8 * limbs.len()));
    limbs.fill(0);
    for (limb, chunk) in limbs.iter_mut().zip(bytes.rchunks(8)) {
        *limb = chunk.iter().fold(0, |high, &byte| high << 8 | u64::from(byte));
    }
    Mask::equal(excess.iter().fold(0, |all, byte| all | byte).into(), 0)
}

/// Fills `bytes` with the low end of a number, big-endian.
pub fn write_be_bytes(limbs: &[u64], bytes: &mut [u8]) {
    bytes.fill(0);
    for (limb, chunk) in limbs.iter().zip(bytes.rchunks_mut(8)) {
        chunk.copy_from_slice(&limb.to_be_bytes()[8 - chunk.len()..]);
    }
}

/// `1 / odd` modulo 2^64. Each Newton step doubles the bits that are right, from five.
pub(crate) const fn invert_word(odd: u64) -> u64 {
    let (mut inverse, mut steps) = (odd.wrapping_mul(3) ^ 2, 0);
    while steps < 4 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
        steps += 1;
    }
    inverse
}

/// Whether `a < b`, for numbers of any lengths. It is for the assertions of debug builds.
pub(crate) fn is_below_vartime(a: &[u64], b: &[u64]) -> bool {
    let limb = |number: &[u64], i| number.get(i).copied().unwrap_or(0);
    let highest_difference = (0..a.len().max(b.len())).rfind(|&i| limb(a, i) != limb(b, i));
    highest_difference.is_some_and(|i| limb(a, i) < limb(b, i))
}
