//! The field of P-256 on eight 32-bit words. The words of its prime, lowest first, are
//! `-1 -1 -1 0 0 0 1 -1`.

use core::arch::asm;

use crate::arch::words::{limb, words};

/// Runs instructions on the words `{a}` to `{h}` of a number, and on `{top}`.
macro_rules! on_words {
    ($words:ident, [$($line:expr),+ $(,)?], $($operands:tt)+) => {
        asm!(
            $($line,)+
            a = inout(reg) $words[0], b = inout(reg) $words[1], c = inout(reg) $words[2],
            d = inout(reg) $words[3], e = inout(reg) $words[4], f = inout(reg) $words[5],
            g = inout(reg) $words[6], h = inout(reg) $words[7],
            $($operands)+
        )
    };
}

/// One instruction along those words and the ones that `{top}` points to.
#[rustfmt::skip]
macro_rules! along {
    ($first:literal, $each:literal) => {
        along!($first a, $each b, $each c, $each d, $each e, $each f, $each g, $each h)
    };
    ($($instruction:literal $word:ident),+) => {
        concat!($(
            "ldr {other}, [{top}], #4\n",
            $instruction, " {", stringify!($word), "}, {", stringify!($word), "}, {other}\n",
        )+)
    };
}

/// Adds the four words at r0, which it passes, times the eight at r1 to the product on the stack.
/// `$fetch` sets r8 and r9 to the product's two words at `.Ltatu_at`.
#[rustfmt::skip]
macro_rules! strip {
    ($offset:literal, $fetch:literal) => {
        concat!(
            "ldm r0!, {{r2-r5}}\n",
            "movs r6, #0\n movs r7, #0\n mov r10, r6\n mov r11, r6\n",
            ".set .Ltatu_at, ", $offset, "\n",
            ".rept 4\n",
            "ldm r1!, {{r12, lr}}\n",
            $fetch, "\n",
            slide_by_word!("r8", "r12"), "\n",
            slide_by_word!("r9", "lr"), "\n",
            "strd r8, r9, [sp, #.Ltatu_at]\n",
            ".set .Ltatu_at, .Ltatu_at + 8\n",
            ".endr\n",
            "strd r6, r7, [sp, #.Ltatu_at]\n",
            "strd r10, r11, [sp, #.Ltatu_at + 8]",
        )
    };
}

/// A column of the reduction: adds `$three_below` along the carry flag, and slides a window (r9 and
/// r11) of `$six_below` times the prime's two top words (r6 and r7).
#[rustfmt::skip]
macro_rules! reduce_column {
    ($this:literal, $three_below:literal, $six_below:literal) => {
        concat!(
            "adcs ", $this, ", ", $this, ", ", $three_below, "\n",
            "umaal ", $this, ", r9, r6, ", $six_below, "\n",
            "umaal r9, r11, r7, ", $six_below,
        )
    };
}

/// `a·b / 2^256`.
///
/// The prime is -1 modulo `2^32`, so each of the eight low columns is its own word `q` of Montgomery's
/// quotient. Adding `q·p` clears it, adds `q` three columns up, and `q` times the two top words six up.
#[inline(never)]
pub(crate) fn multiply(a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
    let mut sum = [0; 8];
    let top;
    // SAFETY: the target has the instructions. Eight words are read from each operand, and the
    // product's 16 lie on the stack. The registers that cannot be declared are restored.
    unsafe {
        asm!(
            "push {{r6, r7, r9, r11}}",
            "sub sp, #64",
            strip!(0, "mov r8, #0\n mov r9, #0"),
            "subs r1, #32",
            strip!(16, "ldrd r8, r9, [sp, #.Ltatu_at]"),
            "pop {{r0-r5, r8, r10}}",
            "movs r6, #1", "rsbs r7, r6, #0", "mov r9, #0", "mov r11, #0",
            "adds r3, r3, r0", "adcs r4, r4, r1", "adcs r5, r5, r2",
            reduce_column!("r8", "r3", "r0"),
            reduce_column!("r10", "r4", "r1"),
            // Each high column takes the register of a word of the quotient that is spent.
            "pop {{r0, r1}}",
            reduce_column!("r0", "r5", "r2"),
            reduce_column!("r1", "r8", "r3"),
            "pop {{r2, r3}}",
            reduce_column!("r2", "r10", "r4"),
            reduce_column!("r3", "#0", "r5"),
            "pop {{r4, r5}}",
            reduce_column!("r4", "#0", "r8"),
            reduce_column!("r5", "#0", "r10"),
            "pop {{r8, r10}}",
            "adcs r8, r8, r9", "adcs r10, r10, r11",
            "mov r12, #0", "adc r12, r12, #0",
            "pop {{r6, r7, r9, r11}}",
            inout("r0") a.as_ptr() => sum[0], inout("r1") b.as_ptr() => sum[1],
            out("r2") sum[2], out("r3") sum[3], out("r4") sum[4], out("r5") sum[5],
            out("r8") sum[6], out("r10") sum[7], out("r12") top, out("lr") _,
            options(pure, readonly),
        );
    }
    reduced(sum, top)
}

#[inline(never)]
pub(crate) fn add(a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
    let mut sum = split(a);
    let top;
    // SAFETY: these are base instructions, and only the eight words of `b` are read.
    unsafe {
        on_words!(sum, [along!("adds", "adcs"), "mov {top}, #0", "adc {top}, {top}, #0"],
            top = inout(reg) b.as_ptr() => top, other = out(reg) _, options(pure, readonly, nostack));
    }
    reduced(sum, top)
}

#[inline(never)]
pub(crate) fn subtract(a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
    let mut difference = split(a);
    let is_negative;
    // SAFETY: these are base instructions, and only the eight words of `b` are read.
    unsafe {
        on_words!(difference, [along!("subs", "sbcs"), "sbc {top}, {top}, {top}"],
            top = inout(reg) b.as_ptr() => is_negative, other = out(reg) _,
            options(pure, readonly, nostack));
    }
    plus_prime_if(is_negative, difference)
}

#[inline(always)]
fn split(limbs: &[u64; 4]) -> [u32; 8] {
    let ([a, b], [c, d]) = (words(limbs[0]), words(limbs[1]));
    let ([e, f], [g, h]) = (words(limbs[2]), words(limbs[3]));
    [a, b, c, d, e, f, g, h]
}

/// `sum`, with `top` as one more bit, reduced from below twice the prime.
#[inline(always)]
fn reduced(mut sum: [u32; 8], mut top: u32) -> [u64; 4] {
    // SAFETY: these are base instructions on registers.
    unsafe {
        // To subtract a word of all ones is to add its complement, zero.
        on_words!(sum, [
            "adds {a}, {a}, #1", "adcs {b}, {b}, #0", "adcs {c}, {c}, #0", "sbcs {d}, {d}, #0",
            "sbcs {e}, {e}, #0", "sbcs {f}, {f}, #0", "sbcs {g}, {g}, #1", "adcs {h}, {h}, #0",
            "sbc {top}, {top}, #0",
        ], top = inout(reg) top, options(pure, nomem, nostack));
    }
    plus_prime_if(top, sum)
}

/// Adds the prime if `mask` is all ones, and nothing if it is 0.
#[inline(always)]
fn plus_prime_if(mask: u32, mut sum: [u32; 8]) -> [u64; 4] {
    // SAFETY: these are base instructions on registers.
    unsafe {
        on_words!(sum, [
            "adds {a}, {a}, {top}", "adcs {b}, {b}, {top}", "adcs {c}, {c}, {top}", "adcs {d}, {d}, #0",
            "adcs {e}, {e}, #0", "adcs {f}, {f}, #0", "adcs {g}, {g}, {top}, lsr #31", "adc {h}, {h}, {top}",
        ], top = in(reg) mask, options(pure, nomem, nostack));
    }
    let [a, b, c, d, e, f, g, h] = sum;
    [limb([a, b]), limb([c, d]), limb([e, f]), limb([g, h])]
}
