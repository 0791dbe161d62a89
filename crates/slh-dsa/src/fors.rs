//! FORS, the few-time signatures that sign the message's digest (FIPS 205, section 8).
//!
//! The leaves of a key pair's `k` trees are numbered in one sequence, so those of tree `i` start at
//! `i << a`.

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec, vec::Vec};

use crate::address::{self, KeyPair, Kind};
use crate::hash::{Hashes, Output, Walk};
use crate::params::Shape;
use crate::xmss::in_order;
#[cfg(feature = "alloc")]
use crate::{
    forest,
    hash::Derivation,
    signer::{Job, Signer},
};

/// The leaf that `digest` chooses in `tree`. Its bits are read as by algorithm 4, `base_2b`.
#[inline(always)]
pub(crate) fn chosen_leaf(shape: &Shape, digest: &Output, tree: usize) -> u32 {
    // The `a` bits, at most 14, lie within the four bytes from their first on.
    let first_bit = tree * shape.a as usize;
    let window = digest.get(first_bit / 8..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; 4]);
    (tree as u32) << shape.a | u32::from_be_bytes(*window) << (first_bit % 8) >> (32 - shape.a)
}

/// Algorithm 17, `fors_pkFromSig`, with a tree in each lane.
#[inline(always)]
pub(crate) fn public_key_from_signature<const N: usize, const K: usize>(
    hashes: &impl Hashes<N>,
    shape: &Shape,
    KeyPair { tree, leaf: key_pair }: KeyPair,
    digest: &Output,
    signature: &[[u8; N]],
) -> [u8; N] {
    // Each tree's part of the signature is a secret, and then a sibling for each height.
    let part =
        |i, at: u32| signature.get(i * (shape.a as usize + 1) + at as usize).unwrap_or(&[0; N]);
    let (mut leaves, mut nodes) = ([0; K], [[0; N]; K]);
    for i in 0..K {
        (leaves[i], nodes[i]) = (chosen_leaf(shape, digest, i), *part(i, 0));
    }

    let head = tree.head(Kind::ForsTree);
    let tails = leaves.iter().map(|&leaf| address::node(key_pair, 0, leaf));
    let walks = tails.enumerate().map(|(slot, address)| Walk { slot, address, steps: 1 });
    hashes.walk(head, walks, &mut nodes);

    let (mut tails, mut pairs) = ([[0; _]; K], [[[0; N]; 2]; K]);
    for below in 0..shape.a {
        for i in 0..K {
            tails[i] = address::node(key_pair, below + 1, leaves[i] >> (below + 1));
            pairs[i] = in_order(leaves[i] >> below, &nodes[i], part(i, below + 1));
        }
        hashes.parents(head, &tails, &pairs, &mut nodes);
    }
    hashes.single(tree.head(Kind::ForsRoots), address::public_key(key_pair), &nodes)
}

/// How many leaves are held at a time, which bounds a job's memory however tall its tree is.
#[cfg(feature = "alloc")]
const LEAVES_PER_BATCH: u32 = 1024;
/// A batch is reduced to this height, where it has 16 nodes and so still fills the widest lanes. No
/// tree is lower.
#[cfg(feature = "alloc")]
const BATCH_HEIGHT: u32 = 6;

/// The jobs of algorithm 16, `fors_sign`, for the chosen `leaves`. They also write the trees' roots.
#[cfg(feature = "alloc")]
pub(crate) fn signing_jobs<'a>(
    signer: &'a Signer<'a>,
    key_pair: KeyPair,
    leaves: &'a [u32],
    signature: &'a mut [u8],
    roots: &'a mut [u8],
) -> impl Iterator<Item = Job<'a>> {
    let Shape { n, a, .. } = *signer.shape;
    let trees = (LEAVES_PER_BATCH >> a).max(1) as usize;
    let parts = signature.chunks_mut(trees * (a as usize + 1) * n).zip(roots.chunks_mut(trees * n));
    leaves.chunks(trees).zip(parts).map(move |(leaves, (signature, roots))| -> Job<'a> {
        Box::new(move || sign_with_trees(signer, key_pair, leaves, signature, roots))
    })
}

/// The public key of the trees' `roots`: the end of algorithm 17.
#[cfg(feature = "alloc")]
pub(crate) fn public_key(signer: &Signer<'_>, key_pair: KeyPair, roots: &[u8]) -> Vec<u8> {
    let (head, mut key) = (key_pair.tree.head(Kind::ForsRoots), vec![0; signer.shape.n]);
    signer.hashes.single(head, address::public_key(key_pair.leaf), roots, &mut key);
    key
}

/// Signs with the neighbouring trees that `leaves` lie in, whose nodes are algorithm 15's, `fors_node`.
#[cfg(feature = "alloc")]
fn sign_with_trees(
    signer: &Signer<'_>,
    key_pair: KeyPair,
    leaves: &[u32],
    signature: &mut [u8],
    roots: &mut [u8],
) {
    let Shape { n, a, .. } = *signer.shape;
    let part_len = (a as usize + 1) * n;
    let address = (key_pair.tree.head(Kind::ForsTree), key_pair.leaf);
    let first = leaves[0] >> a << a;
    let end = first + ((leaves.len() as u32) << a);

    let mut middle_row = Vec::with_capacity(((end - first) >> BATCH_HEIGHT) as usize * n);
    for start in (first..end).step_by(LEAVES_PER_BATCH as usize) {
        let batch = start..end.min(start + LEAVES_PER_BATCH);
        let lowest_row = derive(signer, key_pair, batch.clone(), 1);
        let lower = forest::grow(signer, address, 0..BATCH_HEIGHT, start, lowest_row);
        for (leaf, part) in leaves.iter().zip(signature.chunks_exact_mut(part_len)) {
            if batch.contains(leaf) {
                lower.write_path(*leaf, &mut part[n..]);
            }
        }
        middle_row.extend(lower.roots());
    }

    let upper = forest::grow(signer, address, BATCH_HEIGHT..a, first, middle_row);
    roots.copy_from_slice(upper.roots());
    // The signature shows these secrets, so they need no wiping.
    let secrets = derive(signer, key_pair, leaves.iter().copied(), 0);
    for (i, part) in signature.chunks_exact_mut(part_len).enumerate() {
        part[..n].copy_from_slice(&secrets[i * n..][..n]);
        upper.write_path(leaves[i], &mut part[n..]);
    }
}

/// Algorithm 14, `fors_skGen`, at each of `positions`. With one step, the leaves of those secrets.
#[cfg(feature = "alloc")]
fn derive(
    signer: &Signer<'_>,
    KeyPair { tree, leaf }: KeyPair,
    positions: impl Iterator<Item = u32>,
    steps: u8,
) -> Vec<u8> {
    let tails = Vec::from_iter(positions.map(|position| address::node(leaf, 0, position)));
    let derivation = Derivation {
        secret_seed: signer.secret_seed,
        secret_head: tree.head(Kind::ForsPrf),
        step_head: tree.head(Kind::ForsTree),
        tails: &tails,
        steps,
        trace: None,
    };
    let mut values = vec![0; tails.len() * signer.shape.n];
    signer.hashes.derive(derivation, &mut values);
    values
}
