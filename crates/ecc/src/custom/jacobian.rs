//! Jacobian coordinates, for any `a`. In costs, M is a product and S a square.

use tatu_modmul::{Multiplier, Residue};

use super::Curve;
use super::curve::Shape;
use super::system::{Chord, System, coordinates, thrice, twice};

coordinates! {
    /// The point `(x, y)`. `z` is 1, or 0 for the identity.
    Affine
}

coordinates! {
    /// The point `(x / z^2, y / z^3)`.
    Jacobian
}

impl<'c, M: Multiplier> Jacobian<'c, M> {
    /// The chord through two points that share the denominator `z`: 5M + 2S.
    pub(crate) fn chord_over(
        z: &Residue<'c, M>,
        [x1, y1]: [&Residue<'c, M>; 2],
        [x2, y2]: [Residue<'c, M>; 2],
    ) -> Chord<Self> {
        let (run, rise) = (x2 - x1, y2 - y1);
        let (are_equal, run_squared) = (run.is_zero() & rise.is_zero(), run.square());
        let (run_cubed, x1) = (&run_squared * &run, run_squared * x1);
        let x = rise.square() - &run_cubed - &x1 - &x1;
        let y = rise * (x1 - &x) - run_cubed * y1;
        Chord { sum: Self { x, y, z: run * z }, are_equal }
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
        let inverse_squared = inverse.square();
        let (x, y) = (&self.x * &inverse_squared, inverse_squared * inverse * &self.y);
        Affine { x, y, z: one_unless_zero(&self.z) }
    }

    pub(crate) fn normalize(&self) -> Affine<'c, M> {
        self.scaled(&invert_or_one(&self.z))
    }

    /// Normalizes many points with one inversion.
    #[cfg(feature = "alloc")]
    pub(crate) fn normalize_all(
        points: &[Self],
        curve: &Curve<'c, M>,
    ) -> alloc::vec::Vec<Affine<'c, M>> {
        use alloc::vec::Vec;

        let (mut product, mut before) = (curve.field.one(), Vec::with_capacity(points.len()));
        for point in points {
            before.push(product.clone());
            product *= or_one(&point.z);
        }
        let (mut inverse, mut affine) = (invert_or_one(&product), Vec::with_capacity(points.len()));
        for (point, before) in points.iter().zip(&before).rev() {
            affine.push(point.scaled(&(before * &inverse)));
            inverse *= or_one(&point.z);
        }
        affine.reverse();
        affine
    }
}

impl<'c, M: Multiplier> System<'c, M> for Jacobian<'c, M> {
    fn from_affine(point: &Affine<'c, M>, _: &Curve<'c, M>) -> Self {
        let Affine { x, y, z } = point.clone();
        Self { x, y, z }
    }

    fn into_jacobian(self) -> Self {
        self
    }

    /// 4M + 6S, or 4M + 4S for `a = -3`, or 3M + 4S for `a = 0`.
    fn double(&self, curve: &Curve<'c, M>) -> Self {
        let Self { x, y, z } = self;
        Self::tangent([x, y, z], tangent_rise(x, || z.square(), curve)).0
    }

    /// 12M + 4S.
    fn chord(&self, other: &Self, _: &Curve<'c, M>) -> Chord<Self> {
        let ([x1, y1], second) =
            (rescale(&self.x, &self.y, &other.z), rescale(&other.x, &other.y, &self.z));
        Self::chord_over(&(&self.z * &other.z), [&x1, &y1], second)
    }

    /// 8M + 3S.
    fn mixed_chord(&self, other: &Affine<'c, M>, _: &Curve<'c, M>) -> Chord<Self> {
        Self::chord_over(&self.z, [&self.x, &self.y], rescale(&other.x, &other.y, &self.z))
    }
}

/// `x` and `y` for a denominator that is `factor` times as large: 3M + S.
fn rescale<'c, M: Multiplier>(
    x: &Residue<'c, M>,
    y: &Residue<'c, M>,
    factor: &Residue<'c, M>,
) -> [Residue<'c, M>; 2] {
    let square = factor.square();
    [x * &square, square * factor * y]
}

/// `3x^2 + a·w^2`, the numerator of a tangent's slope where `w` is the denominator of `x`.
pub(crate) fn tangent_rise<'c, M: Multiplier>(
    x: &Residue<'c, M>,
    w: impl FnOnce() -> Residue<'c, M>,
    curve: &Curve<'c, M>,
) -> Residue<'c, M> {
    match curve.shape {
        Shape::Zero => thrice(x.square()),
        Shape::MinusThree => {
            let w = w();
            thrice((x - &w) * (w + x))
        }
        Shape::General => thrice(x.square()) + w().square() * &curve.a,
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
