//! Digit products on NEON, with `umlal`.

use core::arch::aarch64::*;

use super::Widening;
use crate::aarch64::neon::{plain, sha3};

impl Widening for plain::U64x2 {
    intrinsics! { add_product(sum, a, b) = vmlal_u32(sum, vmovn_u64(a), vmovn_u64(b)); }
}

impl Widening for sha3::U64x2 {
    intrinsics! { add_product(sum, a, b) = vmlal_u32(sum, vmovn_u64(a), vmovn_u64(b)); }
}
