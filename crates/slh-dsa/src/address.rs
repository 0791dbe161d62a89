//! The addresses that make every hash call of a key different (FIPS 205, sections 4.2 and 11.2).
//!
//! An address is kept in two parts: a [`Head`], which all hash calls in a batch share, and a
//! [`Tail`], of which each lane has its own.

/// What a call hashes: the standard's `type`.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    WotsHash = 0,
    WotsPk = 1,
    Tree = 2,
    ForsTree = 3,
    ForsRoots = 4,
    #[cfg(feature = "alloc")]
    WotsPrf = 5,
    #[cfg(feature = "alloc")]
    ForsPrf = 6,
}

/// One XMSS tree of the hypertree.
#[derive(Clone, Copy)]
pub(crate) struct TreeId {
    pub(crate) layer: u8,
    pub(crate) number: u64,
}

impl TreeId {
    pub(crate) fn head(self, kind: Kind) -> Head {
        Head { tree: self, kind }
    }
}

/// The WOTS+ key pair at one leaf. In layer 0 it also names the FORS key pair that it signs.
#[derive(Clone, Copy)]
pub(crate) struct KeyPair {
    pub(crate) tree: TreeId,
    pub(crate) leaf: u32,
}

/// Layer, tree and type.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    tree: TreeId,
    kind: Kind,
}

impl Head {
    /// As SHAKE takes it: 4, 12 and 4 bytes.
    #[inline(always)]
    pub(crate) fn full(self) -> [u8; 20] {
        let mut bytes = [0; 20];
        bytes[3] = self.tree.layer;
        bytes[8..16].copy_from_slice(&self.tree.number.to_be_bytes());
        bytes[19] = self.kind as u8;
        bytes
    }

    /// As SHA-2 takes it: 1, 8 and 1 bytes.
    #[inline(always)]
    pub(crate) fn compressed(self) -> [u8; 10] {
        let [a, b, c, d, e, f, g, h] = self.tree.number.to_be_bytes();
        [self.tree.layer, a, b, c, d, e, f, g, h, self.kind as u8]
    }
}

/// The three big-endian words after the type.
pub(crate) type Tail = [u8; TAIL_LEN];
pub(crate) const TAIL_LEN: usize = 12;

/// The low byte of a chain's step.
pub(crate) const STEP_BYTE: usize = TAIL_LEN - 1;

/// Adding this to the tail of a chain's step gives that of the next.
pub(crate) const NEXT_STEP: Tail = chain(0, 0, 1);

/// The tail of one step of a chain, and with step 0 that of the chain's secret.
#[inline(always)]
pub(crate) const fn chain(leaf: u32, chain: usize, step: u8) -> Tail {
    node(leaf, chain as u32, step as u32)
}

/// The tail for compressing the parts of a WOTS+ or FORS public key.
#[inline(always)]
pub(crate) const fn public_key(leaf: u32) -> Tail {
    node(leaf, 0, 0)
}

/// The tail of the node being made. `leaf` names a FORS key pair, and is 0 in an XMSS tree.
#[inline(always)]
pub(crate) const fn node(leaf: u32, height: u32, position: u32) -> Tail {
    let [[a, b, c, d], [e, f, g, h], [i, j, k, l]] =
        [leaf.to_be_bytes(), height.to_be_bytes(), position.to_be_bytes()];
    [a, b, c, d, e, f, g, h, i, j, k, l]
}
