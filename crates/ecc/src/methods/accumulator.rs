//! Sums that branch on their exceptions, and so pay only for those that arise.

use subtle::Choice;
use tatu_modmul::Multiplier;

use crate::custom::coordinates::{Affine, Parts};
use crate::custom::system::{Chord, System};
use crate::custom::{Curve, Point};

/// A running sum in the coordinates `S`.
pub(super) struct Accumulator<'c, M: Multiplier, S> {
    curve: &'c Curve<'c, M>,
    pub(super) sum: S,
}

impl<'c, M: Multiplier, S: System<'c, M>> Accumulator<'c, M, S> {
    pub(super) fn identity(curve: &'c Curve<'c, M>) -> Self {
        Self { curve, sum: S::identity(&curve.equation) }
    }

    pub(super) fn at(point: &Affine<'c, M>, curve: &'c Curve<'c, M>) -> Self {
        Self { curve, sum: S::from_affine(point, &curve.equation) }
    }

    pub(super) fn double(&mut self) {
        self.sum = self.sum.double(&self.curve.equation);
    }

    pub(super) fn add_vartime(&mut self, other: &S) {
        if self.sum.is_identity().into() {
            self.sum = other.clone();
        } else if (!other.is_identity()).into() {
            self.follow_vartime(self.sum.chord(other, &self.curve.equation));
        }
    }

    pub(super) fn add_affine_vartime(&mut self, other: &Affine<'c, M>) {
        if self.sum.is_identity().into() {
            self.sum = S::from_affine(other, &self.curve.equation);
        } else if (!other.is_identity()).into() {
            self.follow_vartime(self.sum.mixed_chord(other, &self.curve.equation));
        }
    }

    /// Adds `other` times the sign of `digit`.
    pub(super) fn add_signed_vartime(&mut self, other: &Affine<'c, M>, digit: i8) {
        if digit > 0 {
            self.add_affine_vartime(other);
        } else if digit < 0 {
            let mut opposite = other.clone();
            opposite.negate_if(Choice::from(1));
            self.add_affine_vartime(&opposite);
        }
    }

    pub(super) fn finish(self) -> Point<'c, M> {
        Point::new(self.curve, self.sum.into_jacobian())
    }

    fn follow_vartime(&mut self, chord: Chord<S>) {
        if chord.are_equal.into() { self.double() } else { self.sum = chord.sum }
    }
}
