//! Public permutations as their lexicographic ranks.
//!
//! A rank is a number in mixed radix. Digit `i` has the base `n - i`, and counts the later entries
//! that are smaller than entry `i`. Every base is below 256, so four digits fit in a 32-bit limb.

use alloc::vec::Vec;

use super::params::MAX_N;

/// Space for 150!, which has 110 bytes.
type Limbs = [u32; 28];

pub(super) fn encode_vartime(permutation: &[u8], length: usize, bytes: &mut Vec<u8>) {
    let (n, mut rank): (_, Limbs) = (permutation.len(), [0; _]);
    for first in (0..n).step_by(4) {
        let (mut base, mut carry) = (1, 0);
        for i in first..n.min(first + 4) {
            let smaller = permutation[i..].iter().map(|&later| u8::from(later < permutation[i]));
            base *= (n - i) as u64;
            carry = carry * (n - i) as u64 + u64::from(smaller.sum::<u8>());
        }
        for limb in &mut rank[..length.div_ceil(4)] {
            carry += u64::from(*limb) * base;
            (*limb, carry) = (carry as u32, carry >> 32);
        }
    }
    bytes.extend(&rank.map(u32::to_le_bytes).as_flattened()[..length]);
}

/// Gives `None` for a rank of `n!` or more.
pub(super) fn decode_vartime(bytes: &[u8], permutation: &mut [u8]) -> Option<()> {
    let mut limb_bytes = [[0; 4]; _];
    limb_bytes.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    let mut rank: Limbs = limb_bytes.map(u32::from_le_bytes);
    let mut rank = &mut rank[..];
    let n = permutation.len();
    for lowest_base in (1..=n).step_by(4) {
        let bases = lowest_base..=n.min(lowest_base + 3);
        let (divisor, mut remainder) = (bases.clone().product::<usize>() as u64, 0);
        while let [.., 0] = rank {
            rank.split_off_last_mut();
        }
        for limb in rank.iter_mut().rev() {
            let dividend = remainder << 32 | u64::from(*limb);
            (*limb, remainder) = ((dividend / divisor) as u32, dividend % divisor);
        }
        for base in bases {
            permutation[n - base] = (remainder % base as u64) as u8;
            remainder /= base as u64;
        }
    }
    let mut unused: [u8; MAX_N] = core::array::from_fn(|value| value as u8);
    for (i, entry) in permutation.iter_mut().enumerate() {
        let digit = usize::from(*entry);
        *entry = unused[digit];
        unused.copy_within(digit + 1..n - i, digit);
    }
    rank.iter().all(|&limb| limb == 0).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_rank_decodes_and_the_next_does_not() {
        for (n, length) in [(79, 49), (83, 52), (112, 76), (116, 80), (146, 106), (150, 110)] {
            let (reversed, mut rank) = (Vec::from_iter((0..n).rev()), Vec::new());
            encode_vartime(&reversed, length, &mut rank);
            let mut decoded = alloc::vec![0; n.into()];
            assert_eq!(decode_vartime(&rank, &mut decoded), Some(()));
            assert_eq!(decoded, reversed);
            for byte in &mut rank {
                *byte = byte.wrapping_add(1);
                if *byte != 0 {
                    break;
                }
            }
            assert_eq!(decode_vartime(&rank, &mut decoded), None);
        }
    }
}
