//! Barrett's method.

use core::fmt;

use crate::method::Products;
use crate::{Modulus, Multiplier, Size};

/// Barrett's method, for any modulus. Residues are kept as they are, so conversions cost nothing.
///
/// ```
/// use tatu_modmul::{Barrett, Dynamic, Modulus, Multiplier};
///
/// let ring = Barrett::new(Modulus::<Dynamic>::from_be_bytes(&[100])?);
/// assert_eq!(ring.reduce(&[1, 1]).square().to_be_bytes(), [49]);
/// assert_eq!(ring.residue(&[10])?.invert(), None);
/// # Ok::<(), tatu_modmul::Error>(())
/// ```
#[derive(Clone)]
pub struct Barrett<
    #[cfg(feature = "alloc")] Z: Size = crate::Dynamic,
    #[cfg(not(feature = "alloc"))] Z: Size,
> {
    modulus: Modulus<Z>,
    one: Z::Limbs,
}

impl<Z: Size> Barrett<Z> {
    /// Takes an even modulus too.
    pub fn new(modulus: Modulus<Z>) -> Self {
        Self { one: modulus.power_of_radix(0), modulus }
    }

    /// Without `b`, a square.
    fn product(&self, a: &mut [u64], b: Option<&[u64]>) {
        self.modulus.with_double_width(|wide, scratch| {
            self.modulus.kernel().multiply_or_square(wide, a, b, scratch);
            self.modulus.reduce_fully(wide, scratch);
            a.copy_from_slice(&wide[..a.len()]);
        });
    }
}

impl<Z: Size> Products for Barrett<Z> {
    fn multiply(&self, a: &mut [u64], b: &[u64]) {
        self.product(a, Some(b));
    }

    fn square(&self, a: &mut [u64]) {
        self.product(a, None);
    }

    fn scale(&self) -> usize {
        0
    }

    fn entry_factor(&self) -> &[u64] {
        &self.one.as_ref()[..self.modulus.limbs().len()]
    }
}

impl<Z: Size> Multiplier for Barrett<Z> {
    type Size = Z;

    fn modulus(&self) -> &Modulus<Z> {
        &self.modulus
    }
}

impl<Z: Size> fmt::Debug for Barrett<Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Barrett").field(&self.modulus).finish()
    }
}
