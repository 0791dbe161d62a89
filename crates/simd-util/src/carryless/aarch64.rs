//! Carry-less products with Arm's PMULL instruction.

use core::arch::aarch64::*;

token! {
    /// Proves the carry-less product of 64-bit limbs, which comes with the AES instructions.
    Pmull: "aes"
}

carryless! {
    Register(uint64x2_t) by Pmull;
    bitwise = vandq_u64, vorrq_u64, veorq_u64;
    multiply_low(a, b) = vreinterpretq_u64_p128(vmull_p64(vgetq_lane_u64::<0>(a), vgetq_lane_u64::<0>(b)));
    multiply_high(a, b) = vreinterpretq_u64_p128(vmull_high_p64(vreinterpretq_p64_u64(a), vreinterpretq_p64_u64(b)));
    straddle(a, b) = vextq_u64::<1>(a, b);
    shift_left(a; bits) = vshlq_u64(a, vdupq_n_s64(i64::from(bits)));
    shift_right(a; bits) = vshlq_u64(a, vdupq_n_s64(-i64::from(bits)));
}
