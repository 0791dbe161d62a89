//! The inner nodes of XMSS and FORS trees.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use tatu_common::merkle::Rows;

use crate::address::{self, Head};
use crate::signer::Signer;

/// Computes the rows above `lowest`, which has the height `heights.start`, up to the height
/// `heights.end`. `key_pair` is the word of that name in the nodes' addresses.
pub(crate) fn grow(
    signer: &Signer<'_>,
    (head, key_pair): (Head, u32),
    heights: Range<u32>,
    first_leaf: u32,
    lowest: Vec<u8>,
) -> Rows {
    let n = signer.shape.n;
    let mut rows = Rows::new(n, heights, first_leaf);
    rows.extend(lowest, |height, first, children| {
        let mut parents = vec![0; children.len() / 2];
        let positions = first..first + (parents.len() / n) as u32;
        let tails = Vec::from_iter(positions.map(|at| address::node(key_pair, height + 1, at)));
        signer.hashes.parents(head, &tails, children, &mut parents);
        parents
    });
    rows
}
