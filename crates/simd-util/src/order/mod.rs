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

/// A vector of 32-bit words that can be compared and shuffled in constant time.
///
/// ```
/// use tatu_simd_util::order::Order;
/// use tatu_simd_util::{Portable, Simd, Vector};
///
/// let [a, b] = [u32::MAX, 1].map(|word| <Portable as Simd>::U32::splat(Portable, word));
/// let (min, max) = a.min_max(b);
/// assert_eq!([min.lanes(), max.lanes()], [[1], [u32::MAX]]);
/// ```
pub trait Order: Vector<Word = u32> {
    /// The smaller and the larger word of each lane, as unsigned numbers.
    fn min_max(self, other: Self) -> (Self, Self);

    /// Reverses the order of the lanes.
    fn reverse_lanes(self) -> Self;

    /// Turns `a0 a1 a2 a3` and `b0 b1 b2 b3` into `a0 b0 a1 b1` and `a2 b2 a3 b3`, in every
    /// quad of lanes. Vectors of one lane stay as they are.
    fn interleave_quads(self, other: Self) -> (Self, Self);

    /// Swaps the odd-numbered quads of `self` with the even-numbered quads of `other`. Vectors of
    /// fewer than 8 lanes stay as they are.
    #[inline(always)]
    fn transpose_quads(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    /// Swaps lanes 8 to 15 of `self` with lanes 0 to 7 of `other`. Vectors of fewer than 16 lanes
    /// stay as they are.
    #[inline(always)]
    fn transpose_octets(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    /// Views vectors as their words.
    #[inline(always)]
    fn as_words(vectors: &mut [Self]) -> &mut [u32] {
        let len = vectors.len() * Self::LANES;
        // SAFETY: `Vector` is sealed, and `vector!` asserts that each has the size of its words
        // and at least their alignment. Any bits are valid for both.
        unsafe { core::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), len) }
    }

    /// Fills `rows` from `words[start..]`, `words[start + stride..]` and so on, with one bounds
    /// check. Returns false, and does nothing, unless all are within `words`.
    #[inline(always)]
    #[must_use]
    fn load_rows(rows: &mut [Self], words: &[u32], start: usize, stride: usize) -> bool {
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
    fn store_rows(rows: &[Self], words: &mut [u32], start: usize, stride: usize) -> bool {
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

/// Views signed words as unsigned ones with the same bits.
///
/// ```
/// assert_eq!(tatu_simd_util::order::as_unsigned(&mut [-1, 1]), [u32::MAX, 1]);
/// ```
#[inline(always)]
pub fn as_unsigned(words: &mut [i32]) -> &mut [u32] {
    // SAFETY: the two types have the same layout, and any bits are valid for both.
    unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), words.len()) }
}
