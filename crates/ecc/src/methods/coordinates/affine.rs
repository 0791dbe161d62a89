//! Affine coordinates, with an inversion in every step.

use tatu_modmul::{Multiplier, Residue};

use crate::custom::Curve;
use crate::custom::jacobian::{Affine, Jacobian, invert_or_one};
use crate::custom::system::{Chord, System, thrice, twice};

impl<'c, M: Multiplier> Affine<'c, M> {
    /// The sum with the point at `other_x` on the line of slope `rise / run` through this one. It
    /// is the identity if the line is vertical, or if this point is.
    fn along(&self, rise: Residue<'c, M>, run: &Residue<'c, M>, other_x: &Residue<'c, M>) -> Self {
        let (slope, mut z) = (rise * invert_or_one(run), self.z.clone());
        let x = slope.square() - &self.x - other_x;
        z.conditional_assign(run, run.is_zero());
        Self { y: slope * (&self.x - &x) - &self.y, x, z }
    }
}

impl<'c, M: Multiplier> System<'c, M> for Affine<'c, M> {
    fn from_affine(point: &Self, _: &Curve<'c, M>) -> Self {
        point.clone()
    }

    fn into_jacobian(self) -> Jacobian<'c, M> {
        Jacobian { x: self.x, y: self.y, z: self.z }
    }

    fn double(&self, curve: &Curve<'c, M>) -> Self {
        self.along(thrice(self.x.square()) + &curve.a, &twice(self.y.clone()), &self.x)
    }

    fn chord(&self, other: &Self, _: &Curve<'c, M>) -> Chord<Self> {
        let (run, rise) = (&other.x - &self.x, &other.y - &self.y);
        Chord { are_equal: run.is_zero() & rise.is_zero(), sum: self.along(rise, &run, &other.x) }
    }

    fn mixed_chord(&self, other: &Self, curve: &Curve<'c, M>) -> Chord<Self> {
        self.chord(other, curve)
    }
}
