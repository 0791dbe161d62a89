//! The addresses that make every hash call of a key different (RFC 8391, section 2.5).

use tatu_common::merkle::TreeId;

/// Eight big-endian words: layer, tree (two), type, three that depend on the type, key-and-mask.
pub(crate) type Address = [u8; 32];

/// The low byte of a chain's step.
pub(crate) const STEP_BYTE: usize = 27;
/// The low byte of the word that tells a call's key (0) from its masks (1 and 2).
pub(crate) const KEY_AND_MASK_BYTE: usize = 31;

/// The addresses in one tree of a key.
pub(crate) trait Addresses: Sized {
    fn chain(self, leaf: u32, chain: usize, step: u8) -> Address {
        self.address([0, leaf, chain as u32, step.into()])
    }

    /// `height` is that of the two children, and `position` that of their parent.
    fn l_tree(self, leaf: u32, height: u32, position: usize) -> Address {
        self.address([1, leaf, height, position as u32])
    }

    /// `height` is that of the two children, and `position` that of their parent.
    fn node(self, height: u32, position: usize) -> Address {
        self.address([2, 0, height, position as u32])
    }

    fn address(self, words: [u32; 4]) -> Address;
}

impl Addresses for TreeId {
    fn address(self, [kind, a, b, c]: [u32; 4]) -> Address {
        let words = [self.layer, (self.number >> 32) as u32, self.number as u32, kind, a, b, c];
        let mut address = [0; 32];
        for i in 0..words.len() {
            address.as_chunks_mut().0[i] = words[i].to_be_bytes();
        }
        address
    }
}
