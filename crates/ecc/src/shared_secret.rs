//! The result of a key agreement.

use core::fmt;

use tatu_modmul::fields::Element;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::{Curve, Error, Point, Scalar, sec1};

/// The `x` of an agreed point, which SP 800-56A calls Z. It is not uniform: pass it through a key
/// derivation function. It is wiped on drop, and hidden from `Debug`.
///
/// [`ecdh`](crate::ecdh) has an example.
pub struct SharedSecret<C: Curve>(Zeroizing<C::FieldBytes>);

impl<C: Curve> SharedSecret<C> {
    /// Big-endian, with leading zeros.
    pub fn as_bytes(&self) -> &C::FieldBytes {
        &self.0
    }

    /// The secret from `multiply` of the cofactor times `scalar`.
    pub(crate) fn new(
        scalar: &Scalar<C>,
        multiply: impl FnOnce(&Scalar<C>) -> Point<C>,
    ) -> Result<Self, Error> {
        Ok(Self(Zeroizing::new(sec1::x::<C>(&multiply(&times_cofactor(scalar)).to_affine()?))))
    }

    /// A place for a batch's result. It is filled where it lies, since a move would leave a copy.
    #[cfg(feature = "alloc")]
    pub(crate) fn zeroed() -> Self {
        Self(Zeroizing::new(crate::curve::Zeroed::ZERO))
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn set(&mut self, point: &C::Affine) {
        *self.0 = sec1::x::<C>(point);
    }
}

/// Points are in the subgroup, so this product may be taken modulo the order.
pub(crate) fn times_cofactor<C: Curve>(scalar: &Scalar<C>) -> Scalar<C> {
    Scalar(C::COFACTOR.map_or(scalar.0, |cofactor| scalar.0 * Element::from_plain(&cofactor)))
}

impl<C: Curve> ZeroizeOnDrop for SharedSecret<C> {}

impl<C: Curve> fmt::Debug for SharedSecret<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SharedSecret<{}>(..)", C::NAME)
    }
}
