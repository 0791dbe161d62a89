//! Multiplication by public scalars, which branches on them and indexes tables with them.

use tatu_modmul::fields::{Field, Rows};

use super::windows::{bits, digit};
use super::{Affine, Arithmetic, Jacobian, Plain, progression, table_len};
use crate::parameters::{GENERATOR_NAF_WIDTH, Parameters, ROW, WINDOW, windows};

pub(super) const GENERATOR_MULTIPLES: usize = 1 << (GENERATOR_NAF_WIDTH - 2);

/// One more than the bits of the longest order.
const MOST_DIGITS: usize = 522;

/// `scalars[0]` times the generator plus `scalars[1]` times `point`, with shared doublings.
pub(super) fn combine<C: Arithmetic, R: Rows>(
    point: &Affine<C::Base, R>,
    scalars: [&Plain<C>; 2],
) -> Jacobian<C::Base, R> {
    let (rows, length) = (point.x.rows, C::Order::BITS + 1);
    let of_generator = &C::TABLES[table_len::<C>()..];
    let of_point = progression::odd_multiples(&point.to_jacobian());
    let first = non_adjacent_form(scalars[0].as_ref(), length, GENERATOR_NAF_WIDTH);
    let second = non_adjacent_form(scalars[1].as_ref(), length, WINDOW);
    let (mut sum, mut doubled_to) = (Jacobian::IDENTITY.on(rows), None);
    for place in (0..length).rev().filter(|&place| place == 0 || first[place] | second[place] != 0)
    {
        sum.double(doubled_to.replace(place).map_or(0, |higher| higher - place));
        let entry = |digit: i8| usize::from(digit.unsigned_abs() / 2);
        if first[place] != 0 {
            add(&mut sum, Affine::read(rows, of_generator, entry(first[place])), first[place] < 0);
        }
        if second[place] != 0 {
            add(&mut sum, of_point[entry(second[place])], second[place] < 0);
        }
    }
    sum
}

pub(super) fn combine_tables<C: Parameters, R: Rows>(
    rows: R,
    terms: [(&[u64], &Plain<C>); 2],
) -> Jacobian<C::Base, R> {
    let mut sum = Jacobian::IDENTITY.on(rows);
    for (table, scalar) in terms {
        for index in 0..windows::<C::Order>() {
            if let (size @ 1.., is_negative) = digit(scalar.as_ref(), index) {
                add(
                    &mut sum,
                    Affine::read(rows, table, index * ROW + size as usize - 1),
                    is_negative == 1,
                );
            }
        }
    }
    sum
}

/// Whether `n` times `point`, which may have any order, is the identity.
pub(super) fn is_in_subgroup<C: Parameters, R: Rows>(point: &Affine<C::Base, R>) -> bool {
    let mut sum = point.to_jacobian();
    for place in (0..C::Order::BITS - 1).rev() {
        sum.double(1);
        if bits(C::Order::PRIME.as_ref(), place, 1) == 1 {
            add(&mut sum, *point, false);
        }
    }
    // This reveals whether a point that is being read is in the subgroup, as its refusal must.
    sum.z.is_zero().declassify()
}

#[inline(always)]
fn add<F: Field, R: Rows>(sum: &mut Jacobian<F, R>, mut term: Affine<F, R>, is_negative: bool) {
    if is_negative {
        term.y = -term.y;
    }
    let next = sum.add_distinct(&term);
    // This reveals whether two of the points are equal or opposite. All are public here.
    *sum = if next.z.is_zero().declassify() { sum.add(&term.to_jacobian()) } else { next };
}

/// Odd digits below `2^(width - 1)` in size, each followed by at least `width - 1` zeros.
fn non_adjacent_form(scalar: &[u64], length: usize, width: usize) -> [i8; MOST_DIGITS] {
    let (mut digits, mut place, mut carry) = ([0; MOST_DIGITS], 0, 0);
    loop {
        // A bit that equals the carry makes a zero digit, and keeps the carry.
        let skipped =
            ((bits(scalar, place, 32) ^ u64::wrapping_neg(carry)) as u32).trailing_zeros();
        place += skipped as usize;
        if place >= length {
            return digits;
        } else if skipped < 32 {
            let window = bits(scalar, place, width) + carry;
            carry = window >> (width - 1);
            digits[place] = (window as i64 - (carry << width) as i64) as i8;
            place += width;
        }
    }
}
