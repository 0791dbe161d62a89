//! Arithmetic modulo 1021, with no branch or division, and rejection sampling.

use alloc::vec;
use alloc::vec::Vec;

use tatu_simd_util::valgrind::declassify;

use super::sponge::Stream;

pub(super) const Q: u16 = 1021;

/// Four candidates in a word: the low ten bits of each 16.
pub(super) const CANDIDATE_BITS: u64 = 0x03ff_03ff_03ff_03ff;
/// Adding this carries into [`REJECTED_BITS`] just for the candidates above 1020.
pub(super) const REJECTION_OFFSET: u64 = 0x0003_0003_0003_0003;
pub(super) const REJECTED_BITS: u64 = 0x0400_0400_0400_0400;

/// `value mod Q`, for a value below 2^28.
#[inline(always)]
pub(super) fn reduce(value: u32) -> u16 {
    debug_assert!(value < 1 << 28);
    // The reciprocal is too large by less than 2^-38, so the quotient is by less than 1 / Q.
    const RECIPROCAL: u64 = (1u64 << 38).div_ceil(Q as u64);
    let quotient = (u64::from(value).wrapping_mul(RECIPROCAL) >> 38) as u32;
    value.wrapping_sub(quotient.wrapping_mul(Q.into())) as u16
}

/// The inner product of up to 256 entries, which keeps it below 2^28.
#[inline(always)]
pub(super) fn dot(a: &[u16], b: &[u16]) -> u16 {
    debug_assert!(a.len() <= 256);
    // Signed, because that is the multiply-add that SSE2 has.
    let product = |(&a, &b): (&u16, &u16)| i32::from(a as i16).wrapping_mul(i32::from(b as i16));
    reduce(a.iter().zip(b).map(product).fold(0, i32::wrapping_add) as u32)
}

/// The sum of `coefficients[j]` times the `j`th of the vectors that lie end to end in `vectors`.
pub(super) fn combine(coefficients: &[u16], vectors: &[u16]) -> Vec<u16> {
    let mut sums = vec![0; vectors.len() / coefficients.len()];
    for (&coefficient, vector) in coefficients.iter().zip(vectors.chunks_exact(sums.len())) {
        for (sum, &entry) in sums.iter_mut().zip(vector) {
            *sum += u32::from(coefficient) * u32::from(entry);
        }
    }
    sums.into_iter().map(reduce).collect()
}

/// Appends the candidates of `word` that are below `Q` to `entries[..*count]`, which must have room
/// for four more.
#[inline(always)]
pub(super) fn accept(word: u64, entries: &mut [[u8; 2]], count: &mut usize) {
    let candidates = word & CANDIDATE_BITS;
    // This reveals which candidates are above 1020. Those are dropped, and are independent of the ones
    // that are kept.
    let rejected = declassify(candidates.wrapping_add(REJECTION_OFFSET) & REJECTED_BITS);
    let slots = &mut entries[*count..][..4];
    if rejected == 0 {
        slots.as_flattened_mut().copy_from_slice(&candidates.to_le_bytes());
        *count += 4;
    } else {
        let mut kept = 0;
        for shift in [0, 16, 32, 48] {
            slots[kept] = ((candidates >> shift) as u16).to_le_bytes();
            kept += usize::from((rejected >> shift) as u16 == 0);
        }
        *count += kept;
    }
}

/// Draws `wanted` public entries from whole blocks of `stream`.
pub(super) fn sample(stream: &mut Stream, wanted: usize) -> Vec<u16> {
    let (mut entries, mut count) = (vec![[0; 2]; wanted + 4 * 25], 0);
    while count < wanted {
        let (block, mut sums) = (stream.next_block(), 0);
        // Four blocks in five have nothing to reject, so each is first copied whole, in vectors.
        let slots = entries[count..].as_flattened_mut().as_chunks_mut().0;
        for (slot, word) in slots.iter_mut().zip(block) {
            *slot = (word & CANDIDATE_BITS).to_le_bytes();
            sums |= (word & CANDIDATE_BITS) + REJECTION_OFFSET;
        }
        if sums & REJECTED_BITS == 0 {
            count += 4 * block.len();
        } else {
            block.iter().for_each(|&word| accept(word, &mut entries, &mut count));
        }
    }
    entries[..wanted].iter().map(|&entry| u16::from_le_bytes(entry)).collect()
}

/// Whether the public vectors of `length` entries in `vectors` are linearly independent.
pub(super) fn are_independent_vartime(vectors: &[u16], length: usize) -> bool {
    let mut remaining = &mut vectors.to_vec()[..];
    while let Some(vector) = remaining.split_off_mut(..length) {
        let Some(pivot) = vector.iter().position(|&entry| entry != 0) else { return false };
        for later in remaining.chunks_exact_mut(length) {
            let (scale, factor) = (u32::from(vector[pivot]), u32::from(Q - later[pivot]));
            for (entry, &other) in later.iter_mut().zip(&*vector) {
                *entry = reduce(scale * u32::from(*entry) + factor * u32::from(other));
            }
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reduction_is_exact_around_every_multiple() {
        for multiple in (u32::from(Q)..1 << 28).step_by(Q.into()) {
            assert_eq!((reduce(multiple - 1), reduce(multiple)), (Q - 1, 0));
        }
    }

    #[test]
    fn dependence_is_noticed() {
        let (a, b) = ([0, 5, 1020, 7], [3, 0, 9, 1]);
        let sum = combine(&[2, 1000], &[a, b].concat());
        assert!(!are_independent_vartime(&[&a, &b, &sum[..]].concat(), 4));
        assert!(are_independent_vartime(&[a, b, [0, 0, 0, 1]].concat(), 4));
    }
}
