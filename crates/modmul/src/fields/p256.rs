//! The field of `2^256 - 2^224 + 2^192 + 2^96 - 1`.

use super::saturated::{halves, reduced_sum};
use super::{Prime, Rows, Saturated};

pub type P256 = Saturated<Prime256, 4>;

#[derive(Clone, Copy)]
pub enum Prime256 {}

impl Prime<4> for Prime256 {
    const VALUE: [u64; 4] = [u64::MAX, 0xffff_ffff, 0, 0xffff_ffff_0000_0001];

    #[inline(always)]
    fn product<R: Rows>(rows: R, a: &[u64; 4], b: Option<&[u64; 4]>) -> [u64; 4] {
        let [mut low, high] = halves(rows, a, b);
        // The prime is -1 modulo `r`, so the lowest limb `q` is its own quotient, and
        // `(q + q·p) / r` is `q·2^32` and `q` times the prime's top limb, two limbs up.
        for _ in 0..4 {
            let [q, rest @ ..] = low;
            let top = rows.wide(q, Self::VALUE[3]);
            low = rows.sum([rest[0], rest[1], rest[2], 0], [q << 32, q >> 32, top.0, top.1]).0;
        }
        // The low half has become at most the prime, and the high half is below it.
        reduced_sum::<Self, R, 4>(rows, low, high)
    }
}
