//! Verification (RFC 8391, algorithms 13, 14 and 17). The parameter set may be a run-time value or a
//! type.
//!
//! When the set is known at compile time, this module links no code for other hash families, and no
//! code that panics.

#![allow(
    missing_debug_implementations,
    unreachable_pub,
    reason = "these are public only for a sealed trait"
)]

use tatu_common::chains::Base16;
use tatu_common::merkle::TreeId;
use tatu_simd_util::Backend;
use tatu_simd_util::hash::COMPACT;
use tatu_simd_util::hash::stream::{AnyFunction, Hashing, Sha256, Sha512, Shake128, Shake256};

use crate::address::Addresses;
use crate::hash::{ONE_TREE, PublicHasher, Serial, Stream, launch};
use crate::leaf::reduce_l_trees;
use crate::params::{Family, MAX_N};
use crate::{Error, ParameterSet, wots};

/// A verification that waits for the rest of its message.
#[derive(Clone)]
pub(crate) struct Pending<'a, V: Verifier> {
    pub(crate) claim: Claim<'a>,
    pub(crate) message: Stream<V::Function>,
}

/// That the layers of a signature lead to a key's root. All lengths have been checked.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub(crate) set: ParameterSet,
    pub(crate) backend: Backend,
    /// The raw key after its OID.
    pub(crate) root_and_seed: &'a [u8],
    pub(crate) index: u64,
    pub(crate) layers: &'a [u8],
}

impl<'a, V: Verifier> Pending<'a, V> {
    #[inline(always)]
    pub(crate) fn start(
        set: ParameterSet,
        backend: Backend,
        root_and_seed: &'a [u8],
        signature: &'a [u8],
    ) -> Result<Self, Error> {
        let (expected, found) = (set.signature_len(), signature.len());
        if found != expected {
            return Err(Error::SignatureLength { expected, found });
        }
        let mut index = 0;
        for &byte in &signature[..set.index_len()] {
            index = index << 8 | u64::from(byte);
        }
        if index >= set.capacity() {
            return Err(Error::IndexOutOfRange);
        }
        let (n, rest) = (set.hash_len(), &signature[set.index_len()..]);
        let message = Stream::for_message(set.family, &rest[..n], &root_and_seed[..n], index);
        Ok(Self {
            claim: Claim { set, backend, root_and_seed, index, layers: &rest[n..] },
            message,
        })
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        let is_valid = V::accepts(&self.claim, &self.message.finish());
        if is_valid { Ok(()) } else { Err(Error::InvalidSignature) }
    }
}

/// All the code of one family, or of [`AnyFamily`], is reached from here.
pub trait Verifier: Clone {
    type Function: Hashing;

    fn accepts(claim: &Claim<'_>, digest: &[u8; MAX_N]) -> bool;
}

#[derive(Clone)]
pub(crate) struct AnyFamily;

/// How many chains are walked before their ends go into the L-tree. Lanes are fullest with all of a
/// key's chains, and a microcontroller saves stack with few. It is a power of two, so that each group
/// is a subtree.
const GROUP: usize = if COMPACT { 8 } else { 256 };

/// The most values that are held at a time for a key of `chains`: a group, and the earlier ones' roots.
const fn most_values(chains: usize) -> usize {
    if chains < GROUP { chains } else { GROUP + chains / GROUP }
}

macro_rules! holds {
    ($claim:expr, $n:literal, $hasher:expr, $digest:expr) => {
        $claim.holds_for::<$n, { 2 * $n + 3 }, { most_values(2 * $n + 3) }>($hasher, $digest)
    };
}

macro_rules! families {
    ($($Family:ident $Function:ident $n:literal;)+) => {
        $(
            #[derive(Clone)]
            pub struct $Family;

            impl Verifier for $Family {
                type Function = $Function;

                // Never inlined, so that a small set's stack frame is not as large as the largest's.
                #[inline(never)]
                fn accepts(claim: &Claim<'_>, digest: &[u8; MAX_N]) -> bool {
                    let [_root, seed] = claim.root_and_seed.as_chunks().0 else { return false };
                    if COMPACT {
                        let hasher = &Serial::<$Function, $n>::new(seed);
                        return holds!(claim, $n, hasher, digest);
                    }
                    let mut is_valid = false;
                    launch::<$Function, $n>(claim.backend, Family::$Family, seed, &mut |hasher| {
                        is_valid = holds!(claim, $n, hasher as &dyn PublicHasher, digest);
                    });
                    is_valid
                }
            }
        )+

        impl Verifier for AnyFamily {
            type Function = AnyFunction;

            fn accepts(claim: &Claim<'_>, digest: &[u8; MAX_N]) -> bool {
                match claim.set.family {
                    $(Family::$Family => $Family::accepts(claim, digest),)+
                }
            }
        }

        #[cfg(feature = "alloc")]
        impl Claim<'_> {
            /// For a signer, which has a hasher already.
            pub(crate) fn holds(&self, hasher: &dyn PublicHasher, digest: &[u8; MAX_N]) -> bool {
                match self.set.family {
                    $(Family::$Family => holds!(self, $n, hasher, digest),)+
                }
            }
        }
    };
}

families! {
    Sha256N24 Sha256 24;
    Sha256N32 Sha256 32;
    Sha512N64 Sha512 64;
    Shake128N32 Shake128 32;
    Shake256N24 Shake256 24;
    Shake256N32 Shake256 32;
    Shake256N64 Shake256 64;
}

impl Claim<'_> {
    /// `N` is the set's `n`, `LEN` its number of chains, and `VALUES` their [`most_values`].
    #[inline(always)]
    fn holds_for<const N: usize, const LEN: usize, const VALUES: usize>(
        &self,
        hasher: &(impl PublicHasher + ?Sized),
        digest: &[u8; MAX_N],
    ) -> bool {
        let (Some(mut node), Some(root)) =
            (digest.first_chunk::<N>().copied(), self.root_and_seed.first_chunk())
        else {
            return false;
        };
        let height = self.set.tree_height();
        let (mut layer, mut layers) = (0, self.layers.as_chunks::<N>().0);
        while let Some((one_time, rest)) = layers.split_first_chunk::<LEN>()
            && let Some((path, upper_layers)) = rest.split_at_checked(height as usize)
        {
            let (tree, leaf) = TreeId::locate(layer, height, self.index >> (layer * height));
            node = root_from_signature::<N, LEN, VALUES>(hasher, tree, leaf, &node, one_time, path);
            (layer, layers) = (layer + 1, upper_layers);
        }
        node == *root
    }
}

/// Algorithm 13, `XMSS_rootFromSig`.
#[inline(never)]
fn root_from_signature<const N: usize, const LEN: usize, const VALUES: usize>(
    hasher: &(impl PublicHasher + ?Sized),
    tree: TreeId,
    leaf: u32,
    message: &[u8; N],
    one_time: &[[u8; N]; LEN],
    path: &[[u8; N]],
) -> [u8; N] {
    let (mut digits, mut values) = ([0; LEN], [[0; N]; VALUES]);
    Base16::write(message, &mut digits);
    // Reduces the nodes of height `lowest` that lie over the chains from `first` on.
    let reduce = |nodes: &mut [u8], lowest: u32, first: usize| {
        reduce_l_trees(nodes, N, |above, row| {
            let height = lowest + above;
            let address =
                |_, position| tree.l_tree(leaf, height, (first >> (height + 1)) + position);
            hasher.pair_up(ONE_TREE, &address, row);
        });
    };
    let groups = const { LEN.div_ceil(GROUP) };
    for group in 0..groups {
        let first = group * GROUP;
        let count = GROUP.min(LEN - first);
        for i in 0..count {
            if let (Some(value), Some(signed)) =
                (values.get_mut(group + i), one_time.get(first + i))
            {
                *value = *signed;
            }
        }
        // Both are always there. Indexing would link a panic into a bootloader.
        if let Some(digits) = digits.get(first..first + count)
            && let Some(values) = values.get_mut(group..group + count)
        {
            wots::recover::<LEN>(hasher, (tree, leaf, first), digits, values.as_flattened_mut());
            reduce(values.as_flattened_mut(), 0, first);
        }
    }
    reduce(values[..groups].as_flattened_mut(), GROUP.ilog2(), 0);

    // The node so far is value 0, and value 1 is the other half of its pair.
    let (mut height, mut position) = (0, leaf as usize);
    for sibling in path {
        values[1] = values[0];
        values[1 - position % 2] = *sibling;
        position /= 2;
        hasher.pair_up(
            ONE_TREE,
            &|_, _| tree.node(height, position),
            values[..2].as_flattened_mut(),
        );
        height += 1;
    }
    values[0]
}
