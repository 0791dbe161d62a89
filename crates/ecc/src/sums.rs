//! Sums of products on the named curves.

use tatu_simd_util::Backend;

use crate::curve_group::{Product, TERMS_AT_ONCE};
use crate::{Curve, Point, Scalar};

/// A sum is computed with its first point's backend. That of no terms is the identity. On a binary
/// curve the terms share no work.
impl<C: Curve> Point<C> {
    /// The sum of each point times its scalar, in constant time but for the number of terms. Every
    /// four share their doublings, which are most of the work of `*`. With IFMA, every eight share
    /// a vector instead.
    ///
    /// ```
    /// use tatu_ecc::{P256, Point, Scalar};
    ///
    /// let (g, h) = (Point::<P256>::generator(), Point::mul_generator(&Scalar::from(5)));
    /// let (value, blinding) = (Scalar::from(42), Scalar::random(&mut getrandom::SysRng)?);
    /// let commitment = Point::sum_of_products([(&g, &value), (&h, &blinding)]);
    /// assert_eq!(commitment, g * value + h * blinding);
    /// # Ok::<(), tatu_ecc::Error>(())
    /// ```
    pub fn sum_of_products<'a>(terms: impl IntoIterator<Item = (&'a Self, &'a Scalar<C>)>) -> Self {
        // The terms and the arithmetic together go deeper than one guard wipes.
        let sum = |backend, terms: &[_]| C::guarded(|| C::sum_of_products(backend, terms));
        C::guarded(|| Self::sum_in_chunks::<TERMS_AT_ONCE>(terms.into_iter(), sum))
    }

    /// The same, faster still, for **public points and scalars**: it leaks them all.
    ///
    /// A short sum shares its doublings (Straus). With a heap, a long one is sorted into buckets
    /// (Pippenger), so that a term costs the less, the more there are. That takes about 14 times a
    /// point's compressed bytes for each term, and on P-256 no less than 400 KiB.
    ///
    /// ```
    /// use tatu_ecc::{P384, Point, Scalar};
    ///
    /// let scalars: Vec<_> = (1..=100).map(Scalar::<P384>::from).collect();
    /// let points: Vec<_> = scalars.iter().map(Point::mul_generator).collect();
    /// let sum = Point::sum_of_products_vartime(points.iter().zip(&scalars));
    /// assert_eq!(sum, Point::mul_generator(&Scalar::from(338_350)));
    /// ```
    pub fn sum_of_products_vartime<'a>(
        terms: impl IntoIterator<Item = (&'a Self, &'a Scalar<C>)>,
    ) -> Self {
        #[cfg(feature = "alloc")]
        return Self::sum_at_once(terms.into_iter(), C::sum_of_products_vartime);
        #[cfg(not(feature = "alloc"))]
        Self::sum_in_chunks::<12>(terms.into_iter(), C::sum_of_products_vartime)
    }

    /// [`sum_of_products_vartime`](Self::sum_of_products_vartime), with an equal share of the terms
    /// for each thread of the current rayon pool.
    ///
    /// ```
    /// use tatu_ecc::{P256, Point, Scalar};
    ///
    /// let term = (&Point::<P256>::generator(), &Scalar::from(2));
    /// assert_eq!(Point::sum_of_products_parallel_vartime([term; 500]), term.0 * Scalar::from(1000));
    /// ```
    #[cfg(feature = "rayon")]
    pub fn sum_of_products_parallel_vartime<'a>(
        terms: impl IntoIterator<Item = (&'a Self, &'a Scalar<C>)>,
    ) -> Self {
        use tatu_common::{Executor, guard};

        use crate::curve_group::FEW_TERMS;

        Self::sum_at_once(terms.into_iter(), |backend, terms| {
            let executor = Executor::new().parallel();
            let shares = terms.chunks(terms.len().div_ceil(executor.threads()).max(FEW_TERMS));
            let mut sums = alloc::vec![C::IDENTITY; shares.len()];
            executor.for_each(guard::PUBLIC, shares.zip(&mut sums), |(share, sum)| {
                *sum = C::sum_of_products_vartime(backend, share);
            });
            sums.into_iter().reduce(|a, b| C::add(backend, &a, &b)).unwrap_or(C::IDENTITY)
        })
    }

    #[cfg(feature = "alloc")]
    fn sum_at_once<'a>(
        terms: impl Iterator<Item = (&'a Self, &'a Scalar<C>)>,
        sum: fn(Backend, &[Product<C>]) -> C::Projective,
    ) -> Self {
        let (backend, products) = products(terms);
        Self { projective: sum(backend, &products.collect::<alloc::vec::Vec<_>>()), backend }
    }

    fn sum_in_chunks<'a, const N: usize>(
        terms: impl Iterator<Item = (&'a Self, &'a Scalar<C>)>,
        sum: fn(Backend, &[Product<C>]) -> C::Projective,
    ) -> Self {
        let (backend, mut products) = products(terms);
        let mut total = Self::identity().with_backend(backend);
        while let Some(first) = products.next() {
            let mut chunk = [first; N];
            let others = chunk[1..].iter_mut().zip(&mut products).map(|(slot, term)| *slot = term);
            let count = 1 + others.count();
            total.projective = C::add(backend, &total.projective, &sum(backend, &chunk[..count]));
        }
        total
    }
}

/// The first point's backend, and the terms as the arithmetic takes them.
fn products<'a, C: Curve>(
    terms: impl Iterator<Item = (&'a Point<C>, &'a Scalar<C>)>,
) -> (Backend, impl Iterator<Item = Product<C>>) {
    let mut terms = terms.fuse().peekable();
    let backend = terms.peek().map_or_else(Backend::detect, |(point, _)| point.backend);
    (backend, terms.map(|(point, scalar)| (point.projective, scalar.0.to_plain())))
}
