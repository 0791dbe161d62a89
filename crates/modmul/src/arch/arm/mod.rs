//! The rows of a product on 32-bit Arm, with `umaal`. That instruction computes the full
//! `a·b + c + d` of four words, and needs no carry flag.
//!
//! The compilation target decides whether the CPU has `umaal`, so there is no kernel to choose at run
//! time: [`Portable`] is built on these routines. The same assembly source serves both Arm and
//! Thumb-2.

use core::arch::asm;

use super::words::words;
use super::{Portable, Rows, STRIP};

/// Adds `factor` times a limb, and `sum`, to the two words of `window`. The lowest word of the
/// result replaces `sum`, and the other two `window`.
#[inline(always)]
pub(super) fn add_word_product(sum: &mut u32, window: [&mut u32; 2], limb: [u32; 2], factor: u32) {
    // SAFETY: the target has the instruction, and it works on registers.
    unsafe {
        asm!(
            "umaal {sum}, {low}, {a}, {factor}",
            "umaal {low}, {high}, {b}, {factor}",
            sum = inout(reg) *sum, low = inout(reg) *window[0], high = inout(reg) *window[1],
            a = in(reg) limb[0], b = in(reg) limb[1], factor = in(reg) factor,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
}

/// Adds `factor` times the strip in r2 to r5, and `sum`, to the window in r6, r7, r10 and r11. Each
/// high half takes the register of the column that has just moved down, and the lowest ends in `sum`.
#[rustfmt::skip]
macro_rules! slide_by_word {
    ($sum:literal, $factor:literal) => {
        concat!(
            "umaal ", $sum, ", r6, r2, ", $factor, "\n",
            "umaal r6, r7, r3, ", $factor, "\n",
            "umaal r7, r10, r4, ", $factor, "\n",
            "umaal r10, r11, r5, ", $factor,
        )
    };
}

/// The same for the next limb of the sum at r0 and of the factors at r1, which it passes.
#[rustfmt::skip]
macro_rules! slide_by_limb {
    () => {
        concat!(
            "ldm r1!, {{r12, lr}}\n",
            "ldm r0, {{r8, r9}}\n",
            slide_by_word!("r8", "r12"), "\n",
            slide_by_word!("r9", "lr"), "\n",
            "stm r0!, {{r8, r9}}",
        )
    };
}

// After the macros, one of which it uses.
pub(crate) mod p256;

impl Rows for Portable {
    const HAS_STRIPS: bool = true;

    /// The loop needs all 14 registers, and the compiler would spill.
    #[inline(always)]
    fn add_strip(
        self,
        mut window: [u64; STRIP],
        sum: &mut [u64],
        strip: &[u64; STRIP],
        factors: &[u64],
    ) -> [u64; STRIP] {
        let (sum, factors) = (&mut sum[..factors.len()], factors.as_ptr_range());
        let ([a, b], [c, d]) = (words(strip[0]), words(strip[1]));
        // SAFETY: the target has the instructions. Each step moves one limb along `sum` and `factors`,
        // which are equally long, and is taken only if the end of `factors`, kept on the stack, is that
        // far off. The registers that cannot be declared are restored.
        unsafe {
            asm!(
                "push {{r6, r7, r9, r11, r12, lr}}",
                "ldm r12, {{r6, r7, r10, r11}}",
                "b 3f",
                "2:", slide_by_limb!(), slide_by_limb!(), slide_by_limb!(), slide_by_limb!(),
                "3:", "ldr r8, [sp, #20]", "sub r8, r8, r1", "cmp r8, #32", "bhs 2b",
                "b 5f",
                "4:", slide_by_limb!(),
                "5:", "ldr r8, [sp, #20]", "cmp r8, r1", "bne 4b",
                "ldr r12, [sp, #16]",
                "stm r12, {{r6, r7, r10, r11}}",
                "pop {{r6, r7, r9, r11, r12, lr}}",
                inout("r0") sum.as_mut_ptr() => _, inout("r1") factors.start => _, in("lr") factors.end,
                in("r2") a, in("r3") b, in("r4") c, in("r5") d, in("r12") window.as_mut_ptr(),
                out("r8") _, out("r10") _,
            );
        }
        window
    }
}
