//! The stored form of a cache. Integers are big-endian.
//!
//! ```text
//! cache     = "TATUXMSC" ‖ version (1 byte: 1) ‖ index (8) ‖ layer, from 0 up ‖ tag (32)
//! layer     = tree in use ‖ next tree ‖ signature
//! tree      = finished leaves (4); unless those are 0: number (8) ‖ kept rows, lowest first
//! signature = 0 (1 byte), or 1 ‖ number of the tree below (8) ‖ one-time signature ‖ path
//! ```
//!
//! The tag is a MAC under a key derived from the secret. A checksum would not do: a false subtree
//! of XMSS^MT would have its root signed, and the result would verify.

use alloc::vec::Vec;

use tatu_simd_util::ct::Mask;
use tatu_simd_util::valgrind::declassify;

use super::{Cache, Layer};
use crate::address::TreeId;
use crate::builder::BATCH;
use crate::tree::Tree;
use crate::{Arc, ParameterSet, SigningKey};

const HEADER: &[u8] = b"TATUXMSC\x01";

impl Cache {
    pub(crate) fn encode(&self, key: &SigningKey) -> Vec<u8> {
        let mut bytes = [HEADER, &self.index.to_be_bytes()].concat();
        for layer in &self.layers {
            write_tree(layer.tree.as_deref(), &mut bytes);
            write_tree(layer.next.as_deref(), &mut bytes);
            bytes.push(layer.signature.is_some().into());
            if let Some((number, signature)) = &layer.signature {
                bytes.extend(number.to_be_bytes());
                bytes.extend_from_slice(signature);
            }
        }
        // Reveals the tag, which is stored in the open.
        bytes.extend(declassify(key.cache_tag(&bytes)));
        bytes
    }

    /// The cache in `bytes`, if `key` encoded it.
    pub(crate) fn decode(key: &SigningKey, bytes: &[u8]) -> Option<Self> {
        let (body, tag) = bytes.split_last_chunk::<32>()?;
        let mut rest = body.strip_prefix(HEADER)?;
        let difference = key.cache_tag(body).iter().zip(tag).fold(0, |all, (a, b)| all | (a ^ b));
        // Reveals whether the cache is rebuilt, which shows anyway; the right tag stays secret.
        if !Mask::equal(difference.into(), 0).declassify() {
            return None;
        }
        let set = key.verifying_key().parameter_set();
        let index = u64::from_be_bytes(take(&mut rest)?);
        let layers = (0..set.layers()).map(|layer| read_layer(set, layer, &mut rest));
        Some(Self { index, layers: layers.collect::<Option<_>>()? })
    }
}

fn write_tree(tree: Option<&Tree>, bytes: &mut Vec<u8>) {
    let leaves = tree.map_or(0, |tree| tree.finished_leaves);
    bytes.extend(leaves.to_be_bytes());
    if let Some(tree) = tree.filter(|_| leaves > 0) {
        bytes.extend(tree.id.number.to_be_bytes());
        tree.rows.iter().for_each(|row| bytes.extend_from_slice(row));
    }
}

fn read_layer(set: ParameterSet, layer: u32, rest: &mut &[u8]) -> Option<Layer> {
    let (tree, next) = (read_tree(set, layer, rest)?, read_tree(set, layer, rest)?);
    if tree.as_ref().is_some_and(|tree| tree.root().is_empty()) {
        return None;
    }
    let mut signature = None;
    if take(rest)? == [1] {
        let number = u64::from_be_bytes(take(rest)?);
        signature = Some((number, rest.split_off(..set.layer_len())?.into()));
    }
    Some(Layer { tree, next, underside: None, signature })
}

/// The outer `None` is an error; the inner one is an absent tree.
fn read_tree(set: ParameterSet, layer: u32, rest: &mut &[u8]) -> Option<Option<Arc<Tree>>> {
    let leaves = u32::from_be_bytes(take(rest)?);
    if leaves == 0 {
        return Some(None);
    }
    let mut tree = Tree::new(set, TreeId { layer, number: u64::from_be_bytes(take(rest)?) });
    if leaves > tree.total_leaves() || !leaves.is_multiple_of(BATCH) {
        return None;
    }
    for (height, row) in (tree.lowest()..).zip(&mut tree.rows) {
        *row = rest.split_off(..(leaves as usize >> height) * set.hash_len())?.to_vec();
    }
    tree.finished_leaves = leaves;
    Some(Some(Arc::new(tree)))
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;
    use crate::hazmat::{Derivation, key_from_seeds};

    #[test]
    fn an_impossible_tree_is_refused_under_a_right_tag() {
        let set: ParameterSet = "XMSSMT-SHA2_20/4_192".parse().unwrap();
        let key = key_from_seeds(set, &[7; 72], Derivation::default(), &Options::new()).unwrap();
        let tree = |leaves: u32| {
            let mut tree = Tree::new(set, TreeId { layer: 0, number: 0 });
            for (height, row) in tree.rows.iter_mut().enumerate() {
                row.resize((leaves as usize >> height) * set.hash_len(), 0);
            }
            tree.finished_leaves = leaves;
            Some(Arc::new(tree))
        };
        let opens = |in_use, next| {
            let mut cache = Cache::empty(set);
            (cache.layers[0].tree, cache.layers[0].next) = (tree(in_use), tree(next));
            Cache::decode(&key, &cache.encode(&key)).is_some()
        };
        assert!(opens(32, 0) && opens(32, 16) && opens(32, 32));
        for (in_use, next) in [(64, 0), (16, 0), (32, 255), (32, 48), (32, 17)] {
            assert!(!opens(in_use, next), "trees of {in_use} and {next} leaves");
        }
    }
}
