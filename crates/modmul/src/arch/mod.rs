//! The carry-chain kernels: all of this crate's assembly, and all of its `unsafe`.
//! `docs/assembly.md` in the repository says why it is sound, and how to read `.rept` and `.if`.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
pub(crate) mod aarch64;
#[cfg(tatu_umaal)]
pub(crate) mod arm;
#[cfg(not(any(target_arch = "arm", target_arch = "riscv32")))]
mod whole;
#[cfg(any(target_arch = "arm", target_arch = "riscv32", test))]
mod words;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

use core::hint::black_box;

use tatu_simd_util::Backend;
use tatu_simd_util::ct::{Mask, barrier};

#[cfg(not(any(target_arch = "arm", target_arch = "riscv32")))]
pub(crate) use self::whole::*;
#[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
pub(crate) use self::words::*;

/// The limbs of a [strip](crate::strips): as many as leave registers for a loop.
pub(crate) const STRIP: usize = if cfg!(tatu_umaal) { 2 } else { 8 };

/// Adding a multiple of `N` limbs to `N` others: the inner loop of every product.
pub trait Rows: Copy {
    /// Whether [`add_strip`](Self::add_strip) beats rows.
    const HAS_STRIPS: bool = false;

    /// The token for the kernels that only ADX has.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn adx(self) -> Option<x86::Adx> {
        None
    }

    /// The token for the kernels that only aarch64 has.
    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    fn umulh(self) -> Option<aarch64::Umulh> {
        None
    }

    /// Adds `limbs * factor + carry` to `sum`, and returns the limb that is carried out.
    #[inline(always)]
    fn add_row<const N: usize>(
        self,
        sum: &mut [u64; N],
        limbs: &[u64; N],
        factor: u64,
        mut carry: u64,
    ) -> u64 {
        for i in 0..N {
            (sum[i], carry) = multiply_add(limbs[i], factor, sum[i], carry);
        }
        carry
    }

    /// The same with no carry in, for a `sum` so short that it stays in registers.
    #[inline(always)]
    fn add_short_row<const N: usize>(
        self,
        sum: &mut [u64; N],
        limbs: &[u64; N],
        factor: u64,
    ) -> u64 {
        Portable.add_row(sum, limbs, factor, 0)
    }

    /// Sets `product` to `limbs * factor` in registers, and returns its top limb.
    #[inline(always)]
    fn short_row<const N: usize>(
        self,
        product: &mut [u64; N],
        limbs: &[u64; N],
        factor: u64,
    ) -> u64 {
        let (mut high, mut carry) = (0, false);
        for i in 0..N {
            let wide = self.wide(factor, limbs[i]);
            (product[i], carry) =
                if i == 0 { (wide.0, false) } else { add_carrying(wide.0, high, carry) };
            high = wide.1;
        }
        add_carrying(high, 0, carry).0
    }

    /// Adds `addend` and `factor` times the first `N` of `limbs` to the first `N` limbs of `window`.
    /// Returns the lowest limb of that sum, and leaves the other `N` there.
    #[inline(always)]
    fn slide<const N: usize>(
        self,
        window: &mut [u64; STRIP],
        limbs: &[u64; STRIP],
        factor: u64,
        addend: u64,
    ) -> u64 {
        let lowest;
        (lowest, window[0]) = multiply_add(limbs[0], factor, addend, window[0]);
        for i in 1..N {
            (window[i - 1], window[i]) = multiply_add(limbs[i], factor, window[i - 1], window[i]);
        }
        lowest
    }

    /// Adds `strip * factors` and `window` to `sum`, which is as long as `factors`, and returns the
    /// limbs above it.
    #[inline(always)]
    fn add_strip(
        self,
        mut window: [u64; STRIP],
        sum: &mut [u64],
        strip: &[u64; STRIP],
        factors: &[u64],
    ) -> [u64; STRIP] {
        // A slide fills the CPU's adders, so even the loop's counting shows. It is done once in eight.
        let (runs, sum) = sum[..factors.len()].as_chunks_mut::<8>();
        let (factor_runs, factors) = factors.as_chunks::<8>();
        for (mut run, mut factors) in runs.iter_mut().zip(factor_runs) {
            if cfg!(target_arch = "x86_64") {
                // Otherwise the compiler adds an index to both pointers, and has no register for it.
                (run, factors) = (black_box(run), black_box(factors));
            }
            for i in 0..8 {
                run[i] = self.slide::<STRIP>(&mut window, strip, factors[i], run[i]);
            }
        }
        for (sum, &factor) in sum.iter_mut().zip(factors) {
            *sum = self.slide::<STRIP>(&mut window, strip, factor, *sum);
        }
        window
    }

    /// The low and the high limb of `a * b`.
    #[inline(always)]
    fn wide(self, a: u64, b: u64) -> (u64, u64) {
        multiply_add(a, b, 0, 0)
    }

    /// `sum + a * b`, for limbs in two's complement.
    #[inline(always)]
    fn add_signed_product(self, sum: i128, a: u64, b: u64) -> i128 {
        wide_sum(sum, signed_product(a, b))
    }

    /// Copies `source` over `limbs` if `mask` is all ones, and leaves them if it is 0.
    #[inline(always)]
    fn assign_if(self, mask: u64, limbs: &mut [u64], source: &[u64]) {
        for (limb, other) in limbs.iter_mut().zip(source) {
            // The barrier keeps the compiler from moving a few of these to vectors and back.
            *limb = barrier(*limb ^ (mask & (*limb ^ other)));
        }
    }

    /// `a + b` in registers, and the carry.
    #[inline(always)]
    fn sum<const N: usize>(self, mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
        let mut carry = false;
        for i in 0..N {
            (a[i], carry) = add_carrying(a[i], b[i], carry);
        }
        (a, carry)
    }

    /// `a - b` in registers, and `top` less the borrow.
    #[inline(always)]
    fn difference<const N: usize>(self, mut a: [u64; N], top: u64, b: [u64; N]) -> ([u64; N], u64) {
        let mut borrow = false;
        for i in 0..N {
            (a[i], borrow) = sub_borrowing(a[i], b[i], borrow);
        }
        (a, barrier(sub_borrowing(top, 0, borrow).0))
    }

    /// Doubles `sum`, and adds the square of limb `i` at limb `2 * i`. The result must fit.
    #[inline(always)]
    fn double_and_add_squares(self, sum: &mut [u64], limbs: &[u64]) {
        let (mut shifted_out, mut carry) = (0, false);
        for (pair, &limb) in sum.as_chunks_mut().0.iter_mut().zip(limbs) {
            let ([low, high], square) = (*pair, self.wide(limb, limb));
            (pair[0], carry) = add_carrying(low << 1 | shifted_out, square.0, carry);
            (pair[1], carry) = add_carrying(high << 1 | low >> 63, square.1, carry);
            shifted_out = high >> 63;
        }
    }
}

/// What every CPU of the target can run: plain Rust, or on most 32-bit Arm targets `umaal`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Portable;

#[cfg(not(tatu_umaal))]
impl Rows for Portable {}

/// The [`Rows`] that a modulus works with.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Adx(x86::Adx),
    #[cfg(target_arch = "aarch64")]
    Umulh(aarch64::Umulh),
}

impl Kernel {
    /// The best that `backend` allows.
    pub fn of(backend: Backend) -> Self {
        match backend {
            Backend::Portable => Self::Portable,
            #[cfg(target_arch = "x86_64")]
            _ => x86::Adx::of(backend).map_or(Self::Portable, Self::Adx),
            #[cfg(target_arch = "aarch64")]
            _ => Self::Umulh(aarch64::Umulh),
            #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
            _ => Self::Portable,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable if cfg!(tatu_umaal) => "umaal",
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Adx(_) => "adx",
            #[cfg(target_arch = "aarch64")]
            Self::Umulh(_) => "umulh",
        }
    }
}

/// Evaluates `body` with `rows` bound to the kernel's [`Rows`].
#[doc(hidden)]
#[macro_export]
macro_rules! with_rows {
    ($kernel:expr, |$rows:ident| $body:expr) => {
        match $kernel {
            $crate::fields::Kernel::Portable => {
                let $rows = $crate::fields::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::fields::Kernel::Adx($rows) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::fields::Kernel::Umulh($rows) => $body,
        }
    };
}

pub(crate) use with_rows;

/// [`Mask::select`] for a limb that is in a register and wanted there: the barrier keeps the
/// compiler from moving a few of these to vectors and back.
#[inline(always)]
pub(crate) fn select(condition: Mask, if_true: u64, if_false: u64) -> u64 {
    barrier(condition.select(if_true, if_false))
}
