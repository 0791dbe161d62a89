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
    narrow(token) -> Neon = token;
    bitwise = vandq_u8, vorrq_u8, veorq_u8;
    splat(byte) = vdupq_n_u8(byte);
    splat_u16(word) = vreinterpretq_u8_u16(vdupq_n_u16(word));
    splat_lane(lane) = vld1q_u8(lane);
    load_lanes(lanes) = vld1q_u8(lanes[0]);
    interleave(a, b) = [vzip1q_u8(a, b), vzip2q_u8(a, b)];
    top_bits(a) = {
        let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
        let bits = vandq_u8(vcltzq_s8(vreinterpretq_s8_u8(a)), weights);
        u16::from_le_bytes([vaddv_u8(vget_low_u8(bits)), vaddv_u8(vget_high_u8(bits))]).into()
    };
    unzip(a, b) = [vuzp1q_u8(a, b), vuzp2q_u8(a, b)];
    zip(even, odd) = [vzip1q_u8(even, odd), vzip2q_u8(even, odd)];
    // `tbx` leaves a byte alone if its index is beyond the part.
    lookup(indices, table, part of 64, found) =
        vqtbx4q_u8(found, vld1q_u8_x4(table), veorq_u8(indices, vdupq_n_u8((64 * part) as u8)));
    shuffle(a, indices) = vqtbl1q_u8(a, indices);
    shift_left_u16(a; bits) =
        vreinterpretq_u8_u16(vshlq_u16(vreinterpretq_u16_u8(a), vdupq_n_s16(bits as i16)));
    shift_right_u16(a; bits) =
        vreinterpretq_u8_u16(vshlq_u16(vreinterpretq_u16_u8(a), vdupq_n_s16(-(bits as i16))));
    add_u16(a, b) = as_u16!(vaddq_u16(a, b));
    sub_u16(a, b) = as_u16!(vsubq_u16(a, b));
    min_u16(a, b) = as_u16!(vminq_u16(a, b));
}
