//! WOTS+ with w = 16 (RFC 8391, section 3.1): which part of each chain a message selects.
//!
//! The digits of the message are public, so timing may reveal how many steps are taken along each
//! chain.

use tatu_common::chains::Base16;
use tatu_common::merkle::TreeId;

use crate::address::Addresses;
use crate::hash::{PublicHasher, Walk};
#[cfg(feature = "alloc")]
use crate::{hash::Hasher, params::MAX_N};

/// Moves the values of one leaf's chains from their secret starts to the signature of `digest`.
#[cfg(feature = "alloc")]
pub(crate) fn sign(hasher: &dyn Hasher, tree: TreeId, leaf: u32, digest: &[u8], values: &mut [u8]) {
    const MOST: usize = Base16::chains(MAX_N);
    let chains = values.len() / hasher.n();
    let (digits, order) = (&mut [0; MOST][..chains], &mut [0; MOST][..chains]);
    Base16::write(digest, digits);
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
    let span = |digit| (digit, Base16::END - digit);
    walk(hasher, (tree, leaf, first_chain), digits, span, &mut [0; LEN], values);
}

/// `span` gives the first step and the number of steps for a digit. `order` is work space with an
/// entry for each chain.
#[inline(always)]
fn walk(
    hasher: &(impl PublicHasher + ?Sized),
    (tree, leaf, first_chain): (TreeId, u32, usize),
    digits: &[u8],
    span: impl Fn(u8) -> (u8, u8),
    order: &mut [u16],
    values: &mut [u8],
) {
    let mut chains = Base16::longest_first(digits, |digit| span(digit).1, order);
    let mut walks = || {
        let (slot, digit) = chains.next()?;
        let (first, steps) = span(digit);
        Some(Walk { slot, address: tree.chain(leaf, first_chain + slot, first), steps })
    };
    hasher.walk(&mut walks, values);
}
