//! The stored form of a cache. Integers are big-endian.
//!
//! ```text
//! cache     = "TATUXMSC" ‖ version (1 byte: 1) ‖ index (8) ‖ layer, from 0 up ‖ tag (32)
//! layer     = tree in use ‖ next tree ‖ signature
//! tree      = finished leaves (4); unless those are 0: number (8) ‖ kept rows, lowest first
//! signature = 0 (1 byte), or 1 ‖ number of the tree below (8) ‖ one-time signature ‖ path
//! ```
//!
//! The tag is a MAC under a key derived from the secret key. A checksum would not be enough: if an
//! attacker put a false subtree into an XMSS^MT cache, the signer would sign that subtree's root, and
//! the result would verify.

use alloc::vec::Vec;

use tatu_common::Arc;
use tatu_simd_util::ct::Mask;
use tatu_simd_util::valgrind::declassify;

use super::{Cache, Layer, Tree, empty_tree};
use crate::address::TreeId;
use crate::{ParameterSet, SigningKey};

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
    let leaves = tree.map_or(0, Tree::finished_leaves);
    bytes.extend(leaves.to_be_bytes());
    if let Some(tree) = tree.filter(|_| leaves > 0) {
        bytes.extend(tree.id.number.to_be_bytes());
        tree.write_rows(bytes);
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
    Some(Layer { tree, next, lower_rows: None, signature })
}

/// The outer `None` is an error; the inner one is an absent tree.
fn read_tree(set: ParameterSet, layer: u32, rest: &mut &[u8]) -> Option<Option<Arc<Tree>>> {
    let leaves = u32::from_be_bytes(take(rest)?);
    if leaves == 0 {
        return Some(None);
    }
    let tree = empty_tree(set, TreeId { layer, number: u64::from_be_bytes(take(rest)?) });
    Some(Some(Arc::new(tree.read_rows(leaves, rest)?)))
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hazmat::import_secret;

    #[test]
    fn an_impossible_tree_is_refused_under_a_right_tag() {
        let set: ParameterSet = "XMSSMT-SHA2_20/4_192".parse().unwrap();
        // An imported key builds no tree, so this test program need not compile the hash kernels.
        let key =
            import_secret(&[&[1, 0], &set.oid().to_be_bytes()[..], &[7; 96]].concat()).unwrap();
        let tree = |leaves: u32| {
            let nodes: u32 = (0..=set.tree_height()).map(|height| leaves >> height).sum();
            let length = if leaves == 0 { 0 } else { 8 + nodes as usize * set.hash_len() };
            [&leaves.to_be_bytes()[..], &vec![0; length]].concat()
        };
        let opens = |in_use, next| {
            // The lowest layer has no signature, and the other three are empty.
            let body = [HEADER, &[0; 8], &tree(in_use), &tree(next), &[0; 1 + 3 * 9]].concat();
            Cache::decode(&key, &[&body[..], &key.cache_tag(&body)].concat()).is_some()
        };
        assert!(opens(32, 0) && opens(32, 16) && opens(32, 32));
        for (in_use, next) in [(64, 0), (16, 0), (32, 255), (32, 48), (32, 17)] {
            assert!(!opens(in_use, next), "trees of {in_use} and {next} leaves");
        }
    }
}
