//! Rows with `mul` and `umulh`. There is one carry flag, so the low halves are added in one pass
//! and the high halves in a second; the multiplications leave the flag alone, and run ahead.

use core::arch::asm;

use super::{Portable, Rows};

#[derive(Clone, Copy, Debug)]
pub struct Umulh;

/// A row in registers. Each step names its position, the registers of the sum and of the limb
/// there, and the sum's next register up; the last of those is `top`.
macro_rules! row_in_registers {
    ($sum:ident, $limbs:ident, $factor:ident, $carry:expr; $($i:literal $this:ident $limb:ident $next:ident),+) => {{
        let top;
        // SAFETY: these are base instructions on registers.
        unsafe {
            asm!(
                "cmn xzr, xzr",
                $(
                    concat!("mul {half}, {", stringify!($limb), "}, {factor}"),
                    concat!("adcs {", stringify!($this), "}, {", stringify!($this), "}, {half}"),
                )+
                "adc {top}, xzr, xzr",
                "adds {a}, {a}, {carry}",
                $(
                    concat!("umulh {half}, {", stringify!($limb), "}, {factor}"),
                    concat!("adcs {", stringify!($next), "}, {", stringify!($next), "}, {half}"),
                )+
                $($this = inout(reg) $sum[$i], $limb = in(reg) $limbs[$i],)+
                top = out(reg) top, half = out(reg) _, factor = in(reg) $factor, carry = in(reg) $carry,
                options(pure, nomem, nostack),
            );
        }
        top
    }};
}

/// One instruction along two numbers in registers, after `first` has cleared the carry or borrow
/// and before `last` reads it into `top`. Each step names its position and the two registers.
macro_rules! chain_in_registers {
    ($a:ident, $b:ident, $top:ident, $instructions:tt) => {{
        let (a, b) = (&mut $a[..], &$b[..]);
        match a.len() {
            4 => chain_in_registers!(a, b, $top, $instructions; 0 a p, 1 b q, 2 c r, 3 d s),
            _ => chain_in_registers!(a, b, $top, $instructions; 0 a p, 1 b q, 2 c r, 3 d s, 4 e t, 5 f u),
        }
    }};
    ($a:ident, $b:ident, $top:ident, [$first:literal $each:literal $last:literal]; $($i:literal $x:ident $y:ident),+) => {
        // SAFETY: these are base instructions on registers.
        unsafe {
            asm!(
                concat!($first, " xzr, xzr"),
                $(concat!($each, " {", stringify!($x), "}, {", stringify!($x), "}, {", stringify!($y), "}"),)+
                concat!($last, " {top}, {top}, xzr"),
                $($x = inout(reg) $a[$i], $y = in(reg) $b[$i],)+
                top = inout(reg) $top,
                options(pure, nomem, nostack),
            )
        }
    };
}

impl Rows for Umulh {
    #[inline(always)]
    fn sum<const N: usize>(self, mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
        if N != 4 && N != 6 {
            return Portable.sum(a, b);
        }
        let mut carry = 0u64;
        chain_in_registers!(a, b, carry, ["cmn" "adcs" "adc"]);
        (a, carry & 1 == 1)
    }

    #[inline(always)]
    fn difference<const N: usize>(
        self,
        mut a: [u64; N],
        mut top: u64,
        b: [u64; N],
    ) -> ([u64; N], u64) {
        if N != 4 && N != 6 {
            return Portable.difference(a, top, b);
        }
        chain_in_registers!(a, b, top, ["cmp" "sbcs" "sbc"]);
        (a, top)
    }

    #[inline(always)]
    fn add_row<const N: usize>(
        self,
        sum: &mut [u64; N],
        limbs: &[u64; N],
        factor: u64,
        mut carry: u64,
    ) -> u64 {
        let ((sums, sum_rest), (quads, rest)) = (sum.as_chunks_mut::<4>(), limbs.as_chunks::<4>());
        for (sum, quad) in sums.iter_mut().zip(quads) {
            carry =
                row_in_registers!(sum, quad, factor, carry; 0 a p b, 1 b q c, 2 c r d, 3 d s top);
        }
        for (sum, &limb) in sum_rest.iter_mut().zip(rest) {
            carry = Portable.add_row(core::array::from_mut(sum), &[limb], factor, carry);
        }
        carry
    }

    #[inline(always)]
    fn add_short_row<const N: usize>(
        self,
        sum: &mut [u64; N],
        limbs: &[u64; N],
        factor: u64,
    ) -> u64 {
        if N == 6 {
            let (sum, limbs) = (&mut sum[..], &limbs[..]);
            row_in_registers!(sum, limbs, factor, 0u64; 0 a p b, 1 b q c, 2 c r d, 3 d s e, 4 e t f, 5 f u top)
        } else {
            self.add_row(sum, limbs, factor, 0)
        }
    }
}
