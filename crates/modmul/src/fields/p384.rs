//! The field of `2^384 - 2^128 - 2^96 + 2^32 - 1`.

use super::saturated::{halves, reduced_sum};
use super::{Prime, Rows, Saturated};

pub type P384 = Saturated<Prime384, 6>;

#[derive(Clone, Copy)]
pub enum Prime384 {}

impl Prime<6> for Prime384 {
    const VALUE: [u64; 6] =
        [0xffff_ffff, 0xffff_ffff_0000_0000, u64::MAX - 1, u64::MAX, u64::MAX, u64::MAX];

    #[inline(always)]
    fn product<R: Rows>(rows: R, a: &[u64; 6], b: Option<&[u64; 6]>) -> [u64; 6] {
        // One copy of each, since a point's worth of them would overflow the CPU's cache of
        // decoded instructions.
        #[inline(never)]
        fn multiply<R: Rows>(rows: R, a: &[u64; 6], b: &[u64; 6]) -> [u64; 6] {
            reduce(rows, halves(rows, a, Some(b)))
        }
        #[inline(never)]
        fn square<R: Rows>(rows: R, a: &[u64; 6]) -> [u64; 6] {
            reduce(rows, halves(rows, a, None))
        }
        match b {
            Some(b) => multiply(rows, a, b),
            None => square(rows, a),
        }
    }
}

#[inline(always)]
fn reduce<R: Rows>(rows: R, [mut low, high]: [[u64; 6]; 2]) -> [u64; 6] {
    // `2^384 - p` has these two limbs, and then 1.
    const GAP: [u64; 2] = [0xffff_ffff_0000_0001, 0xffff_ffff];
    for _ in 0..6 {
        // `-1 / p` is `2^32 + 1`. The lowest limb of `q` times the gap cancels that of `low`.
        let q = low[0].wrapping_add(low[0] << 32);
        let (first, second) = (rows.wide(q, GAP[0]), rows.wide(q, GAP[1]));
        let (excess, carry) = rows.sum([first.1, second.1], [second.0, q]);
        let raised = [low[1], low[2], low[3], low[4], low[5], q];
        low = rows.difference(raised, 0, [excess[0], excess[1], carry.into(), 0, 0, 0]).0;
    }
    // The low half has become at most the prime, and the high half is below it.
    reduced_sum::<Prime384, R, 6>(rows, low, high)
}
