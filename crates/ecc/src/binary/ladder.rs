//! Constant-time multiplication by Montgomery's ladder on `x` alone (López and Dahab).
//!
//! The ladder keeps two multiples of the point, whose difference is the point itself. For each bit of
//! the scalar, it replaces them by their sum and the double of one of them. The formulas have no
//! exceptional cases, so leading zero bits take time but need no special handling.

use tatu_simd_util::carryless::Carryless;
use tatu_simd_util::ct::Mask;

use super::element::Element;
use super::lopez_dahab::{Affine, Equation, LopezDahab};
use super::polynomials::Field;

/// A point and its negative, whose first coordinate is `x / z`.
#[derive(Clone, Copy)]
struct Abscissa<F: Field, K: Carryless> {
    x: Element<F, K>,
    z: Element<F, K>,
}

impl<F: Field, K: Carryless> Abscissa<F, K> {
    #[inline(always)]
    fn select(condition: Mask, if_true: Self, if_false: Self) -> Self {
        Self {
            x: Element::select(condition, if_true.x, if_false.x),
            z: Element::select(condition, if_true.z, if_false.z),
        }
    }
}

/// The low `bits` of `scalar`, times a point of odd order. `(0, 0)` stands for the identity.
///
/// A bit takes 6 products and 4 squares, or one product less for `b = 1`.
pub(crate) fn multiply<F: Field, K: Carryless>(
    point: &Affine<F, K>,
    equation: &Equation,
    scalar: &[u64],
    bits: usize,
) -> LopezDahab<F, K> {
    let (token, one) = (point.x.token, Element::one(point.x.token));
    let [product, next] = token.vectorize(
        #[inline(always)]
        || {
            // The sum does not care which multiple is the lower, so the two are never swapped back:
            // after a set bit, `doubled` is the higher.
            let mut doubled = Abscissa { x: one, z: Element::zero(token) };
            let (mut sum, mut last_bit) = (Abscissa { x: point.x, z: one }, 0);
            for place in (0..bits).rev() {
                let bit = scalar[place / 64] >> (place % 64);
                let Abscissa { x, z } =
                    Abscissa::select(Mask::from_low_bit(bit ^ last_bit), sum, doubled);
                let crossed = [doubled.x.inline_product(sum.z), sum.x.inline_product(doubled.z)];
                let scaled_z = match equation {
                    Equation::Koblitz => z,
                    Equation::Random { fourth_root_of_b, .. } => {
                        z.inline_product(Element::new(token, fourth_root_of_b))
                    }
                };
                doubled.z = x.inline_product(z).inline_square();
                sum.z = (crossed[0] + crossed[1]).inline_square();
                doubled.x = (x + scaled_z).inline_square().inline_square();
                sum.x = Element::inline_two_products(crossed, [point.x, sum.z]);
                last_bit = bit;
            }
            let is_odd = Mask::from_low_bit(last_bit);
            [Abscissa::select(is_odd, sum, doubled), Abscissa::select(is_odd, doubled, sum)]
        },
    );
    recover(point, product, next)
}

/// The whole of `product`, from the abscissa of `next`, which is `product + point`.
fn recover<F: Field, K: Carryless>(
    point: &Affine<F, K>,
    product: Abscissa<F, K>,
    next: Abscissa<F, K>,
) -> LopezDahab<F, K> {
    let Affine { x, y } = *point;
    let (run, scale) = (product.x + x * product.z, x * next.z);
    let factor = run * (next.x + scale) + (x.square() + y) * (product.z * next.z);
    let z = scale * product.z;
    let whole = LopezDahab { x: scale * product.x, y: scale * run * factor + y * z.square(), z };
    // If `next` is the identity, the formula has a denominator of zero.
    let opposite = LopezDahab { x, y: x + y, z: Element::one(x.token).only_if(!x.is_zero()) };
    LopezDahab::select(next.z.is_zero(), &opposite, &whole)
}
