//! 128-bit vectors.

use core::arch::x86_64::*;

use super::Sse2;

simd! {
    Sse2 {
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
    U32x4(__m128i) = [u32; 4] by Sse2;
    bitwise = _mm_and_si128, _mm_or_si128, _mm_xor_si128;
    splat(word) = _mm_set1_epi32(word as i32);
    wrapping_add(a, b) = _mm_add_epi32(a, b);
    and_not(a, b) = _mm_andnot_si128(b, a);
    shift_left(a; bits) = _mm_sll_epi32(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm_srl_epi32(a, _mm_cvtsi32_si128(bits as i32));
}

vector! {
    U64x2(__m128i) = [u64; 2] by Sse2;
    bitwise = _mm_and_si128, _mm_or_si128, _mm_xor_si128;
    splat(word) = _mm_set1_epi64x(word as i64);
    wrapping_add(a, b) = _mm_add_epi64(a, b);
    and_not(a, b) = _mm_andnot_si128(b, a);
    shift_left(a; bits) = _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
}
