//! `+`, `-` and `*` on residues, in all their forms.

use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::{Multiplier, Residue, limbs};

impl<M: Multiplier> AddAssign<&Residue<'_, M>> for Residue<'_, M> {
    #[inline]
    #[track_caller]
    fn add_assign(&mut self, other: &Residue<'_, M>) {
        let (other, modulus) = (self.operand(other), self.multiplier.modulus().limbs());
        let carry = limbs::add(self.limbs_mut(), other);
        limbs::reduce_once(self.limbs_mut(), carry, modulus);
    }
}

impl<M: Multiplier> SubAssign<&Residue<'_, M>> for Residue<'_, M> {
    #[inline]
    #[track_caller]
    fn sub_assign(&mut self, other: &Residue<'_, M>) {
        let (other, modulus) = (self.operand(other), self.multiplier.modulus().limbs());
        let borrow = limbs::sub(self.limbs_mut(), other);
        limbs::add_if(limbs::mask(borrow), self.limbs_mut(), modulus);
    }
}

impl<M: Multiplier> MulAssign<&Residue<'_, M>> for Residue<'_, M> {
    #[inline]
    #[track_caller]
    fn mul_assign(&mut self, other: &Residue<'_, M>) {
        let other = self.operand(other);
        self.multiplier.multiply(self.limbs_mut(), other);
    }
}

impl<M: Multiplier> Neg for Residue<'_, M> {
    type Output = Self;

    fn neg(mut self) -> Self {
        let (modulus, limbs) = (self.multiplier.modulus().limbs(), self.limbs_mut());
        let is_not_zero = !limbs::equals_word(limbs, 0);
        limbs::negate_if(is_not_zero, limbs);
        limbs::add_if(is_not_zero, limbs, modulus);
        self
    }
}

impl<'a, M: Multiplier> Neg for &Residue<'a, M> {
    type Output = Residue<'a, M>;

    fn neg(self) -> Residue<'a, M> {
        -self.clone()
    }
}

/// Derives the other five forms from `a op= &b`. `swapped` gives `a op b` from `b op a`.
macro_rules! other_forms {
    ($Op:ident::$op:ident, $OpAssign:ident::$op_assign:ident, $swapped:path) => {
        impl<M: Multiplier> $OpAssign<Residue<'_, M>> for Residue<'_, M> {
            #[inline]
            #[track_caller]
            fn $op_assign(&mut self, other: Residue<'_, M>) {
                self.$op_assign(&other);
            }
        }

        impl<M: Multiplier> $Op<&Residue<'_, M>> for Residue<'_, M> {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $op(mut self, other: &Residue<'_, M>) -> Self {
                self.$op_assign(other);
                self
            }
        }

        impl<M: Multiplier> $Op<Residue<'_, M>> for Residue<'_, M> {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $op(self, other: Residue<'_, M>) -> Self {
                self.$op(&other)
            }
        }

        impl<'a, M: Multiplier> $Op<&Residue<'_, M>> for &Residue<'a, M> {
            type Output = Residue<'a, M>;

            #[inline]
            #[track_caller]
            fn $op(self, other: &Residue<'_, M>) -> Residue<'a, M> {
                self.clone().$op(other)
            }
        }

        impl<'a, M: Multiplier> $Op<Residue<'a, M>> for &Residue<'_, M> {
            type Output = Residue<'a, M>;

            #[inline]
            #[track_caller]
            fn $op(self, other: Residue<'a, M>) -> Residue<'a, M> {
                $swapped(other.$op(self))
            }
        }
    };
}

other_forms!(Add::add, AddAssign::add_assign, core::convert::identity);
other_forms!(Sub::sub, SubAssign::sub_assign, Neg::neg);
other_forms!(Mul::mul, MulAssign::mul_assign, core::convert::identity);
