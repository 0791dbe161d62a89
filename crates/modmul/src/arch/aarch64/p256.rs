//! A round of P-256's reduction that avoids multiplications, because they are slow on older Arm
//! cores.

use core::arch::asm;

use super::Umulh;

impl Umulh {
    /// `(low + q·p) / r`, where `q` is the lowest limb. The prime's top limb is `2^64 - 2^32 + 1`, so
    /// `q` times that is `q` in both limbs, less `q·2^32`.
    #[inline(always)]
    pub(crate) fn round_256(self, [mut q, mut a, mut b, mut c]: [u64; 4]) -> [u64; 4] {
        // SAFETY: these are base instructions on registers.
        unsafe {
            asm!(
                "lsl {low}, {q}, #32", "lsr {high}, {q}, #32",
                "subs {third}, {q}, {low}", "sbc {q}, {q}, {high}",
                "adds {a}, {a}, {low}", "adcs {b}, {b}, {high}", "adcs {c}, {c}, {third}", "adc {q}, {q}, xzr",
                q = inout(reg) q, a = inout(reg) a, b = inout(reg) b, c = inout(reg) c,
                low = out(reg) _, high = out(reg) _, third = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        [a, b, c, q]
    }
}
