//! Computing leaves, rows of nodes and one-time signatures, in lanes and on threads.

use alloc::vec;
use alloc::vec::Vec;
use core::num::NonZeroUsize;
use core::ops::Range;

use tatu_common::chains::Base16;
use tatu_common::guard;
use tatu_common::merkle::{BATCH, Hypertree, TreeHashes, TreeId};
use tatu_simd_util::valgrind::mark_public;

use crate::address::{Address, Addresses};
use crate::hash::{Hasher, ONE_TREE, Walk};
use crate::leaf::reduce_l_trees;
use crate::secret::Secret;
use crate::wots;
use crate::{Options, ParameterSet, Strategy};

/// The parents that one thread takes from a row of the main tree.
const PARENTS_PER_JOB: usize = 64;

pub(crate) struct Builder<'a> {
    pub(crate) set: ParameterSet,
    pub(crate) secret: &'a Secret,
    pub(crate) hasher: &'a dyn Hasher,
    pub(crate) options: &'a Options,
}

impl TreeHashes for Builder<'_> {
    fn leaves(&self, tree: TreeId, range: Range<u32>) -> Vec<u8> {
        let n = self.set.hash_len();
        let mut leaves = vec![0; range.len() * n];
        if self.options.strategy() == Strategy::Winternitz {
            for (leaf, output) in range.zip(leaves.chunks_exact_mut(n)) {
                self.leaf_on_threads(tree, leaf, output);
            }
        } else {
            self.for_each_piece(&mut leaves, BATCH as usize * n, |batch, output| {
                self.leaf_batch(tree, range.start + batch as u32 * BATCH, output);
            });
        }
        leaves
    }

    fn parents(&self, tree: TreeId, height: u32, first: u32, children: &[u8]) -> Vec<u8> {
        let (address, mut row) =
            (|position| tree.node(height, first as usize + position), children.to_vec());
        self.pair_on_threads(PARENTS_PER_JOB, &address, &mut row);
        row.truncate(row.len() / 2);
        row
    }
}

impl Hypertree for Builder<'_> {
    fn options(&self) -> &Options {
        self.options
    }

    /// XMSS signs a root and a message's digest in the same way.
    fn sign_root(&self, tree: TreeId, leaf: u32, digest: &[u8], signature: &mut [u8]) {
        guard::HASH_TREES.run(|| {
            self.secret.chain_starts(self.hasher, tree, |chain| (leaf, chain), signature);
            wots::sign(self.hasher, tree, leaf, digest, signature);
        });
        // Reveals the one-time signature, which is part of the signature.
        mark_public(signature);
    }
}

impl Builder<'_> {
    /// Calls `work(number, piece)` on consecutive pieces of `bytes`, on threads if they were asked for.
    /// Only [`chain_ends`](Self::chain_ends) handles secrets there, and it has its own guard.
    fn for_each_piece(
        &self,
        bytes: &mut [u8],
        length: usize,
        work: impl Fn(usize, &mut [u8]) + Sync,
    ) {
        let pieces = bytes.chunks_mut(length).enumerate();
        self.options
            .executor
            .for_each(guard::PUBLIC, pieces, |(number, piece)| work(number, piece));
    }

    /// Computes consecutive leaves, from `first`, on this thread.
    fn leaf_batch(&self, tree: TreeId, first: u32, leaves: &mut [u8]) {
        let count = leaves.len() / self.set.hash_len();
        let Some(trees) = NonZeroUsize::new(count) else { return };
        let mut nodes = vec![0; self.set.chains() * leaves.len()];
        self.chain_ends(tree, |i| (first + (i % count) as u32, i / count), &mut nodes);
        reduce_l_trees(&mut nodes, leaves.len(), |height, row| {
            let address = |i, position| tree.l_tree(first + i as u32, height, position);
            self.hasher.pair_up(trees, &address, row);
        });
        leaves.copy_from_slice(&nodes[..leaves.len()]);
    }

    /// Computes one leaf, giving each thread as many chains or pairs as it has lanes.
    fn leaf_on_threads(&self, tree: TreeId, leaf: u32, output: &mut [u8]) {
        let (n, lanes) = (self.set.hash_len(), self.hasher.lanes());
        let mut nodes = vec![0; self.set.chains() * n];
        self.for_each_piece(&mut nodes, lanes * n, |job, ends| {
            self.chain_ends(tree, |i| (leaf, job * lanes + i), ends);
        });
        reduce_l_trees(&mut nodes, n, |height, row| {
            self.pair_on_threads(lanes, &|position| tree.l_tree(leaf, height, position), row);
        });
        output.copy_from_slice(&nodes[..n]);
    }

    /// Sets value `i` to the end of the chain `which(i)`. The ends overwrite the secret starts.
    fn chain_ends(&self, tree: TreeId, which: impl Fn(usize) -> (u32, usize), values: &mut [u8]) {
        let mut walks = (0..values.len() / self.set.hash_len()).map(|slot| {
            let (leaf, chain) = which(slot);
            Walk { slot, address: tree.chain(leaf, chain, 0), steps: Base16::END }
        });
        guard::HASH_TREES.run(|| {
            self.secret.chain_starts(self.hasher, tree, &which, values);
            self.hasher.walk(&mut || walks.next(), values);
        });
        // Reveals the ends: one-time public keys, which any verifier recomputes.
        mark_public(values);
    }

    /// [`pair_up`](crate::hash::PublicHasher::pair_up) for one tree, in jobs of `per_job` parents.
    fn pair_on_threads(
        &self,
        per_job: usize,
        address: &(dyn Fn(usize) -> Address + Sync),
        row: &mut [u8],
    ) {
        let n = self.set.hash_len();
        self.for_each_piece(row, 2 * per_job * n, |job, children| {
            self.hasher.pair_up(
                ONE_TREE,
                &|_, position| address(job * per_job + position),
                children,
            );
        });
        // Each job left its parents where its children began.
        let parents = row.len() / (2 * n);
        for first in (per_job..parents).step_by(per_job) {
            let count = per_job.min(parents - first);
            row.copy_within(2 * first * n..(2 * first + count) * n, first * n);
        }
    }
}
