//! A stateful key's tree, which grows a few leaves at a time and keeps only its upper rows.

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};

use super::{Rows, TreeId};
use crate::{Options, TreeBuilding};

/// The leaves that are computed together. This is a multiple of every number of lanes, so each step of
/// their chains fills the lanes exactly.
pub const BATCH: u32 = 16;

/// A scheme's hash functions for the trees of one key.
pub trait TreeHashes {
    /// The leaves at these positions, which are whole [batches](BATCH).
    fn leaves(&self, tree: TreeId, positions: Range<u32>) -> Vec<u8>;

    /// The parents of `children`, which are whole pairs of nodes of this `height`. The first of those
    /// parents has the position `first`.
    fn parents(&self, tree: TreeId, height: u32, first: u32, children: &[u8]) -> Vec<u8>;
}

/// The upper rows of a tree, as far as its leaves have been computed.
#[derive(Clone, Debug)]
pub struct Tree {
    /// Which of a key's trees this is.
    pub id: TreeId,
    rows: Rows,
}

impl Tree {
    /// A tree with no leaves yet. It will keep the rows from the height `kept.start` up to its root,
    /// which has the height `kept.end`.
    pub fn new(id: TreeId, node_len: usize, kept: Range<u32>) -> Self {
        Self { id, rows: Rows::new(node_len, kept, 0) }
    }

    /// The fewest leaves by which the tree can grow: a batch, and all that lie below one kept node.
    pub fn step(&self) -> u32 {
        BATCH.max(1 << self.rows.heights.start)
    }

    /// How many leaves have been computed.
    pub fn finished_leaves(&self) -> u32 {
        ((self.rows.rows[0].len() / self.rows.node_len) as u32) << self.rows.heights.start
    }

    /// The root, which is empty until the tree is finished.
    pub fn root(&self) -> &[u8] {
        self.rows.roots()
    }

    /// Adds `count` leaves, which must be a multiple of [`step`](Self::step).
    pub fn grow(&mut self, hashes: &dyn TreeHashes, count: u32) {
        let (id, first) = (self.id, self.rows.first_leaf + self.finished_leaves());
        let mut nodes = hashes.leaves(id, first..first + count);
        for height in 0..self.rows.heights.start {
            nodes = hashes.parents(id, height, first >> (height + 1), &nodes);
        }
        self.rows.extend(nodes, |height, first, nodes| hashes.parents(id, height, first, nodes));
    }

    /// Adds all missing leaves and reports the progress, unless the options' callback stops it.
    pub fn finish(
        &mut self,
        hashes: &dyn TreeHashes,
        options: &Options<TreeBuilding>,
    ) -> ControlFlow<()> {
        let total = 1 << self.rows.heights.end;
        // Threads wait for each other between rounds, so each gets many batches in one round.
        let round = (32 * BATCH * options.executor.threads() as u32).max(total / 256);
        while self.finished_leaves() < total {
            options.report(self.finished_leaves(), total)?;
            self.grow(
                hashes,
                round.next_multiple_of(self.step()).min(total - self.finished_leaves()),
            );
        }
        options.report(total, total)
    }

    /// Computes the rows that this tree does not keep, below the kept node above `leaf`. There are none
    /// if it keeps its leaves, and otherwise it must drop at least a [batch](BATCH) below each node.
    pub fn lower_rows(&self, hashes: &dyn TreeHashes, leaf: u32) -> Option<Self> {
        let height = self.rows.heights.start;
        (height > 0).then(|| {
            let rows = Rows::new(self.rows.node_len, 0..height, leaf >> height << height);
            let mut subtree = Self { id: self.id, rows };
            subtree.grow(hashes, 1 << height);
            subtree
        })
    }

    /// Whether these rows lie above that leaf of the tree `id`.
    pub fn covers(&self, id: TreeId, leaf: u32) -> bool {
        self.id == id && leaf.wrapping_sub(self.rows.first_leaf) < self.finished_leaves()
    }

    /// Writes the nodes of `leaf`'s authentication path that this tree keeps.
    pub fn write_path(&self, leaf: u32, path: &mut [u8]) {
        self.rows.write_path(leaf, path);
    }

    /// Appends the kept rows to `bytes`, the lowest first.
    pub fn write_rows(&self, bytes: &mut Vec<u8>) {
        self.rows.rows.iter().for_each(|row| bytes.extend_from_slice(row));
    }

    /// Takes what [`write_rows`](Self::write_rows) wrote for so many finished `leaves` from the start of
    /// `bytes`. Gives `None` if they are too short, or if this tree could never have that many.
    pub fn read_rows(mut self, leaves: u32, bytes: &mut &[u8]) -> Option<Self> {
        if leaves > 1 << self.rows.heights.end || !leaves.is_multiple_of(self.step()) {
            return None;
        }
        for (height, row) in (self.rows.heights.start..).zip(&mut self.rows.rows) {
            *row = bytes.split_off(..(leaves as usize >> height) * self.rows.node_len)?.to_vec();
        }
        Some(self)
    }
}
