//! The operations that every vector has.

use core::fmt::Debug;
use core::ops::{BitAnd, BitOr, BitXor};

use crate::sealed::Sealed;

/// A register of [`LANES`](Self::LANES) unsigned words. Every operation takes constant time.
///
/// Shift and rotation counts are below the word's width. Pass constants, which the compiler turns
/// into immediates.
///
/// ```
/// use tatu_simd_util::{Portable, Simd, Vector};
///
/// let ones = <Portable as Simd>::U32::splat(Portable, 1);
/// assert_eq!(ones.wrapping_add(ones).shift_left(3).lanes(), [16]);
/// ```
pub trait Vector:
    Sealed
    + Copy
    + Debug
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// The integer in each lane.
    type Word: Copy + 'static;
    /// The proof that this vector's instructions exist.
    type Token: Copy + Debug + Send + Sync;
    /// How many words the vector holds.
    const LANES: usize;

    /// Puts `word` in every lane.
    fn splat(token: Self::Token, word: Self::Word) -> Self;

    /// Reads the first [`LANES`](Self::LANES) words, at any alignment. Panics if there are fewer.
    fn load(token: Self::Token, words: &[Self::Word]) -> Self;

    /// Views the lanes as memory.
    fn lanes(&self) -> &[Self::Word];

    /// Views the lanes as memory that can be changed.
    fn lanes_mut(&mut self) -> &mut [Self::Word];

    /// Adds lane by lane, dropping carries.
    fn wrapping_add(self, other: Self) -> Self;

    /// The same value. Where it pays, the optimiser cannot regroup a sum across this.
    #[doc(hidden)]
    #[inline(always)]
    fn pinned(self) -> Self {
        self
    }

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// Shifts each lane towards its top bit.
    fn shift_left(self, bits: u32) -> Self;

    /// Shifts each lane towards its bottom bit, bringing in zeros.
    fn shift_right(self, bits: u32) -> Self;

    /// Writes over the first [`LANES`](Self::LANES) words. Panics if there are fewer.
    #[inline(always)]
    fn store(self, words: &mut [Self::Word]) {
        words[..Self::LANES].copy_from_slice(self.lanes());
    }

    /// Rotates each lane towards its bottom bit, by at least one bit.
    #[inline(always)]
    fn rotate_right(self, bits: u32) -> Self {
        self.shift_right(bits) | self.shift_left(8 * size_of::<Self::Word>() as u32 - bits)
    }

    /// `self ^ b ^ c`.
    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        self ^ b ^ c
    }

    /// `self ^ (!b & c)`: Keccak's χ.
    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        self ^ c.and_not(b)
    }

    /// Takes each bit from `if_set` where `self` has a one, and from `if_clear` elsewhere.
    #[inline(always)]
    fn choose(self, if_set: Self, if_clear: Self) -> Self {
        ((if_set ^ if_clear) & self) ^ if_clear
    }

    /// Takes for each bit the value that at least two of the three have.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        (self ^ b).choose(c, b)
    }

    /// `self ^ other.rotate_left(1)`: the heart of Keccak's θ.
    #[inline(always)]
    fn xor_rotated_left_1(self, other: Self) -> Self {
        self ^ other.rotate_right(8 * size_of::<Self::Word>() as u32 - 1)
    }

    /// `(self ^ other).rotate_right(BITS)`: the end of Keccak's θ, and its ρ.
    #[inline(always)]
    fn xor_then_rotate_right<const BITS: i32>(self, other: Self) -> Self {
        (self ^ other).rotate_right(BITS as u32)
    }
}
