//! 512-bit vectors.

use core::arch::asm;
use core::arch::x86_64::*;

use super::{Avx512, avx2};

// Truth tables for `vpternlog`: a formula applied to these three columns gives its immediate.
const A: i32 = 0xf0;
const B: i32 = 0xcc;
const C: i32 = 0xaa;
const XOR3: i32 = A ^ B ^ C;
const CHI: i32 = A ^ (!B & C);
const CHOOSE: i32 = (A & B) | (!A & C);
const MAJORITY: i32 = (A & B) | (A & C) | (B & C);

#[target_feature(enable = "avx512f")]
#[inline]
fn pinned(mut vector: __m512i) -> __m512i {
    // SAFETY: there is no instruction.
    unsafe {
        asm!("/* {} */", inout(zmm_reg) vector, options(pure, nomem, nostack, preserves_flags));
    }
    vector
}

simd! {
    Avx512 {
        type U32 = U32x16;
        type U64 = U64x8;
    }
    low_halves(a, b) = U32x16(_mm512_permutex2var_epi32(
        a,
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30),
        b,
    ));
    single_keccak(token) = U64x2, token;
}

vector! {
    U32x16(__m512i) = [u32; 16] by Avx512;
    bitwise = _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512;
    splat(word) = _mm512_set1_epi32(word as i32);
    wrapping_add(a, b) = _mm512_add_epi32(a, b);
    pinned(a) = pinned(a);
    and_not(a, b) = _mm512_andnot_si512(b, a);
    shift_left(a; bits) = _mm512_sll_epi32(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm512_srl_epi32(a, _mm_cvtsi32_si128(bits as i32));
    rotate_right(a; bits) = _mm512_rorv_epi32(a, _mm512_set1_epi32(bits as i32));
    xor3(a, b, c) = _mm512_ternarylogic_epi32::<XOR3>(a, b, c);
    choose(a, b, c) = _mm512_ternarylogic_epi32::<CHOOSE>(a, b, c);
    majority(a, b, c) = _mm512_ternarylogic_epi32::<MAJORITY>(a, b, c);
}

vector! {
    U64x8(__m512i) = [u64; 8] by Avx512;
    bitwise = _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512;
    splat(word) = _mm512_set1_epi64(word as i64);
    wrapping_add(a, b) = _mm512_add_epi64(a, b);
    pinned(a) = pinned(a);
    and_not(a, b) = _mm512_andnot_si512(b, a);
    shift_left(a; bits) = _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
    rotate_right(a; bits) = _mm512_rorv_epi64(a, _mm512_set1_epi64(bits as i64));
    xor3(a, b, c) = _mm512_ternarylogic_epi64::<XOR3>(a, b, c);
    chi(a, b, c) = _mm512_ternarylogic_epi64::<CHI>(a, b, c);
    choose(a, b, c) = _mm512_ternarylogic_epi64::<CHOOSE>(a, b, c);
    majority(a, b, c) = _mm512_ternarylogic_epi64::<MAJORITY>(a, b, c);
}

// For one Keccak state: 32 registers, rotations and `vpternlog` beat the scalar code, and narrow
// vectors issue faster than wide ones.
vector! {
    U64x2(__m128i) = [u64; 2] by Avx512;
    bitwise = _mm_and_si128, _mm_or_si128, _mm_xor_si128;
    splat(word) = _mm_set1_epi64x(word as i64);
    wrapping_add(a, b) = _mm_add_epi64(a, b);
    and_not(a, b) = _mm_andnot_si128(b, a);
    shift_left(a; bits) = _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
    rotate_right(a; bits) = _mm_rorv_epi64(a, _mm_set1_epi64x(bits as i64));
    xor3(a, b, c) = _mm_ternarylogic_epi64::<XOR3>(a, b, c);
    chi(a, b, c) = _mm_ternarylogic_epi64::<CHI>(a, b, c);
}

// For four states, where 512 bits would lower the clock.
vector! {
    U64x4(__m256i) = [u64; 4] by Avx512;
    bitwise = _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256;
    splat(word) = _mm256_set1_epi64x(word as i64);
    wrapping_add(a, b) = _mm256_add_epi64(a, b);
    and_not(a, b) = _mm256_andnot_si256(b, a);
    shift_left(a; bits) = _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
    rotate_right(a; bits) = _mm256_rorv_epi64(a, _mm256_set1_epi64x(bits as i64));
    xor3(a, b, c) = _mm256_ternarylogic_epi64::<XOR3>(a, b, c);
    chi(a, b, c) = _mm256_ternarylogic_epi64::<CHI>(a, b, c);
}

impl Avx512 {
    /// Keccak-f\[1600\] on the vectors of AVX2.
    #[inline(never)]
    pub(super) fn keccak_f_narrow(self, state: &mut [avx2::U64x4; 25]) {
        self.vectorize(
            #[inline(always)]
            || {
                let mut words = [U64x4(state[0].0); 25];
                for i in 0..25 {
                    words[i].0 = state[i].0;
                }
                crate::hash::keccak::permute::<_, false, false>(self, &mut words);
                for i in 0..25 {
                    state[i].0 = words[i].0;
                }
            },
        );
    }
}
