//! Little-endian strings of fixed-width public values.

use alloc::vec::Vec;

/// Appends the values, `width` bits each, and zeros up to a whole byte.
pub(super) fn pack(values: impl Iterator<Item = u16>, width: usize, bytes: &mut Vec<u8>) {
    let (mut pending, mut bits) = (0u64, 0);
    for value in values {
        pending |= u64::from(value) << bits;
        bits += width;
        if bits >= 32 {
            bytes.extend((pending as u32).to_le_bytes());
            (pending, bits) = (pending >> 32, bits - 32);
        }
    }
    bytes.extend(&pending.to_le_bytes()[..bits.div_ceil(8)]);
}

/// Reads `count` values below `limit` from just the bytes that they need. Gives `None` for a larger
/// value or a padding bit that is set.
pub(super) fn unpack(bytes: &[u8], width: usize, count: usize, limit: u16) -> Option<Vec<u16>> {
    let padded = [bytes, &[0; 4]].concat();
    let bits_from = |bit: usize| {
        let word = padded[bit / 8..].first_chunk().expect("the copy is padded");
        u32::from_le_bytes(*word) >> (bit % 8)
    };
    let values = Vec::from_iter((0..count).map(|i| (bits_from(i * width) % (1 << width)) as u16));
    let largest = values.iter().fold(0, |largest, &value| value.max(largest));
    (largest < limit && bits_from(count * width) == 0).then_some(values)
}
