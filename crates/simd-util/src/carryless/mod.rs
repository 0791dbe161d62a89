//! Products of polynomials over GF(2), for `tatu-ecc`'s binary fields. Bit `i` of a limb is the
//! coefficient of `z^i`. All of it is constant-time. This is not a stable interface.
//!
//! ```
//! use tatu_simd_util::Portable;
//! use tatu_simd_util::carryless::{Carryless, Pair};
//!
//! // (z + 1)(z^63 + z) = z^64 + z^63 + z^2 + z
//! let product = Portable.pair([0b11, 0]).multiply_low(Portable.pair([1 << 63 | 0b10, 0]));
//! assert_eq!(product.limbs(), [1 << 63 | 0b110, 1]);
//! ```

#[cfg(arm_backends)]
mod aarch64;
mod portable;
#[cfg(x86_backends)]
mod x86;

use core::ops::{BitAnd, BitXor};

#[cfg(arm_backends)]
pub use aarch64::Pmull as Native;
#[cfg(x86_backends)]
pub use x86::Pclmul as Native;

use crate::Backend;
#[cfg(not(any(x86_backends, arm_backends)))]
pub use crate::Portable as Native;
use crate::sealed::Sealed;

/// A token for one way to multiply without carries.
pub trait Carryless: Sealed + Copy + Send + Sync + 'static {
    /// Its registers.
    type Pair: Pair;

    /// The low limb comes first.
    fn pair(self, limbs: [u64; 2]) -> Self::Pair;

    /// Calls `work`, which must be `#[inline(always)]`, compiled with the token's instructions. Only
    /// products and squares need that: every CPU of the architecture has the other operations.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Two limbs in one register.
pub trait Pair:
    Sealed + Copy + Send + Sync + BitAnd<Output = Self> + BitXor<Output = Self>
{
    /// The low limb comes first.
    fn limbs(self) -> [u64; 2];

    /// The product of the two low limbs.
    fn multiply_low(self, other: Self) -> Self;

    /// The product of the two high limbs.
    fn multiply_high(self, other: Self) -> Self;

    /// The square of the low limb.
    #[inline(always)]
    fn square_low(self) -> Self {
        self.multiply_low(self)
    }

    /// The square of the high limb.
    #[inline(always)]
    fn square_high(self) -> Self {
        self.multiply_high(self)
    }

    /// This pair's high limb, and then the low limb of `next`.
    fn straddle(self, next: Self) -> Self;

    /// Shifts each limb by itself, by less than 64 bits.
    fn shift_left(self, bits: u32) -> Self;

    /// Shifts each limb by itself, by less than 64 bits.
    fn shift_right(self, bits: u32) -> Self;
}

impl Backend {
    /// PCLMULQDQ from `ssse3` on and PMULL from `neon-sha2` on, if the CPU has it.
    #[doc(hidden)]
    #[inline]
    pub fn carryless(self) -> Option<Native> {
        match self {
            Self::Portable => None,
            #[cfg(x86_backends)]
            Self::Sse2(_) => None,
            #[cfg(arm_backends)]
            Self::Neon(_) => None,
            #[cfg(any(x86_backends, arm_backends))]
            _ => Native::detect(),
        }
    }
}

/// Evaluates `$body` with `$token` as the backend's way to multiply without carries.
#[doc(hidden)]
#[macro_export]
macro_rules! with_carryless {
    ($backend:expr, |$token:ident| $body:expr) => {
        match $backend.carryless() {
            Some($token) => $body,
            None => {
                let $token = $crate::Portable;
                $body
            }
        }
    };
}
