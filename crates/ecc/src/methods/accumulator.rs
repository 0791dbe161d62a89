//! Adding points with branches for the formulas' exceptional cases, so that a case costs time only
//! when it arises.

use alloc::vec::Vec;

use subtle::Choice;
use tatu_modmul::Multiplier;

use super::chains::RunningSum;
use super::coordinates::Tripling;
use crate::custom::coordinates::{Affine, Jacobian, Parts};
use crate::custom::system::{Chord, System};
use crate::custom::{Curve, Point};

/// A running sum in the coordinates `S`.
pub(super) struct Accumulator<'c, M: Multiplier, S> {
    curve: &'c Curve<'c, M>,
    sum: S,
}

impl<M: Multiplier, S: Clone> Clone for Accumulator<'_, M, S> {
    fn clone(&self) -> Self {
        Self { curve: self.curve, sum: self.sum.clone() }
    }
}

impl<'c, M: Multiplier, S: System<'c, M>> Accumulator<'c, M, S> {
    pub(super) fn identity(curve: &'c Curve<'c, M>) -> Self {
        Self { curve, sum: S::identity(&curve.equation) }
    }

    pub(super) fn add_affine_vartime(&mut self, other: &Affine<'c, M>) {
        if self.sum.is_identity().into() {
            self.sum = S::from_affine(other, &self.curve.equation);
        } else if (!other.is_identity()).into() {
            self.follow_vartime(self.sum.mixed_chord(other, &self.curve.equation));
        }
    }

    pub(super) fn finish(self) -> Point<'c, M> {
        Point::new(self.curve, self.sum.into_jacobian())
    }

    fn follow_vartime(&mut self, chord: Chord<S>) {
        let are_equal = bool::from(chord.are_equal);
        self.sum = if are_equal { self.sum.double(&self.curve.equation) } else { chord.sum };
    }
}

impl<'c, M: Multiplier, S: Tripling<'c, M>> RunningSum for Accumulator<'c, M, S> {
    type Affine = Affine<'c, M>;

    fn double(&mut self) {
        self.sum = self.sum.double(&self.curve.equation);
    }

    fn triple(&mut self) {
        match self.sum.triple(&self.curve.equation) {
            Some(triple) => self.sum = triple,
            None => self.double_and_add(1),
        }
    }

    fn add_vartime(&mut self, Self { sum: other, .. }: &Self) {
        if self.sum.is_identity().into() {
            self.sum = other.clone();
        } else if (!other.is_identity()).into() {
            self.follow_vartime(self.sum.chord(other, &self.curve.equation));
        }
    }

    fn add_signed_vartime(&mut self, other: &Affine<'c, M>, digit: i8) {
        if digit > 0 {
            self.add_affine_vartime(other);
        } else if digit < 0 {
            let mut opposite = other.clone();
            opposite.negate_if(Choice::from(1));
            self.add_affine_vartime(&opposite);
        }
    }

    fn normalize_all(sums: Vec<Self>) -> Vec<Affine<'c, M>> {
        Jacobian::normalize_all(&Vec::from_iter(sums.into_iter().map(|it| it.sum.into_jacobian())))
    }
}
