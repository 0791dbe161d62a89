//! The interface through which verification uses the hash functions.

use tatu_common::chains;

use crate::address::{Head, Tail};

/// A request to move one value along its chain.
pub(crate) type Walk = chains::Walk<Tail>;

/// What verifying needs, on values of `N` bytes.
pub(crate) trait Hashes<const N: usize> {
    /// Applies `F` as the walks ask. A lane that ends one takes the next, so put long walks first.
    fn walk(&self, head: Head, walks: impl Iterator<Item = Walk>, values: &mut [[u8; N]]);

    /// Applies `H` to each pair, in lanes.
    fn parents(&self, head: Head, tails: &[Tail], pairs: &[[[u8; N]; 2]], parents: &mut [[u8; N]]);

    /// One call of `H` or `T_l`, where the next step waits for it and lanes would not help.
    fn single(&self, head: Head, tail: Tail, input: &[[u8; N]]) -> [u8; N];
}
