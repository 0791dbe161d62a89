//! The field of `2^384 - 2^128 - 2^96 + 2^32 - 1`.

use super::saturated::Shaped;
use super::{Prime, Rows, Saturated, unvectorised};
use crate::arch::{add_carrying, sub_borrowing};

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
            Prime384::multiply(rows, a, b)
        }
        #[inline(never)]
        fn square<R: Rows>(rows: R, a: &[u64; 6]) -> [u64; 6] {
            Prime384::square(rows, a)
        }
        unvectorised(match b {
            Some(b) => multiply(rows, a, b),
            None => square(rows, a),
        })
    }
}

impl Shaped<6> for Prime384 {
    /// `-1 / p` is `2^32 + 1`, and `q·p` is `q·2^384` less `q·(2^128 + 2^96 - 2^32 + 1)`. The lowest
    /// limb of the latter cancels that of `low`, and its other three take only shifts.
    #[inline(always)]
    fn round<R: Rows>(rows: R, low: [u64; 6]) -> [u64; 6] {
        #[cfg(target_arch = "x86_64")]
        if let Some(adx) = rows.adx() {
            return adx.round_384(low);
        }
        // `q·2^32` has the limbs `shifted` and `q >> 32`. Taking the first from `q` borrows just
        // when adding it carried.
        let [lowest, a, b, c, d, e] = low;
        let shifted = lowest << 32;
        let (q, borrow) = add_carrying(lowest, shifted, false);
        let (first, borrow) = sub_borrowing(shifted, q >> 32, borrow);
        let (second, third) = add_carrying(sub_borrowing(q >> 32, 0, borrow).0, q, false);
        rows.difference([a, b, c, d, e, q], 0, [first, second, third.into(), 0, 0, 0]).0
    }
}
