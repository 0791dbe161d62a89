//! The operations of sorting networks on SSE2, AVX2 and AVX-512.

use core::arch::x86_64::*;

use super::Order;
use crate::x86::{avx2, avx512, sse2};

order! {
    sse2::U32x4;
    reverse_lanes(a) = _mm_shuffle_epi32::<0b00_01_10_11>(a);
    // Before SSE4.1 there is only a signed comparison, and no minimum.
    min_max(a, b) = {
        let sign = _mm_set1_epi32(i32::MIN);
        let greater = _mm_cmpgt_epi32(_mm_xor_si128(a, sign), _mm_xor_si128(b, sign));
        let swap = _mm_and_si128(_mm_xor_si128(a, b), greater);
        (_mm_xor_si128(a, swap), _mm_xor_si128(b, swap))
    };
    interleave_in_128(a, b) = (_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
}

order! {
    sse2::U64x2;
    reverse_lanes(a) = _mm_shuffle_epi32::<0b01_00_11_10>(a);
    // SSE2 cannot compare 64 bits. If the signs differ, `b` is the smaller when it is negative.
    // If they agree, `b - a` cannot overflow, and `b` is the smaller when that is negative.
    min_max(a, b) = {
        let differing = _mm_xor_si128(a, b);
        let by_difference = _mm_andnot_si128(differing, _mm_sub_epi64(b, a));
        let signs = _mm_or_si128(_mm_and_si128(differing, b), by_difference);
        let greater = _mm_shuffle_epi32::<0b11_11_01_01>(_mm_srai_epi32::<31>(signs));
        let swap = _mm_and_si128(differing, greater);
        (_mm_xor_si128(a, swap), _mm_xor_si128(b, swap))
    };
    interleave_in_128(a, b) = (_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b));
}

order! {
    avx2::U32x8;
    reverse_lanes(a) = _mm256_permutevar8x32_epi32(a, _mm256_set_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    min_max(a, b) = (_mm256_min_epu32(a, b), _mm256_max_epu32(a, b));
    interleave_in_128(a, b) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    transpose_128(a, b) =
        (_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b));
}

order! {
    avx2::U64x4;
    reverse_lanes(a) = _mm256_permute4x64_epi64::<0b00_01_10_11>(a);
    min_max(a, b) = {
        let greater = _mm256_cmpgt_epi64(a, b);
        (_mm256_blendv_epi8(a, b, greater), _mm256_blendv_epi8(b, a, greater))
    };
    interleave_in_128(a, b) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    transpose_128(a, b) =
        (_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b));
}

order! {
    avx512::U32x16;
    reverse_lanes(a) = _mm512_permutexvar_epi32(
        _mm512_set_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
        a,
    );
    min_max(a, b) = (_mm512_min_epu32(a, b), _mm512_max_epu32(a, b));
    interleave_in_128(a, b) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
    transpose_128(a, b) = (
        _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), b),
        _mm512_permutex2var_epi64(a, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), b),
    );
    transpose_256(a, b) =
        (_mm512_shuffle_i32x4::<0b01_00_01_00>(a, b), _mm512_shuffle_i32x4::<0b11_10_11_10>(a, b));
}

order! {
    avx512::U64x8;
    reverse_lanes(a) = _mm512_permutexvar_epi64(_mm512_set_epi64(0, 1, 2, 3, 4, 5, 6, 7), a);
    min_max(a, b) = (_mm512_min_epi64(a, b), _mm512_max_epi64(a, b));
    interleave_in_128(a, b) = (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
    transpose_128(a, b) = (
        _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), b),
        _mm512_permutex2var_epi64(a, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), b),
    );
    transpose_256(a, b) =
        (_mm512_shuffle_i32x4::<0b01_00_01_00>(a, b), _mm512_shuffle_i32x4::<0b11_10_11_10>(a, b));
}
