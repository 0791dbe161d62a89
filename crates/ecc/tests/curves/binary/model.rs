//! A naive model of `y^2 + xy = x^3 + ax^2 + b` on num-bigint, for points of any order.

use num_bigint::BigUint;
use tatu_ecc::{Curve, Point, Scalar};

use crate::model::{Affine, affine};

pub(crate) struct BinaryModel {
    pub(crate) f: BigUint,
    pub(crate) a: BigUint,
    pub(crate) b: BigUint,
    pub(crate) n: BigUint,
    pub(crate) h: BigUint,
}

impl BinaryModel {
    /// The numbers follow from the name and the generator. Conformance compares them with the
    /// published ones.
    pub(crate) fn of<C: Curve>() -> Self {
        let terms: &[u32] =
            if C::NAME.ends_with("233") { &[233, 74, 0] } else { &[283, 12, 7, 5, 0] };
        let f = terms.iter().map(|&term| BigUint::from(1u8) << term).sum();
        let [a, h] = if C::NAME.starts_with('K') { [0u8, 4] } else { [1, 2] }.map(BigUint::from);
        let n = BigUint::from_bytes_be((-Scalar::<C>::ONE).to_be_bytes().as_ref()) + 1u8;
        let mut model = Self { f, a, b: BigUint::ZERO, n, h };
        let [x, y] = affine(&Point::<C>::generator()).unwrap();
        model.b =
            model.product(&y, &(&x ^ &y)) ^ model.product(&model.product(&x, &x), &(x ^ &model.a));
        model
    }

    pub(crate) fn product(&self, x: &BigUint, y: &BigUint) -> BigUint {
        let mut product = BigUint::ZERO;
        for bit in (0..y.bits()).rev() {
            product <<= 1;
            if y.bit(bit) {
                product ^= x;
            }
            if product.bits() == self.f.bits() {
                product ^= &self.f;
            }
        }
        product
    }

    /// By Euclid's algorithm.
    fn quotient(&self, x: &BigUint, y: &BigUint) -> BigUint {
        let (mut high, mut low) = ([self.f.clone(), BigUint::ZERO], [y.clone(), 1u8.into()]);
        while low[0].bits() > 1 {
            let shift = high[0].bits() - low[0].bits();
            high.iter_mut().zip(&low).for_each(|(high, low)| *high ^= low << shift);
            if high[0] < low[0] {
                std::mem::swap(&mut high, &mut low);
            }
        }
        self.product(x, &low[1])
    }

    pub(crate) fn add(&self, first: &Affine, second: &Affine) -> Affine {
        let (Some([x1, y1]), Some([x2, y2])) = (first, second) else {
            return first.clone().or(second.clone());
        };
        let slope = match x1 == x2 {
            true if *y2 == x1 ^ y1 => return None,
            true => x1 ^ self.quotient(y1, x1),
            false => self.quotient(&(y1 ^ y2), &(x1 ^ x2)),
        };
        let x = self.product(&slope, &slope) ^ &slope ^ x1 ^ x2 ^ &self.a;
        let y = self.product(&slope, &(x1 ^ &x)) ^ &x ^ y1;
        Some([x, y])
    }

    pub(crate) fn multiply(&self, point: &Affine, factor: &BigUint) -> Affine {
        (0..factor.bits()).rev().fold(None, |sum, bit| {
            let double = self.add(&sum, &sum);
            if factor.bit(bit) { self.add(&double, point) } else { double }
        })
    }
}
