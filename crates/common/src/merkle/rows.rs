//! Neighbouring rows of nodes.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

/// Some rows of one tree, or of several trees that stand side by side and share one numbering. Each
/// row holds the nodes that the lowest row determines so far.
///
/// ```
/// use tatu_common::merkle::Rows;
///
/// // Each node is one byte here, and a parent is the sum of its children.
/// let sums = |_, _, children: &[u8]| children.chunks(2).map(|pair| pair[0] + pair[1]).collect();
/// let mut rows = Rows::new(1, 0..2, 0);
/// rows.extend(vec![1, 2, 3, 4], sums);
///
/// let mut path = [0; 2];
/// rows.write_path(2, &mut path);
/// assert_eq!((rows.roots(), path), (&[10][..], [4, 3]));
/// ```
#[derive(Clone, Debug)]
pub struct Rows {
    pub(super) node_len: usize,
    /// The heights of all rows but the top one.
    pub(super) heights: Range<u32>,
    /// The position of the leftmost leaf below these rows.
    pub(super) first_leaf: u32,
    pub(super) rows: Vec<Vec<u8>>,
}

impl Rows {
    /// Empty rows for nodes of `node_len` bytes, from the height `heights.start` up to and including
    /// `heights.end`. The leftmost leaf below them has the position `first_leaf`.
    pub fn new(node_len: usize, heights: Range<u32>, first_leaf: u32) -> Self {
        Self { node_len, rows: vec![Vec::new(); heights.len() + 1], heights, first_leaf }
    }

    /// Appends `nodes` to the lowest row, and computes every node above that they complete.
    ///
    /// `parents(height, first, children)` returns the parents of `children`, which are whole pairs of
    /// nodes of that height. The first of those parents has the position `first`.
    pub fn extend(&mut self, nodes: Vec<u8>, parents: impl Fn(u32, u32, &[u8]) -> Vec<u8>) {
        let pair_len = 2 * self.node_len;
        append(&mut self.rows[0], nodes);
        for (row, height) in self.heights.clone().enumerate() {
            let (known, possible) =
                (self.rows[row + 1].len() / self.node_len, self.rows[row].len() / pair_len);
            let children = &self.rows[row][known * pair_len..possible * pair_len];
            let nodes = parents(height, (self.first_leaf >> (height + 1)) + known as u32, children);
            append(&mut self.rows[row + 1], nodes);
        }
    }

    /// The top row.
    pub fn roots(&self) -> &[u8] {
        &self.rows[self.heights.len()]
    }

    /// Writes those nodes of `leaf`'s authentication path that lie in these rows. `path` has a place
    /// for a node of each height from 0 up.
    pub fn write_path(&self, leaf: u32, path: &mut [u8]) {
        let n = self.node_len;
        for (row, height) in self.rows.iter().zip(self.heights.clone()) {
            let sibling = ((leaf - self.first_leaf) as usize >> height) ^ 1;
            path[height as usize * n..][..n].copy_from_slice(&row[sibling * n..][..n]);
        }
    }
}

/// Most rows are filled in one call, and those need no copy.
fn append(row: &mut Vec<u8>, nodes: Vec<u8>) {
    if row.is_empty() {
        *row = nodes;
    } else {
        row.extend(nodes);
    }
}
