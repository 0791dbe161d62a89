//! The hash calls of RFC 8554. Every input opens with an [`Address`], which makes it unlike any other.
//!
//! Nearly all of the work is in the chains, and the two modules have the kernels for those. This file
//! computes the other hashes, one at a time.

pub(crate) mod lanes;
#[cfg(feature = "alloc")]
pub(crate) mod secret_lanes;

use core::mem::ManuallyDrop;

use tatu_simd_util::hash::stream::Hashing;

use crate::level::{Family, ID_LEN, MAX_N};

/// A hash value, in the first `n` bytes.
pub(crate) type Digest = [u8; MAX_N];

/// `I`, then a leaf's `q` or a node's `r`, and then a chain's number or one of the tags below.
pub(crate) type Address = [u8; ID_LEN + 6];

/// `D_PBLC`, for the hash of a one-time key's chain ends.
pub(crate) const ONE_TIME_KEY: u16 = 0x8080;
/// `D_MESG`.
pub(crate) const MESSAGE: u16 = 0x8181;
/// `D_LEAF`.
pub(crate) const LEAF: u16 = 0x8282;
/// `D_INTR`.
pub(crate) const INNER_NODE: u16 = 0x8383;

#[inline(always)]
pub(crate) fn address(id: &[u8; ID_LEN], number: u32, tag: u16) -> Address {
    let mut address = [0; _];
    if let Some(start) = address.first_chunk_mut() {
        *start = *id;
    }
    [address[16], address[17], address[18], address[19]] = number.to_be_bytes();
    [address[20], address[21]] = tag.to_be_bytes();
    address
}

/// Gives `stream`, which is new, its address.
#[inline(never)]
pub(crate) fn open(stream: &mut impl Hashing, id: &[u8; ID_LEN], number: u32, tag: u16) {
    stream.update(&address(id, number, tag));
}

/// The hash of an address and two more parts.
///
/// The stream is not wiped. A verifier has no secret, and a signer's entry guard wipes the stack.
#[inline(never)]
pub(crate) fn digest<F: Hashing>(
    family: Family,
    (id, number, tag): (&[u8; ID_LEN], u32, u16),
    [first, second]: [&[u8]; 2],
) -> Digest {
    let mut stream = ManuallyDrop::new(F::named(family.function()));
    open(&mut *stream, id, number, tag);
    stream.update(first);
    stream.update(second);
    stream.finish_in_place()
}
