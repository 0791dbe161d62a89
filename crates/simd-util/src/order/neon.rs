//! The operations of sorting networks on NEON.

use core::arch::aarch64::*;

use super::Order;
use crate::aarch64::neon::{plain, sha3};

macro_rules! neon {
    ($vectors:ident) => {
        order! {
            $vectors::U32x4;
            reverse_lanes(a) = vrev64q_u32(vextq_u32::<2>(a, a));
            min_max(a, b) = (vminq_u32(a, b), vmaxq_u32(a, b));
            interleave_in_128(a, b) = (vzip1q_u32(a, b), vzip2q_u32(a, b));
        }

        order! {
            $vectors::U64x2;
            reverse_lanes(a) = vextq_u64::<1>(a, a);
            min_max(a, b) = {
                let greater = vcgtq_s64(vreinterpretq_s64_u64(a), vreinterpretq_s64_u64(b));
                (vbslq_u64(greater, b, a), vbslq_u64(greater, a, b))
            };
            interleave_in_128(a, b) = (vzip1q_u64(a, b), vzip2q_u64(a, b));
        }
    };
}

neon!(plain);
neon!(sha3);
