//! A product in channels, in the notation of [`bases`](super::bases).
//!
//! 1. In the first base, `s_i = -a·b / (M·P_i)`. Then `q = Σ s_i·P_i` is below `l·P`, and `P` divides
//!    `a·b + q·M`.
//! 2. A matrix gives `q` in the second base, where `z = (a·b + q·M) / P` is a product by constants.
//! 3. With `x_j = z / P'_j`, the sum `Σ x_j·P'_j` is `z + g·P'` for some `g < l`. Another matrix gives
//!    that sum in the first base, and `g` in the spare channel (Shenoy and Kumaresan).
//!
//! If the operands are below `(l + 1)·M`, so is the result, and so a chain of products needs no
//! correction. A channel may hold any number below 2^29 that has the right remainder.

use tatu_simd_util::digits::Widening;
use tatu_simd_util::{Kernel, Simd, Vector};

use super::bases::{Base, Bases, GROUP, Matrix};
use super::channel::Channels;

impl Base {
    #[inline(always)]
    fn channels<S: Simd>(&self, simd: S, start: usize) -> Channels<S> {
        Channels { simd, primes: at(simd, &self.primes, start), mu: at(simd, &self.mu, start) }
    }
}

#[inline(always)]
fn at<S: Simd>(simd: S, list: &[u64], start: usize) -> S::U64 {
    S::U64::load(simd, &list[start..])
}

impl Matrix {
    /// Sets each channel of `sums` to the sum of its constants times the `factors`, unreduced. All are
    /// below 2^27, and there are no more than 640, so a lane holds that with room for a reduction.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, sums: &mut [u64], factors: &[u64]) {
        let (lanes, rows) = (S::U64::LANES, self.0.as_chunks::<GROUP>().0);
        let groups = sums.as_chunks_mut::<GROUP>().0;
        for (rows, group) in rows.chunks_exact(rows.len() / groups.len()).zip(groups) {
            let mut sums = [S::U64::splat(simd, 0); GROUP];
            for (row, &[even, odd]) in rows.iter().zip(factors.as_chunks().0) {
                let (even, odd) = (S::U64::splat(simd, even), S::U64::splat(simd, odd));
                for i in 0..GROUP / lanes {
                    let pair = at(simd, row, i * lanes);
                    sums[i] =
                        sums[i].add_product(pair, even).add_product(pair.shift_right(32), odd);
                }
            }
            for i in 0..GROUP / lanes {
                sums[i].store(&mut group[i * lanes..]);
            }
        }
    }
}

/// Sets the channels of both bases from a number's digits.
pub(super) struct Enter<'a> {
    pub(super) bases: &'a Bases,
    pub(super) channels: &'a mut [u64],
    pub(super) digits: &'a [u64],
}

impl Kernel for Enter<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let halves = self.channels.chunks_exact_mut(self.bases.padded_len);
        for (half, base) in halves.zip([&self.bases.first, &self.bases.second]) {
            base.from_digits.apply(simd, half, self.digits);
            for i in (0..half.len()).step_by(S::U64::LANES) {
                let channels = base.channels(simd, i);
                channels.reduce(channels.reduce(at(simd, half, i))).store(&mut half[i..]);
            }
        }
    }
}

/// Replaces `a` with `a·b / P`, or without `b` with its square. `scratch` is as long as a number, and
/// then begins with each `x_j`, and `g`.
pub(super) struct Product<'a> {
    pub(super) bases: &'a Bases,
    pub(super) a: &'a mut [u64],
    pub(super) b: Option<&'a [u64]>,
    pub(super) scratch: &'a mut [u64],
}

impl Kernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { bases, a, b, scratch } = self;
        let (len, spare) = (bases.padded_len, bases.len);
        let (factors, sums) = scratch.split_at_mut(len);
        for i in (0..len).step_by(S::U64::LANES) {
            let first = bases.first.channels(simd, i);
            let product = first.multiply(at(simd, a, i), at(simd, b.unwrap_or(a), i));
            let s = first.multiply(product, at(simd, &bases.to_quotient, i));
            first.correct(s).store(&mut factors[i..]);
        }

        bases.to_second.apply(simd, sums, factors);
        for i in (0..len).step_by(S::U64::LANES) {
            let second = bases.second.channels(simd, i);
            let product = second.multiply(at(simd, a, len + i), at(simd, b.unwrap_or(a), len + i));
            let sum = S::U64::splat(simd, 0)
                .add_product(product, at(simd, &bases.to_result[0], i))
                .add_product(second.reduce(at(simd, sums, i)), at(simd, &bases.to_result[1], i));
            let z = second.reduce(sum);
            z.store(&mut a[len + i..]);
            let x = second.multiply(z, at(simd, &bases.to_coefficients, i));
            second.correct(x).store(&mut factors[i..]);
        }

        bases.to_first.apply(simd, sums, factors);
        let start = spare - spare % S::U64::LANES;
        let last = bases.first.channels(simd, start);
        let g =
            last.correct(last.reduce(last.reduce(at(simd, sums, start)))).lanes()[spare - start];
        debug_assert!(g < spare as u64, "the result was not below P'");
        factors[spare] = g;
        for i in (0..len).step_by(S::U64::LANES) {
            let (first, g) = (bases.first.channels(simd, i), S::U64::splat(simd, g));
            let sum = first.reduce(at(simd, sums, i));
            first.reduce(sum.add_product(g, at(simd, &bases.per_overflow, i))).store(&mut a[i..]);
        }
    }
}
