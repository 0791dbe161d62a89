//! Affine coordinates, with an inversion in every step.

use tatu_modmul::{Multiplier, Residue};

use crate::custom::coordinates::{Affine, Jacobian};
use crate::custom::equation::{Equation, thrice, twice};
use crate::custom::jacobian::invert_or_one;
use crate::custom::system::{Chord, System};
use crate::formulas::along_slope;

impl<'c, M: Multiplier> Affine<'c, M> {
    /// The sum with the point at `other_x` on the line of slope `rise / run` through this one. It
    /// is the identity if the line is vertical, or if this point is.
    fn along(&self, rise: Residue<'c, M>, run: &Residue<'c, M>, other_x: &Residue<'c, M>) -> Self {
        let (slope, mut z) = (rise * invert_or_one(run), self.z.clone());
        let [x, y] = along_slope([&self.x, &self.y], other_x, slope);
        z.conditional_assign(run, run.is_zero());
        Self { x, y, z }
    }
}

impl<'c, M: Multiplier> System<'c, M> for Affine<'c, M> {
    fn from_affine(point: &Self, _: &Equation<'c, M>) -> Self {
        point.clone()
    }

    fn into_jacobian(self) -> Jacobian<'c, M> {
        Jacobian { x: self.x, y: self.y, z: self.z }
    }

    fn double(&self, curve: &Equation<'c, M>) -> Self {
        self.along(thrice(self.x.square()) + &curve.a, &twice(self.y.clone()), &self.x)
    }

    fn chord(&self, other: &Self, _: &Equation<'c, M>) -> Chord<Self> {
        let (run, rise) = (&other.x - &self.x, &other.y - &self.y);
        Chord { are_equal: run.is_zero() & rise.is_zero(), sum: self.along(rise, &run, &other.x) }
    }

    fn mixed_chord(&self, other: &Self, curve: &Equation<'c, M>) -> Chord<Self> {
        self.chord(other, curve)
    }
}
