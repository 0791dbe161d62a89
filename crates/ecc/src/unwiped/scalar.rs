//! Scalars behind the traits of `ff`.

use core::borrow::Borrow;
use core::fmt;
use core::iter::{Product, Sum};

use group::ff::{self, Field as _, PrimeField, helpers};
use rand_core::TryRng;
use subtle::{Choice, ConditionallySelectable, CtOption};
use tatu_modmul::fields::{Element, Field, Portable, word_from_bit};

use super::curves::GroupCurve;
use crate::curve_group::Plain;
use crate::operators::{choice, mask, negation_and_equality, operator};

/// A number modulo the generator's order. Its representation is big-endian, and it is hidden from
/// `Debug`. The [module](super) has an example.
#[derive(Clone, Copy)]
pub struct Scalar<C: GroupCurve>(pub(super) Element<C::Order>);

impl<C: GroupCurve> Scalar<C> {
    const fn constant(limbs: Plain<C>) -> Self {
        Self(Element { limbs, rows: Portable })
    }
}

impl<C: GroupCurve> ff::Field for Scalar<C> {
    const ZERO: Self = Self(Element::ZERO);
    const ONE: Self = Self(Element::ONE);

    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        crate::Scalar::from_wide(|bytes| rng.try_fill_bytes(bytes)).map(Self::from)
    }

    fn is_zero(&self) -> Choice {
        choice(self.0.is_zero())
    }

    fn square(&self) -> Self {
        Self(self.0.square())
    }

    fn double(&self) -> Self {
        self + self
    }

    fn invert(&self) -> CtOption<Self> {
        CtOption::new(Self(C::invert_scalar(&self.0)), !self.is_zero())
    }

    fn sqrt_ratio(numerator: &Self, denominator: &Self) -> (Choice, Self) {
        helpers::sqrt_ratio_generic(numerator, denominator)
    }

    fn sqrt(&self) -> CtOption<Self> {
        // The order is `2^S·t + 1` for an odd `t`, and the method takes `(t - 1) / 2`.
        let mut exponent = C::Order::PRIME;
        for (i, limb) in exponent.as_mut().iter_mut().enumerate() {
            *limb = word_from_bit(C::Order::PRIME.as_ref(), 64 * i + Self::S as usize + 1);
        }
        helpers::sqrt_tonelli_shanks(self, exponent)
    }
}

impl<C: GroupCurve> PrimeField for Scalar<C> {
    type Repr = C::ScalarRepr;

    const MODULUS: &'static str = C::OF_ORDER.modulus;
    const NUM_BITS: u32 = C::Order::BITS as u32;
    const CAPACITY: u32 = Self::NUM_BITS - 1;
    const TWO_INV: Self = Self::constant(C::OF_ORDER.two_inv);
    const MULTIPLICATIVE_GENERATOR: Self = Self::constant(C::OF_ORDER.multiplicative_generator);
    const S: u32 = C::OF_ORDER.s;
    const ROOT_OF_UNITY: Self = Self::constant(C::OF_ORDER.root_of_unity);
    const ROOT_OF_UNITY_INV: Self = Self::constant(C::OF_ORDER.root_of_unity_inv);
    const DELTA: Self = Self::constant(C::OF_ORDER.delta);

    fn from_repr(bytes: Self::Repr) -> CtOption<Self> {
        let (number, is_reduced) = Element::from_be_bytes(bytes.as_ref());
        CtOption::new(Self(number), choice(is_reduced))
    }

    fn to_repr(&self) -> Self::Repr {
        let mut bytes = Self::Repr::default();
        self.0.write_be_bytes(bytes.as_mut());
        bytes
    }

    fn is_odd(&self) -> Choice {
        Choice::from(self.0.to_plain().as_ref()[0] as u8 & 1)
    }
}

operator!([C: GroupCurve] Add, |a: Scalar<C>, b: Scalar<C>| Scalar(a.0 + b.0));
operator!([C: GroupCurve] Sub, |a: Scalar<C>, b: Scalar<C>| Scalar(a.0 - b.0));
operator!([C: GroupCurve] Mul, |a: Scalar<C>, b: Scalar<C>| Scalar(a.0 * b.0));
negation_and_equality!([C: GroupCurve] is_zero, |a: Scalar<C>| Scalar(-a.0));

impl<C: GroupCurve, T: Borrow<Self>> Sum<T> for Scalar<C> {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term)
    }
}

impl<C: GroupCurve, T: Borrow<Self>> Product<T> for Scalar<C> {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        factors.fold(Self::ONE, |product, factor| product * factor)
    }
}

impl<C: GroupCurve> ConditionallySelectable for Scalar<C> {
    fn conditional_select(if_false: &Self, if_true: &Self, condition: Choice) -> Self {
        Self(Element::select(mask(condition), if_true.0, if_false.0))
    }
}

impl<C: GroupCurve> Default for Scalar<C> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<C: GroupCurve> zeroize::DefaultIsZeroes for Scalar<C> {}

impl<C: GroupCurve> From<u64> for Scalar<C> {
    fn from(number: u64) -> Self {
        crate::Scalar::from(number).into()
    }
}

impl<C: GroupCurve> From<&crate::Scalar<C>> for Scalar<C> {
    fn from(wiped: &crate::Scalar<C>) -> Self {
        Self(wiped.0)
    }
}

impl<C: GroupCurve> From<crate::Scalar<C>> for Scalar<C> {
    fn from(wiped: crate::Scalar<C>) -> Self {
        Self(wiped.0)
    }
}

impl<C: GroupCurve> From<Scalar<C>> for crate::Scalar<C> {
    fn from(unwiped: Scalar<C>) -> Self {
        Self(unwiped.0)
    }
}

impl<C: GroupCurve> fmt::Debug for Scalar<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scalar<{}>(..)", C::NAME)
    }
}
