//! Assembly for the products of [`fields::P521`](crate::fields::P521), where the mathematics is
//! explained. Compiled code starts all the limb products at once and spills them to the stack. This
//! code computes them one column at a time.
//!
//! The assembler counts columns in `.Ltatu_k`, and a column's pairs in `.Ltatu_i` and `.Ltatu_j`.

use core::arch::asm;
use core::mem::MaybeUninit;

use super::Adx;

/// Runs `pair` for each `i <= j` whose sum is `k` or, passing the top, `k + 9`; then `column`; and
/// then cuts a limb off `low:high` plus the carry. At the end the carry comes back at the bottom.
#[rustfmt::skip]
macro_rules! columns {
    (pair: $pair:expr, column: $column:expr) => {
        concat!(
            ".set .Ltatu_k, 0\n",
            ".rept 9\n",
                ".set .Ltatu_i, 0\n",
                ".set .Ltatu_terms, 0\n",
                ".rept 9\n",
                    ".set .Ltatu_passes, (.Ltatu_i > .Ltatu_k) & 1\n",
                    ".set .Ltatu_j, .Ltatu_k - .Ltatu_i + 9 * .Ltatu_passes\n",
                    ".if .Ltatu_i <= .Ltatu_j\n", $pair, ".endif\n",
                    ".set .Ltatu_i, .Ltatu_i + 1\n",
                ".endr\n",
                $column,
                ".if .Ltatu_k\n",
                    "add {low}, {carry_low}\n",
                    "adc {high}, {carry_high}\n",
                ".endif\n",
                cut_limb!(),
                ".set .Ltatu_k, .Ltatu_k + 1\n",
            ".endr\n",
            ".set .Ltatu_k, 0\n",
            "mov {low}, [{out}]\n",
            "xor {high:e}, {high:e}\n",
            ".rept 2\n",
                "add {low}, {carry_low}\n",
                "adc {high}, {carry_high}\n",
            ".endr\n",
            cut_limb!(),
            "add [{out} + 8], {carry_low}",
        )
    };
}

/// Stores the low 58 bits of `low:high` as limb `k`, and leaves the rest as the carry.
macro_rules! cut_limb {
    () => {
        "mov eax, 58
        bzhi rdx, {low}, rax
        mov [{out} + 8 * .Ltatu_k], rdx
        sarx {carry_high}, {high}, rax
        shr {low}, 58
        shl {high}, 6
        lea {carry_low}, [{low} + {high}]
        "
    };
}

/// Adds the product in `rax:rdx` to `low:high`, or starts them with it.
macro_rules! accumulate {
    () => {
        ".if .Ltatu_terms
            add {low}, rax
            adc {high}, rdx
        .else
            mov {low}, rax
            mov {high}, rdx
        .endif
        .set .Ltatu_terms, 1
        "
    };
}

/// Puts the doubles of the limbs at `source` at the start of `work`.
#[rustfmt::skip]
macro_rules! double_limbs {
    ($source:literal) => {
        concat!(
            ".set .Ltatu_i, 0\n",
            ".rept 9\n",
                "mov rax, [{", $source, "} + 8 * .Ltatu_i]\n",
                "add rax, rax\n",
                "mov [{work} + 8 * .Ltatu_i], rax\n",
                ".set .Ltatu_i, .Ltatu_i + 1\n",
            ".endr",
        )
    };
}

impl Adx {
    #[inline(never)]
    pub(crate) fn multiply_521(self, a: &[u64; 9], b: &[u64; 9]) -> [u64; 9] {
        // The doubles of `b`, and then the nine products on the diagonal.
        let (mut work, mut product) = (MaybeUninit::<[u64; 27]>::uninit(), MaybeUninit::uninit());
        // SAFETY: the token proves BMI2. Indices stay below 9, each limb of `work` is written before
        // it is read, and all of `product` is written.
        unsafe {
            asm!(
                double_limbs!("b"),
                "xor {rest_low:e}, {rest_low:e}",
                "xor {rest_high:e}, {rest_high:e}",
                ".set .Ltatu_i, 0",
                ".rept 9",
                "mov rax, [{a} + 8 * .Ltatu_i]",
                "imul qword ptr [{b} + 8 * .Ltatu_i]",
                "mov [{work} + 72 + 16 * .Ltatu_i], rax",
                "mov [{work} + 80 + 16 * .Ltatu_i], rdx",
                "add {rest_low}, rax",
                "adc {rest_high}, rdx",
                ".set .Ltatu_i, .Ltatu_i + 1",
                ".endr",
                "add {rest_low}, {rest_low}",
                "adc {rest_high}, {rest_high}",
                columns!(
                    pair: concat!(
                        ".if .Ltatu_i < .Ltatu_j
                            mov rax, [{a} + 8 * .Ltatu_j]
                            sub rax, [{a} + 8 * .Ltatu_i]
                            .if .Ltatu_passes
                                mov rdx, [{work} + 8 * .Ltatu_i]
                                sub rdx, [{work} + 8 * .Ltatu_j]
                            .else
                                mov rdx, [{b} + 8 * .Ltatu_i]
                                sub rdx, [{b} + 8 * .Ltatu_j]
                            .endif
                            imul rdx
                        ",
                        accumulate!(),
                        ".endif\n"
                    ),
                    column: "sub {rest_low}, [{work} + 72 + 16 * .Ltatu_k]
                        sbb {rest_high}, [{work} + 80 + 16 * .Ltatu_k]
                        add {low}, {rest_low}
                        adc {high}, {rest_high}
                    "
                ),
                a = in(reg) a.as_ptr(), b = in(reg) b.as_ptr(),
                work = in(reg) work.as_mut_ptr(), out = in(reg) product.as_mut_ptr(),
                low = out(reg) _, high = out(reg) _, carry_low = out(reg) _, carry_high = out(reg) _,
                rest_low = out(reg) _, rest_high = out(reg) _, out("rax") _, out("rdx") _,
                options(nostack),
            );
            product.assume_init()
        }
    }

    #[inline(never)]
    pub(crate) fn square_521(self, a: &[u64; 9]) -> [u64; 9] {
        let (mut work, mut product) = (MaybeUninit::<[u64; 9]>::uninit(), MaybeUninit::uninit());
        // SAFETY: as for the product.
        unsafe {
            asm!(
                double_limbs!("a"),
                columns!(
                    pair: concat!(
                        ".if .Ltatu_i < .Ltatu_j
                            mov rax, [{work} + 8 * .Ltatu_i]
                        .else
                            mov rax, [{a} + 8 * .Ltatu_i]
                        .endif
                        .if .Ltatu_passes
                            imul qword ptr [{work} + 8 * .Ltatu_j]
                        .else
                            imul qword ptr [{a} + 8 * .Ltatu_j]
                        .endif
                        ",
                        accumulate!()
                    ),
                    column: ""
                ),
                a = in(reg) a.as_ptr(), work = in(reg) work.as_mut_ptr(), out = in(reg) product.as_mut_ptr(),
                low = out(reg) _, high = out(reg) _, carry_low = out(reg) _, carry_high = out(reg) _,
                out("rax") _, out("rdx") _,
                options(nostack),
            );
            product.assume_init()
        }
    }
}
