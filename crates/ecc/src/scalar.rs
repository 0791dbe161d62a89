//! Numbers modulo a curve's order.

use core::fmt;

use rand_core::TryCryptoRng;
use subtle::Choice;
use tatu_modmul::fields::{Element, Field};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::curve::Zeroed;
use crate::curve_group::Plain;
use crate::operators::{choice, negation_and_equality, operator};
use crate::{Curve, Error};

/// A number modulo the generator's order `n`. It is wiped on drop, and hidden from `Debug`.
///
/// ```
/// use tatu_ecc::{P384, Scalar};
///
/// let (six, seven) = (Scalar::<P384>::from(6), Scalar::from_be_bytes(&[7])?);
/// assert_eq!(&six * &seven, Scalar::from(42));
/// assert_eq!(Scalar::from(42) * seven.invert().unwrap(), six);
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
#[derive(Clone)]
pub struct Scalar<C: Curve>(pub(crate) Element<C::Order>);

/// A scalar's bytes and 16 more, which leave a bias below `2^-128` when they are reduced.
const fn wide_len<C: Curve>() -> usize {
    size_of::<C::ScalarBytes>() + 16
}

impl<C: Curve> Scalar<C> {
    /// 0.
    pub const ZERO: Self = Self(Element::ZERO);

    /// 1.
    pub const ONE: Self = Self(Element::ONE);

    /// Reads a big-endian number that is below the order. It may be short, or have leading zeros.
    pub fn from_be_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (element, is_reduced) = Element::from_be_bytes(bytes);
        // This reveals whether the number is below the order. The result says so anyway, and it is
        // true of every number that is kept.
        is_reduced.declassify().then_some(Self(element)).ok_or(Error::ScalarOutOfRange)
    }

    /// Reads and reduces a big-endian number of any length.
    pub fn reduce(bytes: &[u8]) -> Self {
        Self(Element::reduce_be_bytes(bytes))
    }

    /// A uniform scalar that is not 0. A generator that gives only zeros is an error.
    pub fn random<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        C::guarded(|| Self::draw(rng))
    }

    /// [`random`](Self::random), within an operation that has its guard.
    pub(crate) fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        let scalar = Self::from_wide(|bytes| rng.try_fill_bytes(bytes).map_err(|_| Error::Rng))?;
        scalar.nonzero().map_err(|_| Error::Rng)
    }

    /// The number, big-endian.
    pub fn to_be_bytes(&self) -> C::ScalarBytes {
        let mut bytes = C::ScalarBytes::ZERO;
        self.0.write_be_bytes(bytes.as_mut());
        bytes
    }

    /// Whether this is 0.
    pub fn is_zero(&self) -> Choice {
        choice(self.0.is_zero())
    }

    /// The inverse of anything but 0. Whether it is 0 is not hidden.
    pub fn invert(&self) -> Option<Self> {
        C::guarded(|| self.inverse())
    }

    /// [`invert`](Self::invert), for a public number or within an operation that has its guard.
    pub(crate) fn inverse(&self) -> Option<Self> {
        // This reveals whether it is 0, as the `Option` must. No key or nonce is.
        (!self.0.is_zero().declassify()).then(|| Self(C::invert_scalar(&self.0)))
    }

    /// Reduces the [`wide_len`] bytes that `fill` writes.
    pub(crate) fn from_wide<E>(fill: impl FnOnce(&mut [u8]) -> Result<(), E>) -> Result<Self, E> {
        let mut buffer = Zeroizing::new([0; wide_len::<crate::P521>()]);
        let bytes = &mut buffer[..wide_len::<C>()];
        fill(bytes)?;
        Ok(Self::reduce(bytes))
    }

    /// The leftmost bits of `bytes`, as many as the order has, as a big-endian number.
    pub(crate) fn leftmost_bits(bytes: &[u8]) -> Zeroizing<C::ScalarBytes> {
        let mut number = Zeroizing::new(C::ScalarBytes::ZERO);
        let bytes = &bytes[..bytes.len().min(size_of::<C::ScalarBytes>())];
        let (excess, mut above) = ((8 * bytes.len()).saturating_sub(C::Order::BITS), 0);
        let start = size_of::<C::ScalarBytes>() - bytes.len();
        for (output, &byte) in (*number).as_mut()[start..].iter_mut().zip(bytes) {
            (*output, above) = ((u16::from_be_bytes([above, byte]) >> excess) as u8, byte);
        }
        number
    }

    pub(crate) fn nonzero(self) -> Result<Self, Error> {
        // This reveals whether it is 0. A 0 is refused or drawn again, so no secret in use is told of.
        if self.0.is_zero().declassify() { Err(Error::ScalarOutOfRange) } else { Ok(self) }
    }

    /// Calls `work` with the plain number, which is wiped afterwards.
    pub(crate) fn with_plain<T>(&self, work: impl FnOnce(&Plain<C>) -> T) -> T {
        let mut plain = self.0.to_plain();
        let result = work(&plain);
        plain.as_mut().zeroize();
        result
    }
}

impl<C: Curve> From<u64> for Scalar<C> {
    fn from(number: u64) -> Self {
        Self::reduce(&number.to_be_bytes())
    }
}

operator!([C: Curve] Add, |a: Scalar<C>, b: Scalar<C>| Scalar(a.0 + b.0));
operator!([C: Curve] Sub, |a: Scalar<C>, b: Scalar<C>| Scalar(a.0 - b.0));
operator!([C: Curve] Mul, |a: Scalar<C>, b: Scalar<C>| Scalar(a.0 * b.0));
negation_and_equality!([C: Curve] is_zero, |a: Scalar<C>| Scalar(-a.0));

impl<C: Curve> Drop for Scalar<C> {
    fn drop(&mut self) {
        self.0.limbs.as_mut().zeroize();
    }
}

impl<C: Curve> ZeroizeOnDrop for Scalar<C> {}

impl<C: Curve> fmt::Debug for Scalar<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scalar<{}>(..)", C::NAME)
    }
}
