//! `y^2 = x^3 + ax + b` over a field, which is all that the formulas know of a curve.

use tatu_modmul::{Multiplier, Residue};

pub(crate) struct Equation<'f, M: Multiplier> {
    pub(crate) field: &'f M,
    pub(crate) a: Residue<'f, M>,
    pub(super) b: Residue<'f, M>,
    shape: Shape,
}

/// The values of `a` that make a doubling cheaper.
enum Shape {
    Zero,
    MinusThree,
    General,
}

impl<'f, M: Multiplier> Equation<'f, M> {
    pub(super) fn new(field: &'f M, a: Residue<'f, M>, b: Residue<'f, M>) -> Self {
        let shape = if a == field.zero() {
            Shape::Zero
        } else if a == -field.reduce(&[3]) {
            Shape::MinusThree
        } else {
            Shape::General
        };
        Self { field, a, b, shape }
    }

    pub(super) fn is_singular(&self) -> bool {
        let Self { field, a, b, .. } = self;
        field.reduce(&[4]) * a.square() * a == -field.reduce(&[27]) * b.square()
    }

    pub(super) fn y_squared(&self, x: &Residue<'f, M>) -> Residue<'f, M> {
        (x.square() + &self.a) * x + &self.b
    }

    /// `3x^2 + a·w^2`, the numerator of a tangent's slope where `w` is the denominator of `x`.
    pub(crate) fn tangent_rise(
        &self,
        x: &Residue<'f, M>,
        w: impl FnOnce() -> Residue<'f, M>,
    ) -> Residue<'f, M> {
        match self.shape {
            Shape::Zero => thrice(x.square()),
            Shape::MinusThree => {
                let w = w();
                thrice((x - &w) * (w + x))
            }
            Shape::General => thrice(x.square()) + w().square() * &self.a,
        }
    }
}

pub(crate) fn twice<M: Multiplier>(x: Residue<'_, M>) -> Residue<'_, M> {
    x.clone() + x
}

pub(crate) fn thrice<M: Multiplier>(x: Residue<'_, M>) -> Residue<'_, M> {
    &x + &x + x
}
