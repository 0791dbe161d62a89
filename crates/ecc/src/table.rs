//! Fixed-base multiplication.

use core::fmt;
use core::marker::PhantomData;

use tatu_simd_util::Backend;

use crate::{Curve, Point, Scalar};

/// Multiples of one public point, which make a product by it four to five times as fast.
///
/// A table takes 52 KiB for P-256, 116 KiB for P-384, 237 KiB for P-521 and 312 KiB for SS-1536.
/// Making one costs about six plain products. The generator's is part of any program that makes keys
/// or signs; on a 64-bit CPU, P-256's has wider windows and takes 148 KiB.
///
/// ```
/// use tatu_ecc::{P256, Point, Scalar, Table};
///
/// let point = Point::<P256>::mul_generator(&Scalar::from(5));
/// let table = Table::new(&point)?;
/// assert_eq!(table.mul(&Scalar::from(7)), point * Scalar::from(7));
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
#[derive(Clone)]
pub struct Table<C: Curve> {
    #[cfg(feature = "alloc")]
    limbs: alloc::borrow::Cow<'static, [u64]>,
    #[cfg(not(feature = "alloc"))]
    limbs: &'static [u64],
    backend: Backend,
    curve: PhantomData<C>,
}

impl<C: Curve> Table<C> {
    /// The generator's table, at no cost.
    #[allow(clippy::useless_conversion, reason = "it converts where there is a heap")]
    pub fn generator() -> Self {
        Self { limbs: C::generator_table().into(), backend: Backend::detect(), curve: PhantomData }
    }

    /// Computes the table of any point but the identity.
    #[cfg(feature = "alloc")]
    pub fn new(point: &Point<C>) -> Result<Self, crate::Error> {
        point.to_affine().map(|affine| Self::of(&affine, point.backend))
    }

    /// Computes with `backend` instead of the fastest one.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// `scalar` times the table's point, in constant time.
    pub fn mul(&self, scalar: &Scalar<C>) -> Point<C> {
        C::guarded(|| self.product(scalar))
    }

    /// [`mul`](Self::mul), within an operation that has its guard.
    pub(crate) fn product(&self, scalar: &Scalar<C>) -> Point<C> {
        let projective =
            scalar.with_plain(|scalar| C::multiply_table(self.backend, self.limbs(), scalar));
        Point { projective, backend: self.backend }
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn of(point: &C::Affine, backend: Backend) -> Self {
        let mut limbs = alloc::vec![0; C::TABLE_LEN];
        C::fill_table(backend, point, &mut limbs);
        Self { limbs: limbs.into(), backend, curve: PhantomData }
    }

    /// Stands for no table.
    pub(crate) fn empty() -> Self {
        Self { limbs: Default::default(), backend: Backend::Portable, curve: PhantomData }
    }

    #[allow(clippy::redundant_slicing, reason = "it dereferences where there is a heap")]
    pub(crate) fn limbs(&self) -> &[u64] {
        &self.limbs[..]
    }
}

impl<C: Curve> fmt::Debug for Table<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table<{}>(..)", C::NAME)
    }
}
