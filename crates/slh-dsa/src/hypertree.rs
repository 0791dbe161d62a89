//! The hypertree: layers of XMSS trees, each signing a root of the one below (FIPS 205, section 7).

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec, vec::Vec};

#[cfg(feature = "alloc")]
use tatu_common::merkle::Rows;
#[cfg(feature = "alloc")]
use tatu_simd_util::{valgrind::mark_public, wiped::WipedBuffer};

use crate::address::{KeyPair, TreeId};
use crate::hash::Hashes;
use crate::params::Shape;
use crate::xmss;
#[cfg(feature = "alloc")]
use crate::{
    signer::{Job, Signer},
    wots::{self, Recording},
};

/// The key pair that signs the root of `tree`.
#[inline(always)]
fn above(shape: &Shape, TreeId { layer, number }: TreeId) -> KeyPair {
    let tree = TreeId { layer: layer + 1, number: number >> shape.tree_height };
    KeyPair { tree, leaf: (number % (1 << shape.tree_height)) as u32 }
}

/// Algorithm 13, `ht_verify`, up to its last comparison.
#[inline(always)]
pub(crate) fn root_from_signature<const N: usize, const LEN: usize>(
    hashes: &impl Hashes<N>,
    shape: &Shape,
    mut key_pair: KeyPair,
    message: [u8; N],
    mut signature: &[[u8; N]],
) -> [u8; N] {
    let mut node = message;
    while let Some((one_time, rest)) = signature.split_first_chunk::<LEN>()
        && let Some((path, upper_layers)) = rest.split_at_checked(shape.tree_height as usize)
    {
        node = xmss::root_from_signature(hashes, key_pair, &node, one_time, path);
        (key_pair, signature) = (above(shape, key_pair.tree), upper_layers);
    }
    node
}

/// The one tree of the top layer, whose root is `PK.root`.
#[cfg(feature = "alloc")]
pub(crate) fn top_tree(signer: &Signer<'_>) -> Rows {
    let tree = TreeId { layer: signer.shape.d as u8 - 1, number: 0 };
    let mut leaves = vec![0; signer.shape.n << signer.shape.tree_height];
    signer.run(xmss::leaf_jobs(signer, tree, None, &mut leaves).collect());
    xmss::nodes(signer, tree, leaves)
}

/// Algorithm 12, `ht_sign`, in two steps. The message's digest fixes the tree of every layer, so the
/// [`jobs`](Self::jobs) that compute their leaves need not wait for each other. Only the little that
/// is left to [`finish`](Self::finish) goes layer by layer.
#[cfg(feature = "alloc")]
pub(crate) struct Signing<'a> {
    signer: &'a Signer<'a>,
    layers: Vec<Layer<'a>>,
    /// The recorded chains of each layer.
    chains: WipedBuffer<u8>,
}

#[cfg(feature = "alloc")]
struct Layer<'a> {
    key_pair: KeyPair,
    /// The tree, if the key has kept it.
    kept: Option<&'a Rows>,
    /// Of a kept tree only the leaf that signs is computed, for the sake of its chains.
    leaves: Vec<u8>,
}

#[cfg(feature = "alloc")]
impl<'a> Signing<'a> {
    /// `lowest` is the key pair that signs in layer 0.
    pub(crate) fn new(signer: &'a Signer<'a>, lowest: KeyPair, top: Option<&'a Rows>) -> Self {
        let shape = signer.shape;
        let key_pairs = core::iter::successors(Some(lowest), |at| Some(above(shape, at.tree)));
        let layers = (1..=shape.d).zip(key_pairs).map(|(count, key_pair)| {
            let kept = top.filter(|_| count == shape.d);
            let leaves = if kept.is_some() { 1 } else { 1 << shape.tree_height };
            Layer { key_pair, kept, leaves: vec![0; leaves * shape.n] }
        });
        let chains = WipedBuffer::zeroed(shape.d * wots::recording_len(shape));
        Self { signer, layers: layers.collect(), chains }
    }

    pub(crate) fn jobs(&mut self) -> Vec<Job<'_>> {
        let (signer, mut jobs) = (self.signer, Vec::<Job<'_>>::new());
        let recordings = self.chains.chunks_mut(wots::recording_len(signer.shape));
        for (Layer { key_pair, kept, leaves }, chains) in self.layers.iter_mut().zip(recordings) {
            let KeyPair { tree, leaf } = *key_pair;
            let recording = Some(Recording { leaf, chains });
            if kept.is_some() {
                jobs.push(Box::new(move || {
                    wots::public_keys(signer, tree, leaf, recording, leaves)
                }));
            } else {
                jobs.extend(xmss::leaf_jobs(signer, tree, recording, leaves));
            }
        }
        jobs
    }

    /// Signs `message`, once the jobs have run.
    pub(crate) fn finish(mut self, mut message: Vec<u8>, signature: &mut [u8]) {
        let shape = self.signer.shape;
        let recordings = self.chains.chunks_mut(wots::recording_len(shape));
        let signatures = signature.chunks_exact_mut(signature.len() / shape.d);
        for ((layer, chains), signature) in self.layers.into_iter().zip(recordings).zip(signatures)
        {
            let KeyPair { tree, leaf } = layer.key_pair;
            let nodes = match layer.kept {
                Some(kept) => kept,
                None => &xmss::nodes(self.signer, tree, layer.leaves),
            };
            // It is the FORS public key or a tree's root, which every verifier computes too.
            mark_public(&mut message[..]);
            xmss::sign(shape, nodes, Recording { leaf, chains }, &message, signature);
            message.copy_from_slice(nodes.roots());
        }
    }
}
