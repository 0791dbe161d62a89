//! The group law for `a = -3`, with one point in each lane.
//!
//! Between formulas a point's coordinates are carried, `X` is less than `7p`, and `Y` is less than
//! `5p`. An affine `y` may instead be the negative of a product. Each subtraction names the multiple of
//! `p` that keeps it above zero.

use super::field::Arithmetic;
use super::field::Use::{Addend, Carried, Factor};

/// `(X, Y, Z)` stands for `(X / Z^2, Y / Z^3)`.
#[derive(Clone, Copy)]
pub(super) struct Point<T> {
    pub(super) x: T,
    pub(super) y: T,
    pub(super) z: T,
}

/// `x` and `y`.
pub(super) type Pair<T> = [T; 2];

/// Room for the numbers that a formula needs on its way.
pub(super) struct Scratch<T>([T; 12]);

/// A sum's run and rise, and what it leaves beside the sum. The new `Z` is the old one times the run.
pub(super) struct Chord<T> {
    pub(super) run: T,
    pub(super) rise: T,
    pub(super) run_squared: T,
    pub(super) run_cubed: T,
    /// The first point at the new `Z`.
    pub(super) start: Pair<T>,
}

impl<T: Copy> Scratch<T> {
    pub(super) fn new(zero: &T) -> Self {
        Self([*zero; _])
    }
}

impl<T: Copy> Chord<T> {
    pub(super) fn new(&zero: &T) -> Self {
        Self { run: zero, rise: zero, run_squared: zero, run_cubed: zero, start: [zero; 2] }
    }
}

/// Doubles `point` so many times, in 4M + 4S each.
#[inline(never)]
pub(super) fn double<A: Arithmetic>(
    field: &A,
    Point { x, y, z }: &mut Point<A::Number>,
    count: usize,
    Scratch([zz, yy, z2, difference, sum, third, yy2, xyy2, yyyy4, slope, gap, addend]): &mut Scratch<A::Number>,
) {
    field.vectorize(
        #[inline(always)]
        || {
            // In this order, each product has a neighbour that does not wait for it.
            for _ in 0..count {
                field.sum::<0, 0>(z2, Factor, &[(2, z)]);
                field.square(zz, z);
                field.square(yy, y);
                field.sum::<2, 1>(difference, Factor, &[(1, x), (-1, zz)]);
                field.sum::<0, 0>(sum, Factor, &[(1, x), (1, zz)]);
                field.sum::<0, 0>(yy2, Factor, &[(2, yy)]);
                field.multiply(third, [difference, sum]);
                field.multiply(xyy2, [x, yy2]);
                field.sum::<0, 0>(slope, Carried, &[(3, third)]);
                field.multiply(z, [y, z2]);
                field.sum::<5, 4>(addend, Addend, &[(-4, xyy2)]);
                field.square_add(x, slope, addend);
                field.square(yyyy4, yy2);
                field.sum::<7, 1>(gap, Factor, &[(2, xyy2), (-1, x)]);
                field.sum::<3, 2>(addend, Addend, &[(-2, yyyy4)]);
                field.multiply_add(y, [slope, gap], addend);
            }
        },
    );
}

/// Sets the chord's run and rise to those from a point to an affine one, given the square and the cube
/// of the first point's `Z`: 2M.
#[inline(never)]
pub(super) fn measure<A: Arithmetic>(
    field: &A,
    [x, y, zz, zzz]: [&A::Number; 4],
    [other_x, other_y]: &Pair<A::Number>,
    Chord { run, rise, start: [minus_x, minus_y], .. }: &mut Chord<A::Number>,
) {
    field.vectorize(
        #[inline(always)]
        || {
            field.sum::<7, 1>(minus_x, Addend, &[(-1, x)]);
            field.sum::<5, 1>(minus_y, Addend, &[(-1, y)]);
            field.multiply_add(run, [other_x, zz], minus_x);
            field.multiply_add(rise, [other_y, zzz], minus_y);
        },
    );
}

/// Replaces `x` and `y` by those of the sum with the point that has the same `Z` and is the chord's run
/// and rise away, in 4M + 2S. If the run is 0, so is the new `Z`.
#[inline(never)]
pub(super) fn follow<A: Arithmetic>(
    field: &A,
    [x, y]: [&mut A::Number; 2],
    Chord { run, rise, run_squared, run_cubed, start: [start_x, start_y] }: &mut Chord<A::Number>,
    Scratch([gap, addend, ..]): &mut Scratch<A::Number>,
) {
    field.vectorize(
        #[inline(always)]
        || {
            field.square(run_squared, run);
            field.multiply(run_cubed, [run, run_squared]);
            field.multiply(start_x, [x, run_squared]);
            field.multiply(start_y, [y, run_cubed]);
            field.sum::<4, 3>(addend, Addend, &[(-2, start_x), (-1, run_cubed)]);
            field.square_add(x, rise, addend);
            field.sum::<2, 1>(addend, Addend, &[(-1, start_y)]);
            field.sum::<6, 1>(gap, Factor, &[(1, start_x), (-1, x)]);
            field.multiply_add(y, [rise, gap], addend);
        },
    );
}

/// Adds an affine point in 8M + 3S. The result is right unless the two points are equal or `point`
/// is the identity.
#[inline(never)]
pub(super) fn add_affine<A: Arithmetic>(
    field: &A,
    Point { x, y, z }: &mut Point<A::Number>,
    other: &Pair<A::Number>,
    chord: &mut Chord<A::Number>,
    scratch: &mut Scratch<A::Number>,
) {
    let Scratch([zz, zzz, old_z, ..]) = scratch;
    *old_z = *z;
    field.square(zz, z);
    field.multiply(zzz, [zz, z]);
    measure(field, [x, y, zz, zzz], other, chord);
    field.multiply(z, [old_z, &chord.run]);
    follow(field, [x, y], chord, scratch);
}

/// Gives `x` and `y` for a `Z` that is `factor` times as large: 3M + S.
fn rescale<A: Arithmetic>(
    field: &A,
    [x, y]: &mut Pair<A::Number>,
    factor: &A::Number,
    Scratch([square, old_x, scaled_y, ..]): &mut Scratch<A::Number>,
) {
    *old_x = *x;
    field.square(square, factor);
    field.multiply(scaled_y, [y, factor]);
    field.multiply(x, [old_x, square]);
    field.multiply(y, [scaled_y, square]);
}

/// Fills `row` with `P`, `3P`, `5P` and so on, in affine coordinates. `runs` is work space of the same
/// length, and `invert` is called once.
///
/// Each multiple is the previous one plus `2P`. The two share their `Z`, and the addition brings `2P`
/// to the sum's `Z` for free (Meloni). The inverse of the last `Z` then gives all the others.
#[inline(never)]
pub(super) fn odd_multiples<A: Arithmetic>(
    field: &A,
    point: &Point<A::Number>,
    (row, runs): (&mut [Pair<A::Number>], &mut [A::Number]),
    (chord, scratch): (&mut Chord<A::Number>, &mut Scratch<A::Number>),
    invert: impl FnOnce(&A::Number) -> A::Number,
) {
    let mut twice = *point;
    double(field, &mut twice, 1, scratch);
    (row[0], chord.start) = ([point.x, point.y], [twice.x, twice.y]);
    field.vectorize(
        #[inline(always)]
        || {
            field.sum::<0, 0>(&mut chord.run, Factor, &[(2, &point.y)]);
            rescale(field, &mut row[0], &chord.run, scratch);
            for i in 1..row.len() {
                let ([x, y], [step_x, step_y]) = (&row[i - 1], &chord.start);
                field.sum::<7, 1>(&mut chord.run, Carried, &[(1, x), (-1, step_x)]);
                field.sum::<5, 1>(&mut chord.rise, Carried, &[(1, y), (-1, step_y)]);
                (runs[i], row[i]) = (chord.run, chord.start);
                twice.z = field.product_of(&twice.z, &chord.run);
                follow(field, row[i].each_mut(), chord, scratch);
            }
        },
    );
    let mut inverse = invert(&twice.z);
    for i in (0..row.len()).rev() {
        rescale(field, &mut row[i], &inverse, scratch);
        if i > 0 {
            inverse = field.product_of(&inverse, &runs[i]);
        }
    }
}
