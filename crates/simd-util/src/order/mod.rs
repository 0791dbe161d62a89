//! The operations that sorting networks are made of: comparisons, shuffles, and strided loads and
//! stores of vectors.

/// Implements [`Order`] from intrinsics, under the rules of `intrinsics!`.
#[cfg(any(x86_backends, arm_backends))]
macro_rules! order {
    (
        $Vector:ty;
        reverse_lanes($only:ident) = $reversed:expr;
        $($name:ident($a:ident, $b:ident) = $pair:expr;)+
    ) => {
        impl Order for $Vector {
            intrinsics! { reverse_lanes($only) = $reversed; }

            $(#[inline(always)]
            fn $name(self, other: Self) -> (Self, Self) {
                let ($a, $b) = (self.0, other.0);
                // SAFETY: a vector is made only from a token that proves its instructions.
                let (first, second) = unsafe { $pair };
                (Self(first), Self(second))
            })+
        }
    };
}

#[cfg(arm_backends)]
mod neon;
mod portable;
#[cfg(x86_backends)]
mod x86;

use crate::Vector;

/// A vector whose words can be compared and shuffled in constant time.
///
/// ```
/// use tatu_simd_util::order::Order;
/// use tatu_simd_util::{Portable, Simd, Vector};
///
/// let [a, b] = [u32::MAX, 1].map(|word| <Portable as Simd>::U32::splat(Portable, word));
/// let (min, max) = a.min_max(b);
/// assert_eq!([min.lanes(), max.lanes()], [[1], [u32::MAX]]);
/// ```
pub trait Order: Vector {
    /// The smaller and the larger word of each lane. Words of 32 bits are compared as unsigned
    /// numbers. Words of 64 bits are compared as **signed** numbers, which is all that AVX2 can do.
    fn min_max(self, other: Self) -> (Self, Self);

    /// Reverses the order of the lanes.
    fn reverse_lanes(self) -> Self;

    /// Interleaves the words within every 128 bits. So `a0 a1 a2 a3` and `b0 b1 b2 b3` become
    /// `a0 b0 a1 b1` and `a2 b2 a3 b3`, and words of 64 bits become `a0 b0` and `a1 b1`. Vectors of
    /// one lane stay as they are.
    fn interleave_in_128(self, other: Self) -> (Self, Self);

    /// Swaps the odd-numbered 128-bit parts of `self` with the even-numbered parts of `other`.
    /// Vectors of fewer than 256 bits stay as they are.
    #[inline(always)]
    fn transpose_128(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    /// Swaps the upper 256 bits of `self` with the lower 256 bits of `other`. Vectors of fewer than
    /// 512 bits stay as they are.
    #[inline(always)]
    fn transpose_256(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    /// Views vectors as their words.
    #[inline(always)]
    fn as_words(vectors: &mut [Self]) -> &mut [Self::Word] {
        let len = vectors.len() * Self::LANES;
        // SAFETY: `Vector` is sealed, and `vector!` asserts that each has the size of its words
        // and at least their alignment. Any bits are valid for both.
        unsafe { core::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), len) }
    }

    /// Fills `rows` from `words[start..]`, `words[start + stride..]` and so on, with one bounds
    /// check. Returns false, and does nothing, unless all are within `words`.
    #[inline(always)]
    #[must_use]
    fn load_rows(rows: &mut [Self], words: &[Self::Word], start: usize, stride: usize) -> bool {
        let fits = rows_fit::<Self>(rows.len(), words.len(), start, stride);
        if fits {
            for i in 0..rows.len() {
                // SAFETY: the last row is in bounds, so all are. Any bits are a vector, and the
                // one that is replaced proves the instructions.
                rows[i] = unsafe {
                    words.as_ptr().add(start + i * stride).cast::<Self>().read_unaligned()
                };
            }
        }
        fits
    }

    /// The inverse of [`load_rows`](Self::load_rows), with the same check.
    #[inline(always)]
    #[must_use]
    fn store_rows(rows: &[Self], words: &mut [Self::Word], start: usize, stride: usize) -> bool {
        let fits = rows_fit::<Self>(rows.len(), words.len(), start, stride);
        if fits {
            for i in 0..rows.len() {
                // SAFETY: the last row is in bounds, so all are, and any bits are words.
                unsafe {
                    let place = words.as_mut_ptr().add(start + i * stride);
                    place.cast::<Self>().write_unaligned(rows[i]);
                }
            }
        }
        fits
    }
}

#[inline(always)]
fn rows_fit<V: Vector>(rows: usize, words: usize, start: usize, stride: usize) -> bool {
    // Only the last comparison depends on `start`, so a loop hoists the rest.
    let extent = rows.saturating_sub(1).saturating_mul(stride).saturating_add(V::LANES - 1);
    start < words.saturating_sub(extent)
}

/// A number whose bits can be viewed as an unsigned integer.
///
/// ```
/// use tatu_simd_util::order::AsBits;
///
/// assert_eq!(i32::as_bits(&mut [-1, 1]), [u32::MAX, 1]);
/// assert_eq!(f64::as_bits(&mut [-0.0]), [1 << 63]);
/// ```
pub trait AsBits: Sized {
    /// The unsigned integer of the same size.
    type Bits;

    /// Views the numbers as their bits.
    fn as_bits(numbers: &mut [Self]) -> &mut [Self::Bits];
}

macro_rules! as_bits {
    ($Bits:ty: $($Number:ty),+) => {$(
        impl AsBits for $Number {
            type Bits = $Bits;

            #[inline(always)]
            fn as_bits(numbers: &mut [Self]) -> &mut [$Bits] {
                const { assert!(size_of::<Self>() == size_of::<$Bits>()) };
                const { assert!(align_of::<Self>() == align_of::<$Bits>()) };
                // SAFETY: the two types have the same layout, and any bits are valid for both.
                unsafe { core::slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), numbers.len()) }
            }
        }
    )+};
}

as_bits!(u32: u32, i32, f32);
as_bits!(u64: u64, i64, f64);
