//! The addresses that make every hash call of a key different (RFC 8391, section 2.5).

use crate::ParameterSet;

/// Eight big-endian words: layer, tree (two), type, three that depend on the type, key-and-mask.
pub(crate) type Address = [u8; 32];

/// The low byte of a chain's step.
pub(crate) const STEP_BYTE: usize = 27;
/// The low byte of the word that tells a call's key (0) from its masks (1 and 2).
pub(crate) const KEY_AND_MASK_BYTE: usize = 31;

/// One tree of a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TreeId {
    pub(crate) layer: u32,
    pub(crate) number: u64,
}

impl TreeId {
    /// The tree, and the leaf in it, that the signature with this index uses in `layer`.
    pub(crate) fn locate(set: ParameterSet, index: u64, layer: u32) -> (Self, u32) {
        let height = set.tree_height();
        let position = index >> (layer * height);
        (Self { layer, number: position >> height }, position as u32 % (1 << height))
    }

    pub(crate) fn chain(self, leaf: u32, chain: usize, step: u8) -> Address {
        self.address([0, leaf, chain as u32, step.into()])
    }

    /// `height` is that of the two children, and `position` that of their parent.
    pub(crate) fn l_tree(self, leaf: u32, height: u32, position: usize) -> Address {
        self.address([1, leaf, height, position as u32])
    }

    /// `height` is that of the two children, and `position` that of their parent.
    pub(crate) fn node(self, height: u32, position: usize) -> Address {
        self.address([2, 0, height, position as u32])
    }

    fn address(self, [kind, a, b, c]: [u32; 4]) -> Address {
        let words = [self.layer, (self.number >> 32) as u32, self.number as u32, kind, a, b, c];
        let mut address = [0; 32];
        for i in 0..words.len() {
            address.as_chunks_mut().0[i] = words[i].to_be_bytes();
        }
        address
    }
}
