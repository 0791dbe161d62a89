//! 128-bit vectors, without and with the SHA3 extension's fused operations.

use core::arch::aarch64::*;

macro_rules! vectors {
    (
        $Token:ident;
        single_keccak($token:ident) = $Single:ty, $single_token:expr;
        has_arm_sha3 = $has_arm_sha3:literal;
        $($fused:tt)*
    ) => {
        use super::*;
        use crate::aarch64::$Token;

        simd! {
            $Token {
                type U32 = U32x4;
                type U64 = U64x2;
            }
            low_halves(a, b) = U32x4(vuzp1q_u32(vreinterpretq_u32_u64(a), vreinterpretq_u32_u64(b)));
            single_keccak($token) = $Single, $single_token;
            has_arm_sha3 = $has_arm_sha3;
        }

        vector! {
            U32x4(uint32x4_t) = [u32; 4] by $Token;
            bitwise = vandq_u32, vorrq_u32, veorq_u32;
            splat(word) = vdupq_n_u32(word);
            wrapping_add(a, b) = vaddq_u32(a, b);
            and_not(a, b) = vbicq_u32(a, b);
            shift_left(a; bits) = vshlq_u32(a, vdupq_n_s32(bits as i32));
            shift_right(a; bits) = vshlq_u32(a, vdupq_n_s32(-(bits as i32)));
            choose(a, b, c) = vbslq_u32(a, b, c);
        }

        vector! {
            U64x2(uint64x2_t) = [u64; 2] by $Token;
            bitwise = vandq_u64, vorrq_u64, veorq_u64;
            splat(word) = vdupq_n_u64(word);
            wrapping_add(a, b) = vaddq_u64(a, b);
            and_not(a, b) = vbicq_u64(a, b);
            shift_left(a; bits) = vshlq_u64(a, vdupq_n_s64(bits as i64));
            shift_right(a; bits) = vshlq_u64(a, vdupq_n_s64(-(bits as i64)));
            choose(a, b, c) = vbslq_u64(a, b, c);
            $($fused)*
        }
    };
}

pub(crate) mod plain {
    vectors! {
        Neon;
        single_keccak(_token) = crate::portable::U64x1, crate::Portable;
        has_arm_sha3 = false;
    }
}

pub(crate) mod sha3 {
    vectors! {
        NeonSha3;
        single_keccak(token) = U64x2, token;
        has_arm_sha3 = true;
        xor3(a, b, c) = veor3q_u64(a, b, c);
        chi(a, b, c) = vbcaxq_u64(a, c, b);
        xor_rotated_left_1(a, b) = vrax1q_u64(a, b);
        xor_then_rotate_right<BITS>(a, b) = vxarq_u64::<BITS>(a, b);
    }
}
