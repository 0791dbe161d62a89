//! Inversion by Bernstein and Yang's divsteps (<https://eprint.iacr.org/2019/266>).
//!
//! A divstep takes `(δ, f, g)`, with `f` odd, to `(1 - δ, g, (g - f) / 2)` if `δ > 0` and `g` is odd,
//! and to `(1 + δ, f, (g + (g mod 2)·f) / 2)` otherwise. After enough of them `g` is 0 and `f` is the
//! greatest common divisor, or its negative. Alongside, `d` and `e` are kept so that `f = d·x` and
//! `g = e·x` modulo the modulus. Steps depend on low bits alone, so 62 of them are run on one word,
//! and their matrix is then applied to the whole numbers, which are kept in signed 62-bit digits.

use tatu_simd_util::ct::{Mask, barrier};
use tatu_simd_util::wiped::{wipe, with_scratch};

#[cfg(target_arch = "x86_64")]
use crate::arch::x86::divstep::divstep;
use crate::arch::{signed_product, wide_sum};
use crate::{Modulus, Size, division, limbs};

const DIGIT: u32 = 62;
const DIGIT_MASK: u64 = (1 << DIGIT) - 1;

/// How a run starts, and how many steps are then enough for numbers of some length.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    twice_delta: i64,
    steps: usize,
}

impl Schedule {
    /// For `g <= f`. With δ = 1/2, the bound of Bernstein's and Wuille's convex-hull analysis.
    pub(crate) const fn reduced(bits: usize) -> Self {
        Self { twice_delta: 1, steps: ((45_907 * bits as u64 + 30_179) / 19_929) as usize }
    }

    /// For any `f` and `g`. With δ = 1, the paper's theorem 11.2.
    const fn general(bits: usize) -> Self {
        Self { twice_delta: 2, steps: (49 * bits + 80) / 17 }
    }
}

/// The digits for `n` limbs, a sign and a factor of 2.
const fn digits(n: usize) -> usize {
    (64 * n + 2).div_ceil(DIGIT as usize)
}

/// The work space of [`invert_modulo_odd`].
pub(crate) const fn scratch_len(n: usize) -> usize {
    5 * digits(n)
}

/// Sets `inverse` to `1 / value`, and says whether that exists.
pub(crate) fn invert<Z: Size>(inverse: &mut [u64], value: &[u64], modulus: &Modulus<Z>) -> Mask {
    let (n, bits) = (value.len(), modulus.bits());
    if modulus.is_odd() {
        return with_scratch(scratch_len(n), |scratch| {
            invert_modulo_odd(inverse, value, modulus.limbs(), Schedule::reduced(bits), scratch)
        });
    }
    // Only an odd value has an inverse, so the two change places: if y·M = 1 modulo the value, then
    // M + (1 - y·M) / value is the inverse. The division is exact, so low limbs are enough.
    with_scratch(2 * n + scratch_len(n), |scratch| {
        let (odd, scratch) = scratch.split_at_mut(n);
        let (y, scratch) = scratch.split_at_mut(n);
        odd.copy_from_slice(value);
        odd[0] |= 1;
        let is_coprime =
            invert_modulo_odd(y, modulus.limbs(), odd, Schedule::general(bits), scratch);
        modulus.kernel().multiply_low(inverse, y, modulus.limbs(), scratch);
        limbs::sub(inverse, &[1]);
        division::negated_exact_quotient(modulus.kernel(), inverse, odd);
        limbs::add(inverse, modulus.limbs());
        limbs::reduce_once(inverse, false, modulus.limbs());
        is_coprime & Mask::from_low_bit(value[0])
    })
}

/// Sets `inverse` to `1 / value`, and says whether that exists. The inverse of 0 comes out as 0.
#[inline(always)]
pub(crate) fn invert_modulo_odd(
    inverse: &mut [u64],
    value: &[u64],
    odd: &[u64],
    schedule: Schedule,
    scratch: &mut [u64],
) -> Mask {
    let (n, length) = (odd.len(), digits(odd.len()));
    let mut parts = scratch.chunks_exact_mut(length);
    let [f, g, d, e, modulus] =
        core::array::from_fn(|_| parts.next().expect("there is room for five"));
    to_digits(modulus, odd);
    to_digits(g, value);
    f.copy_from_slice(modulus);
    d.fill(0);
    e.fill(0);
    // 1, reduced.
    e[0] = limbs::equals_word(odd, 1).select(0, 1);

    let (mut twice_delta, modulus_inverse) = (schedule.twice_delta, limbs::invert_word(odd[0]));
    for _ in 0..schedule.steps.div_ceil(DIGIT as usize) {
        let matrix = divsteps(&mut twice_delta, f[0], g[0]);
        transform(matrix, f, g, None);
        // Adding multiples of the modulus makes the division by 2^62 exact. Starting them from the
        // row's entries for negative numbers keeps both results above -2M and below M.
        let (d_sign, e_sign) = (sign(d[length - 1]), sign(e[length - 1]));
        let multiple = |[p, q]: [i64; 2]| {
            let start = (p & d_sign).wrapping_add(q & e_sign);
            let low = (p as u64).wrapping_mul(d[0]).wrapping_add((q as u64).wrapping_mul(e[0]));
            start.wrapping_sub(
                (low.wrapping_mul(modulus_inverse).wrapping_add(start as u64) & DIGIT_MASK) as i64,
            )
        };
        let multiples = [multiple(matrix[0]), multiple(matrix[1])];
        transform(matrix, d, e, Some((multiples, modulus)));
    }

    // With a limb for the sign, which fits where the digits were.
    let (divisor, result) = (&mut g[..=n], &mut e[..=n]);
    from_digits(divisor, f);
    from_digits(result, d);
    let is_negative = |number: &[u64]| Mask::from_low_bit(number[n] >> 63);
    let must_negate = is_negative(divisor);
    limbs::add_if(is_negative(result), result, odd);
    limbs::negate_if(must_negate, result);
    limbs::add_if(is_negative(result), result, odd);
    inverse.copy_from_slice(&result[..n]);
    limbs::negate_if(must_negate, divisor);
    limbs::equals_word(divisor, 1)
}

#[inline(always)]
fn sign(digit: u64) -> i64 {
    barrier((digit as i64 >> 63) as u64) as i64
}

/// 2^62 times the matrix of 62 steps. The entries of a row sum to 2^62 at most, in size.
fn divsteps(twice_delta: &mut i64, mut f: u64, mut g: u64) -> [[i64; 2]; 2] {
    // Negated, so that its sign bit says whether δ > 0.
    let mut eta = twice_delta.wrapping_neg();
    let mut matrix = short_run::<16>(&mut eta, &mut f, &mut g);
    matrix = compose(short_run::<16>(&mut eta, &mut f, &mut g), matrix);
    matrix = compose(short_run::<15>(&mut eta, &mut f, &mut g), matrix);
    matrix = compose(short_run::<15>(&mut eta, &mut f, &mut g), matrix);
    *twice_delta = eta.wrapping_neg();
    matrix
}

/// Takes up to 16 steps, and returns `2^STEPS` times their matrix. They need only as many bits of a
/// number, so its row fits above those in one word, at bits 20 and 40, and is stepped with it.
#[inline(always)]
fn short_run<const STEPS: u32>(eta: &mut i64, f: &mut u64, g: &mut u64) -> [[i64; 2]; 2] {
    let pack = |number: u64, place: u32| (number & 0xffff | 1 << (place + STEPS)) as i64;
    let (mut f_word, mut g_word) = (pack(*f, 20), pack(*g, 40));
    for _ in 0..STEPS {
        (*eta, f_word, g_word) = divstep(*eta, f_word, g_word);
    }
    let row_of = |word: i64| {
        let rounded = word.wrapping_add(1 << 39 | 1 << 19);
        [(rounded >> 20 & 0xf_ffff).wrapping_sub(1 << 19), rounded >> 40]
    };
    let (rows, before) = ([row_of(f_word), row_of(g_word)], [*f as i64, *g as i64]);
    (*f, *g) = ((dot(rows[0], before) >> STEPS) as u64, (dot(rows[1], before) >> STEPS) as u64);
    rows
}

/// The product of two matrices. `map` would be a call, with the entries passed through memory.
#[inline(always)]
fn compose([top, bottom]: [[i64; 2]; 2], [[a, b], [c, d]]: [[i64; 2]; 2]) -> [[i64; 2]; 2] {
    [[dot(top, [a, c]), dot(top, [b, d])], [dot(bottom, [a, c]), dot(bottom, [b, d])]]
}

/// One step, where `eta` is `-2δ`.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn divstep(eta: i64, f: i64, g: i64) -> (i64, i64, i64) {
    let (is_positive, is_odd) = (sign(eta as u64), barrier((g & 1).wrapping_neg() as u64) as i64);
    let swaps = is_positive & is_odd;
    let term = (f ^ is_positive).wrapping_sub(is_positive) & is_odd;
    let eta = (eta ^ swaps).wrapping_add(barrier((-2i64).wrapping_sub(swaps) as u64) as i64);
    (eta, f ^ ((f ^ g) & swaps), g.wrapping_add(term) >> 1)
}

#[inline(always)]
fn dot(a: [i64; 2], b: [i64; 2]) -> i64 {
    a[0].wrapping_mul(b[0]).wrapping_add(a[1].wrapping_mul(b[1]))
}

/// Replaces `(a, b)` with its product by `matrix`, plus multiples of a modulus, over 2^62.
#[inline(always)]
fn transform(
    matrix: [[i64; 2]; 2],
    a: &mut [u64],
    b: &mut [u64],
    correction: Option<([i64; 2], &[u64])>,
) {
    let times = |factor: i64, digit: u64| signed_product(factor as u64, digit);
    let (mut sums, length) = ([0i128; 2], a.len());
    for i in 0..length {
        for row in 0..2 {
            let extra =
                correction.map_or(0, |(multiples, modulus)| times(multiples[row], modulus[i]));
            let term = wide_sum(times(matrix[row][0], a[i]), times(matrix[row][1], b[i]));
            sums[row] = wide_sum(sums[row] >> DIGIT, wide_sum(term, extra));
        }
        if i > 0 {
            (a[i - 1], b[i - 1]) = (sums[0] as u64 & DIGIT_MASK, sums[1] as u64 & DIGIT_MASK);
        }
    }
    (a[length - 1], b[length - 1]) = ((sums[0] >> DIGIT) as u64, (sums[1] >> DIGIT) as u64);
}

#[inline(always)]
fn to_digits(digits: &mut [u64], limbs: &[u64]) {
    for (i, digit) in digits.iter_mut().enumerate() {
        *digit = limbs::word_from_bit(limbs, i * DIGIT as usize) & DIGIT_MASK;
    }
}

/// To two's complement. Only the top digit has a sign.
#[inline(always)]
fn from_digits(limbs: &mut [u64], digits: &[u64]) {
    let (mut pending, mut bits, mut digits) = (0i128, 0, digits.iter());
    for limb in limbs {
        while bits < 64
            && let Some(&digit) = digits.next()
        {
            pending |= i128::from(digit as i64) << bits;
            bits += DIGIT as i32;
        }
        (*limb, pending, bits) = (pending as u64, pending >> 64, bits - 64);
    }
}

/// [`invert_modulo_odd`] for a length that the compiler knows.
#[inline(always)]
pub(crate) fn invert_fixed<const N: usize>(
    value: &[u64; N],
    prime: &[u64; N],
    bits: usize,
) -> [u64; N] {
    const { assert!(scratch_len(N) <= 7 * N) };
    let (mut inverse, mut scratch) = ([0; N], [[0; N]; 7]);
    invert_modulo_odd(
        &mut inverse,
        value,
        prime,
        Schedule::reduced(bits),
        scratch.as_flattened_mut(),
    );
    wipe(scratch.as_flattened_mut());
    inverse
}
