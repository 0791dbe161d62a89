//! Vectors of bytes, on the backends that can shuffle them.
//!
//! A shuffle lets a secret choose a byte within a register, where a table in memory would let it
//! choose an address.

#[cfg(arm_backends)]
mod aarch64;
#[cfg(x86_backends)]
mod avx512;
#[cfg(x86_backends)]
mod x86;

use core::fmt::Debug;
use core::ops::{BitAnd, BitOr, BitXor};

use crate::Backend;
use crate::sealed::Sealed;

/// The entries of a table for [`Bytes::lookup`].
pub const TABLE_LEN: usize = 192;

/// A token whose instruction set shuffles bytes: all but portable and SSE2.
pub trait Shuffle: Copy {
    /// The widest vector of bytes.
    type Bytes: Bytes<Token = Self>;
    /// The token for vectors of at most 32 bytes.
    type Narrow: Shuffle;

    /// For work that cannot fill a longer vector.
    fn narrow(self) -> Self::Narrow;

    /// Calls `work`, which must be `#[inline(always)]`, compiled with this token's features.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;
}

/// A register of 16, 32 or 64 bytes. Every operation takes constant time. Those that end in `u16`
/// see it as little-endian 16-bit words.
///
/// [`ShuffleKernel`] has an example.
pub trait Bytes:
    Sealed
    + Copy
    + Debug
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// The proof that this vector's instructions exist.
    type Token: Copy;
    /// How many bytes the vector holds.
    const LEN: usize;

    /// Reads the first [`LEN`](Self::LEN) bytes, at any alignment. Panics if there are fewer.
    fn load(token: Self::Token, bytes: &[u8]) -> Self;

    /// Writes over the first [`LEN`](Self::LEN) bytes. Panics if there are fewer.
    fn store(self, bytes: &mut [u8]);

    /// Puts `word` in every pair of bytes.
    fn splat_u16(token: Self::Token, word: u16) -> Self;

    /// Puts `byte` everywhere.
    fn splat(token: Self::Token, byte: u8) -> Self;

    /// Puts `bytes` in every 16-byte lane.
    fn splat_lane(token: Self::Token, bytes: &[u8; 16]) -> Self;

    /// Reads each 16-byte lane `stride` bytes after the one before. Panics if they do not all fit.
    fn load_lanes(token: Self::Token, bytes: &[u8], stride: usize) -> Self;

    /// Undoes [`load_lanes`](Self::load_lanes). Where lanes overlap, the later one stays.
    fn store_lanes(self, bytes: &mut [u8], stride: usize);

    /// Like [`zip`](Self::zip), but within each 16-byte lane: the first vector alternates the lanes'
    /// first halves, and the second their second halves.
    fn interleave(self, other: Self) -> [Self; 2];

    /// Replaces each index below 16 with that byte of its own 16-byte lane of `self`, and each
    /// index from 128 up with zero.
    fn shuffle(self, indices: Self) -> Self;

    /// Bit `i` is the top bit of byte `i`.
    fn top_bits(self) -> u64;

    /// Shifts by a constant below 16.
    fn shift_left_u16(self, bits: u32) -> Self;

    /// Shifts by a constant below 16, bringing in zeros.
    fn shift_right_u16(self, bits: u32) -> Self;

    /// Adds, dropping carries.
    fn add_u16(self, other: Self) -> Self;

    /// Subtracts, dropping borrows.
    fn sub_u16(self, other: Self) -> Self;

    /// The unsigned minimum.
    fn min_u16(self, other: Self) -> Self;

    /// The even and the odd bytes of `self` followed by `next`.
    fn unzip(self, next: Self) -> [Self; 2];

    /// Alternates the bytes of `self` and `odd`, undoing [`unzip`](Self::unzip).
    fn zip(self, odd: Self) -> [Self; 2];

    /// Looks each byte up in each table. `entries` is public, and bytes that are not below it
    /// give unspecified results.
    fn lookup<const TABLES: usize>(
        self,
        tables: &[[u8; TABLE_LEN]; TABLES],
        entries: usize,
    ) -> [Self; TABLES];
}

/// A [`Kernel`](crate::Kernel) that needs byte shuffles.
///
/// ```
/// use tatu_simd_util::Backend;
/// use tatu_simd_util::bytes::{Bytes, Shuffle, ShuffleKernel, TABLE_LEN};
///
/// struct Substitute<'a>(&'a mut [u8; 64], [u8; TABLE_LEN]);
///
/// impl ShuffleKernel for Substitute<'_> {
///     type Output = ();
///
///     #[inline(always)]
///     fn run<S: Shuffle>(self, simd: S) {
///         for part in self.0.chunks_exact_mut(S::Bytes::LEN) {
///             S::Bytes::load(simd, part).lookup(&[self.1], TABLE_LEN)[0].store(part);
///         }
///     }
/// }
///
/// let (mut secrets, table) = ([100; 64], std::array::from_fn(|i| !(i as u8)));
/// if Backend::detect().run_shuffles(Substitute(&mut secrets, table)).is_ok() {
///     assert_eq!(secrets, [155; 64]);
/// }
/// ```
pub trait ShuffleKernel {
    /// What the work returns.
    type Output;

    /// Does the work. Mark the implementation `#[inline(always)]`.
    fn run<S: Shuffle>(self, simd: S) -> Self::Output;
}

/// A token whose instruction set multiplies bytes by 8 × 8 bit matrices: AVX-512 with GFNI.
pub trait Affine: Shuffle {
    /// The token for the same vectors without bit matrices.
    type Plain: Shuffle;

    /// For work that needs no bit matrices, and so is compiled once for both tokens.
    fn plain(self) -> Self::Plain;

    /// Puts `bytes` in every group of eight.
    fn splat_group(self, bytes: [u8; 8]) -> Self::Bytes;

    /// Multiplies each byte by the matrix in its own group of eight: bit `7 - i` of the result is
    /// the parity of the byte AND the matrix's byte `i`.
    fn multiply(self, matrices: Self::Bytes, bytes: Self::Bytes) -> Self::Bytes;
}

/// A [`ShuffleKernel`] that has a better way where there are bit matrices.
pub trait AffineKernel: ShuffleKernel {
    /// Does the work. Mark the implementation `#[inline(always)]`.
    fn run_affine<S: Affine>(self, simd: S) -> Self::Output;
}

impl Backend {
    /// Runs `kernel`, with bit matrices if this backend has them, or hands it back if it has no byte
    /// shuffle.
    #[doc(hidden)]
    #[inline]
    pub fn run_affine<K: AffineKernel>(self, kernel: K) -> Result<K::Output, K> {
        self.mark_reached();
        match self {
            #[cfg(x86_backends)]
            Self::Avx512Gfni(token) => Ok(token.vectorize(
                #[inline(always)]
                || kernel.run_affine(token),
            )),
            _ => self.run_plain_shuffles(kernel),
        }
    }

    /// Runs `kernel`, or hands it back if this backend has no byte shuffle.
    #[doc(hidden)]
    #[inline]
    pub fn run_shuffles<K: ShuffleKernel>(self, kernel: K) -> Result<K::Output, K> {
        self.mark_reached();
        match self {
            #[cfg(x86_backends)]
            Self::Avx512Gfni(token) => Ok(enter(token, kernel)),
            _ => self.run_plain_shuffles(kernel),
        }
    }

    #[inline]
    fn run_plain_shuffles<K: ShuffleKernel>(self, kernel: K) -> Result<K::Output, K> {
        self.mark_reached();
        match self {
            Self::Portable => Err(kernel),
            #[cfg(x86_backends)]
            Self::Sse2(_) => Err(kernel),
            #[cfg(x86_backends)]
            Self::Ssse3(token) => Ok(enter(token, kernel)),
            #[cfg(x86_backends)]
            Self::Avx2(token) => Ok(enter(token, kernel)),
            #[cfg(x86_backends)]
            Self::ShaNi(token) => Ok(match crate::x86::Avx2::detect() {
                Some(wider) => enter(wider, kernel),
                None => enter(token.ssse3(), kernel),
            }),
            #[cfg(x86_backends)]
            Self::Avx512(token) => Ok(enter(token, kernel)),
            #[cfg(x86_backends)]
            Self::Avx512Gfni(token) => Ok(enter(token.avx512(), kernel)),
            #[cfg(arm_backends)]
            Self::Neon(token) => Ok(enter(token, kernel)),
            #[cfg(arm_backends)]
            Self::NeonSha2(token) => Ok(enter(token.neon(), kernel)),
            #[cfg(arm_backends)]
            Self::NeonSha3(token) => Ok(enter(token.sha2().neon(), kernel)),
        }
    }
}

/// The bytes from the start of a vector's first lane to the end of its last, or more than any slice has.
#[cfg(any(x86_backends, arm_backends))]
#[inline(always)]
fn span_of_lanes<B: Bytes>(stride: usize) -> usize {
    stride.saturating_mul(B::LEN / 16 - 1).saturating_add(16)
}

#[cfg(any(x86_backends, arm_backends))]
#[inline(never)]
fn enter<S: Shuffle, K: ShuffleKernel>(simd: S, kernel: K) -> K::Output {
    simd.vectorize(
        #[inline(always)]
        || kernel.run(simd),
    )
}
