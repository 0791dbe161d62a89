//! Points of `y^2 + xy = x^3 + ax^2 + b` in López-Dahab coordinates. All of it is constant-time. In
//! costs, M is a product and S a square.

use tatu_simd_util::carryless::Carryless;
use tatu_simd_util::ct::Mask;

use super::element::Element;
use super::polynomials::{Field, Limbs};

/// The coefficients of a curve. They are public, so formulas may branch on them.
#[derive(Clone, Copy)]
#[allow(unreachable_pub, missing_debug_implementations)]
pub enum Equation {
    /// `a = 0` and `b = 1`. The cofactor is 4.
    Koblitz,
    /// `a = 1`. The cofactor is 2.
    Random { b: Limbs, fourth_root_of_b: Limbs },
}

impl Equation {
    #[inline(always)]
    pub(crate) fn times_a<F: Field, K: Carryless>(&self, value: Element<F, K>) -> Element<F, K> {
        if matches!(self, Self::Koblitz) { Element::zero(value.token) } else { value }
    }

    #[inline(always)]
    pub(crate) fn times_b<F: Field, K: Carryless>(&self, value: Element<F, K>) -> Element<F, K> {
        if let Self::Random { b, .. } = self { value * Element::new(value.token, b) } else { value }
    }

    #[inline(always)]
    pub(crate) fn times_fourth_root_of_b<F: Field, K: Carryless>(
        &self,
        value: Element<F, K>,
    ) -> Element<F, K> {
        let Self::Random { fourth_root_of_b, .. } = self else { return value };
        value * Element::new(value.token, fourth_root_of_b)
    }
}

/// A point other than the identity. Its negative is `(x, x + y)`.
#[derive(Clone, Copy)]
pub(crate) struct Affine<F: Field, K: Carryless> {
    pub(crate) x: Element<F, K>,
    pub(crate) y: Element<F, K>,
}

impl<F: Field, K: Carryless> Affine<F, K> {
    pub(crate) fn load(token: K, [x, y]: &[Limbs; 2]) -> Self {
        Self { x: Element::new(token, x), y: Element::new(token, y) }
    }

    pub(crate) fn stored(&self) -> [Limbs; 2] {
        [self.x.limbs(), self.y.limbs()]
    }

    #[inline(always)]
    pub(crate) fn lift(self) -> LopezDahab<F, K> {
        LopezDahab { x: self.x, y: self.y, z: Element::one(self.x.token) }
    }
}

/// The point `(x / z, y / z^2)`. The identity is whatever has `z = 0`.
#[derive(Clone, Copy)]
pub(crate) struct LopezDahab<F: Field, K: Carryless> {
    pub(crate) x: Element<F, K>,
    pub(crate) y: Element<F, K>,
    pub(crate) z: Element<F, K>,
}

impl<F: Field, K: Carryless> LopezDahab<F, K> {
    pub(crate) fn load(token: K, [x, y, z]: &[Limbs; 3]) -> Self {
        Self { x: Element::new(token, x), y: Element::new(token, y), z: Element::new(token, z) }
    }

    pub(crate) fn stored(&self) -> [Limbs; 3] {
        [self.x.limbs(), self.y.limbs(), self.z.limbs()]
    }

    #[inline(always)]
    pub(crate) fn select(condition: Mask, if_true: &Self, if_false: &Self) -> Self {
        Self {
            x: Element::select(condition, if_true.x, if_false.x),
            y: Element::select(condition, if_true.y, if_false.y),
            z: Element::select(condition, if_true.z, if_false.z),
        }
    }

    pub(crate) fn negate(&self) -> Self {
        Self { y: self.x * self.z + self.y, ..*self }
    }

    /// The identity comes out as `(0, 0)`.
    pub(crate) fn normalize(&self) -> Affine<F, K> {
        self.scaled(self.z.invert())
    }

    /// Normalizes points, none of them the identity, with one inversion (Montgomery's trick).
    pub(crate) fn normalize_all(points: &[Self], affine: &mut [Affine<F, K>]) {
        let mut product = Element::one(points[0].z.token);
        for (point, output) in points.iter().zip(&mut *affine) {
            (output.x, product) = (product, product * point.z);
        }
        let mut inverse = product.invert();
        for (point, output) in points.iter().zip(affine).rev() {
            (*output, inverse) = (point.scaled(output.x * inverse), inverse * point.z);
        }
    }

    /// The affine form, given the inverse of `z`.
    fn scaled(&self, inverse: Element<F, K>) -> Affine<F, K> {
        Affine { x: self.x * inverse, y: self.y * inverse.square() }
    }

    /// Right for every point: 4M + 5S, or one product less for `b = 1`.
    pub(crate) fn double(&self, equation: &Equation) -> Self {
        let (xx, zz) = (self.x.square(), self.z.square());
        let (z, b_zzzz) = (xx * zz, equation.times_b(zz.square()));
        let x = xx.square() + b_zzzz;
        Self { x, y: b_zzzz * z + x * (equation.times_a(z) + self.y.square() + b_zzzz), z }
    }

    /// The sum of two points, neither the identity: 13M + 4S. Equal points give all zeros, and only
    /// they make both `x` and `z` zero.
    pub(crate) fn chord(&self, other: &Self) -> Self {
        let (x1, x2) = (self.x * other.z, other.x * self.z);
        let (y1, y2) = (self.y * other.z.square(), other.y * self.z.square());
        let (x1_squared, x2_squared) = (x1.square(), x2.square());
        let (run_squared, rise_run) = (x1_squared + x2_squared, (y1 + y2) * (x1 + x2));
        let z = run_squared * (self.z * other.z);
        let x = x1 * (y2 + x2_squared) + x2 * (y1 + x1_squared);
        Self { x, y: (x1 * rise_run + run_squared * y1) * run_squared + (rise_run + z) * x, z }
    }

    /// The same with an affine point: 8M + 5S.
    pub(crate) fn mixed_chord(&self, other: &Affine<F, K>, equation: &Equation) -> Self {
        let (rise, run) = (self.y + other.y * self.z.square(), self.x + other.x * self.z);
        let denominator = run * self.z;
        let z = denominator.square();
        let x = rise.square() + denominator * (rise + run.square() + equation.times_a(denominator));
        let y = (other.x * z + x) * (rise * denominator + z) + (other.x + other.y) * z.square();
        Self { x, y, z }
    }

    /// Right for every two points of odd order.
    pub(crate) fn add(&self, other: &Self, equation: &Equation) -> Self {
        let chord = self.chord(other);
        let are_equal = chord.x.is_zero() & chord.z.is_zero();
        let sum = Self::select(are_equal, &self.double(equation), &chord);
        Self::select(self.z.is_zero(), other, &Self::select(other.z.is_zero(), self, &sum))
    }
}
