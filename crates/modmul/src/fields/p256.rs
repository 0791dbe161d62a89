//! The field of `2^256 - 2^224 + 2^192 + 2^96 - 1`.

use super::saturated::Shaped;
use super::{Prime, Rows, Saturated};

pub type P256 = Saturated<Prime256, 4>;

#[derive(Clone, Copy)]
pub enum Prime256 {}

impl Prime<4> for Prime256 {
    const VALUE: [u64; 4] = [u64::MAX, 0xffff_ffff, 0, 0xffff_ffff_0000_0001];

    #[inline(always)]
    fn product<R: Rows>(rows: R, a: &[u64; 4], b: Option<&[u64; 4]>) -> [u64; 4] {
        #[cfg(target_arch = "x86_64")]
        if let Some(adx) = rows.adx() {
            return match b {
                Some(b) => adx.multiply_256(a, b),
                None => adx.square_256(a),
            };
        }
        match b {
            Some(b) => Self::multiply(rows, a, b),
            None => Self::square(rows, a),
        }
    }

    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    fn reduced<R: Rows>(rows: R, sum: [u64; 4], top: bool) -> [u64; 4] {
        match rows.umulh() {
            Some(umulh) => umulh.reduced_256(sum, top),
            None => super::saturated::reduced::<Self, R, 4>(rows, sum, top),
        }
    }

    #[cfg(tatu_umaal)]
    #[inline(always)]
    fn compact_product(a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
        crate::arch::arm::p256::multiply(a, b)
    }

    #[cfg(tatu_umaal)]
    #[inline(always)]
    fn compact_sum(a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
        crate::arch::arm::p256::add(a, b)
    }

    #[cfg(tatu_umaal)]
    #[inline(always)]
    fn compact_difference(a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
        crate::arch::arm::p256::subtract(a, b)
    }
}

impl Shaped<4> for Prime256 {
    /// The prime is -1 modulo `r`, so the lowest limb is its own `q`, and `(q + q·p) / r` is
    /// `q·2^32` and, two limbs up, `q` times the prime's top limb.
    #[inline(always)]
    fn round<R: Rows>(rows: R, [q, a, b, c]: [u64; 4]) -> [u64; 4] {
        #[cfg(target_arch = "aarch64")]
        if let Some(umulh) = rows.umulh() {
            return umulh.round_256([q, a, b, c]);
        }
        let top = rows.wide(q, Self::VALUE[3]);
        rows.sum([a, b, c, 0], [q << 32, q >> 32, top.0, top.1]).0
    }
}
