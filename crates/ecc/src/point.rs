//! Points of the named curves.

use core::fmt;

use subtle::Choice;
use tatu_simd_util::Backend;
use tatu_simd_util::ct::Mask;
use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::arithmetic::{Affine, Jacobian};
use crate::operators::{choice, negation_and_equality, operator};
use crate::{Curve, Encoded, Error, Scalar, Table, sec1};

/// A multiple of the curve's generator, which may be the identity. Arithmetic on it is
/// constant-time and has no exceptions. It is wiped on drop, and hidden from `Debug`.
///
/// ```
/// use tatu_ecc::{P256, Point, Scalar};
///
/// let generator = Point::<P256>::generator();
/// let triple = &generator * Scalar::from(3);
/// assert_eq!(triple, &generator + &generator + &generator);
/// assert_eq!(triple, Point::mul_generator(&Scalar::from(3)));
/// assert_eq!(Point::from_sec1_bytes(&triple.to_compressed_bytes())?, triple);
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
#[derive(Clone)]
pub struct Point<C: Curve> {
    pub(crate) jacobian: Jacobian<C::Base>,
    pub(crate) backend: Backend,
}

impl<C: Curve> Point<C> {
    /// The point at infinity.
    pub fn identity() -> Self {
        Self { jacobian: Jacobian::IDENTITY, backend: Backend::detect() }
    }

    /// The curve's standard generator.
    pub fn generator() -> Self {
        Self::from_affine(Affine::read(Default::default(), C::TABLES, 0))
    }

    /// `scalar` times the generator, from its table: several times as fast as `*`.
    pub fn mul_generator(scalar: &Scalar<C>) -> Self {
        Table::generator().mul(scalar)
    }

    /// Checks big-endian coordinates, which may be short or have leading zeros. The time depends on
    /// whether they pass, and where the curve has a cofactor, on the point.
    pub fn from_coordinates(x: &[u8], y: &[u8]) -> Result<Self, Error> {
        sec1::from_coordinates::<C>(x, y).map(Self::from_affine)
    }

    /// Reads a SEC1 point, compressed or not, with the same checks. One zero byte is the identity.
    pub fn from_sec1_bytes(bytes: &[u8]) -> Result<Self, Error> {
        match sec1::decode::<C>(bytes) {
            Err(Error::Identity) => Ok(Self::identity()),
            point => point.map(Self::from_affine),
        }
    }

    /// Computes with `backend` instead of the fastest one. A result has its left operand's.
    #[must_use]
    pub fn with_backend(mut self, backend: Backend) -> Self {
        self.backend = backend;
        self
    }

    /// Whether this is the point at infinity.
    pub fn is_identity(&self) -> Choice {
        choice(self.jacobian.z.is_zero())
    }

    /// `x` and `y`, big-endian. The identity has none, and whether this is it is not hidden.
    pub fn coordinates(&self) -> Option<[C::FieldBytes; 2]> {
        C::guarded(|| self.to_affine().ok().map(|point| sec1::coordinates::<C>(&point)))
    }

    /// The SEC1 form with both coordinates.
    pub fn to_uncompressed_bytes(&self) -> Encoded {
        self.encode(sec1::uncompressed::<C>)
    }

    /// The SEC1 form with `x` and the parity of `y`.
    pub fn to_compressed_bytes(&self) -> Encoded {
        self.encode(sec1::compressed::<C>)
    }

    fn encode(&self, form: fn(&Affine<C::Base>) -> Encoded) -> Encoded {
        C::guarded(|| self.to_affine().map_or(Encoded::concat(&[&[0]]), |point| form(&point)))
    }

    /// `*`, within an operation that has its guard.
    pub(crate) fn product(&self, scalar: &Scalar<C>) -> Self {
        self.with(scalar.with_plain(|plain| C::multiply(self.backend, &self.jacobian, plain)))
    }

    pub(crate) fn from_affine(point: Affine<C::Base>) -> Self {
        Self { jacobian: point.to_jacobian(), backend: Backend::detect() }
    }

    pub(crate) fn to_affine(&self) -> Result<Affine<C::Base>, Error> {
        // This reveals whether the point is the identity, which has no coordinates and so shows in every
        // caller's result. A key or a nonce times a point never is, since the order is prime.
        if self.jacobian.z.is_zero().declassify() {
            return Err(Error::Identity);
        }
        Ok(C::normalize(self.backend, &self.jacobian))
    }

    fn with(&self, jacobian: Jacobian<C::Base>) -> Self {
        Self { jacobian, backend: self.backend }
    }

    fn equals(&self, other: &Self) -> Mask {
        (self - other).jacobian.z.is_zero()
    }
}

operator!(Add::add, AddAssign::add_assign, |a: Point, b: Point| a.with(C::add(
    a.backend,
    &a.jacobian,
    &b.jacobian
)));
operator!(Sub::sub, SubAssign::sub_assign, |a: Point, b: Point| core::ops::Add::add(a, -b));
operator!(Mul::mul, MulAssign::mul_assign, |a: Point, k: Scalar| C::guarded(|| a.product(k)));
negation_and_equality!(Point, |a| a.with(Jacobian { y: -a.jacobian.y, ..a.jacobian }), |a, b| a
    .equals(b));

impl<C: Curve> Drop for Point<C> {
    fn drop(&mut self) {
        let Jacobian { x, y, z } = &mut self.jacobian;
        [x, y, z].into_iter().for_each(|coordinate| coordinate.limbs.as_mut().zeroize());
    }
}

impl<C: Curve> ZeroizeOnDrop for Point<C> {}

impl<C: Curve> fmt::Debug for Point<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point<{}>(..)", C::NAME)
    }
}
