//! Digit products on x86, with `pmuludq` at each vector width and with IFMA.

use core::arch::asm;
use core::arch::x86_64::*;

use super::{DigitKernel, Digits, Widening};
use crate::Vector;
use crate::x86::avx512::U64x8;
use crate::x86::{Avx2, Avx512, Ifma, avx2, sse2};

/// The compiler takes the intrinsic for two masks and a 64-bit product. Once it has moved a mask out
/// of a loop, it spends three multiplications on that product; and it reorders long sums until they
/// no longer fit the registers. So these two instructions are assembly.
macro_rules! widening {
    ($Vector:ty, $feature:literal, $Raw:ty, $class:ident) => {
        const _: () = {
            #[target_feature(enable = $feature)]
            #[inline]
            fn add_product(mut sum: $Raw, a: $Raw, b: $Raw) -> $Raw {
                // With no type, the compiler may pick a register of another class.
                let _product: $Raw;
                // SAFETY: the function's feature has the instructions, which work on registers.
                unsafe {
                    asm!(
                        "vpmuludq {product}, {a}, {b}",
                        "vpaddq {sum}, {sum}, {product}",
                        sum = inout($class) sum, a = in($class) a, b = in($class) b,
                        product = out($class) _product,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                sum
            }

            #[target_feature(enable = $feature)]
            #[inline]
            fn product(a: $Raw, b: $Raw) -> $Raw {
                let product;
                // SAFETY: as above.
                unsafe {
                    asm!(
                        "vpmuludq {}, {}, {}",
                        lateout($class) product, in($class) a, in($class) b,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                product
            }

            impl Widening for $Vector {
                intrinsics! {
                    add_product(sum, a, b) = add_product(sum, a, b);
                    product(a, b) = product(a, b);
                }
            }
        };
    };
}

widening!(avx2::U64x4, "avx2", __m256i, ymm_reg);
widening!(U64x8, "avx512f", __m512i, zmm_reg);

impl Widening for sse2::U64x2 {
    intrinsics! { add_product(sum, a, b) = _mm_add_epi64(sum, _mm_mul_epu32(a, b)); }
}

impl Digits for Ifma {
    type Simd = Avx512;
    const IS_SPLIT: bool = true;

    #[inline(always)]
    fn simd(self) -> Avx512 {
        self.avx512()
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        Ifma::vectorize(self, work)
    }

    #[inline(always)]
    fn in_four_lanes(self) -> impl Digits {
        NarrowIfma(self)
    }

    #[inline(always)]
    fn add_low(self, sum: U64x8, a: U64x8, b: U64x8) -> U64x8 {
        // SAFETY: `self` proves the instruction.
        U64x8(unsafe { _mm512_madd52lo_epu64(sum.0, a.0, b.0) })
    }

    #[inline(always)]
    fn add_high(self, sum: U64x8, a: U64x8, b: U64x8) -> U64x8 {
        // SAFETY: `self` proves the instruction.
        U64x8(unsafe { _mm512_madd52hi_epu64(sum.0, a.0, b.0) })
    }

    #[inline(always)]
    fn shift_lanes(self, low: U64x8, high: U64x8) -> U64x8 {
        // SAFETY: `self` proves the instruction.
        U64x8(unsafe { _mm512_alignr_epi64::<1>(high.0, low.0) })
    }
}

/// IFMA on 256-bit vectors.
#[derive(Clone, Copy)]
struct NarrowIfma(Ifma);

impl Digits for NarrowIfma {
    type Simd = Avx2;
    const IS_SPLIT: bool = true;

    #[inline(always)]
    fn simd(self) -> Avx2 {
        self.0.avx512().avx2()
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn add_low(self, sum: avx2::U64x4, a: avx2::U64x4, b: avx2::U64x4) -> avx2::U64x4 {
        // SAFETY: `self` proves the instruction, and AVX-512's forms for shorter vectors.
        avx2::U64x4(unsafe { _mm256_madd52lo_epu64(sum.0, a.0, b.0) })
    }

    #[inline(always)]
    fn add_high(self, sum: avx2::U64x4, a: avx2::U64x4, b: avx2::U64x4) -> avx2::U64x4 {
        // SAFETY: as in `add_low`.
        avx2::U64x4(unsafe { _mm256_madd52hi_epu64(sum.0, a.0, b.0) })
    }

    #[inline(always)]
    fn settled(self, sum: avx2::U64x4) -> avx2::U64x4 {
        #[target_feature(enable = "avx2")]
        #[inline]
        fn hide(mut sum: __m256i) -> __m256i {
            // SAFETY: the template is a comment.
            unsafe {
                asm!("/* {} */", inout(ymm_reg) sum, options(pure, nomem, nostack, preserves_flags));
            }
            sum
        }
        // SAFETY: the vector proves AVX2.
        avx2::U64x4(unsafe { hide(sum.0) })
    }

    #[inline(always)]
    fn pick_lanes(self, vector: avx2::U64x4, sources: avx2::U64x4) -> avx2::U64x4 {
        // SAFETY: as in `add_low`.
        avx2::U64x4(unsafe { _mm256_permutexvar_epi64(sources.0, vector.0) })
    }

    /// This is assembly, since the compiler would join two shifts of one vector into a slow product.
    #[inline(always)]
    fn shift_each_left(self, vector: avx2::U64x4, counts: avx2::U64x4) -> avx2::U64x4 {
        #[target_feature(enable = "avx2")]
        #[inline]
        fn shift(vector: __m256i, counts: __m256i) -> __m256i {
            let shifted;
            // SAFETY: the function's feature has the instruction, which works on registers.
            unsafe {
                asm!(
                    "vpsllvq {}, {}, {}",
                    lateout(ymm_reg) shifted, in(ymm_reg) vector, in(ymm_reg) counts,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            shifted
        }
        // The counts are constants. If each keeps or clears its lane, the compiler can do better with a mask.
        let words = counts.lanes();
        if (words[0] | words[1] | words[2] | words[3]).is_multiple_of(64) {
            let ones = avx2::U64x4::splat(self.simd(), u64::MAX);
            return vector & counts.shift_right(6).wrapping_add(ones);
        }
        // SAFETY: the vectors prove AVX2.
        avx2::U64x4(unsafe { shift(vector.0, counts.0) })
    }
}

#[inline(never)]
pub(super) fn enter<K: DigitKernel>(ifma: Ifma, kernel: K) -> K::Output {
    ifma.vectorize(
        #[inline(always)]
        || kernel.run(ifma),
    )
}
