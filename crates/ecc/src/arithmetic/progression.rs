//! Multiples of a point, in affine coordinates, for one inversion.
//!
//! Two points with the same `Z` are added in 4M + 2S, and one of them comes out with the sum's `Z`
//! for free (Meloni). Each such step multiplies `Z` by a known factor, so the inverse of the last
//! `Z` gives all the others. The point's order must be a prime above twice the count.

use tatu_modmul::fields::{Element, Field, Rows};

use super::{Affine, Jacobian};
use crate::parameters::ROW;

/// `P`, `2P`, …, `16P`. For the identity they are no points, and the caller masks them out.
pub(super) fn multiples<F: Field, R: Rows>(point: &Jacobian<F, R>) -> [Affine<F, R>; ROW] {
    let (twice, point) = double_and_match(point);
    let mut all = [point; ROW];
    all[0] = progression(&mut all[1..], &twice, point);
    all
}

/// `P`, `3P`, …, `15P`.
pub(super) fn odd_multiples<F: Field, R: Rows>(point: &Jacobian<F, R>) -> [Affine<F, R>; ROW / 2] {
    let (twice, point) = double_and_match(point);
    let mut all = [point; ROW / 2];
    progression(&mut all, &Jacobian { x: point.x, y: point.y, z: twice.z }, twice.without_z());
    all
}

/// Twice the point, and the point with that `Z`, which is its own times `Y`.
fn double_and_match<F: Field, R: Rows>(point: &Jacobian<F, R>) -> (Jacobian<F, R>, Affine<F, R>) {
    let mut twice = *point;
    twice.double(1);
    (twice, point.without_z().scaled(&point.y))
}

/// Fills `terms` with `first + i·step`, where `step` has the `Z` of `first`. Returns `step`, affine.
#[inline(never)]
fn progression<F: Field, R: Rows>(
    terms: &mut [Affine<F, R>],
    first: &Jacobian<F, R>,
    mut step: Affine<F, R>,
) -> Affine<F, R> {
    let (mut factors, mut z) = ([Element::ONE.on(first.z.rows); ROW], first.z);
    terms[0] = first.without_z();
    for i in 1..terms.len() {
        // Magnitudes: the first run is 4 + 1 at most, and later ones 3 + 1.
        let (run, rise) = (terms[i - 1].x - step.x, terms[i - 1].y - step.y);
        debug_assert!(F::has_magnitude_vartime(&run.limbs, if i == 1 { 5 } else { 4 }));
        let (run_squared, rise_squared) = (run.square(), rise.square());
        let (start, end) = (step.x * run_squared, terms[i - 1].x * run_squared);
        (factors[i], z) = (run, z * run);
        step = Affine { x: start, y: step.y * (end - start) };
        let x = rise_squared - start - end;
        terms[i] = Affine { x, y: rise * (start - x) - step.y };
    }
    let mut inverse = z.invert();
    let step = step.scaled(&inverse);
    for (term, factor) in terms.iter_mut().zip(factors).rev() {
        let this = inverse;
        inverse = inverse * factor;
        *term = term.scaled(&this);
    }
    step
}
