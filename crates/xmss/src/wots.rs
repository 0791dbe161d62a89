//! WOTS+ with w = 16 (RFC 8391, section 3.1): which part of each chain a message selects.
//!
//! The digits are public, so the lengths of the walks may show in timing.

pub(crate) use tatu_simd_util::hash::chains::CHAIN_END;
use tatu_simd_util::hash::chains::{longest_first, write_digits};

use crate::address::TreeId;
use crate::hash::{Hasher, Walk};
use crate::params::MAX_N;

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
    let chains = values.len() / hasher.n();
    let (digits, order) = (&mut [0; MAX_CHAINS][..chains], &mut [0; MAX_CHAINS][..chains]);
    write_digits(digest, digits);
    let mut walks = longest_first(digits, |digit| span(digit).1, order).map(|(slot, digit)| {
        let (first, steps) = span(digit);
        Walk { slot, address: tree.chain(leaf, slot, first), steps }
    });
    hasher.walk(&mut walks, values);
}
