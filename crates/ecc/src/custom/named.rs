//! The named curves over any multiplier.

use tatu_modmul::fields::{Field, write_be_bytes};
use tatu_modmul::{Modulus, Multiplier, Size};

use super::{Curve, ParameterError, Parameters};
use crate::curve::Zeroed;
use crate::sec1;

/// The prime of a named curve, from which to make the field for [`Curve::named`].
pub fn prime_of<C: crate::Curve, Z: Size>() -> Result<Modulus<Z>, ParameterError> {
    let equation = C::PRIME_EQUATION.ok_or(ParameterError::FieldNotPrime)?;
    Modulus::from_be_bytes(bytes::<C>(equation.prime).as_ref())
        .map_err(|_| ParameterError::SizeTooSmall)
}

impl<'f, M: Multiplier> Curve<'f, M> {
    /// A named curve over `field`, whose modulus must be [`prime_of`] it.
    ///
    /// ```
    /// use tatu_ecc::custom::{Curve, prime_of};
    /// use tatu_ecc::tatu_modmul::{Barrett, Fixed};
    /// use tatu_ecc::{P256, Point};
    ///
    /// let field = Barrett::new(prime_of::<P256, Fixed<4>>()?);
    /// let curve = Curve::named::<P256>(&field)?;
    /// let generator = Point::from_sec1_bytes(&curve.generator().to_compressed_bytes())?;
    /// assert_eq!(generator, Point::<P256>::generator());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn named<C: crate::Curve>(field: &'f M) -> Result<Self, ParameterError> {
        let equation = C::PRIME_EQUATION.ok_or(ParameterError::FieldNotPrime)?;
        if prime_of::<C, M::Size>().ok().as_ref() != Some(field.modulus()) {
            return Err(ParameterError::WrongField);
        }
        let mut a = C::FieldBytes::ZERO;
        (-field.reduce(&[3])).write_be_bytes(a.as_mut()).expect("the lengths agree");
        let (b, [x, y]) = (bytes::<C>(equation.b), sec1::coordinates::<C>(&C::generator()));
        let order = bytes::<C>(C::Order::PRIME);
        let parameters = Parameters {
            a: a.as_ref(),
            b: b.as_ref(),
            generator: [x.as_ref(), y.as_ref()],
            order: order.as_ref(),
            cofactor: &[],
        };
        Self::assemble(field, &parameters, C::COFACTOR.is_some())
    }
}

/// A number that is no longer than the curve's prime, big-endian.
fn bytes<C: crate::Curve>(limbs: impl AsRef<[u64]>) -> C::FieldBytes {
    let mut bytes = C::FieldBytes::ZERO;
    write_be_bytes(limbs.as_ref(), bytes.as_mut());
    bytes
}
