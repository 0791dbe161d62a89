//! The coordinate systems.

mod affine;
mod chudnovsky;
mod modified;
mod projective;
mod tripling;

pub(super) use chudnovsky::Chudnovsky;
pub(super) use modified::ModifiedJacobian;
pub(super) use projective::Projective;
pub(super) use tripling::Tripling;

/// How a point is held during a multiplication. Each system has a mixed addition, for an affine
/// operand. M is a product in the field, S a square and I an inversion.
///
/// | system | doubling | for `a = -3` | addition | mixed |
/// |---|---|---|---|---|
/// | affine | I + 2M + 2S | the same | I + 2M + S | the same |
/// | projective | 7M + 5S | 7M + 3S | 12M + 2S | 9M + 2S |
/// | Jacobian | 4M + 6S | 4M + 4S | 12M + 4S | 8M + 3S |
/// | Chudnovsky | 5M + 6S | 5M + 4S | 11M + 3S | 8M + 3S |
/// | modified Jacobian | 4M + 4S | the same | 13M + 6S | 9M + 5S |
///
/// A Jacobian tripling takes 9M + 7S, or 9M + 5S for `a = -3`, and the last two systems add the cost of
/// what they keep. The first two double and add.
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
    /// Jacobian, keeping `Z^2` and `Z^3`.
    Chudnovsky,
    /// Jacobian, keeping `a·Z^4`.
    ModifiedJacobian,
}

impl Coordinates {
    /// Every system.
    pub const ALL: &[Self] =
        &[Self::Affine, Self::Projective, Self::Jacobian, Self::Chudnovsky, Self::ModifiedJacobian];
}

/// Evaluates `$body` with `$S` as the type of the chosen system's points.
macro_rules! with_system {
    ($coordinates:expr, |$S:ident| $body:expr) => {
        with_system!($coordinates, $S, $body; Affine in custom::coordinates, Jacobian in custom::coordinates,
            Projective in methods::coordinates, Chudnovsky in methods::coordinates,
            ModifiedJacobian in methods::coordinates)
    };
    ($coordinates:expr, $S:ident, $body:expr; $($name:ident in $parent:ident::$module:ident),+) => {
        match $coordinates {
            $(Coordinates::$name => {
                use $crate::$parent::$module::$name as $S;
                $body
            })+
        }
    };
}

pub(super) use with_system;
