//! Numbers modulo the order of a caller's curve.

use rand_core::TryCryptoRng;
use subtle::Choice;
use tatu_modmul::{Barrett, Multiplier, Residue};
use tatu_simd_util::wiped::with_scratch;

use super::curve::Curve;
use super::operators::{binary, group_element};
use crate::Error;
use crate::operators::reveal;

/// Even for the order 2, so many draws are all 0 only with a chance of `2^-128`.
const MOST_DRAWS: usize = 128;

/// A number modulo the generator's order `n`. It is wiped on drop, and hidden from `Debug`.
/// The [module's page](super) has an example.
///
/// # Panics
///
/// Combining or comparing values of curves with different parameters panics.
pub struct Scalar<'c, M: Multiplier> {
    pub(super) curve: &'c Curve<'c, M>,
    pub(super) residue: Residue<'c, Barrett<M::Size>>,
}

impl<M: Multiplier> Curve<'_, M> {
    /// Reads a big-endian number that is below the order. It may be short, or have leading zeros.
    pub fn scalar(&self, bytes: &[u8]) -> Result<Scalar<'_, M>, Error> {
        let residue = self.order.residue(bytes).map_err(|_| Error::ScalarOutOfRange)?;
        Ok(Scalar::new(self, residue))
    }

    /// Reads a big-endian number of any length, and reduces it modulo the order.
    pub fn reduce_scalar(&self, bytes: &[u8]) -> Scalar<'_, M> {
        Scalar::new(self, self.order.reduce(bytes))
    }

    /// A uniform scalar that is not 0. A generator that gives only zeros is an error.
    pub fn random_scalar<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<Scalar<'_, M>, Error> {
        // 16 more bytes leave a bias below `2^-128`.
        with_scratch(self.order().byte_len() + 16, |bytes| {
            for _ in 0..MOST_DRAWS {
                rng.try_fill_bytes(bytes).map_err(|_| Error::Rng)?;
                let scalar = self.reduce_scalar(bytes);
                // This reveals whether the draw is 0. Then it is thrown away, and says nothing of the next.
                if !reveal(scalar.is_zero()) {
                    return Ok(scalar);
                }
            }
            Err(Error::Rng)
        })
    }
}

impl<'c, M: Multiplier> Scalar<'c, M> {
    /// Whether this is 0.
    pub fn is_zero(&self) -> Choice {
        self.residue.is_zero()
    }

    /// The inverse of anything but 0. Whether it is 0 is not hidden.
    pub fn invert(&self) -> Option<Self> {
        self.residue.invert().map(|inverse| Self::new(self.curve, inverse))
    }

    /// Writes the number, big-endian, with leading zeros to fill `output`. That must be at least as
    /// long as the order.
    pub fn write_be_bytes(&self, output: &mut [u8]) -> Result<(), Error> {
        let needed = self.curve.order().byte_len();
        self.residue.write_be_bytes(output).map_err(|_| Error::OutputLength { needed })
    }

    /// The number, big-endian, in as many bytes as the order has.
    #[cfg(feature = "alloc")]
    pub fn to_be_bytes(&self) -> alloc::vec::Vec<u8> {
        self.residue.to_be_bytes()
    }

    pub(super) fn new(curve: &'c Curve<'c, M>, residue: Residue<'c, Barrett<M::Size>>) -> Self {
        Self { curve, residue }
    }

    /// Calls `work` with the number's bytes, to multiply a point of `curve` by.
    #[cfg(feature = "alloc")]
    #[track_caller]
    pub(crate) fn with_bytes_for<R>(
        &self,
        curve: &Curve<'c, M>,
        work: impl FnOnce(&[u8]) -> R,
    ) -> R {
        self.curve.assert_same(curve);
        super::bytes::with_bytes_of(&self.residue, |bytes| work(bytes))
    }
}

binary!(Add, |a: Scalar, b: Scalar| &a.residue + &b.residue);
binary!(Sub, |a: Scalar, b: Scalar| &a.residue - &b.residue);
binary!(Mul, |a: Scalar, b: Scalar| &a.residue * &b.residue);
group_element!(Scalar { residue }, is_zero, |a| -a);
