//! The secret seeds, and everything that is derived from them directly.

use alloc::boxed::Box;

use tatu_common::merkle::TreeId;
use tatu_simd_util::valgrind::declassify;
use zeroize::Zeroizing;

use crate::address::Addresses;
use crate::hash::{Domain, Hasher, Stream};
use crate::params::{Family, MAX_N};

/// How the starts of the chains come from `SK_SEED`. Verifiers cannot tell, but the same seeds give
/// a different key under each rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Derivation {
    /// The rule of SP 800-208.
    #[default]
    Sp800_208 = 0,
    /// The rule of Botan 2, BouncyCastle and xmss-reference before May 2020. It is open to a
    /// multi-target attack, so use it only for keys that exist already.
    Legacy = 1,
}

pub(crate) struct Secret {
    /// `SK_SEED ‖ SK_PRF`, boxed so that moving a key leaves no copy.
    seeds: Zeroizing<Box<[u8]>>,
    pub(crate) derivation: Derivation,
}

impl Secret {
    pub(crate) fn new(seeds: &[u8], derivation: Derivation) -> Self {
        Self { seeds: Zeroizing::new(seeds.into()), derivation }
    }

    pub(crate) fn seeds(&self) -> &[u8] {
        &self.seeds
    }

    /// Sets value `i` to the start of the chain `which(i)`, given as its leaf and its number.
    pub(crate) fn chain_starts(
        &self,
        hasher: &dyn Hasher,
        tree: TreeId,
        which: impl Fn(usize) -> (u32, usize),
        values: &mut [u8],
    ) {
        let sk_seed = &self.seeds[..hasher.n()];
        let address = |i| {
            let (leaf, chain) = which(i);
            tree.chain(leaf, chain, 0)
        };
        match self.derivation {
            Derivation::Sp800_208 => hasher.prf_keygen(sk_seed, &address, values),
            Derivation::Legacy => {
                hasher.prf(&|_| sk_seed, &|i| tree.chain(which(i).0, 0, 0), values);
                let leaf_seeds = Zeroizing::new(values.to_vec());
                let leaf_seed = |i| &leaf_seeds[i * hasher.n()..][..hasher.n()];
                hasher.prf(&leaf_seed, &|i| counter(which(i).1 as u64), values);
            }
        }
    }

    /// The `r` of the signature at `index`, in the first `n` bytes.
    pub(crate) fn randomizer(&self, family: Family, index: u64) -> [u8; MAX_N] {
        let sk_prf = &self.seeds[family.n()..];
        let randomizer =
            <Stream>::new(family, Domain::Prf).chain(sk_prf).chain(&counter(index)).finish();
        // Reveals `r`, which is part of the signature.
        declassify(randomizer)
    }
}

fn counter(value: u64) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes[24..].copy_from_slice(&value.to_be_bytes());
    bytes
}
