//! The group law for `a = -3`. `(X, Y, Z)` stands for `(X / Z^2, Y / Z^3)`, and the identity has
//! `Z = 0`.
//!
//! In the terms of [`Field`], `X` has a magnitude of 4 at most, `Y` of 2 and `Z` of 1, as do affine
//! coordinates. No factor below is then above 5. Debug builds assert these bounds on each result.
//!
//! Products that do not wait for one another are written next to each other, so that the CPU
//! overlaps them.

use tatu_modmul::fields::{Element, Field, Portable, Rows};
use tatu_simd_util::ct::Mask;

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
    /// The limbs of an entry in a table: those of `x`, then of `y`.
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
    pub(crate) fn write(&self, table: &mut [u64], index: usize) {
        let entry = table[index * Self::LIMBS..][..Self::LIMBS].split_at_mut(Self::LIMBS / 2);
        entry.0.copy_from_slice(self.x.limbs.as_ref());
        entry.1.copy_from_slice(self.y.limbs.as_ref());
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
        let (square, y) = (factor.square(), self.y * *factor);
        Self { x: self.x * square, y: y * square }
    }
}

impl<F: Field> Jacobian<F> {
    pub(crate) const IDENTITY: Self = Self { x: Element::ONE, y: Element::ONE, z: Element::ZERO };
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
        for _ in 0..count {
            let (z_squared, y_squared) = (z.square(), y.square());
            z = y * z;
            let (third, xyy) = ((x - z_squared) * (x + z_squared), x * y_squared);
            let y_fourth = y_squared.square();
            let slope = third + third.half();
            x = slope.square() - (xyy + xyy);
            y = slope * (xyy - x) - y_fourth;
        }
        *self = Self { x, y, z };
        debug_assert!(self.keeps_its_magnitudes());
    }

    /// The sum in 8M + 3S. It is right unless `self` is `other` or the identity; then its `Z` is 0.
    #[inline(never)]
    pub(crate) fn add_distinct(&self, other: &Affine<F, R>) -> Self {
        let (z_squared, yz) = (self.z.square(), other.y * self.z);
        let (run, rise) = (other.x * z_squared - self.x, yz * z_squared - self.y);
        self.along_chord(run, rise)
    }

    /// The sum of `self` and the point with the same `Z` that is `(run, rise)` away.
    #[inline(always)]
    fn along_chord(&self, run: Element<F, R>, rise: Element<F, R>) -> Self {
        let (run_squared, rise_squared) = (run.square(), rise.square());
        let (run_cubed, start) = (run * run_squared, self.x * run_squared);
        let z = self.z * run;
        let x = rise_squared - run_cubed - (start + start);
        let sum = Self { x, y: rise * (start - x) - self.y * run_cubed, z };
        debug_assert!(sum.keeps_its_magnitudes());
        sum
    }

    fn keeps_its_magnitudes(&self) -> bool {
        let bounds = [(&self.x, 4), (&self.y, 2), (&self.z, 1)];
        bounds.iter().all(|(coordinate, most)| F::has_magnitude_vartime(&coordinate.limbs, *most))
    }

    /// The sum of any two points.
    #[inline(never)]
    pub(crate) fn add(&self, other: &Self) -> Self {
        let (first, second) =
            (self.without_z().scaled(&other.z), other.without_z().scaled(&self.z));
        let (run, rise) = (second.x - first.x, second.y - first.y);
        let sum = Self { x: first.x, y: first.y, z: self.z * other.z }.along_chord(run, rise);
        let mut twice = *self;
        twice.double(1);
        let sum = Self::select(run.is_zero() & rise.is_zero(), &twice, &sum);
        Self::select(self.z.is_zero(), other, &Self::select(other.z.is_zero(), self, &sum))
    }
}
