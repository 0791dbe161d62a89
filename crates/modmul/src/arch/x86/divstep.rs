//! Assembly for the divstep of [`inverse`](crate::inverse), where the mathematics is explained. With
//! conditional moves, each step waits on a chain of three or four instructions. With masks it would
//! wait on five or six.

use core::arch::asm;

/// One divstep. `eta` is `-2δ`.
#[inline(always)]
pub(crate) fn divstep(mut eta: i64, mut f: i64, mut g: i64) -> (i64, i64, i64) {
    // SAFETY: these are base instructions on registers.
    unsafe {
        asm!(
            // What each number becomes if `g` is odd, which depends on whether δ > 0.
            "mov {odd_g}, {f}",
            "neg {odd_g}",
            "mov {odd_eta}, -2",
            "sub {odd_eta}, {eta}",
            "mov {odd_f}, {g}",
            "test {eta}, {eta}",
            "lea {eta}, [{eta} - 2]",
            "cmovns {odd_g}, {f}",
            "cmovns {odd_eta}, {eta}",
            "cmovns {odd_f}, {f}",
            "add {odd_g}, {g}",
            "test {g:l}, 1",
            "cmovnz {g}, {odd_g}",
            "cmovnz {eta}, {odd_eta}",
            "cmovnz {f}, {odd_f}",
            "sar {g}, 1",
            eta = inout(reg) eta, f = inout(reg) f, g = inout(reg) g,
            odd_eta = out(reg) _, odd_f = out(reg) _, odd_g = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
    (eta, f, g)
}
