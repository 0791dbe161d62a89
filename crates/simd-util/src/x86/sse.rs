//! 128-bit vectors, for SSE2 and SSSE3.

use core::arch::x86_64::*;

macro_rules! vectors {
    ($Token:ident) => {
        use super::*;
        use crate::x86::$Token;

        simd! {
            $Token {
                type U32 = U32x4;
                type U64 = U64x2;
            }
            low_halves(a, b) = U32x4(_mm_unpacklo_epi64(
                _mm_shuffle_epi32::<0b1000>(a),
                _mm_shuffle_epi32::<0b1000>(b),
            ));
            single_keccak(_token) = crate::portable::U64x1, crate::Portable;
        }

        vector! {
            U32x4(__m128i) = [u32; 4] by $Token;
            bitwise = _mm_and_si128, _mm_or_si128, _mm_xor_si128;
            splat(word) = _mm_set1_epi32(word as i32);
            wrapping_add(a, b) = _mm_add_epi32(a, b);
            and_not(a, b) = _mm_andnot_si128(b, a);
            shift_left(a; bits) = _mm_sll_epi32(a, _mm_cvtsi32_si128(bits as i32));
            shift_right(a; bits) = _mm_srl_epi32(a, _mm_cvtsi32_si128(bits as i32));
        }

        vector! {
            U64x2(__m128i) = [u64; 2] by $Token;
            bitwise = _mm_and_si128, _mm_or_si128, _mm_xor_si128;
            splat(word) = _mm_set1_epi64x(word as i64);
            wrapping_add(a, b) = _mm_add_epi64(a, b);
            and_not(a, b) = _mm_andnot_si128(b, a);
            shift_left(a; bits) = _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
            shift_right(a; bits) = _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
        }
    };
}

pub(crate) mod sse2 {
    vectors!(Sse2);
}

pub(crate) mod ssse3 {
    vectors!(Ssse3);
}
