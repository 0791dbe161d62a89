//! The checks on a point that is received. Their time depends only on whether they pass.

use tatu_modmul::fields::read_be_bytes;
use tatu_simd_util::carryless::Carryless;
use tatu_simd_util::ct::Mask;

use super::element::Element;
use super::lopez_dahab::{Affine, Equation};
use super::polynomials::{Field, Limbs};
use crate::Error;

pub(super) fn from_coordinates<F: Field, K: Carryless>(
    token: K,
    equation: &Equation,
    x: &[u8],
    y: &[u8],
) -> Result<[Limbs; 2], Error> {
    let ((x, x_fits), (y, y_fits)) = (read::<F, K>(token, x), read(token, y));
    check(Affine { x, y }, equation, x_fits & y_fits)
}

/// With `y = xw`, the curve's equation is `w^2 + w = x + a + b / x^2`. Its roots differ by 1, and
/// `bit` is the lowest of the one that is meant.
pub(super) fn decompress<F: Field, K: Carryless>(
    token: K,
    equation: &Equation,
    x: &[u8],
    bit: u8,
) -> Result<[Limbs; 2], Error> {
    let ((x, fits), one) = (read::<F, K>(token, x), Element::one(token));
    let root = (x + equation.times_a(one) + equation.times_b(x.invert().square())).half_trace();
    let root = root + one.only_if(Mask::from_low_bit(root.limbs()[0] ^ u64::from(bit)));
    // At `x = 0` lies the point of order 2, whose `y` is the square root of `b`.
    let y = x * root + equation.times_fourth_root_of_b(one).square().only_if(x.is_zero());
    check(Affine { x, y }, equation, fits)
}

/// Whether a point of the curve has odd order, and so is in the subgroup.
///
/// The doubles are the points with `Tr(x) = Tr(a)`. Where the cofactor is 4, a half of the point must
/// be a double too, and the second trace is that of the half's `x`.
#[inline(always)]
pub(crate) fn has_odd_order<F: Field, K: Carryless>(
    &Affine { x, y }: &Affine<F, K>,
    equation: &Equation,
    half_trace: impl FnOnce(Element<F, K>) -> Element<F, K>,
) -> Mask {
    match equation {
        Equation::Koblitz => !(x.has_trace() | (y + x * half_trace(x)).has_trace()),
        Equation::Random { .. } => x.has_trace(),
    }
}

fn check<F: Field, K: Carryless>(
    point: Affine<F, K>,
    equation: &Equation,
    fits: Mask,
) -> Result<[Limbs; 2], Error> {
    let (Affine { x, y }, one) = (point, Element::one(point.x.token));
    let excess = y * (y + x) + x.square() * (x + equation.times_a(one)) + equation.times_b(one);
    // `x·x^(2^k)` has the trace of `x·x^(2^(m - k))`, and one of `k` and `m - k` is even. So the
    // first conjugates stand in for the half-trace's even ones, and take half as many squares.
    let has_odd_order = has_odd_order(&point, equation, Element::sum_of_conjugates::<1>);
    // These two reveal whether the coordinates are those of a point of the curve, and of the subgroup.
    // The result says so anyway, and both are true of every point that is kept.
    if !(fits & excess.is_zero()).declassify() {
        Err(Error::NotOnCurve)
    } else if !has_odd_order.declassify() {
        Err(Error::NotInSubgroup)
    } else {
        Ok(point.stored())
    }
}

/// A big-endian polynomial, and whether it is below the field's degree.
fn read<F: Field, K: Carryless>(token: K, bytes: &[u8]) -> (Element<F, K>, Mask) {
    let mut limbs = Limbs::default();
    let fits = read_be_bytes(&mut limbs[..F::LIMBS], bytes);
    let excess = limbs[F::LIMBS - 1] >> (F::DEGREE % 64);
    (Element::new(token, &limbs), fits & Mask::equal(excess, 0))
}
