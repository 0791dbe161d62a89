//! The upper rows of a Merkle tree, which can be grown a few leaves at a time.

use alloc::vec;
use alloc::vec::Vec;

use crate::address::TreeId;
use crate::builder::{BATCH, Builder};
use crate::{Error, ParameterSet};

/// A tree keeps 2^16 nodes in its lowest row at most: 4 MiB in all with 32-byte nodes, which a
/// fresh process reads and authenticates in a few milliseconds.
const MAX_KEPT_HEIGHT: u32 = 16;

#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) id: TreeId,
    /// Not 0 for a part of a larger tree.
    first_leaf: u32,
    /// The height of `rows[0]`.
    lowest: u32,
    /// Each row holds the nodes that the finished leaves determine. The last is the root's.
    pub(crate) rows: Vec<Vec<u8>>,
    pub(crate) finished_leaves: u32,
}

impl Tree {
    /// A tree with no leaves yet.
    pub(crate) fn new(set: ParameterSet, id: TreeId) -> Self {
        let lowest = set.tree_height().saturating_sub(MAX_KEPT_HEIGHT);
        let rows = vec![Vec::new(); (set.tree_height() - lowest + 1) as usize];
        Self { id, first_leaf: 0, lowest, rows, finished_leaves: 0 }
    }

    /// The rows that this tree does not keep, under the kept node above `leaf`; if there are any.
    pub(crate) fn underside(&self, builder: &Builder<'_>, leaf: u32) -> Option<Self> {
        (self.lowest > 0).then(|| {
            let rows = vec![Vec::new(); self.lowest as usize + 1];
            let first_leaf = leaf >> self.lowest << self.lowest;
            let mut part = Self { id: self.id, first_leaf, lowest: 0, rows, finished_leaves: 0 };
            part.grow(builder, 1 << self.lowest);
            part
        })
    }

    pub(crate) fn lowest(&self) -> u32 {
        self.lowest
    }

    pub(crate) fn total_leaves(&self) -> u32 {
        1 << self.height()
    }

    pub(crate) fn covers(&self, id: TreeId, leaf: u32) -> bool {
        self.id == id && leaf.wrapping_sub(self.first_leaf) < self.finished_leaves
    }

    /// Empty until the tree is finished.
    pub(crate) fn root(&self) -> &[u8] {
        &self.rows[self.rows.len() - 1]
    }

    /// Adds `count` leaves, a multiple of [`BATCH`].
    pub(crate) fn grow(&mut self, builder: &Builder<'_>, count: u32) {
        let (n, first) = (builder.set.hash_len(), self.first_leaf + self.finished_leaves);
        let mut nodes = builder.leaves(self.id, first..first + count);
        for height in 0..self.lowest {
            builder.raise(self.id, height, first as usize >> (height + 1), &mut nodes);
        }
        self.rows[0].extend(nodes);
        for (row, height) in (self.lowest..self.height()).enumerate() {
            let (known, possible) = (self.rows[row + 1].len() / n, self.rows[row].len() / (2 * n));
            let mut nodes = self.rows[row][2 * known * n..2 * possible * n].to_vec();
            let position = (self.first_leaf as usize >> (height + 1)) + known;
            builder.raise(self.id, height, position, &mut nodes);
            self.rows[row + 1].extend(nodes);
        }
        self.finished_leaves += count;
    }

    /// Adds all missing leaves, reporting progress.
    pub(crate) fn finish(&mut self, builder: &Builder<'_>) -> Result<(), Error> {
        let total = self.total_leaves();
        // Threads wait for each other between steps, so each gets many batches in one.
        let step = (32 * BATCH * builder.options.threads() as u32).max(total / 256);
        while self.finished_leaves < total {
            builder.options.report(self.finished_leaves, total)?;
            self.grow(builder, step.min(total - self.finished_leaves));
        }
        builder.options.report(total, total)
    }

    /// Writes the nodes of `leaf`'s authentication path that this tree holds.
    pub(crate) fn write_path(&self, leaf: u32, path: &mut [u8]) {
        let n = self.root().len();
        for (row, height) in self.rows.iter().zip(self.lowest..self.height()) {
            let sibling = ((leaf - self.first_leaf) as usize >> height) ^ 1;
            path[height as usize * n..][..n].copy_from_slice(&row[sibling * n..][..n]);
        }
    }

    fn height(&self) -> u32 {
        self.lowest + self.rows.len() as u32 - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;
    use crate::hash::with_hasher;
    use crate::secret::{Derivation, Secret};

    /// Only trees of height 20 drop rows, and those take too long, so a small one is made to.
    #[test]
    fn dropped_rows_come_back_from_the_underside() {
        let set: ParameterSet = "XMSSMT-SHA2_20/2_192".parse().unwrap();
        let (secret, options) = (&Secret::new(&[1; 48], Derivation::default()), &Options::new());
        with_hasher(options.backend, set.family, &[2; 24], |hasher| {
            let builder = Builder { set, secret, hasher, options };
            let mut whole = Tree::new(set, TreeId { layer: 0, number: 3 });
            whole.rows.truncate(7);
            let mut upper = Tree { lowest: 4, rows: vec![Vec::new(); 3], ..whole.clone() };
            whole.finish(&builder).unwrap();
            upper.grow(&builder, 3 * BATCH);
            upper.finish(&builder).unwrap();
            assert_eq!(upper.root(), whole.root());
            for leaf in [0, 15, 16, 37, 63] {
                let (mut expected, mut path) = ([0; 6 * 24], [0; 6 * 24]);
                whole.write_path(leaf, &mut expected);
                upper.write_path(leaf, &mut path);
                upper.underside(&builder, leaf).unwrap().write_path(leaf, &mut path);
                assert_eq!(path, expected, "leaf {leaf}");
            }
        });
    }
}
