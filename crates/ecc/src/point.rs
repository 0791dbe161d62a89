//! Points of the named curves.

use core::fmt;

use subtle::Choice;
use tatu_simd_util::Backend;
use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::operators::{choice, negation_and_equality, operator};
use crate::sec1::Form;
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
    pub(crate) projective: C::Projective,
    pub(crate) backend: Backend,
}

impl<C: Curve> Point<C> {
    /// The point at infinity.
    pub fn identity() -> Self {
        Self { projective: C::IDENTITY, backend: Backend::detect() }
    }

    /// The curve's standard generator.
    pub fn generator() -> Self {
        Self::from_affine(C::generator())
    }

    /// `scalar` times the generator, from its table: several times as fast as `*`.
    pub fn mul_generator(scalar: &Scalar<C>) -> Self {
        Table::generator().mul(scalar)
    }

    /// Checks big-endian coordinates, which may be short or have leading zeros. The time depends on
    /// whether they pass, and where the curve has a cofactor, on the point.
    pub fn from_coordinates(x: &[u8], y: &[u8]) -> Result<Self, Error> {
        C::from_coordinates(x, y).map(Self::from_affine)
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
        choice(C::is_identity(&self.projective))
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

    fn encode(&self, form: fn(&C::Affine) -> Encoded) -> Encoded {
        C::guarded(|| match self.to_affine() {
            Ok(point) => form(&point),
            Err(_) => Form::Identity.write(Encoded::concat),
        })
    }

    /// `*`, within an operation that has its guard.
    pub(crate) fn product(&self, scalar: &Scalar<C>) -> Self {
        self.with(scalar.with_plain(|plain| C::multiply(self.backend, &self.projective, plain)))
    }

    pub(crate) fn from_affine(point: C::Affine) -> Self {
        Self { projective: C::lift(&point), backend: Backend::detect() }
    }

    pub(crate) fn to_affine(&self) -> Result<C::Affine, Error> {
        // This reveals whether the point is the identity, which has no coordinates and so shows in every
        // caller's result. A key or a nonce times a point never is, since the order is prime.
        if C::is_identity(&self.projective).declassify() {
            return Err(Error::Identity);
        }
        Ok(C::normalize(self.backend, &self.projective))
    }

    fn with(&self, projective: C::Projective) -> Self {
        Self { projective, backend: self.backend }
    }
}

operator!([C: Curve] Add, |a: Point<C>, b: Point<C>| {
    a.with(C::add(a.backend, &a.projective, &b.projective))
});
operator!([C: Curve] Sub, |a: Point<C>, b: Point<C>| core::ops::Add::add(a, -b));
operator!([C: Curve] Mul, |a: Point<C>, k: Scalar<C>| C::guarded(|| a.product(k)));
negation_and_equality!([C: Curve] is_identity, |a: Point<C>| a.with(C::negate(&a.projective)));

impl<C: Curve> Drop for Point<C> {
    fn drop(&mut self) {
        self.projective.zeroize();
    }
}

impl<C: Curve> ZeroizeOnDrop for Point<C> {}

impl<C: Curve> fmt::Debug for Point<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Point<{}>(..)", C::NAME)
    }
}
