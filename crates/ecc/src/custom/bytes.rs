//! Big-endian numbers whose length is known only at run time, with no heap.

use tatu_modmul::{Multiplier, Residue};
use tatu_simd_util::wiped::with_scratch;

use crate::digits::Number;

/// Calls `work` with a copy of the number, as long as its modulus.
pub(crate) fn with_bytes_of<M: Multiplier, R>(
    number: &Residue<'_, M>,
    work: impl FnOnce(&mut [u8]) -> R,
) -> R {
    with_scratch(number.multiplier().modulus().byte_len(), |bytes| {
        number.write_be_bytes(bytes).expect("the lengths agree");
        work(bytes)
    })
}

/// The bit of weight `2^place`, which is 0 above the number's end.
pub(crate) fn bit(number: &[u8], place: usize) -> u8 {
    bits(number, place, 1)
}

/// `count` bits, 8 at most, from `lowest` up.
pub(crate) fn bits(number: &[u8], lowest: usize, count: usize) -> u8 {
    number.bits(lowest, count) as u8
}

/// Divides by `2^places`, rounding down.
pub(super) fn shift_right(number: &mut [u8], places: usize) {
    for i in 0..number.len() {
        // This reads no byte below the one that it writes.
        number[number.len() - 1 - i] = bits(number, 8 * i + places, 8);
    }
}

/// Adds `a·b` to `sum`, which has room for the result.
pub(super) fn add_product(sum: &mut [u8], a: &[u8], b: &[u8]) {
    for (place, &factor) in a.iter().rev().enumerate() {
        let (mut digits, mut carry) = (b.iter().rev(), 0);
        for byte in sum.iter_mut().rev().skip(place) {
            let product = u16::from(factor) * u16::from(*digits.next().unwrap_or(&0));
            [carry, *byte] = (product + u16::from(*byte) + u16::from(carry)).to_be_bytes();
        }
    }
}

/// The number without its leading zeros.
pub(super) fn trim_vartime(number: &[u8]) -> &[u8] {
    &number[number.iter().take_while(|&&byte| byte == 0).count()..]
}
