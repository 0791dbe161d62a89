//! Multiplication from stored doublings.

use alloc::vec::Vec;
use core::{fmt, iter};

use tatu_modmul::Multiplier;

use super::Coordinates;
use super::accumulator::Accumulator;
use super::coordinates::with_system;
use crate::custom::bytes::bit;
use crate::custom::coordinates::{Affine, Jacobian};
use crate::custom::system::System;
use crate::custom::{Curve, Point, Scalar};

/// `2^i` times a point for every bit of the order, in affine form. A product then takes a mixed
/// addition for each bit that is set, and no doubling. The [module's page](super) has an example.
pub struct Doublings<'c, M: Multiplier> {
    curve: &'c Curve<'c, M>,
    powers: Vec<Affine<'c, M>>,
}

impl<'c, M: Multiplier> Doublings<'c, M> {
    /// Computes the doublings of any point.
    pub fn new(point: &Point<'c, M>) -> Self {
        let curve = point.curve;
        let powers = iter::successors(Some(point.jacobian.clone()), |last| {
            Some(last.double(&curve.equation))
        });
        let powers: Vec<_> = powers.take(curve.order().bits()).collect();
        Self { curve, powers: Jacobian::normalize_all(&powers) }
    }

    /// `scalar` times the point, from right to left.
    #[track_caller]
    pub fn multiply_vartime(
        &self,
        scalar: &Scalar<'c, M>,
        coordinates: Coordinates,
    ) -> Point<'c, M> {
        let terms = self.terms_vartime(scalar);
        with_system!(coordinates, |S| self.sum_vartime::<S<M>>(&terms).finish())
    }

    /// The same, with an equal share of the additions for each thread of the current rayon pool.
    #[cfg(feature = "rayon")]
    #[track_caller]
    pub fn multiply_parallel_vartime(
        &self,
        scalar: &Scalar<'c, M>,
        coordinates: Coordinates,
    ) -> Point<'c, M>
    where
        M: Sync,
    {
        use tatu_common::{Executor, guard};

        use super::chains::RunningSum;

        let terms = self.terms_vartime(scalar);
        let executor = Executor::new().parallel();
        let shares = terms.chunks(terms.len().div_ceil(executor.threads()).max(1));
        with_system!(coordinates, |S| {
            let mut sums = Vec::from_iter(shares.clone().map(|_| None));
            executor.for_each(guard::PUBLIC, shares.zip(&mut sums), |(share, sum)| {
                *sum = Some(self.sum_vartime::<S<M>>(share));
            });
            let total = sums.into_iter().flatten().reduce(|mut total, next| {
                total.add_vartime(&next);
                total
            });
            total.map_or_else(|| self.curve.identity(), Accumulator::finish)
        })
    }

    #[track_caller]
    fn terms_vartime(&self, scalar: &Scalar<'c, M>) -> Vec<&Affine<'c, M>> {
        scalar.with_bytes_for(self.curve, |scalar| {
            let places = (0..self.powers.len()).filter(|&place| bit(scalar, place) == 1);
            places.map(|place| &self.powers[place]).collect()
        })
    }

    fn sum_vartime<S: System<'c, M>>(&self, terms: &[&Affine<'c, M>]) -> Accumulator<'c, M, S> {
        let mut sum = Accumulator::identity(self.curve);
        terms.iter().for_each(|term| sum.add_affine_vartime(term));
        sum
    }
}

impl<M: Multiplier> fmt::Debug for Doublings<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Doublings").field("curve", self.curve).finish_non_exhaustive()
    }
}
