//! Checking that the unused bits at the end of a key, block or vector are zero.

use tatu_simd_util::valgrind::declassify;

use crate::Error;

/// Checks that `string` is one string of `bits` bits.
pub(crate) fn check_string(string: &[u8], bits: usize) -> Result<(), Error> {
    let (expected, found) = (bits.div_ceil(8), string.len());
    if found != expected {
        return Err(Error::InputLength { expected, found });
    }
    first_padded(string, bits).map_or(Ok(()), |_| Err(Error::InputPadding))
}

/// The first of the strings of `bits` bits that has an unused bit set.
#[inline]
pub(crate) fn first_padded(strings: &[u8], bits: usize) -> Option<usize> {
    if bits.is_multiple_of(8) {
        return None;
    }
    let length = bits.div_ceil(8);
    let last_bytes = || strings.chunks_exact(length).map(|string| string[length - 1]);
    // This reveals the unused bits alone: the shift drops all bits of the key or block. They are
    // zero in every string that is accepted.
    let is_padded = |byte: u8| declassify(byte << (bits % 8)) != 0;
    if !is_padded(last_bytes().fold(0, |all, byte| all | byte)) {
        return None;
    }
    last_bytes().position(is_padded)
}
