//! The stored form of a cache. Integers are big-endian.
//!
//! ```text
//! cache     = the scheme's header ‖ index (8) ‖ layer, from 0 up ‖ tag (32)
//! layer     = tree in use ‖ next tree ‖ signature
//! tree      = finished leaves (4); unless those are 0: number (8) ‖ kept rows, lowest first
//! signature = 0 (1 byte), or 1 ‖ number of the tree below (8) ‖ one-time signature ‖ path
//! ```
//!
//! The tag is a MAC under a key derived from the secret key. A checksum would not be enough: if an
//! attacker put a false lower tree into a cache, the signer would sign that tree's root, and the
//! result would verify.

use alloc::vec::Vec;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tatu_simd_util::ct::Mask;
use tatu_simd_util::valgrind::declassify;

use super::{Cache, Layer, Place, Tree};
use crate::{Arc, guard};

/// What ties a stored cache to one key.
#[allow(missing_debug_implementations, reason = "it holds a secret")]
pub struct CacheKey<'a> {
    /// The first bytes of the scheme's caches.
    pub header: &'static [u8],
    /// The key's secret seeds.
    pub secret: &'a [u8],
    /// Names the scheme, and everything else on which the key's trees depend.
    pub label: Vec<u8>,
}

impl CacheKey<'_> {
    /// HMAC-SHA-256 of `bytes`, under the HMAC of the label.
    pub fn tag(&self, bytes: &[u8]) -> [u8; 32] {
        let hmac = |key: &[u8], message: &[u8]| -> [u8; 32] {
            let mac = Hmac::<Sha256>::new_from_slice(key).expect("any length is a key");
            mac.chain_update(message).finalize().into_bytes().into()
        };
        guard::HASH_TREES.run(|| hmac(&hmac(self.secret, &self.label), bytes))
    }
}

impl Cache {
    /// The stored form.
    pub fn encode(&self, key: &CacheKey<'_>) -> Vec<u8> {
        let mut bytes = [key.header, &self.index.to_be_bytes()].concat();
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
        bytes.extend(declassify(key.tag(&bytes)));
        bytes
    }

    /// The cache in `bytes`, if it was encoded under `key`. It has the shapes of `self`.
    pub fn decode(&self, key: &CacheKey<'_>, bytes: &[u8]) -> Option<Self> {
        let (body, tag) = bytes.split_last_chunk::<32>()?;
        let mut rest = body.strip_prefix(key.header)?;
        let difference = key.tag(body).iter().zip(tag).fold(0, |all, (a, b)| all | (a ^ b));
        // Reveals whether the cache is rebuilt, which shows anyway; the right tag stays secret.
        if !Mask::equal(difference.into(), 0).declassify() {
            return None;
        }
        let index = u64::from_be_bytes(take(&mut rest)?);
        let layers = self.layers.iter().map(|layer| read_layer(layer.place, &mut rest));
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

fn read_layer(place: Place, rest: &mut &[u8]) -> Option<Layer> {
    let (tree, next) = (read_tree(place, rest)?, read_tree(place, rest)?);
    if tree.as_ref().is_some_and(|tree| tree.root().is_empty()) {
        return None;
    }
    let mut signature = None;
    if take(rest)? == [1] {
        let number = u64::from_be_bytes(take(rest)?);
        signature = Some((number, rest.split_off(..place.signature_len())?.into()));
    }
    Some(Layer { place, tree, next, lower_rows: None, signature })
}

/// The outer `None` is an error; the inner one is an absent tree.
fn read_tree(place: Place, rest: &mut &[u8]) -> Option<Option<Arc<Tree>>> {
    let leaves = u32::from_be_bytes(take(rest)?);
    if leaves == 0 {
        return Some(None);
    }
    let tree = place.empty_tree(u64::from_be_bytes(take(rest)?));
    Some(Some(Arc::new(tree.read_rows(leaves, rest)?)))
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}
