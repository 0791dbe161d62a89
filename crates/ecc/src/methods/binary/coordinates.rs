//! The formulas of each coordinate system, for points of odd order other than the identity.

use tatu_simd_util::carryless::Carryless;

use crate::binary::element::Element;
use crate::binary::lopez_dahab::{Affine, Equation, LopezDahab};
use crate::binary::polynomials::Field;

/// How a point of a binary curve is held during a multiplication. M is a product in the field, S a
/// square and I an inversion. With `b = 1`, the last two doublings take one product less.
///
/// | system | doubling | addition | mixed |
/// |---|---|---|---|
/// | affine | I + 2M + 2S | I + 2M + S | the same |
/// | projective | 7M + 3S | 14M + S | 11M + S |
/// | Jacobian | 5M + 5S | 14M + 5S | 10M + 4S |
/// | López-Dahab | 4M + 5S | 13M + 4S | 8M + 5S |
///
/// The [module's page](super) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coordinates {
    /// `(x, y)`.
    Affine,
    /// `(X / Z, Y / Z)`.
    Projective,
    /// `(X / Z^2, Y / Z^3)`.
    Jacobian,
    /// `(X / Z, Y / Z^2)`.
    LopezDahab,
}

/// `X`, `Y` and `Z`. With `Z = 1` they are the same point in every system.
pub(super) type Parts<F, K> = [Element<F, K>; 3];

impl Coordinates {
    /// Every system.
    pub const ALL: &[Self] = &[Self::Affine, Self::Projective, Self::Jacobian, Self::LopezDahab];

    pub(super) fn to_lopez_dahab<F: Field, K: Carryless>(
        self,
        [x, y, z]: Parts<F, K>,
    ) -> LopezDahab<F, K> {
        match self {
            Self::Affine | Self::LopezDahab => LopezDahab { x, y, z },
            Self::Projective => LopezDahab { x, y: y * z, z },
            Self::Jacobian => LopezDahab { x, y: y * z, z: z.square() },
        }
    }

    pub(super) fn double<F: Field, K: Carryless>(
        self,
        [x, y, z]: Parts<F, K>,
        equation: &Equation,
    ) -> Parts<F, K> {
        match self {
            Self::Affine => {
                let slope = x + y * x.invert();
                let x3 = slope.square() + slope + equation.times_a(z);
                [x3, x.square() + (slope + z) * x3, z]
            }
            Self::Projective => {
                let xx = x.square();
                let (rise, run) = (xx + y * z, x * z);
                let run_squared = run.square();
                let x3 = rise * (rise + run) + equation.times_a(run_squared);
                [run * x3, (rise + run) * x3 + xx.square() * run, run_squared * run]
            }
            Self::Jacobian => {
                let (xx, zz) = (x.square(), z.square());
                let (xxxx, z3) = (xx.square(), x * zz);
                let x3 = xxxx + equation.times_b(zz.square().square());
                [x3, xxxx * z3 + (z3 + xx + y * z) * x3, z3]
            }
            Self::LopezDahab => parts(LopezDahab { x, y, z }.double(equation)),
        }
    }

    /// The sum, whose `Z` is 0 if the points are equal or opposite.
    pub(super) fn chord<F: Field, K: Carryless>(
        self,
        [x1, y1, z1]: Parts<F, K>,
        [x2, y2, z2]: Parts<F, K>,
        equation: &Equation,
    ) -> Parts<F, K> {
        match self {
            Self::Affine => self.mixed_chord([x1, y1, z1], Affine { x: x2, y: y2 }, equation),
            Self::Projective => {
                projective_chord([x1 * z2, y1 * z2, z1 * z2], [x2 * z1, y2 * z1], equation)
            }
            Self::Jacobian => {
                let (zz1, zz2) = (z1.square(), z2.square());
                let (run, rise) = (x1 * zz2 + x2 * zz1, y1 * (zz2 * z2) + y2 * (zz1 * z1));
                let scale = z1 * run;
                jacobian_chord([run, rise], [x2, y2], scale, scale * z2, equation)
            }
            Self::LopezDahab => {
                let other = LopezDahab { x: x2, y: y2, z: z2 };
                parts(LopezDahab { x: x1, y: y1, z: z1 }.chord(&other))
            }
        }
    }

    /// The cheaper [`chord`](Self::chord) that `Z = 1` allows.
    pub(super) fn mixed_chord<F: Field, K: Carryless>(
        self,
        [x, y, z]: Parts<F, K>,
        other: Affine<F, K>,
        equation: &Equation,
    ) -> Parts<F, K> {
        match self {
            Self::Affine => {
                let run = x + other.x;
                let slope = (y + other.y) * run.invert();
                let x3 = slope.square() + slope + run + equation.times_a(z);
                [x3, slope * (x + x3) + x3 + y, z.only_if(!run.is_zero())]
            }
            Self::Projective => projective_chord([x, y, z], [other.x * z, other.y * z], equation),
            Self::Jacobian => {
                let zz = z.square();
                let (run, rise) = (x + other.x * zz, y + other.y * (zz * z));
                let scale = z * run;
                jacobian_chord([run, rise], [other.x, other.y], scale, scale, equation)
            }
            Self::LopezDahab => parts(LopezDahab { x, y, z }.mixed_chord(&other, equation)),
        }
    }
}

pub(super) fn parts<F: Field, K: Carryless>(point: LopezDahab<F, K>) -> Parts<F, K> {
    [point.x, point.y, point.z]
}

/// For two points with the same `Z`: 9M + S.
fn projective_chord<F: Field, K: Carryless>(
    [x1, y1, z]: Parts<F, K>,
    [x2, y2]: [Element<F, K>; 2],
    equation: &Equation,
) -> Parts<F, K> {
    let (run, rise) = (x1 + x2, y1 + y2);
    let run_squared = run.square();
    let run_cubed = run_squared * run;
    let x3 = (rise * (rise + run) + equation.times_a(run_squared)) * z + run_cubed;
    [run * x3, run_squared * (rise * x1 + run * y1) + (rise + run) * x3, run_cubed * z]
}

/// `z` is the sum's, which is `scale` times the second point's: 6M + 3S.
fn jacobian_chord<F: Field, K: Carryless>(
    [run, rise]: [Element<F, K>; 2],
    [x2, y2]: [Element<F, K>; 2],
    scale: Element<F, K>,
    z: Element<F, K>,
    equation: &Equation,
) -> Parts<F, K> {
    let x = equation.times_a(z.square()) + (rise + z) * rise + run.square() * run;
    [x, (rise + z) * x + (rise * x2 + scale * y2) * scale.square(), z]
}
