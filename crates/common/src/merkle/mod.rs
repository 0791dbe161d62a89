//! Merkle trees, computed a row at a time so that the hash lanes stay full.
//!
//! This module decides which nodes to compute and keeps them. The scheme does the hashing. Leaves have
//! height 0, and a node's position counts from the left of its row.

mod rows;
#[cfg(feature = "stateful")]
mod tree;

pub use rows::Rows;
#[cfg(feature = "stateful")]
pub use tree::{BATCH, Tree, TreeHashes};
