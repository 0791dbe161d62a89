//! Byte vectors on SSSE3 and AVX2.

use core::arch::x86_64::*;

use crate::x86::{Avx2, Ssse3};

// `pshufb` looks at an index's low four bits, and gives zero if its top bit is set. XOR with the
// start of a 16-byte part leaves that part's indices below 16, and a saturating sum with this
// sets the top bit of all others.
pub(super) const OUTSIDE_PART: i8 = 0x70;

bytes! {
    Bytes16(__m128i) by Ssse3;
    narrow(token) -> Ssse3 = token;
    bitwise = _mm_and_si128, _mm_or_si128, _mm_xor_si128;
    splat(byte) = _mm_set1_epi8(byte as i8);
    splat_u16(word) = _mm_set1_epi16(word as i16);
    splat_lane(lane) = _mm_loadu_si128(lane.cast());
    load_lanes(lanes) = _mm_loadu_si128(lanes[0].cast());
    interleave(a, b) = [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)];
    top_bits(a) = (_mm_movemask_epi8(a) as u16).into();
    unzip(a, b) = {
        let low = _mm_set1_epi16(0xff);
        [
            _mm_packus_epi16(_mm_and_si128(a, low), _mm_and_si128(b, low)),
            _mm_packus_epi16(_mm_srli_epi16::<8>(a), _mm_srli_epi16::<8>(b)),
        ]
    };
    zip(even, odd) = [_mm_unpacklo_epi8(even, odd), _mm_unpackhi_epi8(even, odd)];
    lookup(indices, table, part of 16, found) = {
        let within = _mm_xor_si128(indices, _mm_set1_epi8((16 * part) as i8));
        let within = _mm_adds_epu8(within, _mm_set1_epi8(OUTSIDE_PART));
        _mm_or_si128(found, _mm_shuffle_epi8(_mm_loadu_si128(table.cast()), within))
    };
    shuffle(a, indices) = _mm_shuffle_epi8(a, indices);
    shift_left_u16(a; bits) = _mm_sll_epi16(a, _mm_cvtsi32_si128(bits as i32));
    shift_right_u16(a; bits) = _mm_srl_epi16(a, _mm_cvtsi32_si128(bits as i32));
    add_u16(a, b) = _mm_add_epi16(a, b);
    sub_u16(a, b) = _mm_sub_epi16(a, b);
    min_u16(a, b) = _mm_sub_epi16(a, _mm_subs_epu16(a, b));
}

// Packing and unpacking work within each half. Exchanging whole halves makes up for that, and on
// Zen 3 costs less than a permutation of quarters.
const LOW_HALVES: i32 = 0x20;
const HIGH_HALVES: i32 = 0x31;

bytes! {
    Bytes32(__m256i) by Avx2;
    narrow(token) -> Avx2 = token;
    bitwise = _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256;
    splat(byte) = _mm256_set1_epi8(byte as i8);
    splat_u16(word) = _mm256_set1_epi16(word as i16);
    splat_lane(lane) = _mm256_broadcastsi128_si256(_mm_loadu_si128(lane.cast()));
    load_lanes(lanes) = _mm256_loadu2_m128i(lanes[1].cast(), lanes[0].cast());
    interleave(a, b) = [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)];
    top_bits(a) = (_mm256_movemask_epi8(a) as u32).into();
    unzip(a, b) = {
        let (a, b) = (
            _mm256_permute2x128_si256::<LOW_HALVES>(a, b),
            _mm256_permute2x128_si256::<HIGH_HALVES>(a, b),
        );
        let low = _mm256_set1_epi16(0xff);
        [
            _mm256_packus_epi16(_mm256_and_si256(a, low), _mm256_and_si256(b, low)),
            _mm256_packus_epi16(_mm256_srli_epi16::<8>(a), _mm256_srli_epi16::<8>(b)),
        ]
    };
    zip(even, odd) = {
        let (a, b) = (_mm256_unpacklo_epi8(even, odd), _mm256_unpackhi_epi8(even, odd));
        [_mm256_permute2x128_si256::<LOW_HALVES>(a, b), _mm256_permute2x128_si256::<HIGH_HALVES>(a, b)]
    };
    lookup(indices, table, part of 16, found) = {
        let within = _mm256_xor_si256(indices, _mm256_set1_epi8((16 * part) as i8));
        let within = _mm256_adds_epu8(within, _mm256_set1_epi8(OUTSIDE_PART));
        let table = _mm256_broadcastsi128_si256(_mm_loadu_si128(table.cast()));
        _mm256_or_si256(found, _mm256_shuffle_epi8(table, within))
    };
    shuffle(a, indices) = _mm256_shuffle_epi8(a, indices);
    shift_left_u16(a; bits) = _mm256_sll_epi16(a, _mm_cvtsi32_si128(bits as i32));
    shift_right_u16(a; bits) = _mm256_srl_epi16(a, _mm_cvtsi32_si128(bits as i32));
    add_u16(a, b) = _mm256_add_epi16(a, b);
    sub_u16(a, b) = _mm256_sub_epi16(a, b);
    min_u16(a, b) = _mm256_min_epu16(a, b);
}
