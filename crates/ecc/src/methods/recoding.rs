//! Signed digits for a big-endian number, so that fewer of them are not 0.
//!
//! In base 2, digit `i` has the weight `2^i`, and the last is not 0.
//!
//! ```
//! use tatu_ecc::methods::{Width, recoding};
//!
//! assert_eq!(recoding::naf_vartime(&[7]), [-1, 0, 0, 1]);
//! assert_eq!(recoding::wnaf_vartime(&[11], Width::new(3).unwrap()), [3, 0, 0, 1]);
//! assert_eq!(recoding::wmof_vartime(&[11], Width::new(3).unwrap()), [-1, 0, 3]);
//! assert_eq!(recoding::jsf_vartime(&[3], &[2]), [[1, 0], [1, 1]]);
//! ```

use alloc::vec;
use alloc::vec::Vec;

use super::multi_base;
use crate::custom::bytes::{bit, bits};

/// The width `w` of a window, from 2 to 8 bits. Its digits are odd and below `2^(w - 1)` in size,
/// and about one in `w + 1` is not 0. The [module's page](super::recoding) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width(u8);

impl Width {
    pub(super) const NARROWEST: Self = Self(2);

    /// `None` unless `bits` is from 2 to 8.
    pub const fn new(bits: u8) -> Option<Self> {
        if matches!(bits, 2..=8) { Some(Self(bits)) } else { None }
    }

    pub(super) fn bits(self) -> usize {
        self.0.into()
    }
}

/// The non-adjacent form: digits 0, 1 and -1, with a 0 in every two neighbours.
pub fn naf_vartime(number: &[u8]) -> Vec<i8> {
    wnaf_vartime(number, Width::NARROWEST)
}

/// The windowed non-adjacent form, made from the low end. In any `width` neighbours, one digit at
/// most is not 0.
pub fn wnaf_vartime(number: &[u8], width: Width) -> Vec<i8> {
    let (mut digits, width) = (vec![0; 8 * number.len() + 1], width.bits());
    let (mut place, mut carry) = (0, 0);
    while place < digits.len() {
        if bit(number, place) == carry {
            place += 1;
        } else {
            // This is odd, so the carry does not overflow it.
            let window = bits(number, place, width) + carry;
            carry = window >> (width - 1);
            digits[place] = (i16::from(window) - (i16::from(carry) << width)) as i8;
            place += width;
        }
    }
    trimmed(digits)
}

/// The windowed mutual opposite form, made from the high end: a window slides down the digits of
/// `2k - k`, taken bit by bit.
pub fn wmof_vartime(number: &[u8], width: Width) -> Vec<i8> {
    let opposite = |place: usize| {
        let below = place.checked_sub(1).map_or(0, |below| bit(number, below));
        i16::from(below) - i16::from(bit(number, place))
    };
    let mut digits = vec![0; 8 * number.len() + 1];
    let mut end = digits.len();
    while end > 0 {
        if opposite(end - 1) == 0 {
            end -= 1;
        } else {
            let start = end.saturating_sub(width.bits());
            // The signs alternate, so this is `2^(width - 1)` at most in size.
            let window = (start..end).rev().fold(0, |sum, place| 2 * sum + opposite(place));
            let zeros = window.trailing_zeros();
            digits[start + zeros as usize] = (window >> zeros) as i8;
            end = start;
        }
    }
    trimmed(digits)
}

/// Solinas's joint sparse form: columns of a digit of `a` and one of `b`, each 0, 1 or -1. About
/// half of the columns are all 0.
pub fn jsf_vartime(a: &[u8], b: &[u8]) -> Vec<[i8; 2]> {
    let mut carries = [0; 2];
    let columns = (0..=8 * a.len().max(b.len())).map(|place| {
        // What is left of each number, modulo 8.
        let rests = [0, 1].map(|row| (bits([a, b][row], place, 3) as i8 + carries[row]) % 8);
        [0, 1].map(|row| {
            let digit = match (rests[row], rests[1 - row] % 4 == 2) {
                (1, _) | (5, false) | (3, true) => 1,
                (7, _) | (3, false) | (5, true) => -1,
                _ => 0,
            };
            carries[row] = (bit([a, b][row], place) as i8 + carries[row] - digit) / 2;
            digit
        })
    });
    trimmed(columns.collect())
}

/// A greedy double-base chain: terms `±2^i 3^j` as `(±1, [i, j])`, which add up to the number. No
/// exponent is higher than in the term before, so Horner's rule can follow them.
///
/// ```
/// use tatu_ecc::methods::recoding::dbns_vartime;
///
/// assert_eq!(dbns_vartime(&1000u16.to_be_bytes()), [(1, [7, 2]), (-1, [4, 2]), (-1, [3, 0])]);
/// ```
pub fn dbns_vartime(number: &[u8]) -> Vec<(i8, [usize; 2])> {
    let terms = multi_base::chain(number, [60, 0]);
    terms.into_iter().map(|(sign, [twos, threes, _])| (sign, [twos, threes])).collect()
}

/// The same with terms `±2^i 3^j 5^k`, of which fewer are needed.
///
/// ```
/// use tatu_ecc::methods::recoding::mbns_vartime;
///
/// assert_eq!(mbns_vartime(&46_081u16.to_be_bytes()), [(1, [10, 2, 1]), (1, [0, 0, 0])]);
/// ```
pub fn mbns_vartime(number: &[u8]) -> Vec<(i8, [usize; 3])> {
    multi_base::chain(number, [45, 20])
}

/// The bits.
pub(super) fn binary_vartime(number: &[u8]) -> Vec<i8> {
    trimmed((0..8 * number.len()).map(|place| bit(number, place) as i8).collect())
}

fn trimmed<T: Default + PartialEq>(mut digits: Vec<T>) -> Vec<T> {
    while digits.pop_if(|top| *top == T::default()).is_some() {}
    digits
}
