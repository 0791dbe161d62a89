//! Carry-less products with x86's PCLMULQDQ instruction.

use core::arch::x86_64::*;

token! {
    /// Proves the carry-less product, which x86-64 has had since Westmere and Bulldozer.
    Pclmul: "pclmulqdq", "ssse3"
}

carryless! {
    Register(__m128i) by Pclmul;
    bitwise = _mm_and_si128, _mm_or_si128, _mm_xor_si128;
    multiply_low(a, b) = _mm_clmulepi64_si128::<0x00>(a, b);
    multiply_high(a, b) = _mm_clmulepi64_si128::<0x11>(a, b);
    straddle(a, b) = _mm_castpd_si128(_mm_shuffle_pd::<1>(_mm_castsi128_pd(a), _mm_castsi128_pd(b)));
    shift_left(a; bits) = _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32));
    shift_right(a; bits) = _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32));
}
