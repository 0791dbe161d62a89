//! XMSS, one tree of one-time keys (FIPS 205, section 6).

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};

#[cfg(feature = "alloc")]
use tatu_common::merkle::Rows;

use crate::address::{self, KeyPair, Kind};
use crate::hash::Hashes;
use crate::wots;
#[cfg(feature = "alloc")]
use crate::{
    address::TreeId,
    forest,
    params::Shape,
    signer::{Job, Signer},
    wots::Recording,
};

/// Algorithm 11, `xmss_pkFromSig`.
pub(crate) fn root_from_signature<const N: usize, const LEN: usize>(
    hashes: &impl Hashes<N>,
    key_pair: KeyPair,
    message: &[u8; N],
    one_time: &[[u8; N]; LEN],
    path: &[[u8; N]],
) -> [u8; N] {
    let mut node = wots::public_key_from_signature(hashes, key_pair, message, one_time);
    let (mut height, mut position) = (0, key_pair.leaf);
    for sibling in path {
        let pair = in_order(position, &node, sibling);
        (height, position) = (height + 1, position / 2);
        let tail = address::node(0, height, position);
        node = hashes.single(key_pair.tree.head(Kind::Tree), tail, &pair);
    }
    node
}

/// The node at `position` and its sibling, the left one first.
#[inline(always)]
pub(crate) fn in_order<T: Copy>(position: u32, node: &T, sibling: &T) -> [T; 2] {
    if position.is_multiple_of(2) { [*node, *sibling] } else { [*sibling, *node] }
}

/// The jobs that compute `leaves`, which are all those of `tree`.
#[cfg(feature = "alloc")]
pub(crate) fn leaf_jobs<'a>(
    signer: &'a Signer<'a>,
    tree: TreeId,
    mut recording: Option<Recording<'a>>,
    leaves: &'a mut [u8],
) -> impl Iterator<Item = Job<'a>> {
    /// Enough to fill the widest lanes with calls of `T_len`.
    const LEAVES_PER_JOB: usize = 16;

    let batches = leaves.chunks_mut(LEAVES_PER_JOB * signer.shape.n);
    (0..).step_by(LEAVES_PER_JOB).zip(batches).map(move |(first, keys)| -> Job<'a> {
        let recording = recording.take_if(|wanted| wanted.leaf < first + LEAVES_PER_JOB as u32);
        Box::new(move || wots::public_keys(signer, tree, first, recording, keys))
    })
}

/// Algorithm 9, `xmss_node`, for every node above `leaves`.
#[cfg(feature = "alloc")]
pub(crate) fn nodes(signer: &Signer<'_>, tree: TreeId, leaves: Vec<u8>) -> Rows {
    forest::grow(signer, (tree.head(Kind::Tree), 0), 0..signer.shape.tree_height, 0, leaves)
}

/// Algorithm 10, `xmss_sign`, from a finished tree and the recorded chains of its leaf.
#[cfg(feature = "alloc")]
pub(crate) fn sign(
    shape: &Shape,
    nodes: &Rows,
    recording: Recording<'_>,
    message: &[u8],
    signature: &mut [u8],
) {
    let (one_time, path) = signature.split_at_mut(shape.len() * shape.n);
    wots::sign(shape, recording.chains, message, one_time);
    nodes.write_path(recording.leaf, path);
}
