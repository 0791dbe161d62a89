//! Adding points of odd order, with branches for the formulas' exceptional cases.

use alloc::vec::Vec;

use tatu_simd_util::carryless::Carryless;

use super::coordinates::{Coordinates, Parts, parts};
use crate::binary::element::Element;
use crate::binary::lopez_dahab::{Affine, Equation, LopezDahab};
use crate::binary::polynomials::{Field, Limbs};
use crate::methods::chains::RunningSum;

#[derive(Clone)]
pub(super) struct Sum<F: Field, K: Carryless> {
    /// `None` for the identity.
    point: Option<Parts<F, K>>,
    equation: &'static Equation,
    system: Coordinates,
}

impl<F: Field, K: Carryless> Sum<F, K> {
    pub(super) fn identity(equation: &'static Equation, system: Coordinates) -> Self {
        Self { point: None, equation, system }
    }

    /// Squares the point's coordinates, which on a Koblitz curve gives another of its points.
    pub(super) fn frobenius(&mut self) {
        self.point = self.point.map(|parts| parts.map(Element::square));
    }

    pub(super) fn stored(&self) -> [Limbs; 3] {
        self.point.map(|point| self.system.to_lopez_dahab(point).stored()).unwrap_or_default()
    }

    /// Adds `other`. `chord` does that unless one is the identity, or the two have the same `x`.
    fn add_by(&mut self, other: Parts<F, K>, chord: impl FnOnce(Parts<F, K>) -> Parts<F, K>) {
        let Some(point) = self.point else { return self.point = Some(other) };
        let (sum, y) = (chord(point), |parts| self.system.to_lopez_dahab(parts).normalize().y);
        // These two reveal whether points are equal or opposite. All are public here.
        if !sum[2].is_zero().declassify() {
            self.point = Some(sum);
        } else if (y(point) + y(other)).is_zero().declassify() {
            self.double();
        } else {
            self.point = None;
        }
    }
}

impl<F: Field, K: Carryless> RunningSum for Sum<F, K> {
    type Affine = Affine<F, K>;

    fn double(&mut self) {
        self.point = self.point.map(|point| self.system.double(point, self.equation));
    }

    fn add_vartime(&mut self, other: &Self) {
        let Self { system, equation, .. } = *self;
        if let Some(other) = other.point {
            self.add_by(other, |point| system.chord(point, other, equation));
        }
    }

    fn add_signed_vartime(&mut self, &Affine { x, y }: &Affine<F, K>, digit: i8) {
        let Self { system, equation, .. } = *self;
        if digit != 0 {
            let other = Affine { x, y: if digit < 0 { x + y } else { y } };
            self.add_by(parts(other.lift()), |point| system.mixed_chord(point, other, equation));
        }
    }

    fn normalize_all(sums: Vec<Self>) -> Vec<Affine<F, K>> {
        let convert = |sum: Self| {
            sum.system.to_lopez_dahab(sum.point.expect("a small multiple is not the identity"))
        };
        let points: Vec<_> = sums.into_iter().map(convert).collect();
        let mut affine: Vec<_> = points.iter().map(|p| Affine { x: p.x, y: p.y }).collect();
        LopezDahab::normalize_all(&points, &mut affine);
        affine
    }
}
