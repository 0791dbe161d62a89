//! Adding one row of a product to a window of the sum. The window stays in registers as it slides
//! towards the higher limbs.

use core::arch::asm;

/// Each step names its position, and the registers of its limb, of half of that limb's product, of
/// its column and of the one above. The second pass moves the columns down as it adds. Steps go in
/// groups whose products are started together, for the cores that run in order.
macro_rules! slide {
    ($window:ident, $limbs:ident, $factor:ident, $out:ident, [$($temporary:ident)+];
        $([$($i:literal $add:literal $limb:ident $half:ident $this:ident $above:ident),+])+) => {
        // SAFETY: these are base instructions on registers.
        unsafe {
            asm!(
                $($(op!("mul" $half $limb factor),)+ $(op!($add $this $this $half),)+)+
                "cset {top}, cs",
                "adds {out}, {out}, {a}",
                $($(op!("umulh" $half $limb factor),)+ $(op!("adcs" $this $above $half),)+)+
                $($($this = inout(reg) $window[$i], $limb = in(reg) $limbs[$i],)+)+
                $($temporary = out(reg) _,)+
                out = inout(reg) $out, top = out(reg) _, factor = in(reg) $factor,
                options(pure, nomem, nostack),
            )
        }
    };
}

/// [`Rows::slide`](super::Rows::slide).
#[inline(always)]
pub(super) fn slide<const N: usize>(
    window: &mut [u64; 8],
    limbs: &[u64; 8],
    factor: u64,
    addend: u64,
) -> u64 {
    const { assert!(1 <= N && N <= 8) };
    let mut out = addend;
    macro_rules! up_to_three {
        ($temporaries:tt $($steps:tt)+) => { slide!(window, limbs, factor, out, $temporaries; [$($steps)+]) };
    }
    macro_rules! three_and {
        ($($groups:tt)+) => {
            slide!(window, limbs, factor, out, [x y z];
                [0 "adds" p x a b, 1 "adcs" q y b c, 2 "adcs" r z c d] $($groups)+)
        };
    }
    macro_rules! six_and {
        ($group:tt) => { three_and!([3 "adcs" s x d e, 4 "adcs" t y e f, 5 "adcs" u z f g] $group) };
    }
    match N {
        1 => up_to_three!([x] 0 "adds" p x a top),
        2 => up_to_three!([x y] 0 "adds" p x a b, 1 "adcs" q y b top),
        3 => up_to_three!([x y z] 0 "adds" p x a b, 1 "adcs" q y b c, 2 "adcs" r z c top),
        4 => three_and!([3 "adcs" s x d top]),
        5 => three_and!([3 "adcs" s x d e, 4 "adcs" t y e top]),
        6 => three_and!([3 "adcs" s x d e, 4 "adcs" t y e f, 5 "adcs" u z f top]),
        7 => six_and!([6 "adcs" v x g top]),
        _ => six_and!([6 "adcs" v x g h, 7 "adcs" w y h top]),
    }
    out
}
