//! The types that can be sorted, and how the order of each becomes the order of the networks.
//!
//! There is one set of networks for words of 32 bits, and one for words of 64 bits. They sort in the
//! order of [`Order::min_max`]. Flipping the top bit of every word turns a signed order into an
//! unsigned one and back, and flipping all bits reverses either order.

use core::ops::{BitXor, Not};

use tatu_simd_util::Simd;
use tatu_simd_util::order::{AsBits, Order};

/// A number that can be sorted: `i32`, `u32`, `f32`, `i64`, `u64` or `f64`.
///
/// Floats are sorted in the order of [`f32::total_cmp`]: negative NaNs come first, `-0.0` comes before
/// `0.0`, and positive NaNs come last. Every bit of a NaN is kept.
///
/// The trait is sealed. The items of its supertraits are internal, and may change.
pub trait Word: Encoding {}

/// How a type's order is found in its bits.
pub trait Encoding: AsBits<Bits: Bits> {
    /// Flipping these bits turns the type's order into that of the networks.
    const FLIP: Self::Bits;
    /// Whether the words need [`Bits::reverse_negatives`] first.
    const IS_FLOAT: bool;
}

macro_rules! words {
    ($($Number:ty: flip $flip:expr, float $is_float:expr;)+) => {$(
        impl Word for $Number {}

        impl Encoding for $Number {
            const FLIP: Self::Bits = $flip;
            const IS_FLOAT: bool = $is_float;
        }
    )+};
}

words! {
    u32: flip 0, float false;
    i32: flip 1 << 31, float false;
    f32: flip 1 << 31, float true;
    u64: flip 1 << 63, float false;
    i64: flip 0, float false;
    f64: flip 0, float true;
}

/// The words that the networks work on: `u32` or `u64`.
pub trait Bits: Copy + Default + Eq + BitXor<Output = Self> + Not<Output = Self> + 'static {
    /// The widest vector of these words.
    type Vector<S: Simd>: Order<Word = Self, Token = S>;

    /// No bit is set.
    const ZEROS: Self;
    /// Every bit is set.
    const ONES: Self;
    /// The word that the networks put last.
    const LARGEST: Self;

    /// Flips all other bits if the top bit is set. A float has a sign and a magnitude, and this gives
    /// it the order of a signed integer. Doing it twice restores the word.
    fn reverse_negatives(self) -> Self;
}

macro_rules! bits {
    ($Bits:ty, $Vector:ident, largest $largest:expr) => {
        impl Bits for $Bits {
            type Vector<S: Simd> = S::$Vector;

            const ZEROS: Self = 0;
            const ONES: Self = !0;
            const LARGEST: Self = $largest;

            #[inline(always)]
            fn reverse_negatives(self) -> Self {
                self ^ (self.cast_signed() >> (Self::BITS - 1)).cast_unsigned() >> 1
            }
        }
    };
}

bits!(u32, U32, largest u32::MAX);
bits!(u64, U64, largest i64::MAX.cast_unsigned());
