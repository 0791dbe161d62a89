//! Jacobian coordinates, for any `a`. In costs, M is a product and S a square.

use tatu_modmul::{Multiplier, Residue};

use super::coordinates::{Affine, Jacobian};
use super::equation::{Equation, twice};
use super::system::{Chord, System};
use crate::formulas::{along_chord, rescale};

impl<'c, M: Multiplier> Jacobian<'c, M> {
    /// The chord through two points that share the denominator `z`: 5M + 2S.
    pub(crate) fn chord_over(
        z: &Residue<'c, M>,
        [x1, y1]: [&Residue<'c, M>; 2],
        [x2, y2]: [Residue<'c, M>; 2],
    ) -> Chord<Self> {
        let (run, rise) = (x2 - x1, y2 - y1);
        let are_equal = run.is_zero() & rise.is_zero();
        let [x, y, z] = along_chord([x1, y1, z], run, rise);
        Chord { sum: Self { x, y, z }, are_equal }
    }

    /// The double of a point whose tangent's slope is `rise / 2yz`, and `8y^4`: 3M + 3S.
    pub(crate) fn tangent(
        [x, y, z]: [&Residue<'c, M>; 3],
        rise: Residue<'c, M>,
    ) -> (Self, Residue<'c, M>) {
        let (z, two_yy) = (twice(y * z), twice(y.square()));
        let (eight_yyyy, four_xyy) = (twice(two_yy.square()), twice(two_yy * x));
        let x = rise.square() - &four_xyy - &four_xyy;
        let y = rise * (four_xyy - &x) - &eight_yyyy;
        (Self { x, y, z }, eight_yyyy)
    }

    /// The affine form, given the inverse of `z`.
    fn scaled(&self, inverse: &Residue<'c, M>) -> Affine<'c, M> {
        let [x, y] = rescale([&self.x, &self.y], inverse);
        Affine { x, y, z: one_unless_zero(&self.z) }
    }

    pub(crate) fn normalize(&self) -> Affine<'c, M> {
        self.scaled(&invert_or_one(&self.z))
    }

    /// Normalizes many points with one inversion.
    #[cfg(feature = "alloc")]
    pub(crate) fn normalize_all(points: &[Self]) -> alloc::vec::Vec<Affine<'c, M>> {
        let denominators: alloc::vec::Vec<_> =
            points.iter().map(|point| or_one(&point.z)).collect();
        let inverses = crate::formulas::invert_all(&denominators, Residue::invert);
        let pairs = points.iter().zip(inverses.unwrap_or_default());
        pairs.map(|(point, inverse)| point.scaled(&inverse)).collect()
    }
}

impl<'c, M: Multiplier> System<'c, M> for Jacobian<'c, M> {
    fn from_affine(point: &Affine<'c, M>, _: &Equation<'c, M>) -> Self {
        let Affine { x, y, z } = point.clone();
        Self { x, y, z }
    }

    fn into_jacobian(self) -> Self {
        self
    }

    /// 4M + 6S, or 4M + 4S for `a = -3`, or 3M + 4S for `a = 0`.
    fn double(&self, curve: &Equation<'c, M>) -> Self {
        let Self { x, y, z } = self;
        Self::tangent([x, y, z], curve.tangent_rise(x, || z.square())).0
    }

    /// 12M + 4S.
    fn chord(&self, other: &Self, _: &Equation<'c, M>) -> Chord<Self> {
        let ([x1, y1], second) =
            (rescale([&self.x, &self.y], &other.z), rescale([&other.x, &other.y], &self.z));
        Self::chord_over(&(&self.z * &other.z), [&x1, &y1], second)
    }

    /// 8M + 3S.
    fn mixed_chord(&self, other: &Affine<'c, M>, _: &Equation<'c, M>) -> Chord<Self> {
        Self::chord_over(&self.z, [&self.x, &self.y], rescale([&other.x, &other.y], &self.z))
    }
}

/// The inverse, or 1 for 0, without showing which.
pub(crate) fn invert_or_one<'c, M: Multiplier>(x: &Residue<'c, M>) -> Residue<'c, M> {
    or_one(x).invert().expect("the modulus is a prime")
}

/// The `z` of an affine point whose denominator was `x`.
fn one_unless_zero<'c, M: Multiplier>(x: &Residue<'c, M>) -> Residue<'c, M> {
    let mut z = x.multiplier().one();
    z.conditional_assign(x, x.is_zero());
    z
}

fn or_one<'c, M: Multiplier>(x: &Residue<'c, M>) -> Residue<'c, M> {
    let mut result = x.multiplier().one();
    result.conditional_assign(x, !x.is_zero());
    result
}
