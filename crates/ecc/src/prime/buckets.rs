//! Long sums of products by Pippenger's method, in variable time.
//!
//! For each window, the points are sorted into buckets by their digit, and each bucket is added up in
//! rounds of pairs. The additions are affine, and all the pairs in a round share one inversion. So
//! each addition takes 5M + S, where a Jacobian one takes 8M + 3S (M is a field product and S a
//! square).

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use tatu_modmul::fields::{Element, Field, Rows};

use super::jacobian::{Affine, Jacobian};
use crate::curve_group::Plain;
use crate::digits::{Digit, windows};
use crate::formulas::{along_slope, invert_all};
use crate::named::Parameters;

/// With fewer terms, shared doublings alone are faster.
pub(super) const FEWEST_TERMS: usize = 32;

/// With fewer pairs, a round saves less than its inversion costs.
const FEWEST_PAIRS: usize = 32;

/// Windows are taken together until they hold so many points, so that rounds have many pairs.
const POINTS_AT_ONCE: usize = 2048;

pub(super) fn sum_of_products<C: Parameters, R: Rows>(
    rows: R,
    terms: &[(Jacobian<C::Base>, Plain<C>)],
) -> Jacobian<C::Base, R> {
    let (terms, mut sum) = (normalized(rows, terms), Jacobian::IDENTITY.on(rows));
    // A point costs about 7 products in each window, and a bucket 21 more in the weighted sum.
    let cost = |&width: &usize| {
        windows(C::Order::BITS, width) as u64 * (terms.len() as u64 + (3 << (width - 1)))
    };
    let width = (2..=16).min_by_key(cost).expect("there are widths");
    let lowest_bits: Vec<_> =
        (0..windows(C::Order::BITS, width)).map(|i| i * width).rev().collect();
    for lowest_bits in lowest_bits.chunks(POINTS_AT_ONCE.div_ceil(terms.len().max(1))) {
        let mut buckets = Buckets::sort(&terms, lowest_bits, width);
        while buckets.add_pairs() {}
        for window in buckets.ranges.chunks(1 << (width - 1)) {
            sum.double(width);
            // The bucket of the digit `d` is in `d` of the running sums.
            let mut running = Jacobian::IDENTITY.on(rows);
            for bucket in window.iter().rev() {
                buckets.points[bucket.clone()].iter().for_each(|p| running.add_affine_vartime(p));
                sum.add_vartime(&running);
            }
        }
    }
    sum
}

type Term<'a, F, R> = (Affine<F, R>, &'a [u64]);

/// The terms whose point is not the identity, in affine form.
fn normalized<F: Field, R: Rows>(
    rows: R,
    terms: &[(Jacobian<F>, impl AsRef<[u64]>)],
) -> Vec<Term<'_, F, R>> {
    let terms = terms.iter().filter(|(point, _)| !point.is_identity_vartime());
    let denominators: Vec<_> = terms.clone().map(|(point, _)| point.z.on(rows)).collect();
    let pairs = terms.zip(inverses(&denominators).unwrap_or_default());
    pairs.map(|((p, k), inverse)| (p.without_z().on(rows).scaled(&inverse), k.as_ref())).collect()
}

/// `None` if one of them is 0.
#[inline(never)]
fn inverses<F: Field, R: Rows>(numbers: &[Element<F, R>]) -> Option<Vec<Element<F, R>>> {
    // This reveals whether two points have the same `x`. All are public here.
    invert_all(numbers, |product| (!product.is_zero().declassify()).then(|| product.invert()))
}

/// The buckets of some windows.
struct Buckets<F: Field, R: Rows> {
    points: Vec<Affine<F, R>>,
    /// For each window, where the points are whose digit has the size 1, 2, and so on.
    ranges: Vec<Range<usize>>,
}

impl<F: Field, R: Rows> Buckets<F, R> {
    /// A counting sort, for the windows that start at `lowest_bits`.
    fn sort(terms: &[Term<'_, F, R>], lowest_bits: &[usize], width: usize) -> Self {
        let mut placed = Vec::with_capacity(lowest_bits.len() * terms.len());
        let mut ranges = vec![0..0; lowest_bits.len() << (width - 1)];
        for (window, &lowest) in lowest_bits.iter().enumerate() {
            for (point, scalar) in terms {
                let digit = Digit::at(*scalar, lowest, width);
                if let Some(column) = (digit.size as usize).checked_sub(1) {
                    let bucket = (window << (width - 1)) + column;
                    ranges[bucket].end += 1;
                    placed.push((bucket, point, digit));
                }
            }
        }
        let mut start = 0;
        for range in &mut ranges {
            (*range, start) = (start..start, start + range.end);
        }
        let mut points = placed.first().map_or(Vec::new(), |first| vec![*first.1; placed.len()]);
        for (bucket, point, digit) in placed {
            points[ranges[bucket].end] = point.signed_vartime(digit);
            ranges[bucket].end += 1;
        }
        Self { points, ranges }
    }

    /// Halves every bucket. It does nothing, and says so, if that would not pay, or if a pair is of
    /// equal or opposite points. The Jacobian additions then take what is left.
    fn add_pairs(&mut self) -> bool {
        let pairs = self.ranges.iter().flat_map(|range| self.points[range.clone()].as_chunks().0);
        let runs: Vec<_> = pairs.map(|[a, b]| b.x - a.x).collect();
        let Some(inverses) = (runs.len() >= FEWEST_PAIRS).then(|| inverses(&runs)).flatten() else {
            return false;
        };
        let mut inverses = inverses.iter();
        for range in &mut self.ranges {
            let bucket = &mut self.points[range.clone()];
            for (i, inverse) in (0..bucket.len() / 2).zip(&mut inverses) {
                let (a, b) = (&bucket[2 * i], &bucket[2 * i + 1]);
                let [x, y] = along_slope([&a.x, &a.y], &b.x, (b.y - a.y) * inverse);
                bucket[i] = Affine { x: x.carried(), y: y.carried() };
            }
            if bucket.len() % 2 == 1 {
                bucket[bucket.len() / 2] = bucket[bucket.len() - 1];
            }
            range.end -= bucket.len() / 2;
        }
        true
    }
}
