//! The affine form that `group`'s traits for curves ask for.

use core::borrow::Borrow;
use core::ops::{Mul, Neg};

use group::prime::PrimeCurve;
use group::{Curve, CurveAffine, Group, GroupEncoding};
use subtle::{Choice, ConditionallySelectable, CtOption};
use tatu_simd_util::Backend;

use super::curves::GroupCurve;
use super::point::Point;
use super::scalar::Scalar;

/// A [`Point`] whose denominator has been divided out, and so tells nothing of how it was computed.
///
/// ```
/// use tatu_ecc::P384;
/// use tatu_ecc::unwiped::Point;
/// use tatu_ecc::unwiped::group::{Curve, Group};
///
/// let generator = Point::<P384>::generator();
/// assert_eq!(generator + generator.to_affine(), generator.double());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AffinePoint<C: GroupCurve>(Point<C>);

impl<C: GroupCurve> Curve for Point<C> {
    type Affine = AffinePoint<C>;

    fn to_affine(&self) -> AffinePoint<C> {
        let point = Self(C::lift(&C::normalize(Backend::detect(), &self.0)));
        AffinePoint(Self::conditional_select(&point, &Self::identity(), self.is_identity()))
    }
}

impl<C: GroupCurve> PrimeCurve for Point<C> {}

impl<C: GroupCurve> CurveAffine for AffinePoint<C> {
    type Curve = Point<C>;
    type Scalar = Scalar<C>;

    fn identity() -> Self {
        Self(Point::identity())
    }

    fn generator() -> Self {
        Self(Point::generator())
    }

    fn is_identity(&self) -> Choice {
        self.0.is_identity()
    }

    fn to_curve(&self) -> Point<C> {
        self.0
    }
}

impl<C: GroupCurve> GroupEncoding for AffinePoint<C> {
    type Repr = C::PointRepr;

    fn from_bytes(bytes: &Self::Repr) -> CtOption<Self> {
        Point::from_bytes(bytes).map(Self)
    }

    fn from_bytes_unchecked(bytes: &Self::Repr) -> CtOption<Self> {
        Self::from_bytes(bytes)
    }

    fn to_bytes(&self) -> Self::Repr {
        self.0.to_bytes()
    }
}

/// It lets a point's operators take this form too.
impl<C: GroupCurve> Borrow<Point<C>> for AffinePoint<C> {
    fn borrow(&self) -> &Point<C> {
        &self.0
    }
}

impl<C: GroupCurve> Borrow<Point<C>> for &AffinePoint<C> {
    fn borrow(&self) -> &Point<C> {
        &self.0
    }
}

impl<C: GroupCurve> Neg for AffinePoint<C> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<C: GroupCurve, K: Borrow<Scalar<C>>> Mul<K> for AffinePoint<C> {
    type Output = Point<C>;

    fn mul(self, scalar: K) -> Point<C> {
        self.0 * scalar
    }
}
