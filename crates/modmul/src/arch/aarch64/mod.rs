//! The rows of a product, with `mul` and `umulh`. There is only one carry flag, so the low halves of
//! the limb products are added in one pass and the high halves in a second. The multiplications do
//! not touch the flag, so they can run ahead of the additions.

use core::arch::asm;
use core::hint::assert_unchecked;

use super::{Portable, Rows, STRIP};

#[derive(Clone, Copy, Debug)]
pub struct Umulh;

/// An instruction whose operands are those of an `asm!` with these names, and then any literal text.
macro_rules! op {
    ($instruction:literal $first:ident $($other:ident)* $(, $text:literal)?) => {
        concat!($instruction, " {", stringify!($first), "}" $(, ", {", stringify!($other), "}")* $(, ", ", $text)?)
    };
}

// After the macro, which they use.
mod p256;
mod window;

/// Calls a macro with a step for each of `$length` limbs, or else evaluates `$otherwise`. A step has
/// the limb's position, the instructions that add and subtract there, and three names of registers:
/// of the sum at that position, of the other operand, and of the sum one position up.
macro_rules! by_length {
    ($length:expr, $block:ident, $otherwise:expr) => {
        match $length {
            1 => $block!(0 "adds" "subs" a p top),
            2 => $block!(0 "adds" "subs" a p b, 1 "adcs" "sbcs" b q top),
            3 => $block!(0 "adds" "subs" a p b, 1 "adcs" "sbcs" b q c, 2 "adcs" "sbcs" c r top),
            4 => $block!(0 "adds" "subs" a p b, 1 "adcs" "sbcs" b q c, 2 "adcs" "sbcs" c r d,
                3 "adcs" "sbcs" d s top),
            5 => $block!(0 "adds" "subs" a p b, 1 "adcs" "sbcs" b q c, 2 "adcs" "sbcs" c r d,
                3 "adcs" "sbcs" d s e, 4 "adcs" "sbcs" e t top),
            6 => $block!(0 "adds" "subs" a p b, 1 "adcs" "sbcs" b q c, 2 "adcs" "sbcs" c r d,
                3 "adcs" "sbcs" d s e, 4 "adcs" "sbcs" e t f, 5 "adcs" "sbcs" f u top),
            _ => $otherwise,
        }
    };
}

impl Rows for Umulh {
    const HAS_STRIPS: bool = true;

    #[inline(always)]
    fn umulh(self) -> Option<Self> {
        Some(self)
    }

    #[inline(always)]
    fn slide<const N: usize>(
        self,
        window: &mut [u64; STRIP],
        limbs: &[u64; STRIP],
        factor: u64,
        addend: u64,
    ) -> u64 {
        window::slide::<N>(window, limbs, factor, addend)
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
            // A window that slides once is a row, and its addend the carry.
            let (mut window, mut strip) = ([0; STRIP], [0; STRIP]);
            window[..4].copy_from_slice(sum);
            strip[..4].copy_from_slice(quad);
            let lowest = self.slide::<4>(&mut window, &strip, factor, carry);
            (*sum, carry) = ([lowest, window[0], window[1], window[2]], window[3]);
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
        macro_rules! row {
            ($($i:literal $add:literal $_:literal $this:ident $limb:ident $next:ident),+) => {{
                let (sum, limbs) = (&mut sum[..], &limbs[..]);
                let top;
                // SAFETY: these are base instructions on registers.
                unsafe {
                    asm!(
                        $(op!("mul" half $limb factor), op!($add $this $this half),)+
                        "cset {top}, cs",
                        $(op!("umulh" half $limb factor), op!($add $next $next half),)+
                        $($this = inout(reg) sum[$i], $limb = in(reg) limbs[$i],)+
                        top = out(reg) top, half = out(reg) _, factor = in(reg) factor,
                        options(pure, nomem, nostack),
                    );
                }
                top
            }};
        }
        by_length!(N, row, self.add_row(sum, limbs, factor, 0))
    }

    #[inline(always)]
    fn short_row<const N: usize>(
        self,
        product: &mut [u64; N],
        limbs: &[u64; N],
        factor: u64,
    ) -> u64 {
        macro_rules! row {
            ($($i:literal $add:literal $_:literal $this:ident $limb:ident $next:ident),+) => {{
                let (product, limbs) = (&mut product[..], &limbs[..]);
                let top;
                // SAFETY: these are base instructions on registers.
                unsafe {
                    asm!(
                        $(op!("mul" $this $limb factor),)+
                        "mov {top}, xzr",
                        $(op!("umulh" half $limb factor), op!($add $next $next half),)+
                        $($this = out(reg) product[$i], $limb = in(reg) limbs[$i],)+
                        top = out(reg) top, half = out(reg) _, factor = in(reg) factor,
                        options(pure, nomem, nostack),
                    );
                }
                top
            }};
        }
        by_length!(N, row, Portable.short_row(product, limbs, factor))
    }

    /// The block is not marked `pure`, so that the compiler keeps these in order. Left to itself, it
    /// starts all of P-521's 45 products at once, and spills them.
    #[inline(always)]
    fn add_signed_product(self, sum: i128, a: u64, b: u64) -> i128 {
        let (mut low, mut high) = (sum as u64, (sum >> 64) as i64);
        // SAFETY: these are base instructions on registers.
        unsafe {
            asm!(
                "mul {x}, {a}, {b}", "smulh {y}, {a}, {b}", "adds {low}, {low}, {x}", "adc {high}, {high}, {y}",
                low = inout(reg) low, high = inout(reg) high, a = in(reg) a, b = in(reg) b,
                x = out(reg) _, y = out(reg) _,
                options(nomem, nostack),
            );
        }
        i128::from(high) << 64 | i128::from(low)
    }

    #[inline(always)]
    fn sum<const N: usize>(self, mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
        macro_rules! chain {
            ($($i:literal $add:literal $_:literal $this:ident $other:ident $next:ident),+) => {{
                let (sum, b) = (&mut a[..], &b[..]);
                let carry: u64;
                // SAFETY: these are base instructions on registers, and `cset` gives 0 or 1.
                unsafe {
                    asm!(
                        $(op!($add $this $this $other),)+
                        "cset {carry}, cs",
                        $($this = inout(reg) sum[$i], $other = in(reg) b[$i],)+
                        carry = lateout(reg) carry,
                        options(pure, nomem, nostack),
                    );
                    assert_unchecked(carry <= 1);
                }
                (a, carry == 1)
            }};
        }
        by_length!(N, chain, Portable.sum(a, b))
    }

    #[inline(always)]
    fn difference<const N: usize>(
        self,
        mut a: [u64; N],
        mut top: u64,
        b: [u64; N],
    ) -> ([u64; N], u64) {
        macro_rules! chain {
            ($($i:literal $_:literal $subtract:literal $this:ident $other:ident $next:ident),+) => {{
                let (difference, b) = (&mut a[..], &b[..]);
                // SAFETY: these are base instructions on registers.
                unsafe {
                    asm!(
                        $(op!($subtract $this $this $other),)+
                        "sbc {top}, {top}, xzr",
                        $($this = inout(reg) difference[$i], $other = in(reg) b[$i],)+
                        top = inout(reg) top,
                        options(pure, nomem, nostack),
                    );
                }
                (a, top)
            }};
        }
        by_length!(N, chain, Portable.difference(a, top, b))
    }

    #[inline(always)]
    fn double_and_add_squares(self, sum: &mut [u64], limbs: &[u64]) {
        let ((runs, sum_rest), (pairs, rest)) = (sum.as_chunks_mut::<4>(), limbs.as_chunks::<2>());
        let mut carry = 0u64;
        for (sum, &[p, q]) in runs.iter_mut().zip(pairs) {
            // SAFETY: these are base instructions on registers.
            unsafe {
                // Doubling and adding each carry one bit. Both enter the next square, whose high half
                // has room for them.
                asm!(
                    "mul {half}, {p}, {p}", "umulh {p}, {p}, {p}",
                    "adds {half}, {half}, {carry}", "adc {p}, {p}, xzr",
                    "adds {a}, {a}, {a}", "adcs {b}, {b}, {b}", "adcs {c}, {c}, {c}", "adcs {d}, {d}, {d}",
                    "cset {carry}, cs",
                    "adds {a}, {a}, {half}", "adcs {b}, {b}, {p}",
                    "mul {half}, {q}, {q}", "umulh {p}, {q}, {q}",
                    "adcs {c}, {c}, {half}", "adcs {d}, {d}, {p}",
                    "adc {carry}, {carry}, xzr",
                    a = inout(reg) sum[0], b = inout(reg) sum[1], c = inout(reg) sum[2], d = inout(reg) sum[3],
                    p = inout(reg) p => _, q = in(reg) q, carry = inout(reg) carry, half = out(reg) _,
                    options(pure, nomem, nostack),
                );
            }
        }
        if let ([low, high], &[last]) = (sum_rest, rest) {
            let twice = (u128::from(*high) << 64 | u128::from(*low)) << 1;
            let total = twice + u128::from(last) * u128::from(last) + u128::from(carry);
            (*low, *high) = (total as u64, (total >> 64) as u64);
        }
    }
}
