//! Merkle trees, computed a row at a time so that the lanes stay full. XMSS and FORS share this.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use crate::address::{self, Head};
use crate::signer::Signer;

/// Some rows of one tree, or of several that stand side by side and share one numbering.
#[derive(Clone)]
pub(crate) struct Forest {
    n: usize,
    /// The heights of the rows below the top one.
    heights: Range<u32>,
    /// The position of the leftmost leaf below the forest, among all of height 0.
    first_leaf: u32,
    rows: Vec<Vec<u8>>,
}

impl Forest {
    /// Computes the rows above `lowest`, which is that of height `heights.start`, up to that of height
    /// `heights.end`. `key_pair` is that word of the nodes' addresses.
    pub(crate) fn grow(
        signer: &Signer<'_>,
        (head, key_pair): (Head, u32),
        heights: Range<u32>,
        first_leaf: u32,
        lowest: Vec<u8>,
    ) -> Self {
        let n = signer.shape.n;
        let mut rows = Vec::with_capacity(heights.len() + 1);
        rows.push(lowest);
        for (below, height) in heights.clone().enumerate() {
            let mut parents = vec![0; rows[below].len() / 2];
            let first = first_leaf >> (height + 1);
            let positions = first..first + (parents.len() / n) as u32;
            let tails = Vec::from_iter(positions.map(|at| address::node(key_pair, height + 1, at)));
            signer.hashes.parents(head, &tails, &rows[below], &mut parents);
            rows.push(parents);
        }
        Self { n, heights, first_leaf, rows }
    }

    /// The highest row.
    pub(crate) fn roots(&self) -> &[u8] {
        &self.rows[self.heights.len()]
    }

    /// Writes the nodes of `leaf`'s authentication path that lie at this forest's heights.
    pub(crate) fn write_path(&self, leaf: u32, path: &mut [u8]) {
        let n = self.n;
        for (row, height) in self.rows.iter().zip(self.heights.clone()) {
            let sibling = ((leaf - self.first_leaf) as usize >> height) ^ 1;
            path[height as usize * n..][..n].copy_from_slice(&row[sibling * n..][..n]);
        }
    }
}
