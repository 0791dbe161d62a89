//! Numbers as digits, and conversion between the Montgomery forms of limbs and of digits.
//!
//! In limbs, `x` is stored as `x·r^n`. In digits it is stored as `x·R`, where `R = r^n·2^excess`, and
//! `excess` is how many more bits the digits hold than the limbs. A product in digits gives `a·b / R`
//! plus something less than `M`. Since `R >= 16M`, operands below `4M` give a result below `2M`, so a
//! chain of products needs no subtraction. The conversions take three such products:
//!
//! | product of | gives |
//! |---|---|
//! | `r^(2n) mod M` and `2^(2·excess)` | `R`, which is 1 in the digits' form |
//! | that and `x·r^n`, shifted up by `excess` | `x·R`, below `3M` |
//! | `x·R` and `r^n` | `x·r^n` |

#[cfg(feature = "alloc")]
use tatu_simd_util::{Simd, Vector, digits::Widening};

/// The digits that a kernel takes at a time.
pub(crate) const BLOCK: usize = 4;
/// IFMA's digits.
pub(crate) const SPLIT_WIDTH: u32 = 52;

/// The digits that stand for a number of limbs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Radix {
    /// The bits in a digit.
    pub(crate) width: u32,
    /// A multiple of [`BLOCK`].
    pub(crate) digits: usize,
    /// How many more bits they have than the limbs: from 4, to less than 256.
    pub(crate) excess: usize,
}

impl Radix {
    pub(crate) fn new(limbs: usize, width: u32) -> Self {
        let digits = (64 * limbs + 4).div_ceil(width as usize).next_multiple_of(BLOCK);
        Self { width, digits, excess: digits * width as usize - 64 * limbs }
    }

    /// Sets `digits` to `2^exponent` in each of `lanes` lanes.
    pub(crate) fn power_of_two(self, digits: &mut [u64], lanes: usize, exponent: usize) {
        let width = self.width as usize;
        digits.fill(0);
        digits[exponent / width * lanes..][..lanes].fill(1 << (exponent % width));
    }
}

#[cfg(feature = "alloc")]
impl Radix {
    #[inline(always)]
    pub(crate) fn mask(self) -> u64 {
        (1 << self.width) - 1
    }

    /// In each lane, cuts `limbs·2^shift` into digits. `shift` is 256 at most.
    #[inline(always)]
    pub(crate) fn split<S: Simd>(self, simd: S, digits: &mut [u64], limbs: &[u64], shift: usize) {
        let (digits, limbs) = (S::U64::view_mut(simd, digits), S::U64::view(simd, limbs));
        let (zero, mask) = (S::U64::splat(simd, 0), S::U64::splat(simd, self.mask()));
        for i in 0..digits.len() {
            // Counted from four limbs of zeros below the number.
            let place = i * self.width as usize + 256 - shift;
            let (index, bit) = ((place / 64).wrapping_sub(4), place as u32 % 64);
            let low = *limbs.get(index).unwrap_or(&zero);
            let high = *limbs.get(index.wrapping_add(1)).unwrap_or(&zero);
            digits[i] = (low.shift_right(bit) | high.shift_left(1).shift_left(63 - bit)) & mask;
        }
    }

    /// In each lane, joins digits into limbs, as far as those go.
    #[inline(always)]
    pub(crate) fn join<S: Simd>(self, simd: S, limbs: &mut [u64], digits: &[u64]) {
        let (limbs, digits) = (S::U64::view_mut(simd, limbs), S::U64::view(simd, digits));
        let (mut limb, mut filled, mut index) = (S::U64::splat(simd, 0), 0, 0);
        for &digit in digits {
            limb = limb | digit.shift_left(filled);
            filled += self.width;
            if filled >= 64 && index < limbs.len() {
                (limbs[index], index) = (limb, index + 1);
                limb = digit.shift_right(self.width + 64 - filled);
            }
            filled %= 64;
        }
        if let Some(top) = limbs.get_mut(index) {
            *top = limb;
        }
    }
}
