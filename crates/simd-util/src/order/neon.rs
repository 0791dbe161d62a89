//! The operations of sorting networks on NEON.

use core::arch::aarch64::*;

use super::Order;
use crate::aarch64::neon::{plain, sha3};

macro_rules! neon {
    ($Vector:ty) => {
        order! {
            $Vector;
            reverse_lanes(a) = vrev64q_u32(vextq_u32::<2>(a, a));
            min_max(a, b) = (vminq_u32(a, b), vmaxq_u32(a, b));
            interleave_quads(a, b) = (vzip1q_u32(a, b), vzip2q_u32(a, b));
        }
    };
}

neon!(plain::U32x4);
neon!(sha3::U32x4);
