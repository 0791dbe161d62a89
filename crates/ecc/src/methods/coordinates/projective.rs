//! Homogeneous projective coordinates.

use tatu_modmul::{Multiplier, Residue};

use crate::custom::coordinates::{Affine, Jacobian, coordinates};
use crate::custom::equation::{Equation, twice};
use crate::custom::system::{Chord, System};

coordinates! {
    /// The point `(x / z, y / z)`.
    Projective
}

impl<'c, M: Multiplier> Projective<'c, M> {
    /// The chord through this point and one with the same denominator: 7M + 2S.
    fn chord_to(&self, x2: Residue<'c, M>, y2: Residue<'c, M>) -> Chord<Self> {
        let (run, rise) = (x2 - &self.x, y2 - &self.y);
        let (are_equal, run_squared) = (run.is_zero() & rise.is_zero(), run.square());
        let (run_cubed, x1) = (&run_squared * &run, run_squared * &self.x);
        let x3 = rise.square() * &self.z - &run_cubed - &x1 - &x1;
        let y = rise * (x1 - &x3) - &run_cubed * &self.y;
        Chord { sum: Self { x: run * x3, y, z: run_cubed * &self.z }, are_equal }
    }
}

impl<'c, M: Multiplier> System<'c, M> for Projective<'c, M> {
    fn from_affine(point: &Affine<'c, M>, _: &Equation<'c, M>) -> Self {
        Self { x: point.x.clone(), y: point.y.clone(), z: point.z.clone() }
    }

    fn into_jacobian(self) -> Jacobian<'c, M> {
        Jacobian { x: self.x * &self.z, y: self.y * self.z.square(), z: self.z }
    }

    fn double(&self, curve: &Equation<'c, M>) -> Self {
        let Self { x, y, z } = self;
        let (rise, run) = (curve.tangent_rise(x, || z.clone()), twice(y * z));
        let y_run = y * &run;
        let x1 = twice(x * &y_run);
        let x3 = rise.square() - &x1 - &x1;
        let y = rise * (x1 - &x3) - twice(y_run.square());
        Self { x: x3 * &run, y, z: run.square() * run }
    }

    fn chord(&self, other: &Self, _: &Equation<'c, M>) -> Chord<Self> {
        let [x, y, z] = [&self.x, &self.y, &self.z].map(|part| part * &other.z);
        Self { x, y, z }.chord_to(&other.x * &self.z, &other.y * &self.z)
    }

    fn mixed_chord(&self, other: &Affine<'c, M>, _: &Equation<'c, M>) -> Chord<Self> {
        self.chord_to(&other.x * &self.z, &other.y * &self.z)
    }
}
