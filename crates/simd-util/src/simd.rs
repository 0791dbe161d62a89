//! The traits that let one kernel serve every instruction set.

use core::fmt::Debug;

use crate::Vector;
use crate::sealed::Sealed;

/// A token that proves an instruction set, and names its vectors.
///
/// The [crate's front page](crate) has an example.
pub trait Simd: Sealed + Copy + Debug + Send + Sync + 'static {
    /// The widest vector of 32-bit words.
    type U32: Vector<Word = u32, Token = Self> + crate::order::Order;
    /// The widest vector of 64-bit words.
    type U64: Vector<Word = u64, Token = Self> + crate::digits::Widening + crate::order::Order;

    /// Calls `work`, which must be `#[inline(always)]`, compiled with this token's features.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;

    /// The low 32 bits of each word of the first vector, and then of the second, as far as they
    /// fit: the portable vector takes the first alone.
    fn low_halves(self, vectors: [Self::U64; 2]) -> Self::U32;

    /// Applies Keccak-f\[1600\] to one state, in the way that is fastest with this token.
    fn keccak_f_single(self, state: &mut [u64; 25]);

    /// Applies Keccak-f\[1600\] in every lane: `state[x + 5 * y]` holds word (x, y) of each.
    fn keccak_f(self, state: &mut [Self::U64; 25]);

    /// Compresses one SHA-256 block in every lane: each vector holds the same word of all lanes.
    fn sha256_compress(self, state: &mut [Self::U32; 8], block: &[[Self::U32; 8]; 2]);

    /// Compresses one SHA-512 block in every lane: each vector holds the same word of all lanes.
    fn sha512_compress(self, state: &mut [Self::U64; 8], block: &[[Self::U64; 8]; 2]);
}

/// Work that is generic over the instruction set: what a generic closure would be.
///
/// The [crate's front page](crate) has an example.
pub trait Kernel {
    /// What the work returns.
    type Output;

    /// Does the work. Mark the implementation `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}
