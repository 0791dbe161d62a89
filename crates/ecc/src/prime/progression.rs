//! Computing a series of multiples of a point, in affine coordinates, with a single inversion.
//!
//! Two points with the same `Z` can be added in four products and two squares, and one of them is
//! rescaled to the sum's `Z` at no extra cost (Meloni). Each such step multiplies `Z` by a known
//! factor, so the inverse of the last `Z` gives the inverses of all the others. The point's order
//! must be a prime that is more than twice the number of multiples.

use tatu_modmul::fields::{Element, Field, Rows};

use super::jacobian::{Affine, Entry, Jacobian};
use crate::digits::ROW;

/// Fills `row` with `P`, `2P`, …, `16P`. For the identity they are no points, and the caller masks
/// them out.
pub(super) fn multiples<F: Field, R: Rows>(point: &Jacobian<F, R>, row: &mut [Entry<F>; ROW]) {
    let (twice, point) = double_and_match(point);
    let [first, rest @ ..] = row;
    *first = progression::<F, R, { ROW - 1 }>(rest, &twice, point, Element::invert).to_entry();
}

/// How many odd multiples a public point gets. A 32-bit CPU has little stack to spare.
pub(super) const ODD_ROW: usize = if usize::BITS < 64 { 4 } else { 8 };

/// Fills `row` with `P`, `3P`, `5P` and so on.
#[inline(never)]
pub(super) fn odd_multiples_vartime<F: Field, R: Rows>(
    point: &Jacobian<F, R>,
    row: &mut [Entry<F>; ODD_ROW],
) {
    let (twice, point) = double_and_match(point);
    let first = Jacobian { x: point.x, y: point.y, z: twice.z };
    progression(row, &first, twice.without_z(), Element::invert_vartime);
}

/// Twice the point, and the point with that `Z`, which is its own times `Y`.
#[inline(never)]
fn double_and_match<F: Field, R: Rows>(point: &Jacobian<F, R>) -> (Jacobian<F, R>, Affine<F, R>) {
    let mut twice = *point;
    twice.double(1);
    (twice, point.without_z().scaled(&point.y))
}

/// Fills `terms` with `first + i·step`, where `step` has the `Z` of `first`. Returns `step`, affine.
#[inline(never)]
fn progression<F: Field, R: Rows, const N: usize>(
    terms: &mut [Entry<F>; N],
    first: &Jacobian<F, R>,
    mut step: Affine<F, R>,
    invert: impl FnOnce(Element<F, R>) -> Element<F, R>,
) -> Affine<F, R> {
    let (rows, mut z) = (first.z.rows, first.z);
    let mut factors = [Element::ONE.on(rows); N];
    terms[0] = first.without_z().to_entry();
    for i in 1..N {
        let last = Affine::<F, R>::from_entry(rows, &terms[i - 1]);
        // Magnitudes: the first run is 4 + 1 at most, and later ones 3 + 1.
        let (run, rise) = (last.x - step.x, last.y - step.y);
        debug_assert!(F::has_magnitude_vartime(&run.limbs, if i == 1 { 5 } else { 4 }));
        let (run_squared, rise_squared) = (run.square(), rise.square());
        let (start, end) = (step.x * run_squared, last.x * run_squared);
        (factors[i], z) = (run, z * run);
        step = Affine { x: start, y: step.y * (end - start) };
        let x = rise_squared - start - end;
        terms[i] = Affine { x, y: rise * (start - x) - step.y }.to_entry();
    }
    let mut inverse = invert(z);
    let step = step.scaled(&inverse);
    for (term, factor) in terms.iter_mut().zip(&factors).rev() {
        let this = inverse;
        inverse = inverse * factor;
        *term = Affine::from_entry(rows, term).scaled(&this).to_entry();
    }
    step
}
