//! The rows of a product, with `mulx`, `adcx` and `adox`. The multiplication does not touch the
//! flags, so two carry chains run at once: the low halves are added with the carry flag, and the high
//! halves with the overflow flag.

pub(crate) mod divstep;
mod p256;
mod p384;
mod p521;
mod window;

use core::arch::asm;

use tatu_simd_util::Backend;

use super::{Portable, Rows};

/// Proves BMI2 and ADX.
#[derive(Clone, Copy, Debug)]
pub struct Adx(());

impl Adx {
    pub(super) fn of(backend: Backend) -> Option<Self> {
        // Addresses are taken from whole registers, whose top halves are undefined on the x32 ABI.
        (cfg!(target_pointer_width = "64") && backend.has_adx()).then_some(Self(()))
    }
}

/// One limb of a row in memory, at the assembler's counter `.Ltatu_at`, which it moves on. It adds
/// the high half in `carry`, and leaves its own in `high`.
#[rustfmt::skip]
macro_rules! limb_in_memory {
    ($carry:literal, $high:literal) => {
        concat!(
            "mulx {", $high, "}, {low}, [{limbs} + .Ltatu_at]\n",
            "adcx {low}, {", $carry, "}\n",
            "adox {low}, [{sum} + .Ltatu_at]\n",
            "mov [{sum} + .Ltatu_at], {low}\n",
            ".set .Ltatu_at, .Ltatu_at + 8",
        )
    };
}

/// Doubles one limb of the sum along the carry flag, and adds `half` along the overflow flag.
macro_rules! double_and_add {
    ($half:literal) => {
        concat!(
            "mov rdx, [{sum} + .Ltatu_at]\n",
            "adcx rdx, rdx\n",
            concat!("adox rdx, {", $half, "}\n"),
            "mov [{sum} + .Ltatu_at], rdx\n",
            ".set .Ltatu_at, .Ltatu_at + 8",
        )
    };
}

/// A row on a sum in registers. Each step names its limb, the limb's register and the next one up;
/// the last of those is `top`, which starts as zero.
macro_rules! row_in_registers {
    ($sum:ident, $limbs:ident, $factor:ident; $($i:literal $this:ident $next:ident),+) => {{
        let top;
        // SAFETY: the token proves the instructions, and only `limbs` is read, within its length.
        unsafe {
            asm!(
                "xor {top:e}, {top:e}",
                $(
                    concat!("mulx {high}, {low}, [{limbs} + 8 * ", $i, "]"),
                    concat!("adcx {", stringify!($this), "}, {low}"),
                    concat!("adox {", stringify!($next), "}, {high}"),
                )+
                "adc {top}, 0",
                $($this = inout(reg) $sum[$i],)+
                top = out(reg) top, low = out(reg) _, high = out(reg) _,
                limbs = in(reg) $limbs.as_ptr(), in("rdx") $factor,
                options(pure, readonly, nostack),
            );
        }
        top
    }};
}

/// [`Adx::double_and_add_run`] on a sum in registers, with the instructions that take the carry in
/// and give it out, if there is one. Each step names its limb, and the positions and registers of
/// the two limbs of the sum that its square goes to.
macro_rules! squares_in_registers {
    ($sum:ident, $limbs:ident, $carry:expr, $before:literal, $after:literal;
        $($i:literal $j:literal $even:ident $k:literal $odd:ident),+) => {{
        assert!($($i < $limbs.len())&&+);
        let mut carry: u64 = $carry;
        // SAFETY: the token proves the instructions, and only `limbs` is read, within its length.
        unsafe {
            asm!(
                ".set .Ltatu_at, 0",
                $(
                    concat!("mov rdx, [{limbs} + 8 * ", $i, "]"),
                    "mulx rdx, {low}, rdx",
                    ".ifeq .Ltatu_at", $before, "xor {carry:e}, {carry:e}", ".set .Ltatu_at, 1", ".endif",
                    concat!("adcx {", stringify!($even), "}, {", stringify!($even), "}"),
                    concat!("adox {", stringify!($even), "}, {low}"),
                    concat!("adcx {", stringify!($odd), "}, {", stringify!($odd), "}"),
                    concat!("adox {", stringify!($odd), "}, rdx"),
                )+
                $after,
                $($even = inout(reg) $sum[$j], $odd = inout(reg) $sum[$k],)+
                carry = inout(reg) carry, low = out(reg) _, out("rdx") _, limbs = in(reg) $limbs.as_ptr(),
                options(pure, readonly, nostack),
            );
        }
        carry
    }};
}

impl Rows for Adx {
    const HAS_STRIPS: bool = true;

    #[inline(always)]
    fn slide<const N: usize>(
        self,
        window: &mut [u64; 8],
        limbs: &[u64; 8],
        factor: u64,
        addend: u64,
    ) -> u64 {
        self.slide_window::<N>(window, limbs, factor, addend)
    }

    #[inline(always)]
    fn adx(self) -> Option<Self> {
        Some(self)
    }

    #[inline(always)]
    fn add_row<const N: usize>(
        self,
        sum: &mut [u64; N],
        limbs: &[u64; N],
        factor: u64,
        mut carry: u64,
    ) -> u64 {
        // SAFETY: the token proves the instructions, and `N` limbs of each array are touched.
        unsafe {
            asm!(
                "xor {low:e}, {low:e}",
                ".set .Ltatu_at, 0",
                ".rept {n} / 2",
                limb_in_memory!("carry", "high"),
                limb_in_memory!("high", "carry"),
                ".endr",
                ".rept {n} & 1",
                limb_in_memory!("carry", "high"),
                "mov {carry}, {high}",
                ".endr",
                "mov {low:e}, 0",
                "adcx {carry}, {low}",
                "adox {carry}, {low}",
                n = const N,
                sum = in(reg) sum.as_mut_ptr(), limbs = in(reg) limbs.as_ptr(), in("rdx") factor,
                carry = inout(reg) carry, low = out(reg) _, high = out(reg) _,
                options(nostack),
            );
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
        let slice = &mut sum[..];
        match N {
            1 => row_in_registers!(slice, limbs, factor; 0 a top),
            2 => row_in_registers!(slice, limbs, factor; 0 a b, 1 b top),
            3 => row_in_registers!(slice, limbs, factor; 0 a b, 1 b c, 2 c top),
            4 => row_in_registers!(slice, limbs, factor; 0 a b, 1 b c, 2 c d, 3 d top),
            5 => row_in_registers!(slice, limbs, factor; 0 a b, 1 b c, 2 c d, 3 d e, 4 e top),
            6 => {
                row_in_registers!(slice, limbs, factor; 0 a b, 1 b c, 2 c d, 3 d e, 4 e f, 5 f top)
            }
            _ => Portable.add_row(sum, limbs, factor, 0),
        }
    }

    #[inline(always)]
    fn assign_if(self, mask: u64, limbs: &mut [u64], source: &[u64]) {
        macro_rules! in_runs_of {
            ($count:literal: $($i:literal $limb:ident $other:ident),+) => {
                for run in 0..limbs.len() / $count {
                    let (limbs, source) = (&mut limbs[$count * run..], &source[$count * run..]);
                    // SAFETY: these are base instructions on registers.
                    unsafe {
                        asm!(
                            "test {mask}, {mask}",
                            $(concat!("cmovnz {", stringify!($limb), "}, {", stringify!($other), "}"),)+
                            $($limb = inout(reg) limbs[$i], $other = in(reg) source[$i],)+
                            mask = in(reg) mask,
                            options(pure, nomem, nostack),
                        );
                    }
                }
            };
        }
        match limbs.len() {
            4 => in_runs_of!(4: 0 a p, 1 b q, 2 c r, 3 d s),
            6 | 9 => in_runs_of!(3: 0 a p, 1 b q, 2 c r),
            _ => Portable.assign_if(mask, limbs, source),
        }
    }

    #[inline(always)]
    fn wide(self, a: u64, b: u64) -> (u64, u64) {
        let (low, high);
        // SAFETY: the token proves the instruction, which works on registers.
        unsafe {
            asm!(
                "mulx {high}, {low}, {b}",
                in("rdx") a, b = in(reg) b, low = lateout(reg) low, high = lateout(reg) high,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        (low, high)
    }

    #[inline(always)]
    fn double_and_add_squares(self, sum: &mut [u64], limbs: &[u64]) {
        match limbs.len() {
            4 => {
                squares_in_registers!(sum, limbs, 0, "", ""; 0 0 a 1 b, 1 2 c 3 d, 2 4 e 5 f, 3 6 g 7 h);
            }
            6 => {
                let carry = squares_in_registers!(sum, limbs, 0, "", "seto {carry:l}; adc {carry}, 0";
                    0 0 a 1 b, 1 2 c 3 d, 2 4 e 5 f);
                squares_in_registers!(sum, limbs, carry, "add {low}, {carry}", "";
                    3 6 a 7 b, 4 8 c 9 d, 5 10 e 11 f);
            }
            _ => self.double_and_add_in_memory(sum, limbs),
        }
    }
}

impl Adx {
    #[inline(always)]
    fn double_and_add_in_memory(self, sum: &mut [u64], limbs: &[u64]) {
        let (sum, mut carry) = (&mut sum[..2 * limbs.len()], 0);
        let ((sums, sum_rest), (runs, rest)) = (sum.as_chunks_mut::<16>(), limbs.as_chunks::<8>());
        for (sum, run) in sums.iter_mut().zip(runs) {
            carry = self.double_and_add_run(sum, run, carry);
        }
        for (sum, limb) in sum_rest.as_chunks_mut::<2>().0.iter_mut().zip(rest) {
            carry = self.double_and_add_run(sum, &[*limb], carry);
        }
    }

    /// `carry` is what the limbs below carried out, by doubling and adding together: 2 at most.
    #[inline(always)]
    fn double_and_add_run<const N: usize, const TWICE: usize>(
        self,
        sum: &mut [u64; TWICE],
        limbs: &[u64; N],
        mut carry: u64,
    ) -> u64 {
        const { assert!(TWICE == 2 * N && N > 0) };
        debug_assert!(carry <= 2);
        // SAFETY: the token proves the instructions, and each array is touched within its length.
        unsafe {
            asm!(
                "mov rdx, [{limbs}]",
                "mulx {high}, {low}, rdx",
                // No square is -1 or -2 modulo 2^64, so this does not overflow.
                "add {low}, {carry}",
                "xor {carry:e}, {carry:e}",
                ".set .Ltatu_at, 0",
                double_and_add!("low"),
                double_and_add!("high"),
                ".rept {n} - 1",
                "mov rdx, [{limbs} + .Ltatu_at / 2]",
                "mulx {high}, {low}, rdx",
                double_and_add!("low"),
                double_and_add!("high"),
                ".endr",
                "seto {carry:l}",
                "adc {carry}, 0",
                n = const N,
                sum = in(reg) sum.as_mut_ptr(), limbs = in(reg) limbs.as_ptr(),
                carry = inout(reg) carry, out("rdx") _, low = out(reg) _, high = out(reg) _,
                options(nostack),
            );
        }
        carry
    }
}
