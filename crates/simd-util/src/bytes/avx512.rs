//! Byte vectors on AVX-512, without and with its byte permutations.

use core::arch::x86_64::*;

use super::x86::OUTSIDE_PART;
use crate::x86::{Avx2, Avx512, Avx512Gfni};

/// Adds what both kinds share to the operations that cross lanes.
macro_rules! wide_bytes {
    (
        $Bytes:ident by $Token:ty;
        narrow($token:ident) = $narrow:expr;
        $($across_lanes:tt)+
    ) => {
        bytes! {
            $Bytes(__m512i) by $Token;
            narrow($token) -> Avx2 = $narrow;
            bitwise = _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512;
            splat(byte) = _mm512_set1_epi8(byte as i8);
            splat_u16(word) = _mm512_set1_epi16(word as i16);
            splat_lane(lane) = _mm512_broadcast_i32x4(_mm_loadu_si128(lane.cast()));
            load_lanes(lanes) = {
                let low = _mm512_castsi256_si512(_mm256_loadu2_m128i(lanes[1].cast(), lanes[0].cast()));
                let three = _mm512_inserti32x4::<2>(low, _mm_loadu_si128(lanes[2].cast()));
                _mm512_inserti32x4::<3>(three, _mm_loadu_si128(lanes[3].cast()))
            };
            interleave(a, b) = [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)];
            top_bits(a) = _mm512_movepi8_mask(a);
            $($across_lanes)+
            shuffle(a, indices) = _mm512_shuffle_epi8(a, indices);
            shift_left_u16(a; bits) = _mm512_sll_epi16(a, _mm_cvtsi32_si128(bits as i32));
            shift_right_u16(a; bits) = _mm512_srl_epi16(a, _mm_cvtsi32_si128(bits as i32));
            add_u16(a, b) = _mm512_add_epi16(a, b);
            sub_u16(a, b) = _mm512_sub_epi16(a, b);
            min_u16(a, b) = _mm512_min_epu16(a, b);
        }
    };
}

// Packing and unpacking work within each lane, and a permutation of words makes up for that.
wide_bytes! {
    Bytes64 by Avx512;
    narrow(token) = token.avx2();
    unzip(a, b) = {
        let (low, order) = (_mm512_set1_epi16(0xff), _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7));
        let even = _mm512_packus_epi16(_mm512_and_si512(a, low), _mm512_and_si512(b, low));
        let odd = _mm512_packus_epi16(_mm512_srli_epi16::<8>(a), _mm512_srli_epi16::<8>(b));
        [_mm512_permutexvar_epi64(order, even), _mm512_permutexvar_epi64(order, odd)]
    };
    zip(even, odd) = {
        let order = _mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7);
        let (a, b) = (_mm512_permutexvar_epi64(order, even), _mm512_permutexvar_epi64(order, odd));
        [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
    };
    lookup(indices, table, part of 16, found) = {
        let within = _mm512_xor_si512(indices, _mm512_set1_epi8((16 * part) as i8));
        let within = _mm512_adds_epu8(within, _mm512_set1_epi8(OUTSIDE_PART));
        let table = _mm512_broadcast_i32x4(_mm_loadu_si128(table.cast()));
        _mm512_or_si512(found, _mm512_shuffle_epi8(table, within))
    };
}

/// The indices `first + i / 2 * pair_step + i % 2 * odd_step`, for a two-register permutation.
const fn pattern(first: u8, pair_step: u8, odd_step: u8) -> __m512i {
    let mut indices = [0u8; 64];
    let mut i = 0;
    while i < 64 {
        indices[i as usize] = first + i / 2 * pair_step + i % 2 * odd_step;
        i += 1;
    }
    // SAFETY: any 64 bytes are a register.
    unsafe { core::mem::transmute(indices) }
}

wide_bytes! {
    GfniBytes by Avx512Gfni;
    narrow(token) = token.avx512().avx2();
    unzip(a, b) = [
        _mm512_permutex2var_epi8(a, const { pattern(0, 4, 2) }, b),
        _mm512_permutex2var_epi8(a, const { pattern(1, 4, 2) }, b),
    ];
    zip(even, odd) = [
        _mm512_permutex2var_epi8(even, const { pattern(0, 1, 64) }, odd),
        _mm512_permutex2var_epi8(even, const { pattern(32, 1, 64) }, odd),
    ];
    lookup(indices, table, part of 64, found) = {
        // Later parts overwrite what earlier ones found for their indices.
        let reached = _mm512_cmpge_epu8_mask(indices, _mm512_set1_epi8((64 * part) as i8));
        _mm512_mask_permutexvar_epi8(found, reached, indices, _mm512_loadu_si512(table.cast()))
    };
}

impl super::Affine for Avx512Gfni {
    type Plain = Avx512;

    #[inline(always)]
    fn plain(self) -> Avx512 {
        self.avx512()
    }

    #[inline(always)]
    fn splat_group(self, bytes: [u8; 8]) -> GfniBytes {
        // SAFETY: `self` proves the instructions.
        GfniBytes(unsafe { _mm512_set1_epi64(i64::from_le_bytes(bytes)) })
    }

    #[inline(always)]
    fn multiply(self, matrices: GfniBytes, bytes: GfniBytes) -> GfniBytes {
        // SAFETY: `self` proves the instructions.
        GfniBytes(unsafe { _mm512_gf2p8affine_epi64_epi8::<0>(bytes.0, matrices.0) })
    }
}
