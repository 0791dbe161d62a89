//! Signed fixed windows, with every entry of a row read for each.

use core::array;

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use tatu_modmul::Multiplier;

use super::Curve;
use super::bytes::{bit, bits};
use super::jacobian::Jacobian;
use super::system::{Parts, System};

/// The bits of a scalar that one addition takes care of.
const WIDTH: usize = 5;

/// A row has this many multiples of a point, from 1 up.
pub(super) const ROW: usize = 1 << (WIDTH - 1);

/// The digits of a scalar, with room for the last one's carry.
pub(super) fn count(curve: &Curve<'_, impl Multiplier>) -> usize {
    curve.order().bits() / WIDTH + 1
}

pub(super) fn row<'c, M: Multiplier>(
    point: &Jacobian<'c, M>,
    curve: &Curve<'c, M>,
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

/// The row's point times the digit of `scalar` in `window`, which is from -16 to 16: a window with
/// its top bit set borrows from the next.
pub(super) fn look_up<P: Parts>(row: &[P], scalar: &[u8], window: usize) -> P {
    let lowest = WIDTH * window;
    let repaid = lowest.checked_sub(1).map_or(0, |below| bit(scalar, below));
    let value = bits(scalar, lowest, WIDTH).wrapping_add(repaid);
    let borrows = Choice::from(bit(scalar, lowest + WIDTH - 1));
    let size = u8::conditional_select(&value, &(1u8 << WIDTH).wrapping_sub(value), borrows);

    let mut entry = row[0].clone();
    entry.make_identity();
    for (multiple, candidate) in (1u8..).zip(row) {
        entry.assign_if(candidate, multiple.ct_eq(&size));
    }
    entry.negate_if(borrows);
    entry
}

/// `scalar` times any point of the curve, in the subgroup or not.
pub(super) fn multiply<'c, M: Multiplier>(
    point: &Jacobian<'c, M>,
    scalar: &[u8],
    curve: &Curve<'c, M>,
) -> Jacobian<'c, M> {
    let (row, top) = (row(point, curve), count(curve) - 1);
    (0..top).rev().fold(look_up(&row, scalar, top), |sum, window| {
        let shifted = (0..WIDTH).fold(sum, |sum, _| sum.double(curve));
        shifted.add(&look_up(&row, scalar, window), curve)
    })
}
