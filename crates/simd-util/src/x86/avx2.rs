//! 256-bit vectors.

use core::arch::x86_64::*;

use super::Avx2;

simd! {
    Avx2 {
        type U32 = U32x8;
        type U64 = U64x4;
    }
    low_halves(a, b) = U32x8(_mm256_permutevar8x32_epi32(
        _mm256_blend_epi32::<0b1010_1010>(a, _mm256_slli_epi64::<32>(b)),
        _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7),
    ));
    single_keccak(_token) = crate::portable::U64x1, crate::Portable;
    keccak_by(token) = token.1;
}

vector! {
    U32x8(__m256i) = [u32; 8] by Avx2;
    bitwise = _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256;
    splat(word) = _mm256_set1_epi32(word as i32);
    wrapping_add(a, b) = _mm256_add_epi32(a, b);
    and_not(a, b) = _mm256_andnot_si256(b, a);
    shift_left(a; bits) = _mm256_sll_epi32(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm256_srl_epi32(a, _mm_cvtsi32_si128(bits as i32));
}

vector! {
    U64x4(__m256i) = [u64; 4] by Avx2;
    bitwise = _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256;
    splat(word) = _mm256_set1_epi64x(word as i64);
    wrapping_add(a, b) = _mm256_add_epi64(a, b);
    and_not(a, b) = _mm256_andnot_si256(b, a);
    shift_left(a; bits) = _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
}
