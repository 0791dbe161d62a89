//! What a field with a fixed prime implements, and the helpers that the fields share.

use crate::arch::Rows;

/// `[u64; N]`.
pub trait Limbs: Copy + AsRef<[u64]> + AsMut<[u64]> + Send + Sync {
    fn flatten(all: &[Self]) -> &[u64];
    fn flatten_mut(all: &mut [Self]) -> &mut [u64];
}

impl<const N: usize> Limbs for [u64; N] {
    #[inline(always)]
    fn flatten(all: &[Self]) -> &[u64] {
        all.as_flattened()
    }

    #[inline(always)]
    fn flatten_mut(all: &mut [Self]) -> &mut [u64] {
        all.as_flattened_mut()
    }
}

/// The arithmetic of one field, on limbs in a form of its own. All of it is constant-time,
/// unless it is named `vartime`.
///
/// A field may leave sums unreduced. Call a product's *magnitude* 1, and let magnitudes add up in
/// sums and differences: every operand must have a magnitude of 7 at most. Debug builds assert it.
pub trait Field: Copy + Send + Sync + 'static {
    type Limbs: Limbs;

    /// The prime, as a plain number.
    const PRIME: Self::Limbs;
    const BITS: usize;
    const ZERO: Self::Limbs;
    const ONE: Self::Limbs;
    /// Long numbers are read in digits of this many bytes, whose radix is below the prime.
    const DIGIT_LEN: usize = (Self::BITS - 1) / 8;
    /// That radix, in the field's own form.
    const DIGIT_RADIX: Self::Limbs;

    /// Whether `a` keeps to `magnitude`, or is reduced where sums are. It is for assertions.
    fn has_magnitude_vartime(a: &Self::Limbs, magnitude: u64) -> bool;

    /// From a plain number below the prime.
    fn enter<R: Rows>(rows: R, plain: &Self::Limbs) -> Self::Limbs;

    /// To the plain number below the prime.
    fn leave<R: Rows>(rows: R, a: &Self::Limbs) -> Self::Limbs;

    /// Limbs that are all zero if, and only if, the element is.
    fn canonical(a: &Self::Limbs) -> Self::Limbs;

    /// The same element, at magnitude 1.
    #[inline(always)]
    fn carry(a: &Self::Limbs) -> Self::Limbs {
        *a
    }

    fn add<R: Rows>(rows: R, a: &Self::Limbs, b: &Self::Limbs) -> Self::Limbs;

    fn subtract<R: Rows>(rows: R, a: &Self::Limbs, b: &Self::Limbs) -> Self::Limbs;

    /// The result's magnitude is half of one more than the operand's.
    fn halve<R: Rows>(rows: R, a: &Self::Limbs) -> Self::Limbs;

    fn multiply<R: Rows>(rows: R, a: &Self::Limbs, b: &Self::Limbs) -> Self::Limbs;

    fn square<R: Rows>(rows: R, a: &Self::Limbs) -> Self::Limbs;

    /// The inverse of 0 comes out as 0.
    fn invert<R: Rows>(rows: R, a: &Self::Limbs) -> Self::Limbs;

    /// The same for a public `a`, where that takes less code.
    #[inline(always)]
    fn invert_vartime<R: Rows>(rows: R, a: &Self::Limbs) -> Self::Limbs {
        Self::invert(rows, a)
    }
}

/// In a debug build, panics unless the operands keep to the bound of [`Field`].
#[inline(always)]
pub(super) fn debug_assert_operands<F: Field>(a: &F::Limbs, b: Option<&F::Limbs>) {
    #[inline(never)]
    fn assert_operands<F: Field>(a: &F::Limbs, b: Option<&F::Limbs>) {
        let is_within = |operand| F::has_magnitude_vartime(operand, 7);
        assert!(is_within(a) && b.is_none_or(is_within), "an operand exceeds its magnitude");
    }
    if cfg!(debug_assertions) {
        assert_operands::<F>(a, b);
    }
}

/// The limbs of a number in lower-case hexadecimal.
pub const fn limbs_from_hex<const N: usize>(hex: &str) -> [u64; N] {
    let (mut limbs, mut digits, mut place) = ([0; N], hex.as_bytes(), 0);
    while let [higher @ .., digit] = digits {
        let value = (*digit as char).to_digit(16).expect("it is hexadecimal") as u64;
        limbs[place / 16] |= value << (4 * (place % 16));
        (digits, place) = (higher, place + 1);
    }
    limbs
}

/// `2^exponent`, in limbs of `width` bits.
pub(super) const fn power_of_two<const N: usize>(exponent: usize, width: usize) -> [u64; N] {
    let mut limbs = [0; N];
    limbs[exponent / width] = 1 << (exponent % width);
    limbs
}

/// Keeps the compiler from moving limbs as vectors, whose loads would wait until the stores of
/// single limbs before them are done.
#[inline(always)]
pub(super) fn unvectorised<const N: usize>(limbs: [u64; N]) -> [u64; N] {
    limbs.map(tatu_simd_util::ct::barrier)
}
