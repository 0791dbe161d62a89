//! Points behind the traits of `group`.

use core::borrow::Borrow;
use core::fmt;
use core::iter::Sum;

use group::ff::Field;
use group::prime::PrimeGroup;
use group::{Group, GroupEncoding};
use rand_core::TryRng;
use subtle::{Choice, ConditionallySelectable, CtOption};
use tatu_simd_util::Backend;

use super::curves::GroupCurve;
use super::scalar::Scalar;
use crate::operators::{choice, mask, negation_and_equality, operator};
use crate::prime::Jacobian;
use crate::sec1;

/// A multiple of the generator, which may be the identity. It computes with the fastest backend, and
/// is hidden from `Debug`. The [module](super) has an example.
///
/// Its encoding is SEC1's compressed form, or for the identity as many zeros. Encoding shows whether
/// it is the identity, and decoding also whether the bytes are valid.
#[derive(Clone, Copy)]
pub struct Point<C: GroupCurve>(pub(super) Jacobian<C::Base>);

impl<C: GroupCurve> Group for Point<C> {
    type Scalar = Scalar<C>;

    /// The point's logarithm passes through memory.
    fn try_random<R: TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let log = Scalar::try_random(rng)?;
        Ok(Self::mul_by_generator(&Scalar::conditional_select(&log, &Scalar::ONE, log.is_zero())))
    }

    fn identity() -> Self {
        Self(C::IDENTITY)
    }

    fn generator() -> Self {
        Self(C::lift(&C::generator()))
    }

    fn is_identity(&self) -> Choice {
        choice(C::is_identity(&self.0))
    }

    fn double(&self) -> Self {
        Self(C::double(Backend::detect(), &self.0))
    }

    fn mul_by_generator(scalar: &Scalar<C>) -> Self {
        Self(C::multiply_table(Backend::detect(), C::generator_table(), &scalar.0.to_plain()))
    }
}

impl<C: GroupCurve> PrimeGroup for Point<C> {}

impl<C: GroupCurve> GroupEncoding for Point<C> {
    type Repr = C::PointRepr;

    fn from_bytes(bytes: &Self::Repr) -> CtOption<Self> {
        let point = match bytes.as_ref() {
            [0, rest @ ..] => rest.iter().all(|&byte| byte == 0).then_some(C::IDENTITY),
            compressed => sec1::decode::<C>(compressed).ok().as_ref().map(C::lift),
        };
        CtOption::new(point.map_or_else(Self::identity, Self), u8::from(point.is_some()).into())
    }

    fn from_bytes_unchecked(bytes: &Self::Repr) -> CtOption<Self> {
        Self::from_bytes(bytes)
    }

    fn to_bytes(&self) -> Self::Repr {
        let mut bytes = Self::Repr::default();
        if let Ok(point) = crate::Point::from(*self).to_affine() {
            bytes.as_mut().copy_from_slice(&sec1::compressed::<C>(&point));
        }
        bytes
    }
}

operator!([C: GroupCurve] Add, |a: Point<C>, b: Point<C>| {
    Point(C::add(Backend::detect(), &a.0, &b.0))
});
operator!([C: GroupCurve] Sub, |a: Point<C>, b: Point<C>| core::ops::Add::add(a, -b));
operator!([C: GroupCurve] Mul, |a: Point<C>, k: Scalar<C>| {
    Point(C::multiply(Backend::detect(), &a.0, &k.0.to_plain()))
});
negation_and_equality!([C: GroupCurve] is_identity, |a: Point<C>| Point(C::negate(&a.0)));

impl<C: GroupCurve, T: Borrow<Self>> Sum<T> for Point<C> {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::identity(), |sum, term| sum + term)
    }
}

impl<C: GroupCurve> ConditionallySelectable for Point<C> {
    fn conditional_select(if_false: &Self, if_true: &Self, condition: Choice) -> Self {
        Self(Jacobian::select(mask(condition), &if_true.0, &if_false.0))
    }
}

impl<C: GroupCurve> Default for Point<C> {
    fn default() -> Self {
        Self::identity()
    }
}

impl<C: GroupCurve> zeroize::DefaultIsZeroes for Point<C> {}

impl<C: GroupCurve> From<&crate::Point<C>> for Point<C> {
    fn from(wiped: &crate::Point<C>) -> Self {
        Self(wiped.projective)
    }
}

impl<C: GroupCurve> From<crate::Point<C>> for Point<C> {
    fn from(wiped: crate::Point<C>) -> Self {
        Self(wiped.projective)
    }
}

impl<C: GroupCurve> From<Point<C>> for crate::Point<C> {
    fn from(unwiped: Point<C>) -> Self {
        Self { projective: unwiped.0, backend: Backend::detect() }
    }
}

impl<C: GroupCurve> fmt::Debug for Point<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point<{}>(..)", C::NAME)
    }
}
