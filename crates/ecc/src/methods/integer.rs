//! The few operations on long signed integers that the recodings need. All of them are variable-time.

use core::ops::{AddAssign, MulAssign, SubAssign};

/// Two's complement, low limb first. The caller gives it enough limbs, and operands the same number.
#[derive(Clone, Copy)]
pub(super) struct Integer<L>(pub(super) L);

impl<L: AsRef<[u64]> + AsMut<[u64]>> Integer<L> {
    #[cfg(feature = "binary-curves")]
    pub(super) fn is_zero(&self) -> bool {
        self.0.as_ref().iter().all(|&limb| limb == 0)
    }

    pub(super) fn is_negative(&self) -> bool {
        self.0.as_ref().last().is_some_and(|top| top >> 63 == 1)
    }

    #[inline]
    pub(super) fn negate(&mut self) {
        let mut carry = true;
        for limb in self.0.as_mut() {
            (*limb, carry) = (!*limb).overflowing_add(carry.into());
        }
    }

    /// Divides by 2, rounding down.
    #[cfg(feature = "binary-curves")]
    #[inline]
    pub(super) fn halve(&mut self) {
        let mut above = u64::from(self.is_negative());
        for limb in self.0.as_mut().iter_mut().rev() {
            (*limb, above) = (*limb >> 1 | above << 63, *limb);
        }
    }
}

impl<L: AsRef<[u64]> + AsMut<[u64]>> AddAssign<&Self> for Integer<L> {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        let mut carry = false;
        for (limb, &other) in self.0.as_mut().iter_mut().zip(other.0.as_ref()) {
            (*limb, carry) = limb.carrying_add(other, carry);
        }
    }
}

impl<L: AsRef<[u64]> + AsMut<[u64]>> SubAssign<&Self> for Integer<L> {
    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        let mut borrow = false;
        for (limb, &other) in self.0.as_mut().iter_mut().zip(other.0.as_ref()) {
            (*limb, borrow) = limb.borrowing_sub(other, borrow);
        }
    }
}

impl<L: AsMut<[u64]>> MulAssign<u64> for Integer<L> {
    #[inline]
    fn mul_assign(&mut self, factor: u64) {
        let mut carry = 0;
        for limb in self.0.as_mut() {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
    }
}
