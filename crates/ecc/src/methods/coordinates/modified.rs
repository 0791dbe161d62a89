//! Cohen, Miyaji and Ono's modified Jacobian coordinates, which favour doublings for any `a`.

use tatu_modmul::Multiplier;

use crate::custom::coordinates::{Affine, Jacobian, coordinates};
use crate::custom::equation::{Equation, thrice, twice};
use crate::custom::system::{Chord, System};

coordinates! {
    /// A Jacobian point with `a·z^4`.
    ModifiedJacobian, azzzz
}

impl<'c, M: Multiplier> ModifiedJacobian<'c, M> {
    pub(super) fn extend(Jacobian { x, y, z }: Jacobian<'c, M>, curve: &Equation<'c, M>) -> Self {
        Self { x, y, azzzz: z.square().square() * &curve.a, z }
    }

    fn plain(&self) -> Jacobian<'c, M> {
        self.clone().into_jacobian()
    }
}

impl<'c, M: Multiplier> System<'c, M> for ModifiedJacobian<'c, M> {
    fn from_affine(point: &Affine<'c, M>, curve: &Equation<'c, M>) -> Self {
        let Affine { x, y, z } = point.clone();
        Self { x, y, azzzz: &z * &curve.a, z }
    }

    fn into_jacobian(self) -> Jacobian<'c, M> {
        Jacobian { x: self.x, y: self.y, z: self.z }
    }

    fn double(&self, _: &Equation<'c, M>) -> Self {
        let rise = thrice(self.x.square()) + &self.azzzz;
        let (Jacobian { x, y, z }, eight_yyyy) =
            Jacobian::tangent([&self.x, &self.y, &self.z], rise);
        Self { x, y, z, azzzz: twice(eight_yyyy * &self.azzzz) }
    }

    fn chord(&self, other: &Self, curve: &Equation<'c, M>) -> Chord<Self> {
        self.plain().chord(&other.plain(), curve).map(|sum| Self::extend(sum, curve))
    }

    fn mixed_chord(&self, other: &Affine<'c, M>, curve: &Equation<'c, M>) -> Chord<Self> {
        self.plain().mixed_chord(other, curve).map(|sum| Self::extend(sum, curve))
    }
}
