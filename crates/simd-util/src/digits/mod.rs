//! Multiplying the digits of long numbers in the 64-bit lanes of a vector.
//!
//! Every backend can multiply 32-bit words into 64-bit products ([`Widening`]). AVX-512's IFMA
//! multiplies 52-bit digits, and gives either half of the product. A [`DigitKernel`] is written once
//! and runs on both.

mod model;
#[cfg(arm_backends)]
mod neon;
#[cfg(x86_backends)]
mod x86;

pub use model::OnIfmaModel;

use crate::ct::barrier;
use crate::portable::U64x1;
use crate::{Backend, Simd, Vector};

/// A vector of 64-bit words that multiplies their low halves, in constant time.
///
/// ```
/// use tatu_simd_util::digits::Widening;
/// use tatu_simd_util::{Portable, Simd, Vector};
///
/// let [sum, a, b] = [1, 1 << 32 | 2, 3].map(|word| <Portable as Simd>::U64::splat(Portable, word));
/// assert_eq!(sum.add_product(a, b).lanes(), [7]);
/// ```
pub trait Widening: Vector<Word = u64> {
    /// Adds the product of the low 32 bits of `a` and of `b`, dropping carries.
    fn add_product(self, a: Self, b: Self) -> Self;

    /// The product of the low 32 bits of `self` and of `other`.
    #[inline(always)]
    fn product(self, other: Self) -> Self {
        let zero = self.shift_right(32).shift_right(32);
        zero.add_product(self, other)
    }

    /// Views words as vectors. Panics unless they are aligned, and fill whole vectors.
    #[inline(always)]
    fn view(_: Self::Token, words: &[u64]) -> &[Self] {
        let start = words.as_ptr().cast::<Self>();
        assert!(start.is_aligned() && words.len().is_multiple_of(Self::LANES));
        // SAFETY: `Vector` is sealed, and `vector!` asserts that each has the size of its words. Any
        // bits are a vector, and the token proves its instructions.
        unsafe { core::slice::from_raw_parts(start, words.len() / Self::LANES) }
    }

    /// [`view`](Self::view), for writing.
    #[inline(always)]
    fn view_mut(token: Self::Token, words: &mut [u64]) -> &mut [Self] {
        let len = Self::view(token, words).len();
        // SAFETY: as in `view`, which has made its checks, and any vectors are words.
        unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), len) }
    }
}

impl Widening for U64x1 {
    // The barrier keeps a product by a secret bit from becoming a branch.
    intrinsics! {
        add_product(sum, a, b) = sum.wrapping_add(u64::from(barrier(a) as u32) * u64::from(b as u32));
    }
}

/// The vector in which `D` multiplies.
pub type Lanes<D> = <<D as Digits>::Simd as Simd>::U64;

/// A token for one way to multiply digits.
pub trait Digits: Copy {
    /// The token of its vectors.
    type Simd: Simd;
    /// Whether factors have 52 bits, and their product is split into two halves of 52. If not, they
    /// have 32, and the low part is the whole product.
    const IS_SPLIT: bool;

    /// The token of its vectors.
    fn simd(self) -> Self::Simd;

    /// Calls `work`, which must be `#[inline(always)]`, compiled with this multiplier's instructions.
    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        self.simd().vectorize(work)
    }

    /// IFMA on vectors of four lanes, which some CPUs multiply twice as often as those of eight.
    /// Any other multiplier stays as it is.
    #[inline(always)]
    fn in_four_lanes(self) -> impl Digits {
        self
    }

    /// Adds the low part of `a * b` to `sum`. Bits beyond a factor's width are ignored.
    fn add_low(self, sum: Lanes<Self>, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self>;

    /// Adds the high part of `a * b` to `sum`.
    fn add_high(self, sum: Lanes<Self>, a: Lanes<Self>, b: Lanes<Self>) -> Lanes<Self>;

    /// Drops the first lane of `low`, moves the rest down, and ends with the first lane of `high`.
    #[inline(always)]
    fn shift_lanes(self, mut low: Lanes<Self>, high: Lanes<Self>) -> Lanes<Self> {
        low.lanes_mut()[0] = high.lanes()[0];
        low.lanes_mut().rotate_left(1);
        low
    }

    /// Returns `sum`. It may keep the compiler from mixing the terms of `sum` with those that are added
    /// later. A carry that arrives late then waits for only one addition.
    #[inline(always)]
    fn settled(self, sum: Lanes<Self>) -> Lanes<Self> {
        sum
    }

    /// Gives each lane the lane of `vector` whose number it has in `sources`, which are public.
    #[inline(always)]
    fn pick_lanes(self, vector: Lanes<Self>, mut sources: Lanes<Self>) -> Lanes<Self> {
        sources.lanes_mut().iter_mut().for_each(|lane| *lane = vector.lanes()[*lane as usize]);
        sources
    }

    /// Shifts each lane by its own count, which is public and at most 64. That count gives zero.
    // Inlined in the model of IFMA, this becomes a form of `vmovq` that valgrind 3.19 cannot run.
    #[inline(never)]
    fn shift_each_left(self, mut vector: Lanes<Self>, counts: Lanes<Self>) -> Lanes<Self> {
        for (lane, &count) in vector.lanes_mut().iter_mut().zip(counts.lanes()) {
            *lane = lane.unbounded_shl(count as u32);
        }
        vector
    }
}

/// The [`Digits`] of [`Widening`] vectors.
#[derive(Clone, Copy, Debug)]
pub struct Whole<S>(pub S);

impl<S: Simd> Digits for Whole<S> {
    type Simd = S;
    const IS_SPLIT: bool = false;

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn add_low(self, sum: S::U64, a: S::U64, b: S::U64) -> S::U64 {
        sum.add_product(a, b)
    }

    #[inline(always)]
    fn add_high(self, sum: S::U64, _: S::U64, _: S::U64) -> S::U64 {
        sum
    }
}

/// Work that is generic over the way to multiply digits.
///
/// ```
/// use tatu_simd_util::digits::{DigitKernel, Digits, Lanes};
/// use tatu_simd_util::{Backend, Vector};
///
/// struct SixBySeven;
///
/// impl DigitKernel for SixBySeven {
///     type Output = u64;
///
///     #[inline(always)]
///     fn run<D: Digits>(self, digits: D) -> u64 {
///         let [sum, a, b] = [0, 6, 7].map(|word| Lanes::<D>::splat(digits.simd(), word));
///         digits.add_low(sum, a, b).lanes()[0]
///     }
/// }
///
/// assert!(matches!(Backend::detect().run_digits(SixBySeven), None | Some(42)));
/// ```
pub trait DigitKernel {
    /// What the work returns.
    type Output;

    /// Does the work. Mark the implementation `#[inline(always)]`.
    fn run<D: Digits>(self, digits: D) -> Self::Output;
}

impl Backend {
    /// Runs `kernel` with this backend's best multiplier of digits. Returns `None` where the vectors
    /// multiply fewer bits than the scalar instructions: on `portable`, `sse2` and `ssse3`.
    #[doc(hidden)]
    #[inline]
    pub fn run_digits<K: DigitKernel>(self, kernel: K) -> Option<K::Output> {
        match self {
            #[cfg(all(x86_backends, tatu_valgrind))]
            Self::Avx2(token) if crate::valgrind::send(crate::valgrind::Request::ModelsIfma) => {
                Some(crate::backend::enter(token, OnIfmaModel(kernel)))
            }
            #[cfg(x86_backends)]
            Self::Avx2(token) => Some(enter(token, kernel)),
            #[cfg(x86_backends)]
            Self::ShaNi(_) => crate::x86::Avx2::detect().map(|token| enter(token, kernel)),
            #[cfg(x86_backends)]
            Self::Avx512(token) => Some(enter(token, kernel)),
            #[cfg(x86_backends)]
            Self::Avx512Gfni(token) => Some(match crate::x86::Ifma::detect() {
                Some(ifma) => x86::enter(ifma, kernel),
                None => enter(token.avx512(), kernel),
            }),
            #[cfg(arm_backends)]
            Self::Neon(_) | Self::NeonSha2(_) | Self::NeonSha3(_) => {
                crate::aarch64::Neon::detect().map(|token| enter(token, kernel))
            }
            _ => {
                drop(kernel);
                None
            }
        }
    }
}

#[cfg(any(x86_backends, arm_backends))]
#[inline(never)]
fn enter<S: Simd, K: DigitKernel>(simd: S, kernel: K) -> K::Output {
    simd.vectorize(
        #[inline(always)]
        || kernel.run(Whole(simd)),
    )
}
