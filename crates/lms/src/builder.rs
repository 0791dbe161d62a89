//! Computing leaves, rows of nodes and one-time signatures, in lanes and on threads.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use tatu_common::guard;
use tatu_common::merkle::{BATCH, Hypertree, TreeHashes, TreeId};
use tatu_simd_util::hash::stream::{AnyFunction, Hashing, Update};
use tatu_simd_util::valgrind::mark_public;

use crate::hash::secret_lanes::{chain_values, one_time_keys};
use crate::hash::{self, Digest, INNER_NODE, LEAF, MESSAGE, ONE_TIME_KEY};
use crate::level::{ID_LEN, MAX_CHAINS, with_digits};
use crate::secret::TreeSecret;
use crate::{Level, Options, ParameterSet, Strategy, ots};

/// The parents that one thread takes from a row.
const PARENTS_PER_JOB: usize = 256;
/// The chains that one thread takes from a leaf. This is a multiple of every number of lanes.
const CHAINS_PER_JOB: usize = 16;

/// What the cache calls enters the guard by itself, so that a cache with no work to do pays for none.
/// The other methods must be called inside the guard.
pub(crate) struct Builder<'a> {
    pub(crate) set: ParameterSet,
    /// The top tree's `I` and `SEED`.
    pub(crate) id: &'a [u8; ID_LEN],
    pub(crate) seed: &'a [u8],
    pub(crate) options: &'a Options,
}

impl TreeHashes for Builder<'_> {
    fn leaves(&self, tree: TreeId, positions: Range<u32>) -> Vec<u8> {
        guard::HASH_TREES.run(|| self.leaves_of(&self.secret(tree), positions))
    }

    fn parents(&self, tree: TreeId, height: u32, first: u32, children: &[u8]) -> Vec<u8> {
        guard::ONE_HASH.run(|| {
            let (TreeSecret { level, id, .. }, n) = (self.secret(tree), self.set.hash_len());
            // Node `r` has the children `2r` and `2r + 1`, and the root is node 1.
            let first = (1 << (level.height() - height - 1)) + first as usize;
            let mut parents = vec![0; children.len() / 2];
            let jobs = parents.chunks_mut(PARENTS_PER_JOB * n).enumerate();
            self.options.executor.for_each(guard::PUBLIC, jobs, |(job, parents)| {
                for (place, parent) in (job * PARENTS_PER_JOB..).zip(parents.chunks_mut(n)) {
                    let (address, pair) =
                        ((&id, (first + place) as u32, INNER_NODE), &children[2 * n * place..]);
                    let digest =
                        hash::digest::<AnyFunction>(level.family, address, [&pair[..2 * n], &[]]);
                    parent.copy_from_slice(&digest[..n]);
                }
            });
            parents
        })
    }
}

impl Hypertree for Builder<'_> {
    fn options(&self) -> &Options {
        self.options
    }

    /// What is signed is the whole public key of the lower tree.
    fn sign_root(&self, id: TreeId, leaf: u32, root: &[u8], one_time: &mut [u8]) {
        guard::HASH_TREES.run(|| {
            let tree = self.secret(id);
            let lower = self.set.levels()[self.set.levels().len() - id.layer as usize];
            let mut message = start_message(&tree, leaf);
            message.update(&tree_key(lower, &tree.lower_id(leaf), root));
            self.sign_once(&tree, leaf, &message.finish_in_place(), one_time);
        });
    }
}

impl Builder<'_> {
    pub(crate) fn secret(&self, tree: TreeId) -> TreeSecret {
        TreeSecret::of(self.set, self.id, self.seed, tree)
    }

    /// These are public, but a lower tree's `I` is derived from a secret.
    pub(crate) fn level_and_id(&self, tree: TreeId) -> (Level, [u8; ID_LEN]) {
        guard::ONE_HASH.run(|| {
            let TreeSecret { level, id, .. } = self.secret(tree);
            (level, id)
        })
    }

    /// Writes all of a tree's signature that comes before its path. `digest` is the message's `Q`.
    pub(crate) fn sign_once(
        &self,
        tree: &TreeSecret,
        leaf: u32,
        digest: &Digest,
        output: &mut [u8],
    ) {
        let (level, n) = (tree.level, tree.level.hash_len());
        let (head, rest) = output.split_at_mut(8 + n);
        let (values, lms_code) = rest.split_at_mut(level.chains() * n);
        head[..4].copy_from_slice(&leaf.to_be_bytes());
        head[4..8].copy_from_slice(&level.ots_code().to_be_bytes());
        head[8..].copy_from_slice(&tree.randomizer(leaf)[..n]);
        lms_code.copy_from_slice(&level.lms_code().to_be_bytes());

        let digits = &mut [0; MAX_CHAINS][..level.chains()];
        with_digits!(level, Digits => Digits::write(&digest[..n], digits));
        let backend = self.options.backend;
        chain_values(backend, tree, (leaf, 0), 0, values);
        ots::Key { backend, level, id: &tree.id, leaf }.walk(digits, ots::Span::FromStart, values);
        // Reveals the one-time signature, which is part of the signature.
        mark_public(values);
    }

    fn leaves_of(&self, tree: &TreeSecret, positions: Range<u32>) -> Vec<u8> {
        let n = self.set.hash_len();
        let mut leaves = vec![0; positions.len() * n];
        if self.options.strategy() == Strategy::Winternitz {
            for (leaf, key) in positions.zip(leaves.chunks_mut(n)) {
                key.copy_from_slice(&self.one_time_key_on_threads(tree, leaf)[..n]);
                keys_to_leaves(tree, leaf, key);
            }
        } else {
            let (backend, batches) = (self.options.backend, leaves.chunks_mut(BATCH as usize * n));
            self.options.executor.for_each(
                guard::HASH_TREES,
                batches.enumerate(),
                |(batch, keys)| {
                    let first = positions.start + batch as u32 * BATCH;
                    one_time_keys(backend, tree, first, keys);
                    keys_to_leaves(tree, first, keys);
                },
            );
        }
        leaves
    }

    fn one_time_key_on_threads(&self, tree: &TreeSecret, leaf: u32) -> Digest {
        let (level, n) = (tree.level, tree.level.hash_len());
        let mut ends = vec![0; level.chains() * n];
        let jobs = ends.chunks_mut(CHAINS_PER_JOB * n).enumerate();
        self.options.executor.for_each(guard::HASH_TREES, jobs, |(job, values)| {
            chain_values(
                self.options.backend,
                tree,
                (leaf, job * CHAINS_PER_JOB),
                level.steps(),
                values,
            );
        });
        hash::digest::<AnyFunction>(level.family, (&tree.id, leaf, ONE_TIME_KEY), [&ends, &[]])
    }
}

/// Replaces the one-time public keys of the leaves from `first` on with their nodes.
fn keys_to_leaves(tree: &TreeSecret, first: u32, keys: &mut [u8]) {
    // Reveals the one-time public keys, which any verifier recomputes.
    mark_public(keys);
    let (level, n) = (tree.level, tree.level.hash_len());
    for (number, key) in ((1 << level.height()) + first..).zip(keys.chunks_mut(n)) {
        let leaf = hash::digest::<AnyFunction>(level.family, (&tree.id, number, LEAF), [key, &[]]);
        key.copy_from_slice(&leaf[..n]);
    }
}

/// The hash of `Q`, ready for the message that `leaf` will sign.
pub(crate) fn start_message(tree: &TreeSecret, leaf: u32) -> AnyFunction {
    let mut message = AnyFunction::named(tree.level.family.function());
    hash::open(&mut message, &tree.id, leaf, MESSAGE);
    message.chain(&tree.randomizer(leaf)[..tree.level.hash_len()])
}

/// One tree's public key.
pub(crate) fn tree_key(level: Level, id: &[u8; ID_LEN], root: &[u8]) -> Vec<u8> {
    [&level.codes()[..], id, root].concat()
}
