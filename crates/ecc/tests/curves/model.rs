//! A naive model of `y^2 = x^3 - 3x + b` on num-bigint, for points of any order.

use num_bigint::BigUint;
use tatu_ecc::{Curve, Point, Scalar};

/// `None` is the identity.
pub(crate) type Affine = Option<[BigUint; 2]>;

/// `(X / Z, Y / Z)`, which spares the model an inversion at each step.
type Projective = [BigUint; 3];

pub(crate) fn affine<C: Curve>(point: &Point<C>) -> Affine {
    point.coordinates().map(|both| both.map(|bytes| BigUint::from_bytes_be(bytes.as_ref())))
}

pub(crate) struct Model {
    pub(crate) p: BigUint,
    pub(crate) b: BigUint,
    pub(crate) n: BigUint,
    pub(crate) h: BigUint,
}

impl Model {
    /// The numbers follow from the generator and from negation. Conformance compares them with the
    /// published ones.
    pub(crate) fn of<C: Curve>() -> Self {
        let [x, y] = affine(&Point::<C>::generator()).unwrap();
        let p = &y + &affine(&-Point::<C>::generator()).unwrap()[1];
        let b = (&y * &y + &x * 3u8 + (&p - &x) * &x * &x) % &p;
        let n = BigUint::from_bytes_be((-Scalar::<C>::ONE).to_be_bytes().as_ref()) + 1u8;
        // The number of points is `p + 1` to within `2·sqrt(p)`, and exactly if supersingular.
        let h = (&p + (&n >> 1)) / &n;
        Self { p, b, n, h }
    }

    pub(crate) fn multiply(&self, point: &Affine, factor: &BigUint) -> Affine {
        let [x, y] = point.clone()?;
        let (point, mut sum) = ([x, y, 1u8.into()], [0u8, 1, 0].map(BigUint::from));
        for bit in (0..factor.bits()).rev() {
            sum = self.add(&sum, &sum);
            if factor.bit(bit) {
                sum = self.add(&sum, &point);
            }
        }
        let inverse = sum[2].modinv(&self.p)?;
        Some([&sum[0], &sum[1]].map(|coordinate| coordinate * &inverse % &self.p))
    }

    /// The chord and the tangent, with the slope kept as the fraction `rise / run`.
    fn add(&self, first: &Projective, second: &Projective) -> Projective {
        let mul = |a: &BigUint, b: &BigUint| a * b % &self.p;
        let sub = |a: &BigUint, b: &BigUint| (a + &self.p - b % &self.p) % &self.p;
        let z = mul(&first[2], &second[2]);
        if z == BigUint::ZERO {
            return if first[2] == z { second } else { first }.clone();
        }
        let [x1, y1] = [0, 1].map(|i| mul(&first[i], &second[2]));
        let [x2, y2] = [0, 1].map(|i| mul(&second[i], &first[2]));
        let (rise, run) = if (&x1, &y1) == (&x2, &y2) {
            (sub(&mul(&x1, &x1), &mul(&z, &z)) * 3u8, mul(&y1, &z) * 2u8)
        } else {
            (sub(&y2, &y1), sub(&x2, &x1))
        };
        // `x` is over `z·run^2` and `y` over `z·run^3`. A vertical line makes that 0.
        let run_squared = mul(&run, &run);
        let run_cubed = mul(&run_squared, &run);
        let x = sub(&mul(&mul(&rise, &rise), &z), &mul(&(&x1 + x2), &run_squared));
        let y = sub(&mul(&rise, &sub(&mul(&x1, &run_squared), &x)), &mul(&y1, &run_cubed));
        [mul(&x, &run), y, mul(&z, &run_cubed)]
    }
}
