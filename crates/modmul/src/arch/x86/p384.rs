//! Assembly for the round of [`fields::P384`](crate::fields::P384), where the mathematics is
//! explained. The compiler would break up these carry chains, and move their carries through
//! registers.

use core::arch::asm;

use super::Adx;

impl Adx {
    #[inline(always)]
    pub(crate) fn round_384(
        self,
        [mut q, mut a, mut b, mut c, mut d, mut e]: [u64; 6],
    ) -> [u64; 6] {
        // SAFETY: the token proves BMI2, and these work on registers.
        unsafe {
            asm!(
                "mov {first}, {q}",
                "shl {first}, 32",
                "add {q}, {first}",
                "rorx {second}, {q}, 32",
                "mov {second:e}, {second:e}",
                "sbb {first}, {second}",
                "sbb {second}, 0",
                "xor {third:e}, {third:e}",
                "add {second}, {q}",
                "setc {third:l}",
                "sub {a}, {first}",
                "sbb {b}, {second}",
                "sbb {c}, {third}",
                "sbb {d}, 0",
                "sbb {e}, 0",
                "sbb {q}, 0",
                q = inout(reg) q, a = inout(reg) a, b = inout(reg) b, c = inout(reg) c,
                d = inout(reg) d, e = inout(reg) e,
                first = out(reg) _, second = out(reg) _, third = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        [a, b, c, d, e, q]
    }
}
