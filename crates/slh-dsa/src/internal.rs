//! The steps of signing and verifying that follow the hashing of the message (FIPS 205, section 9).

#[cfg(feature = "alloc")]
use alloc::{vec, vec::Vec};

#[cfg(feature = "alloc")]
use tatu_common::merkle::Rows;
use tatu_simd_util::Backend;
use tatu_simd_util::hash::COMPACT;
#[cfg(feature = "alloc")]
use tatu_simd_util::valgrind::mark_public;

use crate::address::{KeyPair, TreeId};
use crate::hash::{Function, Hashes, Output, Serial, Suite};
use crate::params::Shape;
#[cfg(feature = "alloc")]
use crate::signer::Signer;
use crate::{fors, hypertree};

/// The FORS key pair that `digest` chooses, with the bits that follow those of the FORS leaves.
#[inline(always)]
fn chosen_key_pair(shape: &Shape, digest: &Output) -> KeyPair {
    let leaf_bits = shape.tree_height;
    let tree_bits = (shape.d as u32 - 1) * leaf_bits;
    let tree_at = (shape.k * shape.a as usize).div_ceil(8);
    let leaf_at = tree_at + tree_bits.div_ceil(8) as usize;
    let tree = TreeId { layer: 0, number: low_bits(digest, tree_at, tree_bits) };
    KeyPair { tree, leaf: low_bits(digest, leaf_at, leaf_bits) as u32 }
}

/// The low `bits` of the shortest big-endian number at byte `at` that has so many.
#[inline(always)]
fn low_bits(digest: &Output, at: usize, bits: u32) -> u64 {
    // Every set's fields end after the eighth byte.
    let word = digest[..at + bits.div_ceil(8) as usize].last_chunk().unwrap_or(&[0; 8]);
    u64::from_be_bytes(*word) & u64::MAX >> (64 - bits)
}

/// Algorithm 20, `slh_verify_internal`, once the signature's length is checked and the message is
/// hashed. `N`, `LEN` and `K` repeat the shape's numbers, to size the arrays.
///
/// Each set has its own copy, into which all that reads `shape` is inlined. So its numbers are
/// constants, which a small device needs neither a table nor run-time checks for.
#[inline(always)]
pub(crate) fn verify<F: Function, H: Function, const N: usize, const LEN: usize, const K: usize>(
    shape: &Shape,
    backend: Backend,
    public_key: &[u8],
    digest: &Output,
    signature: &[u8],
) -> bool {
    let ([public_seed, root], [_randomizer, values @ ..]) =
        (public_key.as_chunks::<N>().0, signature.as_chunks::<N>().0)
    else {
        return false;
    };
    if COMPACT {
        reaches::<N, LEN, K>(root, &Serial::<F, H, N>::new(public_seed), shape, digest, values)
    } else {
        reaches::<N, LEN, K>(
            root,
            &Suite::<F, H, N>::new(backend, public_seed),
            shape,
            digest,
            values,
        )
    }
}

/// Whether the `values` of a signature lead from `digest` to `root`.
#[inline(always)]
fn reaches<const N: usize, const LEN: usize, const K: usize>(
    root: &[u8; N],
    hashes: &impl Hashes<N>,
    shape: &Shape,
    digest: &Output,
    values: &[[u8; N]],
) -> bool {
    let Some((few_time, layers)) = values.split_at_checked(shape.fors_values()) else {
        return false;
    };
    let key_pair = chosen_key_pair(shape, digest);
    let key = fors::public_key_from_signature::<N, K>(hashes, shape, key_pair, digest, few_time);
    hypertree::root_from_signature::<N, LEN>(hashes, shape, key_pair, key, layers) == *root
}

/// Algorithm 19, `slh_sign_internal`, once the message is hashed.
#[cfg(feature = "alloc")]
pub(crate) fn sign(
    signer: &Signer<'_>,
    top_tree: Option<&Rows>,
    randomizer: &[u8],
    digest: &Output,
) -> Vec<u8> {
    let (shape, n) = (signer.shape, signer.shape.n);
    let mut signature = vec![0; shape.signature_len()];
    signature[..n].copy_from_slice(randomizer);
    let (few_time, layers) = signature[n..].split_at_mut(shape.fors_values() * n);

    let key_pair = chosen_key_pair(shape, digest);
    let leaves = Vec::from_iter((0..shape.k).map(|tree| fors::chosen_leaf(shape, digest, tree)));
    let mut roots = vec![0; shape.k * n];
    let mut hypertree = hypertree::Signing::new(signer, key_pair, top_tree);
    let mut jobs =
        Vec::from_iter(fors::signing_jobs(signer, key_pair, &leaves, few_time, &mut roots));
    jobs.extend(hypertree.jobs());
    signer.run(jobs);
    hypertree.finish(fors::public_key(signer, key_pair, &roots), layers);

    // It is the finished signature, which is what the caller publishes.
    mark_public(&mut signature[..]);
    signature
}
