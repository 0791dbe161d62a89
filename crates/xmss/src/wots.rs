//! WOTS+ with w = 16 (RFC 8391, section 3.1): which part of each chain a message selects.
//!
//! The digits are public, so the lengths of the walks may show in timing.

use crate::address::TreeId;
use crate::hash::{Hasher, Walk};
use crate::params::MAX_N;

/// The position of a chain's public end.
pub(crate) const CHAIN_END: u8 = 15;
const MAX_CHAINS: usize = 2 * MAX_N + 3;

/// Moves the values of one leaf's chains from their secret starts to the signature of `digest`.
#[cfg(feature = "alloc")]
pub(crate) fn sign(hasher: &dyn Hasher, tree: TreeId, leaf: u32, digest: &[u8], values: &mut [u8]) {
    walk(hasher, tree, leaf, digest, |digit| (0, digit), values);
}

/// Moves the values of a signature of `digest` to the public ends of their chains.
pub(crate) fn recover(
    hasher: &dyn Hasher,
    tree: TreeId,
    leaf: u32,
    digest: &[u8],
    values: &mut [u8],
) {
    walk(hasher, tree, leaf, digest, |digit| (digit, CHAIN_END - digit), values);
}

/// `span` gives the first step and the number of steps for a digit.
fn walk(
    hasher: &dyn Hasher,
    tree: TreeId,
    leaf: u32,
    digest: &[u8],
    span: fn(u8) -> (u8, u8),
    values: &mut [u8],
) {
    // Steps, first step and chain, in that order of significance: the longest walk sorts last.
    let mut order = [0u32; MAX_CHAINS];
    let order = &mut order[..values.len() / hasher.n()];
    for (chain, digit) in digits(digest).enumerate() {
        let (first, steps) = span(digit);
        order[chain] = u32::from_be_bytes([0, steps, first, chain as u8]);
    }
    order.sort_unstable();
    let mut walks = order.iter().rev().map_while(|entry| {
        let [_, steps, first, chain] = entry.to_be_bytes();
        let slot = chain.into();
        (steps > 0).then(|| Walk { slot, address: tree.chain(leaf, slot, first), steps })
    });
    hasher.walk(&mut walks, values);
}

/// The nibbles of `digest`, high one first, and then the three of their checksum.
fn digits(digest: &[u8]) -> impl Iterator<Item = u8> {
    let nibbles = digest.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let checksum: u16 = nibbles.clone().map(|digit| u16::from(CHAIN_END - digit)).sum();
    nibbles.chain([8, 4, 0].map(|shift| (checksum >> shift) as u8 & 15))
}
