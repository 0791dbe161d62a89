//! WOTS+, the one-time signatures (FIPS 205, section 5).

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};

use tatu_common::chains::Base16;

use crate::address::{self, KeyPair, Kind};
use crate::hash::{Hashes, Walk};
#[cfg(feature = "alloc")]
use crate::{
    address::TreeId,
    hash::{Derivation, Trace},
    params::Shape,
    signer::Signer,
};

/// Algorithm 8, `wots_pkFromSig`.
pub(crate) fn public_key_from_signature<const N: usize, const LEN: usize>(
    hashes: &impl Hashes<N>,
    KeyPair { tree, leaf }: KeyPair,
    message: &[u8; N],
    signature: &[[u8; N]; LEN],
) -> [u8; N] {
    let (mut digits, mut order, mut values) = ([0; LEN], [0; LEN], *signature);
    Base16::write(message, &mut digits);
    let steps_left = |digit| Base16::END - digit;
    let walks = Base16::longest_first(&digits, steps_left, &mut order).map(|(chain, digit)| Walk {
        slot: chain,
        address: address::chain(leaf, chain, digit),
        steps: steps_left(digit),
    });
    hashes.walk(tree.head(Kind::WotsHash), walks, &mut values);
    hashes.single(tree.head(Kind::WotsPk), address::public_key(leaf), &values)
}

/// A key pair that is to sign, and space for every value of its chains.
///
/// What it signs is the root of the tree below, which is not known while all trees are being built at
/// once. So its chains are recorded as they pass, and [`sign`] picks from them afterwards.
#[cfg(feature = "alloc")]
pub(crate) struct Recording<'a> {
    pub(crate) leaf: u32,
    pub(crate) chains: &'a mut [u8],
}

/// The bytes that a [`Recording`] needs.
#[cfg(feature = "alloc")]
pub(crate) fn recording_len(shape: &Shape) -> usize {
    usize::from(Base16::END + 1) * shape.len() * shape.n
}

/// Algorithm 6, `wots_pkGen`, for as many key pairs from `first` on as `keys` has room for. The chains
/// of all of them share the lanes.
#[cfg(feature = "alloc")]
pub(crate) fn public_keys(
    signer: &Signer<'_>,
    tree: TreeId,
    first: u32,
    recording: Option<Recording<'_>>,
    keys: &mut [u8],
) {
    let (n, len) = (signer.shape.n, signer.shape.len());
    let leaves = first..first + (keys.len() / n) as u32;
    let mut tails = Vec::with_capacity(leaves.len() * len);
    for leaf in leaves.clone() {
        tails.extend((0..len).map(|chain| address::chain(leaf, chain, 0)));
    }
    let trace = recording.map(|Recording { leaf, chains }| {
        let start = (leaf - first) as usize * len;
        Trace { chains: start..start + len, values: chains }
    });
    let derivation = Derivation {
        secret_seed: signer.secret_seed,
        secret_head: tree.head(Kind::WotsPrf),
        step_head: tree.head(Kind::WotsHash),
        tails: &tails,
        steps: Base16::END,
        trace,
    };
    // The ends are the uncompressed public keys, so they need no wiping.
    let mut ends = vec![0; tails.len() * n];
    signer.hashes.derive(derivation, &mut ends);
    let tails = Vec::from_iter(leaves.map(address::public_key));
    signer.hashes.public_keys(tree.head(Kind::WotsPk), &tails, &ends, keys);
}

/// Algorithm 7, `wots_sign`, from the chains of a [`Recording`]. `message` must be public, since its
/// digits choose what is read.
#[cfg(feature = "alloc")]
pub(crate) fn sign(shape: &Shape, chains: &[u8], message: &[u8], signature: &mut [u8]) {
    let (n, len) = (shape.n, shape.len());
    let mut digits = vec![0; len];
    Base16::write(message, &mut digits);
    for (chain, (value, digit)) in signature.chunks_exact_mut(n).zip(digits).enumerate() {
        value.copy_from_slice(&chains[(usize::from(digit) * len + chain) * n..][..n]);
    }
}
