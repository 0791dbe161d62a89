//! Adding one row of a product to a window of the sum. The window stays in registers as it slides
//! towards the higher limbs.

use core::arch::asm;

use super::Adx;

/// Each step names its limb, the register of the column below, its own, and the one above. The high
/// half of a product replaces the limb that has just moved down, so it needs no register of its own.
/// `zero` is cleared together with the flags. Clearing a register within the chains is 7% slower on Zen 3.
macro_rules! slide {
    ($window:ident, $limbs:ident, $factor:ident, $out:ident, $top:ident;
        $($i:literal $below:ident $this:ident),+) => {
        // SAFETY: the token proves the instructions, and only `limbs` is read, within the length
        // that the caller matched on.
        unsafe {
            asm!(
                "xor {zero:e}, {zero:e}",
                $(
                    concat!("adox {", stringify!($below), "}, {", stringify!($this), "}"),
                    concat!("mulx {", stringify!($this), "}, {low}, [{limbs} + 8 * ", $i, "]"),
                    concat!("adcx {", stringify!($below), "}, {low}"),
                )+
                concat!("adox {", stringify!($top), "}, {zero}"),
                concat!("adcx {", stringify!($top), "}, {zero}"),
                $($this = inout(reg) $window[$i],)+
                out = inout(reg) $out, low = out(reg) _, zero = out(reg) _,
                limbs = in(reg) $limbs.as_ptr(), in("rdx") $factor,
                options(pure, readonly, nostack),
            )
        }
    };
}

impl Adx {
    /// [`Rows::slide`](super::Rows::slide).
    #[inline(always)]
    pub(super) fn slide_window<const N: usize>(
        self,
        window: &mut [u64; 8],
        limbs: &[u64; 8],
        factor: u64,
        addend: u64,
    ) -> u64 {
        const { assert!(1 <= N && N <= 8) };
        let mut out = addend;
        macro_rules! up_to {
            ($top:ident; $($steps:tt)+) => { slide!(window, limbs, factor, out, $top; $($steps)+) };
        }
        match N {
            1 => up_to!(a; 0 out a),
            2 => up_to!(b; 0 out a, 1 a b),
            3 => up_to!(c; 0 out a, 1 a b, 2 b c),
            4 => up_to!(d; 0 out a, 1 a b, 2 b c, 3 c d),
            5 => up_to!(e; 0 out a, 1 a b, 2 b c, 3 c d, 4 d e),
            6 => up_to!(f; 0 out a, 1 a b, 2 b c, 3 c d, 4 d e, 5 e f),
            7 => up_to!(g; 0 out a, 1 a b, 2 b c, 3 c d, 4 d e, 5 e f, 6 f g),
            _ => up_to!(h; 0 out a, 1 a b, 2 b c, 3 c d, 4 d e, 5 e f, 6 f g, 7 g h),
        }
        out
    }
}
