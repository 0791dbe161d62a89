//! P-256's reduction. It avoids multiplications, because they are slow on older Arm cores.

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

    /// `sum`, with `top` as one more bit, reduced from below twice the prime. Adding 1 to the lowest limb
    /// sets the flag as subtracting the prime's `2^64 - 1` would.
    #[inline(always)]
    pub(crate) fn reduced_256(self, [a, b, c, d]: [u64; 4], top: bool) -> [u64; 4] {
        let mut less = [0; 4];
        // SAFETY: these are base instructions on registers.
        unsafe {
            asm!(
                "adds {w}, {a}, #1", "sbcs {x}, {b}, {second}", "sbcs {y}, {c}, xzr", "sbcs {z}, {d}, {fourth}",
                "sbcs xzr, {top}, xzr",
                "csel {w}, {w}, {a}, cs", "csel {x}, {x}, {b}, cs", "csel {y}, {y}, {c}, cs", "csel {z}, {z}, {d}, cs",
                a = in(reg) a, b = in(reg) b, c = in(reg) c, d = in(reg) d, top = in(reg) u64::from(top),
                second = in(reg) 0xffff_ffff_u64, fourth = in(reg) 0xffff_ffff_0000_0001_u64,
                w = out(reg) less[0], x = out(reg) less[1], y = out(reg) less[2], z = out(reg) less[3],
                options(pure, nomem, nostack),
            );
        }
        less
    }
}
