//! The group law for `a = -3`. `(X, Y, Z)` stands for `(X / Z^2, Y / Z^3)`, and the identity has
//! `Z = 0`.
//!
//! In the sense that [`Field`] defines, the magnitude of `X` is at most 4, that of `Y` at most 2, and
//! that of `Z` at most 1. Affine coordinates also have magnitude 1. No factor of a product in this
//! file then has a magnitude above 5. Debug builds assert these bounds on each result.

use tatu_modmul::fields::{Element, Field, Portable, Rows};
use tatu_simd_util::ct::Mask;
use zeroize::Zeroize;

use crate::formulas;

/// An affine point as a table holds it: the limbs of `x`, then of `y`.
pub(crate) type Entry<F> = [<F as Field>::Limbs; 2];

#[derive(Clone, Copy)]
#[allow(unreachable_pub, missing_debug_implementations)]
pub struct Affine<F: Field, R: Rows = Portable> {
    pub(crate) x: Element<F, R>,
    pub(crate) y: Element<F, R>,
}

#[derive(Clone, Copy)]
#[allow(unreachable_pub, missing_debug_implementations)]
pub struct Jacobian<F: Field, R: Rows = Portable> {
    pub(crate) x: Element<F, R>,
    pub(crate) y: Element<F, R>,
    pub(crate) z: Element<F, R>,
}

impl<F: Field, R: Rows> Affine<F, R> {
    /// The limbs of an [`Entry`].
    pub(crate) const LIMBS: usize = 2 * size_of::<F::Limbs>() / 8;

    /// Entry `index` of `table`.
    #[inline(always)]
    pub(crate) fn read(rows: R, table: &[u64], index: usize) -> Self {
        let entry = table[index * Self::LIMBS..][..Self::LIMBS].split_at(Self::LIMBS / 2);
        let mut point = Self { x: Element::ZERO.on(rows), y: Element::ZERO.on(rows) };
        point.x.limbs.as_mut().copy_from_slice(entry.0);
        point.y.limbs.as_mut().copy_from_slice(entry.1);
        point
    }

    #[inline(always)]
    pub(crate) fn from_entry(rows: R, [x, y]: &Entry<F>) -> Self {
        Self { x: Element { limbs: *x, rows }, y: Element { limbs: *y, rows } }
    }

    #[inline(always)]
    pub(crate) fn to_entry(self) -> Entry<F> {
        [self.x.limbs, self.y.limbs]
    }

    #[inline(always)]
    pub(crate) fn on<T: Rows>(&self, rows: T) -> Affine<F, T> {
        Affine { x: self.x.on(rows), y: self.y.on(rows) }
    }

    pub(crate) fn stored(&self) -> Affine<F> {
        self.on(Portable)
    }

    #[inline(always)]
    pub(crate) fn to_jacobian(self) -> Jacobian<F, R> {
        Jacobian { x: self.x, y: self.y, z: Element::ONE.on(self.x.rows) }
    }

    /// `(x·factor^2, y·factor^3)`.
    #[inline(never)]
    pub(crate) fn scaled(&self, factor: &Element<F, R>) -> Self {
        let [x, y] = formulas::rescale([&self.x, &self.y], factor);
        Self { x, y }
    }
}

impl<F: Field> Jacobian<F> {
    pub(crate) const IDENTITY: Self = Self { x: Element::ONE, y: Element::ONE, z: Element::ZERO };
}

impl<F: Field> Zeroize for Jacobian<F> {
    fn zeroize(&mut self) {
        for coordinate in [&mut self.x, &mut self.y, &mut self.z] {
            coordinate.limbs.as_mut().zeroize();
        }
    }
}

impl<F: Field, R: Rows> Jacobian<F, R> {
    #[inline(always)]
    pub(crate) fn on<T: Rows>(&self, rows: T) -> Jacobian<F, T> {
        Jacobian { x: self.x.on(rows), y: self.y.on(rows), z: self.z.on(rows) }
    }

    pub(crate) fn stored(&self) -> Jacobian<F> {
        self.on(Portable)
    }

    #[inline(always)]
    pub(crate) fn select(condition: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self {
            x: Element::select(condition, if_true.x, if_false.x),
            y: Element::select(condition, if_true.y, if_false.y),
            z: Element::select(condition, if_true.z, if_false.z),
        }
    }

    /// `X` and `Y` alone.
    #[inline(always)]
    pub(crate) fn without_z(&self) -> Affine<F, R> {
        Affine { x: self.x, y: self.y }
    }

    /// The identity comes out as `(0, 0)`.
    pub(crate) fn normalize(&self) -> Affine<F, R> {
        self.without_z().scaled(&self.z.invert())
    }

    /// Doubles any point `count` times, in 4M + 4S each. The usual result is scaled by 1/2, which
    /// trades its factors 2, 4 and 8 for one halving.
    #[inline(never)]
    pub(crate) fn double(&mut self, count: usize) {
        let Self { mut x, mut y, mut z } = *self;
        // In this order, each chain of sums has beside it a product that does not wait for it.
        for _ in 0..count {
            let z_squared = z.square();
            let (difference, sum, y_squared) = (x - z_squared, x + z_squared, y.square());
            let (third, xyy) = (difference * sum, x * y_squared);
            let slope = third + third.half();
            z = y * z;
            x = slope.square() - (xyy + xyy);
            let y_fourth = y_squared.square();
            y = slope * (xyy - x) - y_fourth;
        }
        *self = Self { x, y, z };
        debug_assert!(self.keeps_its_magnitudes());
    }

    /// The sum in 8M + 3S. It is right unless `self` is `other` or the identity; then its `Z` is 0.
    /// For `other` its `X` is 0 too, and for the opposite of `other` it is not.
    #[inline(never)]
    pub(crate) fn add_distinct(&self, other: &Affine<F, R>) -> Self {
        let [x, y] = formulas::rescale([&other.x, &other.y], &self.z);
        self.along_chord(x - self.x, y - self.y)
    }

    /// The same for an `other` that is not affine, and not the identity, in 12M + 4S.
    #[inline(never)]
    pub(crate) fn add_distinct_jacobian(&self, other: &Self) -> Self {
        let (start, end) = self.match_denominators(other);
        start.along_chord(end.x - start.x, end.y - start.y)
    }

    /// The sum in 9M + 3S, which is right unless `self` is the identity.
    #[inline(never)]
    pub(crate) fn add_affine(&self, other: &Affine<F, R>) -> Self {
        let (z_squared, yz) = (self.z.square(), other.y * self.z);
        self.along_line(&Affine { x: other.x * z_squared, y: yz * z_squared }, &z_squared)
    }

    /// The sum of any two points, in 13M + 5S.
    #[inline(never)]
    pub(crate) fn add(&self, other: &Self) -> Self {
        let (start, end) = self.match_denominators(other);
        let sum = start.along_line(&end, &start.z.square());
        Self::select(self.z.is_zero(), other, &Self::select(other.z.is_zero(), self, &sum))
    }

    /// Both points over one `Z`.
    #[inline(always)]
    fn match_denominators(&self, other: &Self) -> (Self, Affine<F, R>) {
        let Affine { x, y } = self.without_z().scaled(&other.z);
        (Self { x, y, z: self.z * other.z }, other.without_z().scaled(&self.z))
    }

    /// The sum with a point over the same `Z`. Where the two are equal, the tangent's slope takes
    /// the place of the chord's.
    #[inline(never)]
    fn along_line(&self, other: &Affine<F, R>, z_squared: &Element<F, R>) -> Self {
        let Self { x, y, z } = *self;
        let (run, rise) = (other.x - x, other.y - y);
        let (third, are_equal) =
            ((x - z_squared) * (x + z_squared), run.is_zero() & rise.is_zero());
        let run = Element::select(are_equal, y + y, run);
        let rise = Element::select(are_equal, third + third + third, rise);
        let (run_squared, rise_squared) = (run.square(), rise.square());
        let (run_cubed, start) = (run * run_squared, x * run_squared);
        // The other point's `X` at the new scale, which on a tangent is this one's.
        let end = Element::select(are_equal, start, start + run_cubed);
        let x = rise_squared - start - end;
        let sum = Self { x, y: rise * (start - x) - y * run_cubed, z: z * run };
        debug_assert!(sum.keeps_its_magnitudes());
        sum
    }

    #[inline(always)]
    fn along_chord(&self, run: Element<F, R>, rise: Element<F, R>) -> Self {
        let [x, y, z] = formulas::along_chord([&self.x, &self.y, &self.z], run, rise);
        let sum = Self { x, y, z };
        debug_assert!(sum.keeps_its_magnitudes());
        sum
    }

    fn keeps_its_magnitudes(&self) -> bool {
        let bounds = [(&self.x, 4), (&self.y, 2), (&self.z, 1)];
        bounds.iter().all(|(coordinate, most)| F::has_magnitude_vartime(&coordinate.limbs, *most))
    }
}
