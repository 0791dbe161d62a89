//! What every part of the networks needs in order to work on vectors.

use tatu_simd_util::Simd;
use tatu_simd_util::order::Order;

use super::words::Bits;

/// Repeats `body` with `index` bound to each literal below `end`, as a constant. A loop might stay
/// rolled, which would move the vectors that it indexes from registers to the stack.
macro_rules! unroll {
    ($index:ident in [$($value:literal)+] below $end:expr => $body:expr) => {$(
        if const { $value < $end } {
            let $index: usize = $value;
            $body;
        }
    )+};
}

/// Gives `body` a stack frame of its own in a debug build, and inlines it otherwise. Unoptimised
/// code has a slot for every temporary, and a network in one frame would take over a megabyte.
macro_rules! own_frame {
    ($token:expr, $body:block) => {
        $crate::sort::vectors::enter_if_debug(
            $token,
            #[inline(always)]
            || $body,
        )
    };
}

/// How many arrays [`sort_lanes`](super::sort_lanes) sorts at once: the most lanes that a vector has.
pub const LANES: usize = 16;

/// A vector that can be sorted, and whose token can enable its instructions.
pub(super) trait Row: Order<Token: Simd, Word: Bits> {
    /// How many words there are in 128 bits. Shuffles within that distance are the cheapest.
    const LANES_IN_128: usize = 16 / size_of::<Self::Word>();
}

impl<V: Order<Token: Simd, Word: Bits>> Row for V {}

#[cfg(debug_assertions)]
#[inline(never)]
pub(super) fn enter_if_debug<R>(simd: impl Simd, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

#[cfg(not(debug_assertions))]
#[inline(always)]
pub(super) fn enter_if_debug<R>(_: impl Simd, work: impl FnOnce() -> R) -> R {
    work()
}
