//! Multiplication with signed fixed windows. Each lookup reads every entry of its table row.

use core::array;

use subtle::{Choice, ConstantTimeEq};
use tatu_modmul::Multiplier;

use super::coordinates::{Jacobian, Parts};
use super::equation::Equation;
use super::system::System;
use crate::digits::{Digit, ROW, WINDOW, windows};

pub(super) fn row<'c, M: Multiplier>(
    point: &Jacobian<'c, M>,
    curve: &Equation<'c, M>,
) -> [Jacobian<'c, M>; ROW] {
    let mut row = array::from_fn(|_| point.clone());
    for multiple in 2..=ROW {
        row[multiple - 1] = match multiple % 2 {
            0 => row[multiple / 2 - 1].double(curve),
            _ => row[multiple - 2].add(point, curve),
        };
    }
    row
}

/// The row's point times the digit of `scalar` in `window`.
pub(super) fn look_up<P: Parts>(row: &[P], scalar: &[u8], window: usize) -> P {
    let digit = Digit::at(scalar, WINDOW * window, WINDOW);
    let mut entry = row[0].clone();
    entry.make_identity();
    for (multiple, candidate) in (1u64..).zip(row) {
        entry.assign_if(candidate, multiple.ct_eq(&digit.size));
    }
    entry.negate_if(Choice::from(digit.is_negative as u8));
    entry
}

/// A `scalar` of `bits` bits at most times any point of the curve, in the subgroup or not.
pub(super) fn multiply<'c, M: Multiplier>(
    point: &Jacobian<'c, M>,
    scalar: &[u8],
    bits: usize,
    curve: &Equation<'c, M>,
) -> Jacobian<'c, M> {
    let (row, top) = (row(point, curve), windows(bits, WINDOW) - 1);
    (0..top).rev().fold(look_up(&row, scalar, top), |sum, window| {
        let shifted = (0..WINDOW).fold(sum, |sum, _| sum.double(curve));
        shifted.add(&look_up(&row, scalar, window), curve)
    })
}
