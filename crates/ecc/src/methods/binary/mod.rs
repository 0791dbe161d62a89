//! The textbook methods on the binary curves, for study and comparison.
//!
//! | call | method |
//! |---|---|
//! | [`multiply_vartime`] | every [`Method`] that prime curves have; a tripling is `2P + P` |
//! | [`halve_and_add_vartime`] | halvings instead of doublings |
//! | [`tau_naf_vartime`] | on a Koblitz curve, squarings instead of doublings |
//! | [`ladder`] | Montgomery's ladder on `x` alone, the only one that is constant-time |
//!
//! **Every function with `vartime` in its name leaks its scalar and its point.**
//!
//! ```
//! use tatu_ecc::methods::Method;
//! use tatu_ecc::methods::binary::{self, Coordinates};
//! use tatu_ecc::{K233, Point, Scalar};
//!
//! let (point, k) = (Point::<K233>::generator(), Scalar::reduce(b"a public number"));
//! let (product, coordinates) = (binary::ladder(&point, &k), Coordinates::LopezDahab);
//! assert_eq!(binary::multiply_vartime(&point, &k, Method::Naf, coordinates), product);
//! assert_eq!(binary::halve_and_add_vartime(&point, &k, coordinates), product);
//! assert_eq!(binary::tau_naf_vartime(&point, &k, coordinates), product);
//! ```

mod coordinates;
mod halving;
mod sum;
mod tau;

use tatu_modmul::fields::Field as _;
use tatu_simd_util::carryless::Carryless;
use tatu_simd_util::with_carryless;

use super::chains::{self, RunningSum};
use super::{Method, recoding};
use crate::binary::lopez_dahab::{Affine, Equation};
use crate::binary::named::Parameters;
use crate::binary::polynomials::{Field, Limbs};
use crate::curve_group::CurveGroup;
use crate::{B233, B283, Curve, K233, K283, Point, Scalar};
pub use coordinates::Coordinates;
use halving::Halving;
use sum::Sum;

/// [`K233`], [`B233`], [`K283`] or [`B283`]. It is sealed. The [module's page](self) has an example.
pub trait BinaryCurve:
    Curve + Parameters<Base: Halving> + CurveGroup<Affine = [Limbs; 2], Projective = [Limbs; 3]>
{
}

/// [`K233`] or [`K283`], whose coefficients are 0 and 1. The [module's page](self) has an example.
pub trait KoblitzCurve: BinaryCurve {}

impl BinaryCurve for K233 {}
impl BinaryCurve for B233 {}
impl BinaryCurve for K283 {}
impl BinaryCurve for B283 {}
impl KoblitzCurve for K233 {}
impl KoblitzCurve for K283 {}

/// `scalar` times `point`. The [module's page](self) has an example.
pub fn multiply_vartime<C: BinaryCurve>(
    point: &Point<C>,
    scalar: &Scalar<C>,
    method: Method,
    coordinates: Coordinates,
) -> Point<C> {
    run(point, Chain::Plain(scalar.to_be_bytes().as_ref(), method), coordinates)
}

/// Knudsen's and Schroeppel's halve-and-add. For an order of `l` bits, `2^l` times the scalar is put in
/// non-adjacent form, and its digits then weigh halves of the point: `l` halvings and `l / 3` mixed
/// additions. The [module's page](self) has an example.
///
/// A halving takes two products, a square root and a half-trace. On a Koblitz curve, telling which
/// half is in the subgroup takes as much again.
pub fn halve_and_add_vartime<C: BinaryCurve>(
    point: &Point<C>,
    scalar: &Scalar<C>,
    coordinates: Coordinates,
) -> Point<C> {
    let scaled = (0..C::Order::BITS).fold(scalar.clone(), |scaled, _| &scaled + &scaled);
    let mut digits = recoding::naf_vartime(scaled.to_be_bytes().as_ref());
    digits.resize(C::Order::BITS + 1, 0);
    run(point, Chain::Halves(&digits), coordinates)
}

/// Solinas's τ-adic non-adjacent form, where `τ` squares both coordinates. Over a field of degree `m`
/// that is about `m` times three squares, and `m / 3` mixed additions. The [module's page](self) has
/// an example.
pub fn tau_naf_vartime<C: KoblitzCurve>(
    point: &Point<C>,
    scalar: &Scalar<C>,
    coordinates: Coordinates,
) -> Point<C> {
    let digits = scalar.with_plain(|plain| tau::naf(plain.as_ref(), C::Base::DEGREE));
    run(point, Chain::Frobenius(&digits), coordinates)
}

/// López and Dahab's ladder, which is what `*` and the protocols use on these curves. A bit takes
/// 6M + 4S, or 5M + 4S on a Koblitz curve, and `y` is recovered at the end. The
/// [module's page](self) has an example.
pub fn ladder<C: BinaryCurve>(point: &Point<C>, scalar: &Scalar<C>) -> Point<C> {
    point * scalar
}

/// A scalar, in the form that its method takes.
#[derive(Clone, Copy)]
enum Chain<'a> {
    Plain(&'a [u8], Method),
    /// The last digit weighs the point, the one before its half, and so on.
    Halves(&'a [i8]),
    Frobenius(&'a [i8]),
}

fn run<C: BinaryCurve>(point: &Point<C>, chain: Chain<'_>, coordinates: Coordinates) -> Point<C> {
    let Ok(affine) = point.to_affine() else { return point.clone() };
    let projective = with_carryless!(point.backend, |token| {
        follow(chain, Affine::<C::Base, _>::load(token, &affine), C::EQUATION, coordinates)
    });
    Point { projective, backend: point.backend }
}

fn follow<F: Halving, K: Carryless>(
    chain: Chain<'_>,
    mut point: Affine<F, K>,
    equation: &'static Equation,
    coordinates: Coordinates,
) -> [Limbs; 3] {
    let mut sum = Sum::identity(equation, coordinates);
    match chain {
        Chain::Plain(scalar, method) => sum = chains::multiply(sum, point, scalar, method),
        Chain::Frobenius(digits) => sum = chains::from_top(sum, &[point], digits, Sum::frobenius),
        Chain::Halves(digits) => {
            for &digit in digits.iter().rev() {
                sum.add_signed_vartime(&point, digit);
                point = halving::halve(point, equation);
            }
        }
    }
    sum.stored()
}
