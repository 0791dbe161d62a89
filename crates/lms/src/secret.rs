//! A tree's secret seed, and everything that is derived from it directly (RFC 8554, appendix A).
//!
//! The standards leave open where a lower tree's seed and a signature's randomizer come from. These
//! are the rules of Botan and hash-sigs. A random `C` would be unsafe here: a lower tree that is built
//! again would get a second, different signature from the same leaf.

use tatu_common::merkle::TreeId;
use tatu_simd_util::hash::stream::AnyFunction;
use tatu_simd_util::valgrind::declassify;

use crate::hash::{self, Digest};
use crate::level::ID_LEN;
use crate::{Level, ParameterSet};

/// This stands in place of a step's number, which never reaches 255.
pub(crate) const DERIVE: u8 = 255;

// These stand in place of a chain's number.
const RANDOMIZER: u16 = 0xfffd;
const LOWER_SEED: u16 = 0xfffe;
const LOWER_ID: u16 = 0xffff;

/// It lives only on the stack, inside the entry guard, which wipes it.
pub(crate) struct TreeSecret {
    pub(crate) level: Level,
    /// `I`, which is public.
    pub(crate) id: [u8; ID_LEN],
    /// `SEED`.
    pub(crate) seed: Digest,
}

impl TreeSecret {
    /// The secret of one tree of a key, from the `I` and `SEED` of its top tree.
    pub(crate) fn of(set: ParameterSet, id: &[u8; ID_LEN], seed: &[u8], tree: TreeId) -> Self {
        let mut secret = Self { level: set.top(), id: *id, seed: [0; _] };
        secret.seed[..seed.len()].copy_from_slice(seed);
        // A tree's number is made of the leaves that lead to it, with the top level's in its high bits.
        let down_to_tree = &set.levels()[..set.levels().len() - tree.layer as usize];
        let mut bits: u32 = down_to_tree.iter().rev().skip(1).map(|level| level.height()).sum();
        for &level in &down_to_tree[1..] {
            let height = secret.level.height();
            bits -= height;
            let leaf = (tree.number >> bits) as u32 % (1 << height);
            secret =
                Self { level, id: secret.lower_id(leaf), seed: secret.derive(leaf, LOWER_SEED) };
        }
        secret
    }

    /// The `I` of the tree below `leaf`.
    pub(crate) fn lower_id(&self, leaf: u32) -> [u8; ID_LEN] {
        // Reveals `I`, which is part of that tree's public key.
        declassify(*self.derive(leaf, LOWER_ID).first_chunk().expect("a digest is longer"))
    }

    /// The `C` of the signature that `leaf` makes.
    pub(crate) fn randomizer(&self, leaf: u32) -> Digest {
        let mut randomizer = self.derive(leaf, RANDOMIZER);
        randomizer[self.level.hash_len()..].fill(0);
        // Reveals `C`, which is part of the signature.
        declassify(randomizer)
    }

    fn derive(&self, leaf: u32, purpose: u16) -> Digest {
        let parts = [&[DERIVE], &self.seed[..self.level.hash_len()]];
        hash::digest::<AnyFunction>(self.level.family, (&self.id, leaf, purpose), parts)
    }
}
