//! Assembly for the products of [`fields::P256`](crate::fields::P256), where the mathematics is
//! explained. Each product is a single assembly block, because with smaller blocks the compiler
//! spends a fifth of the instructions on moves between them.
//!
//! Each round frees the register of the lowest limb, and reuses it for the highest. So the macros
//! take the registers' names from the lowest limb up, and that list rotates by one with each round.

use core::arch::asm;

use super::Adx;

/// Loads what the rounds need: a shift's count, and the prime's top limb.
macro_rules! constants {
    () => {
        "mov {half:e}, 32
        mov {prime_top}, 0xffffffff00000001"
    };
}

/// Adds `q·2^32` to the limbs `a` and `b`, and leaves its carry in the flag and `q` in `rdx`.
#[rustfmt::skip]
macro_rules! begin_round {
    ($q:literal $a:literal $b:literal) => {
        concat!(
            "mov rdx, {", $q, "}\n",
            "shrx {high}, {", $q, "}, {half}\n",
            "shl {", $q, "}, 32\n",
            "add {", $a, "}, {", $q, "}\n",
            "adc {", $b, "}, {high}\n",
        )
    };
}

/// A round on four limbs, which leaves four.
#[rustfmt::skip]
macro_rules! round {
    ($q:literal $a:literal $b:literal $c:literal) => {
        concat!(
            begin_round!($q $a $b),
            "mulx {", $q, "}, {high}, {prime_top}\n",
            "adc {", $c, "}, {high}\n",
            "adc {", $q, "}, 0",
        )
    };
}

/// A round on five limbs, which leaves four and one bit.
#[rustfmt::skip]
macro_rules! long_round {
    ($q:literal $a:literal $b:literal $c:literal $d:literal) => {
        concat!(
            begin_round!($q $a $b),
            "mulx {high}, {low}, {prime_top}\n",
            "mov {", $q, ":e}, 0\n",
            "adc {", $c, "}, {low}\n",
            "adc {", $d, "}, {high}\n",
            "adc {", $q, ":e}, 0",
        )
    };
}

/// Adds limb `i` of `a` times `b` to a sum below `2p`. That stays below `(r + 1)·p`, which fits five
/// limbs.
#[rustfmt::skip]
macro_rules! row {
    ($i:literal: $($j:literal $this:literal $next:literal),+; $top:literal) => {
        concat!(
            "mov rdx, [{a} + 8 * ", $i, "]\n",
            "xor {low:e}, {low:e}\n",
            $(
                "mulx {high}, {low}, [{b} + 8 * ", $j, "]\n",
                "adcx {", $this, "}, {low}\n",
                "adox {", $next, "}, {high}\n",
            )+
            "adc {", $top, "}, 0",
        )
    };
}

/// Doubles two limbs along the carry flag, and adds the square of limb `i` along the overflow flag.
#[rustfmt::skip]
macro_rules! add_square {
    ($i:literal $even:literal $odd:literal) => {
        concat!(
            "mov rdx, [{a} + 8 * ", $i, "]\n",
            "mulx {high}, rdx, rdx\n",
            "adcx {", $even, "}, {", $even, "}\n",
            "adox {", $even, "}, rdx\n",
            "adcx {", $odd, "}, {", $odd, "}\n",
            "adox {", $odd, "}, {high}",
        )
    };
}

/// Takes the prime from four limbs and one bit, unless that is negative. Each limb comes with a
/// register that is free.
#[rustfmt::skip]
macro_rules! reduce {
    ($($limb:literal $spare:literal $subtract:literal $prime:literal),+; $top:literal) => {
        concat!(
            "mov {half:e}, 0xffffffff\n",
            $(
                "mov {", $spare, "}, {", $limb, "}\n",
                $subtract, " {", $limb, "}, ", $prime, "\n",
            )+
            "sbb {", $top, ":e}, 0\n",
            $("cmovc {", $limb, "}, {", $spare, "}\n",)+
        )
    };
}

impl Adx {
    #[inline(always)]
    pub(crate) fn multiply_256(self, a: &[u64; 4], b: &[u64; 4]) -> [u64; 4] {
        let mut product = [0; 4];
        // SAFETY: the token proves the instructions, and four limbs of each array are read.
        unsafe {
            asm!(
                constants!(),
                "mov rdx, [{a}]",
                "mulx {s1}, {s0}, [{b}]",
                "mulx {s2}, {low}, [{b} + 8]",
                "add {s1}, {low}",
                "mulx {s3}, {low}, [{b} + 16]",
                "adc {s2}, {low}",
                "mulx {s4}, {low}, [{b} + 24]",
                "adc {s3}, {low}",
                "adc {s4}, 0",
                long_round!("s0" "s1" "s2" "s3" "s4"),
                row!(1: 0 "s1" "s2", 1 "s2" "s3", 2 "s3" "s4", 3 "s4" "s0"; "s0"),
                long_round!("s1" "s2" "s3" "s4" "s0"),
                row!(2: 0 "s2" "s3", 1 "s3" "s4", 2 "s4" "s0", 3 "s0" "s1"; "s1"),
                long_round!("s2" "s3" "s4" "s0" "s1"),
                row!(3: 0 "s3" "s4", 1 "s4" "s0", 2 "s0" "s1", 3 "s1" "s2"; "s2"),
                long_round!("s3" "s4" "s0" "s1" "s2"),
                reduce!("s4" "a" "sub" "-1", "s0" "b" "sbb" "{half}", "s1" "low" "sbb" "0",
                    "s2" "high" "sbb" "{prime_top}"; "s3"),
                a = inout(reg) a.as_ptr() => _, b = inout(reg) b.as_ptr() => _,
                s4 = out(reg) product[0], s0 = out(reg) product[1], s1 = out(reg) product[2],
                s2 = out(reg) product[3], s3 = out(reg) _, low = out(reg) _, high = out(reg) _,
                half = out(reg) _, prime_top = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        product
    }

    #[inline(always)]
    pub(crate) fn square_256(self, a: &[u64; 4]) -> [u64; 4] {
        let mut square = [0; 4];
        // SAFETY: the token proves the instructions, and four limbs of the array are read. `half`
        // may share a register with `a`, and is first written after `a` is last read.
        unsafe {
            asm!(
                // The six products of different limbs.
                "mov rdx, [{a}]",
                "mulx {s2}, {s1}, [{a} + 8]",
                "mulx {s3}, {s0}, [{a} + 16]",
                "add {s2}, {s0}",
                "mulx {s4}, {s0}, [{a} + 24]",
                "adc {s3}, {s0}",
                "mov rdx, [{a} + 24]",
                "mulx {s5}, {s0}, [{a} + 8]",
                "adc {s4}, {s0}",
                "mulx {s6}, {s0}, [{a} + 16]",
                "adc {s5}, {s0}",
                "adc {s6}, 0",
                "mov rdx, [{a} + 8]",
                "mulx {high}, {s0}, [{a} + 16]",
                "add {s3}, {s0}",
                "adc {s4}, {high}",
                "adc {s5}, 0",
                "adc {s6}, 0",
                // Doubled along the carry flag, plus the limbs' squares along the overflow flag.
                "xor {s7:e}, {s7:e}",
                "mov rdx, [{a}]",
                "mulx {high}, {s0}, rdx",
                "adcx {s1}, {s1}",
                "adox {s1}, {high}",
                add_square!(1 "s2" "s3"),
                add_square!(2 "s4" "s5"),
                add_square!(3 "s6" "s7"),
                constants!(),
                round!("s0" "s1" "s2" "s3"),
                round!("s1" "s2" "s3" "s0"),
                round!("s2" "s3" "s0" "s1"),
                round!("s3" "s0" "s1" "s2"),
                "xor {high:e}, {high:e}",
                "add {s0}, {s4}",
                "adc {s1}, {s5}",
                "adc {s2}, {s6}",
                "adc {s3}, {s7}",
                "adc {high:e}, 0",
                reduce!("s0" "s4" "sub" "-1", "s1" "s5" "sbb" "{half}", "s2" "s6" "sbb" "0",
                    "s3" "s7" "sbb" "{prime_top}"; "high"),
                a = in(reg) a.as_ptr(), half = lateout(reg) _,
                s0 = out(reg) square[0], s1 = out(reg) square[1], s2 = out(reg) square[2],
                s3 = out(reg) square[3], s4 = out(reg) _, s5 = out(reg) _, s6 = out(reg) _,
                s7 = out(reg) _, high = out(reg) _, prime_top = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        square
    }
}
