//! WOTS+ with w = 16 (RFC 8391, section 3.1): which part of each chain a message selects.
//!
//! The digits are public, so the lengths of the walks may show in timing.

pub(crate) use tatu_simd_util::hash::chains::CHAIN_END;
use tatu_simd_util::hash::chains::longest_first;
pub(crate) use tatu_simd_util::hash::chains::write_digits;

use crate::address::TreeId;
use crate::hash::{PublicHasher, Walk};
#[cfg(feature = "alloc")]
use crate::{hash::Hasher, params::MAX_N};

/// Moves the values of one leaf's chains from their secret starts to the signature of `digest`.
#[cfg(feature = "alloc")]
pub(crate) fn sign(hasher: &dyn Hasher, tree: TreeId, leaf: u32, digest: &[u8], values: &mut [u8]) {
    let mut room = [[0; 2 * MAX_N + 3]; 2];
    let [digits, order] = room.each_mut().map(|room| &mut room[..values.len() / hasher.n()]);
    write_digits(digest, digits);
    walk(hasher, (tree, leaf, 0), digits, |digit| (0, digit), order, values);
}

/// Moves values of a signature to the public ends of their chains: those from `first_chain` on, which
/// have these `digits`. A key has `LEN` chains.
#[inline(always)]
pub(crate) fn recover<const LEN: usize>(
    hasher: &(impl PublicHasher + ?Sized),
    (tree, leaf, first_chain): (TreeId, u32, usize),
    digits: &[u8],
    values: &mut [u8],
) {
    let span = |digit| (digit, CHAIN_END - digit);
    walk(hasher, (tree, leaf, first_chain), digits, span, &mut [0; LEN], values);
}

/// `span` gives the first step and the number of steps for a digit. `order` has room for a byte for
/// each chain.
#[inline(always)]
fn walk(
    hasher: &(impl PublicHasher + ?Sized),
    (tree, leaf, first_chain): (TreeId, u32, usize),
    digits: &[u8],
    span: impl Fn(u8) -> (u8, u8),
    order: &mut [u8],
    values: &mut [u8],
) {
    let mut chains = longest_first(digits, |digit| span(digit).1, order);
    let mut walks = || {
        let (slot, digit) = chains.next()?;
        let (first, steps) = span(digit);
        Some(Walk { slot, address: tree.chain(leaf, first_chain + slot, first), steps })
    };
    hasher.walk(&mut walks, values);
}
