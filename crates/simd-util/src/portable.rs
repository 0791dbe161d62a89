//! The backend that runs on every CPU. It treats one word as a vector with one lane.

use core::ops::{BitAnd, BitOr, BitXor};

/// The token that needs no proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Portable;

impl Portable {
    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

simd! {
    Portable {
        type U32 = U32x1;
        type U64 = U64x1;
    }
    low_halves(a, _b) = U32x1(a as u32);
    single_keccak(token) = U64x1, token;
}

macro_rules! one_lane {
    ($Vector:ident, $Word:ty) => {
        vector! {
            $Vector($Word) = [$Word; 1] by Portable;
            bitwise = BitAnd::bitand, BitOr::bitor, BitXor::bitxor;
            splat(word) = word;
            wrapping_add(a, b) = a.wrapping_add(b);
            and_not(a, b) = a & !b;
            shift_left(a; bits) = a << bits;
            shift_right(a; bits) = a >> bits;
            rotate_right(a; bits) = a.rotate_right(bits);
        }
    };
}

one_lane!(U32x1, u32);
one_lane!(U64x1, u64);
