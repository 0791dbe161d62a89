//! Operators over a [`Field`].

use core::ops::{Add, Mul, Neg, Sub};

use tatu_simd_util::ct::Mask;

use super::{Field, Portable, Rows};
use crate::limbs;

#[derive(Clone, Copy)]
pub struct Element<F: Field, R: Rows = Portable> {
    /// In the field's own form.
    pub limbs: F::Limbs,
    pub rows: R,
}

impl<F: Field> Element<F> {
    pub const ZERO: Self = Self { limbs: F::ZERO, rows: Portable };
    pub const ONE: Self = Self { limbs: F::ONE, rows: Portable };

    /// From a plain number below the prime.
    pub fn from_plain(plain: &F::Limbs) -> Self {
        Self { limbs: F::enter(Portable, plain), rows: Portable }
    }

    /// Reads a big-endian number, and says whether it is below the prime. If not, it reads as 0.
    pub fn from_be_bytes(bytes: &[u8]) -> (Self, Mask) {
        let mut plain = F::ZERO;
        let fits = limbs::read_be_bytes(plain.as_mut(), bytes);
        let is_reduced = fits & limbs::mask(limbs::sub({ plain }.as_mut(), F::PRIME.as_ref()));
        limbs::assign_if(!is_reduced, plain.as_mut(), F::ZERO.as_ref());
        (Self::from_plain(&plain), is_reduced)
    }

    /// Reads and reduces a big-endian number of any length.
    pub fn reduce_be_bytes(bytes: &[u8]) -> Self {
        let radix = Self { limbs: F::DIGIT_RADIX, rows: Portable };
        let digits = bytes.rchunks(F::DIGIT_LEN).rev().map(|digit| Self::from_be_bytes(digit).0);
        digits.reduce(|high, digit| high * radix + digit).unwrap_or(Self::ZERO)
    }
}

impl<F: Field, R: Rows> Element<F, R> {
    /// The same number, to be multiplied by other instructions.
    #[inline(always)]
    pub fn on<T: Rows>(self, rows: T) -> Element<F, T> {
        Element { limbs: self.limbs, rows }
    }

    #[inline(always)]
    fn with(self, limbs: F::Limbs) -> Self {
        Self { limbs, rows: self.rows }
    }

    pub fn to_plain(self) -> F::Limbs {
        F::leave(self.rows, &self.limbs)
    }

    /// Fills `bytes` with the number, big-endian.
    pub fn write_be_bytes(self, bytes: &mut [u8]) {
        limbs::write_be_bytes(self.to_plain().as_ref(), bytes);
    }

    #[inline(always)]
    pub fn is_zero(self) -> Mask {
        limbs::equals_word(F::canonical(&self.limbs).as_ref(), 0)
    }

    #[inline(always)]
    pub fn select(condition: Mask, if_true: Self, mut if_false: Self) -> Self {
        let mask = condition.select(u64::MAX, 0);
        if_true.rows.assign_if(mask, if_false.limbs.as_mut(), if_true.limbs.as_ref());
        if_false
    }

    /// The same number, at magnitude 1.
    #[inline(always)]
    pub fn carried(self) -> Self {
        self.with(F::carry(&self.limbs))
    }

    #[inline(always)]
    pub fn half(self) -> Self {
        self.with(F::halve(self.rows, &self.limbs))
    }

    #[inline(always)]
    pub fn square(self) -> Self {
        self.with(F::square(self.rows, &self.limbs))
    }

    /// The inverse of 0 comes out as 0.
    pub fn invert(self) -> Self {
        self.with(F::invert(self.rows, &self.limbs))
    }

    /// The same for a public number.
    pub fn invert_vartime(self) -> Self {
        self.with(F::invert_vartime(self.rows, &self.limbs))
    }

    /// A square root, if there is one and the prime is 3 modulo 4: the power `(p + 1) / 4`.
    pub fn root_candidate(self) -> Self {
        // That exponent is one more than the prime without its two low bits.
        let mut power = self;
        for bit in (2..F::BITS - 1).rev() {
            power = power.square();
            if F::PRIME.as_ref()[bit / 64] >> (bit % 64) & 1 == 1 {
                power = power * self;
            }
        }
        power * self
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $function:ident;)+) => {$(
        impl<F: Field, R: Rows> $operator for Element<F, R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(F::$function(self.rows, &self.limbs, &other.limbs))
            }
        }

        impl<F: Field, R: Rows> $operator<&Self> for Element<F, R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: &Self) -> Self {
                self.with(F::$function(self.rows, &self.limbs, &other.limbs))
            }
        }
    )+};
}

operators! {
    Add add add;
    Sub sub subtract;
    Mul mul multiply;
}

impl<F: Field, R: Rows> Neg for Element<F, R> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.with(F::ZERO) - self
    }
}
