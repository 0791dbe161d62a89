//! Byte vectors on NEON.

use core::arch::aarch64::*;

use crate::aarch64::Neon;

macro_rules! as_u16 {
    ($operation:ident($a:ident, $b:ident)) => {
        vreinterpretq_u8_u16($operation(vreinterpretq_u16_u8($a), vreinterpretq_u16_u8($b)))
    };
}

bytes! {
    Bytes16(uint8x16_t) by Neon;
    splat_u16(word) = vreinterpretq_u8_u16(vdupq_n_u16(word));
    unzip(a, b) = [vuzp1q_u8(a, b), vuzp2q_u8(a, b)];
    zip(even, odd) = [vzip1q_u8(even, odd), vzip2q_u8(even, odd)];
    // `tbx` leaves a byte alone if its index is beyond the part.
    lookup(indices, table, part of 64, found) =
        vqtbx4q_u8(found, vld1q_u8_x4(table), veorq_u8(indices, vdupq_n_u8((64 * part) as u8)));
    add_u16(a, b) = as_u16!(vaddq_u16(a, b));
    sub_u16(a, b) = as_u16!(vsubq_u16(a, b));
    min_u16(a, b) = as_u16!(vminq_u16(a, b));
}
