//! Halving a point, in variable time.
//!
//! The double of `(u, v)` has `x = L^2 + L + a`, where `L = u + v / u` is the tangent's slope, and
//! `y = u^2 + (L + 1) x`. So `L` is a half-trace, and `u` a square root. The other root, `L + 1`, gives
//! the other half, and one of the two has odd order.

use tatu_modmul::fields::limbs_from_hex;
use tatu_simd_util::carryless::Carryless;

use crate::binary::built;
use crate::binary::element::Element;
use crate::binary::lopez_dahab::{Affine, Equation};
use crate::binary::polynomials::{Degree233, Degree283, Field, Limbs};
use crate::binary::received::has_odd_order;

/// What makes the two linear maps of a halving cheap.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Halving: Field {
    const ROOT_OF_Z: Limbs;
    /// For each four bits of an element, the half-traces of their 16 values.
    const HALF_TRACES: &[u64];
}

impl Halving for Degree233 {
    const ROOT_OF_Z: Limbs =
        limbs_from_hex("1000000000800000000400000000200000000000200000000100000000");
    const HALF_TRACES: &[u64] = built!(Degree233);
}

impl Halving for Degree283 {
    const ROOT_OF_Z: Limbs =
        limbs_from_hex("20820820820820820820820820820820820830c30c30c30c30c30c30c30c30c30c30808");
    const HALF_TRACES: &[u64] = built!(Degree283);
}

/// The half of odd order of a point of odd order.
pub(super) fn halve<F: Halving, K: Carryless>(
    Affine { x, y }: Affine<F, K>,
    equation: &Equation,
) -> Affine<F, K> {
    let one = Element::one(x.token);
    let slope = half_trace(x + equation.times_a(one));
    let other_square = y + x * slope;
    let half = |square, slope| {
        let u = square_root(square);
        Affine { x: u, y: square + u * slope }
    };
    let first = || half(other_square + x, slope);
    // This reveals which of two halves has odd order. The point is public here.
    let first = match equation {
        // A root has its square's trace, and `x` has a trace, so the root is not needed to tell.
        Equation::Random { .. } => (!other_square.has_trace().declassify()).then(first),
        Equation::Koblitz => {
            Some(first()).filter(|half| has_odd_order(half, equation, half_trace).declassify())
        }
    };
    first.unwrap_or_else(|| half(other_square, slope + one))
}

fn half_trace<F: Halving, K: Carryless>(element: Element<F, K>) -> Element<F, K> {
    let (limbs, mut sum) = (element.limbs(), Element::zero(element.token));
    for (i, row) in F::HALF_TRACES.chunks_exact(16 * F::LIMBS).enumerate() {
        let value = (limbs[i / 16] >> (i % 16 * 4) & 15) as usize;
        sum = sum + Element::new(element.token, &row[value * F::LIMBS..]);
    }
    sum
}

/// The element is `e(z^2) + z·o(z^2)`, for its even and its odd bits. Its root is `e(z) + √z·o(z)`.
fn square_root<F: Halving, K: Carryless>(element: Element<F, K>) -> Element<F, K> {
    let (limbs, token) = (element.limbs(), element.token);
    let [even, odd] = [0, 1].map(|parity| {
        let mut packed = Limbs::default();
        for i in 0..F::LIMBS {
            packed[i / 2] |= even_bits(limbs[i] >> parity) << (i % 2 * 32);
        }
        Element::new(token, &packed)
    });
    even + odd * Element::new(token, &F::ROOT_OF_Z)
}

/// The bits 0, 2, 4 and so on, side by side.
#[inline(always)]
fn even_bits(mut limb: u64) -> u64 {
    for gap in [1, 2, 4, 8, 16] {
        limb &= u64::MAX / ((1 << gap) + 1);
        limb |= limb >> gap;
    }
    limb & u64::from(u32::MAX)
}
