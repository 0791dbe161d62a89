//! Merkle trees, computed a row at a time so that the hash lanes stay full.
//!
//! This module decides which nodes to compute and keeps them. The scheme does the hashing. Leaves have
//! height 0, and a node's position counts from the left of its row.

#[cfg(feature = "stateful")]
mod cache;
#[cfg(feature = "alloc")]
mod rows;
#[cfg(feature = "stateful")]
mod tree;

#[cfg(feature = "alloc")]
pub use rows::Rows;
#[cfg(feature = "stateful")]
pub use {
    cache::{Cache, CacheKey, Cancelled, Hypertree, Shape},
    tree::{BATCH, Tree, TreeHashes},
};

/// One tree of a stateful key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeId {
    /// Layer 0 signs messages.
    pub layer: u32,
    /// The trees of a layer count from the left.
    pub number: u64,
}

impl TreeId {
    /// The tree, and the leaf in it, at a `position` among all leaves of a layer with trees of this `height`.
    #[inline(always)]
    pub fn locate(layer: u32, height: u32, position: u64) -> (Self, u32) {
        (Self { layer, number: position >> height }, position as u32 % (1 << height))
    }
}

/// How far a key's stored cache has fallen behind the one in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// There is no new work.
    None,
    /// The new work is cheap to repeat, so it is saved when the signer is dropped.
    Minor,
    /// The new work is saved at once.
    Major,
}
