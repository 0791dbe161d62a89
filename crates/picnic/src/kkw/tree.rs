//! The two trees over the repetitions: one of seeds, and a Merkle tree of their views.
//!
//! Node 0 is the root, and node `v` has the children `2v + 1` and `2v + 2`. The leaves fill the
//! deepest level from its start, and a node *exists* if it is a leaf or lies above one. Given a list
//! of leaves, the *paths* are those leaves and their ancestors. The *cover* is the nodes that are not
//! on the paths, but whose parents are.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use tatu_simd_util::wiped::WipedBuffer;

use crate::hash::Part::{Each, Number, Same};
use crate::hash::{Shake, prefix};
use crate::lanes::{LANES, Strings, number, numbers};
use crate::params::MAX_DIGEST_LEN;

/// The shape of a tree.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    pub(super) leaves: usize,
}

impl Tree {
    pub(super) fn leaf(self, index: usize) -> usize {
        self.leaves.next_power_of_two() - 1 + index
    }

    fn depth(self) -> u32 {
        self.leaves.next_power_of_two().ilog2()
    }

    /// The nodes that exist at a level. The root's is 0.
    fn level(self, level: u32) -> Range<usize> {
        let first = (1 << level) - 1;
        first..first + self.leaves.div_ceil(1 << (self.depth() - level))
    }

    fn exists(self, node: usize) -> bool {
        self.level((node + 1).ilog2()).contains(&node)
    }

    /// Whether the node's only child is the last leaf. Both trees treat such a node apart.
    fn is_above_lone_leaf(self, node: usize) -> bool {
        2 * node + 1 == self.leaf(self.leaves - 1)
    }

    /// For each node, whether it is on the paths of `leaves`.
    fn paths(self, leaves: &[usize]) -> Vec<bool> {
        let mut is_on_path = vec![false; 2 * self.leaves.next_power_of_two()];
        for &index in leaves {
            (0..=self.depth()).for_each(|up| is_on_path[ancestor(self.leaf(index), up)] = true);
        }
        is_on_path
    }

    /// The cover, deepest level first, and within a level in the order of `leaves`.
    fn cover(self, leaves: &[usize]) -> Vec<usize> {
        let (mut is_settled, mut cover) = (self.paths(leaves), Vec::new());
        for up in 0..self.depth() {
            for &index in leaves {
                let sibling = sibling(ancestor(self.leaf(index), up));
                if self.exists(sibling) && !core::mem::replace(&mut is_settled[sibling], true) {
                    cover.push(sibling);
                }
            }
        }
        cover
    }

    /// The nodes whose seeds give all leaves but `hidden`, in a signature's order.
    pub(super) fn seed_opening(self, hidden: &[usize]) -> Vec<usize> {
        let lower = |node| if self.is_above_lone_leaf(node) { 2 * node + 1 } else { node };
        self.cover(hidden).into_iter().map(lower).collect()
    }

    /// The nodes whose digests give the root together with the leaves `known`, from left to right.
    pub(super) fn merkle_opening(self, known: &[usize]) -> Vec<usize> {
        let mut cover = self.cover(known);
        cover.sort_unstable_by_key(|&node| (node + 1) << (self.depth() - (node + 1).ilog2()));
        cover
    }
}

/// The node `up` levels above `node`.
pub(super) fn ancestor(node: usize, up: u32) -> usize {
    ((node + 1) >> up) - 1
}

pub(super) fn sibling(node: usize) -> usize {
    ((node + 1) ^ 1) - 1
}

/// A seed or digest for each node. Those that are unknown or do not exist are zero.
pub(super) struct Nodes {
    tree: Tree,
    len: usize,
    bytes: WipedBuffer<u8>,
}

impl Nodes {
    pub(super) fn new(tree: Tree, len: usize) -> Self {
        let nodes = tree.leaf(tree.leaves.next_multiple_of(2));
        Self { tree, len, bytes: WipedBuffer::zeroed(nodes * len) }
    }

    pub(super) fn node(&self, node: usize) -> &[u8] {
        &self.bytes[node * self.len..][..self.len]
    }

    pub(super) fn node_mut(&mut self, node: usize) -> &mut [u8] {
        &mut self.bytes[node * self.len..][..self.len]
    }

    pub(super) fn leaf(&self, index: usize) -> &[u8] {
        self.node(self.tree.leaf(index))
    }

    pub(super) fn leaves_mut(&mut self) -> impl Iterator<Item = &mut [u8]> {
        self.bytes.chunks_exact_mut(self.len).skip(self.tree.leaf(0)).take(self.tree.leaves)
    }

    /// Sets `nodes` to the strings that lie end to end in `bytes`.
    pub(super) fn set(&mut self, nodes: &[usize], bytes: &[u8]) {
        debug_assert_eq!(bytes.len(), nodes.len() * self.len);
        for (&node, value) in nodes.iter().zip(bytes.chunks_exact(self.len)) {
            self.node_mut(node).copy_from_slice(value);
        }
    }

    /// Derives all seeds below the nodes `given`.
    pub(super) fn expand_seeds(&mut self, shake: Shake, salt: &[u8], given: &[usize]) {
        let mut is_known = vec![false; self.bytes.len() / self.len];
        given.iter().for_each(|&node| is_known[node] = true);
        let [mut parents, mut children] = [[[0; LANES]; MAX_DIGEST_LEN / 8]; 2];
        let (mut parents, children) =
            (Strings::within(&mut parents, self.len), Strings::within(&mut children, 2 * self.len));
        for level in 0..self.tree.depth() {
            let known = Vec::from_iter(self.tree.level(level).filter(|&node| is_known[node]));
            for nodes in known.chunks(LANES) {
                nodes
                    .iter()
                    .enumerate()
                    .for_each(|(lane, &node)| parents.write(lane, self.node(node)));
                let (tag, labels) = (number(0), numbers(nodes.iter().copied()));
                let input = [
                    Same(prefix::SEED_TREE),
                    Each(&parents),
                    Same(salt),
                    Same(&tag),
                    Number(&labels),
                ];
                shake.in_lanes(nodes.len(), &input, &mut [children.rows]);
                for (lane, &node) in nodes.iter().enumerate() {
                    children.read(lane, self.children_mut(node));
                    is_known[2 * node + 1..][..2].fill(true);
                }
            }
        }
    }

    /// Hashes the paths from the leaves `known` to the root. Their cover must have been set.
    pub(super) fn hash_paths(&mut self, shake: Shake, salt: &[u8], known: &[usize]) {
        let (tree, is_on_path) = (self.tree, self.tree.paths(known));
        let (mut children, mut parents) =
            ([[0; LANES]; 2 * MAX_DIGEST_LEN / 8], [[0; LANES]; MAX_DIGEST_LEN / 8]);
        let parents = Strings::within(&mut parents, self.len);
        for level in (0..tree.depth()).rev() {
            let on_paths = tree.level(level).filter(|&node| is_on_path[node]);
            let (lone, paired): (Vec<_>, Vec<_>) =
                on_paths.partition(|&node| tree.is_above_lone_leaf(node));
            // A missing leaf is left out of its parent's hash. A missing node higher up is zeros.
            for (nodes, children_len) in [(paired, 2 * self.len), (lone, self.len)] {
                let mut children = Strings::within(&mut children, children_len);
                for nodes in nodes.chunks(LANES) {
                    for (lane, &node) in nodes.iter().enumerate() {
                        children.write(lane, &self.children_mut(node)[..children_len]);
                    }
                    let labels = numbers(nodes.iter().copied());
                    let input =
                        [Same(prefix::MERKLE_TREE), Each(&children), Same(salt), Number(&labels)];
                    shake.in_lanes(nodes.len(), &input, &mut [parents.rows]);
                    nodes
                        .iter()
                        .enumerate()
                        .for_each(|(lane, &node)| parents.read(lane, self.node_mut(node)));
                }
            }
        }
    }

    fn children_mut(&mut self, node: usize) -> &mut [u8] {
        &mut self.bytes[(2 * node + 1) * self.len..][..2 * self.len]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves_below(tree: Tree, node: usize) -> impl Iterator<Item = usize> {
        let up = tree.depth() - (node + 1).ilog2();
        (0..tree.leaves).filter(move |&index| ancestor(tree.leaf(index), up) == node)
    }

    /// The lists reach near the last leaf, where nodes lack children.
    #[test]
    fn an_opening_covers_each_other_leaf_once() {
        for tree in [250, 419, 601].map(|leaves| Tree { leaves }) {
            for listed in (1..40).map(|back| [200, 3, tree.leaves - back, 2]) {
                let others =
                    Vec::from_iter((0..tree.leaves).filter(|index| !listed.contains(index)));
                let below = |nodes: Vec<_>| {
                    Vec::from_iter(nodes.iter().flat_map(|&node| leaves_below(tree, node)))
                };
                assert_eq!(below(tree.merkle_opening(&listed)), others);
                let mut seeded = below(tree.seed_opening(&listed));
                seeded.sort_unstable();
                assert_eq!(seeded, others);
            }
        }
    }

    #[test]
    fn a_lone_leaf_stands_for_its_parent_among_seeds_only() {
        let tree = Tree { leaves: 419 };
        assert_eq!(tree.seed_opening(&[417])[..2], [927, 929]);
        assert_eq!(tree.merkle_opening(&[417]).last(), Some(&464));
    }
}
