//! The Chudnovskys' coordinates, which favour additions.

use tatu_modmul::{Multiplier, Residue};

use crate::custom::coordinates::{Affine, Jacobian, coordinates};
use crate::custom::equation::Equation;
use crate::custom::system::{Chord, System};

coordinates! {
    /// A Jacobian point with `z^2` and `z^3`.
    Chudnovsky, zz, zzz
}

impl<'c, M: Multiplier> Chudnovsky<'c, M> {
    pub(super) fn extend(Jacobian { x, y, z }: Jacobian<'c, M>) -> Self {
        let zz = z.square();
        Self { x, y, zzz: &zz * &z, zz, z }
    }

    /// Another point's `x` and `y`, for a denominator that is this one's times as large.
    fn rescale(&self, x: &Residue<'c, M>, y: &Residue<'c, M>) -> [Residue<'c, M>; 2] {
        [x * &self.zz, y * &self.zzz]
    }
}

impl<'c, M: Multiplier> System<'c, M> for Chudnovsky<'c, M> {
    fn from_affine(point: &Affine<'c, M>, _: &Equation<'c, M>) -> Self {
        let Affine { x, y, z } = point.clone();
        Self { x, y, zz: z.clone(), zzz: z.clone(), z }
    }

    fn into_jacobian(self) -> Jacobian<'c, M> {
        Jacobian { x: self.x, y: self.y, z: self.z }
    }

    fn double(&self, curve: &Equation<'c, M>) -> Self {
        let rise = curve.tangent_rise(&self.x, || self.zz.clone());
        Self::extend(Jacobian::tangent([&self.x, &self.y, &self.z], rise).0)
    }

    fn chord(&self, other: &Self, _: &Equation<'c, M>) -> Chord<Self> {
        let ([x1, y1], second) =
            (other.rescale(&self.x, &self.y), self.rescale(&other.x, &other.y));
        Jacobian::chord_over(&(&self.z * &other.z), [&x1, &y1], second).map(Self::extend)
    }

    fn mixed_chord(&self, other: &Affine<'c, M>, _: &Equation<'c, M>) -> Chord<Self> {
        let second = self.rescale(&other.x, &other.y);
        Jacobian::chord_over(&self.z, [&self.x, &self.y], second).map(Self::extend)
    }
}
