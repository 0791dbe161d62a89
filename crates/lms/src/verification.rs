//! Verification (RFC 8554, algorithms 4b and 6a, and section 6.3). The type codes may be run-time
//! values or those of a type.
//!
//! When they are a type's, a microcontroller links no code for other hashes and widths, and no code
//! that panics.

#![allow(
    missing_debug_implementations,
    unreachable_pub,
    reason = "these are public only for a sealed trait"
)]

use core::mem::ManuallyDrop;

use tatu_simd_util::Backend;
use tatu_simd_util::hash::COMPACT;
use tatu_simd_util::hash::stream::{AnyFunction, Hashing, Update};

use crate::encoding::{AnyCodes, Codes, Reader, TreeKey, TreeSignature};
use crate::hash::{self, Digest, INNER_NODE, LEAF, MESSAGE, ONE_TIME_KEY};
use crate::level::{MAX_CHAINS, MAX_N, with_digits};
use crate::{Error, Level, ots};

/// The type codes that a verifier takes, and the hash function that they need.
pub trait Verifier: Codes {
    type Function: Hashing;
}

impl Verifier for AnyCodes {
    type Function = AnyFunction;
}

/// A verification that waits for the rest of its message. The levels above the lowest have been verified.
pub(crate) struct Pending<'a, V: Verifier> {
    claim: Claim<'a>,
    /// Nothing in it is secret, so it is not wiped.
    message: ManuallyDrop<V::Function>,
    /// The leaves of all levels, with the lowest level's in the low bits, unless they overflow.
    pub(crate) index: Option<u64>,
}

/// That one tree's signature leads to the root in its key. All lengths have been checked.
#[derive(Clone, Copy)]
struct Claim<'a> {
    backend: Backend,
    key: TreeKey<'a>,
    signature: TreeSignature<'a>,
}

impl<'a, V: Verifier> Pending<'a, V> {
    /// The `key` and the `signature` may be in either framing.
    #[inline(always)]
    pub(crate) fn start(
        backend: Backend,
        key: &'a [u8],
        signature: &'a [u8],
    ) -> Result<Self, Error> {
        let (mut key, levels) = TreeKey::of_either_framing::<V>(key)?;
        let mut reader = Reader::new(key.level::<V>(), levels, signature)?;
        let mut index = Some(0u64);
        loop {
            let level = key.level::<V>();
            let (signature, lower) = reader.next::<V>(level)?;
            index = match index {
                Some(upper) if upper >> (64 - level.height()) == 0 => {
                    Some(upper << level.height() | u64::from(signature.leaf))
                }
                _ => None,
            };
            let message = ManuallyDrop::new(V::Function::named(level.family.function()));
            let mut pending = Self { claim: Claim { backend, key, signature }, message, index };
            hash::open(&mut *pending.message, key.id, signature.leaf, MESSAGE);
            pending.update(signature.randomizer);
            let Some((lower_key, bytes)) = lower else { return Ok(pending) };
            pending.update(bytes);
            pending.finish()?;
            key = lower_key;
        }
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, part: &[u8]) {
        self.message.update(part);
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        let digest = self.message.finish_in_place();
        if self.accepts(&digest) { Ok(()) } else { Err(Error::InvalidSignature) }
    }

    /// Whether the signature is that of a message with this digest, `Q`.
    #[inline(always)]
    pub(crate) fn accepts(&self, digest: &Digest) -> bool {
        self.claim.holds::<V>(digest)
    }
}

impl<V: Verifier> Clone for Pending<'_, V> {
    fn clone(&self) -> Self {
        Self { message: self.message.clone(), ..*self }
    }
}

impl Claim<'_> {
    #[inline(never)]
    fn holds<V: Verifier>(&self, digest: &Digest) -> bool {
        let (level, id) = (self.key.level::<V>(), self.key.id);
        let (family, n) = (level.family, level.hash_len());
        let mut digits = [0; MAX_CHAINS];
        let digits = &mut digits[..level.chains()];
        with_digits!(level, Digits => Digits::write(&digest[..n], digits));

        let mut ends = ManuallyDrop::new(V::Function::named(family.function()));
        hash::open(&mut *ends, id, self.signature.leaf, ONE_TIME_KEY);
        if COMPACT {
            self.hash_ends_one_by_one(level, digits, &mut *ends);
        } else {
            self.hash_ends_in_lanes(level, digits, &mut *ends);
        }
        let one_time_key: Digest = ends.finish_in_place();

        // Node `r` has the children `2r` and `2r + 1`, and the root is node 1.
        let mut number = 1 << level.height() | self.signature.leaf;
        let mut node =
            hash::digest::<V::Function>(family, (id, number, LEAF), [&one_time_key[..n], &[]]);
        let mut path = self.signature.path;
        while let Some((sibling, rest)) = path.split_at_checked(n) {
            let pair = if number.is_multiple_of(2) {
                [&node[..n], sibling]
            } else {
                [sibling, &node[..n]]
            };
            (number, path) = (number / 2, rest);
            node = hash::digest::<V::Function>(family, (id, number, INNER_NODE), pair);
        }
        node[..n] == *self.key.root
    }

    /// A microcontroller has no lanes to fill, and holds one value at a time.
    #[inline(always)]
    fn hash_ends_one_by_one<F: Hashing>(&self, level: Level, digits: &[u8], ends: &mut F) {
        let (mut chain, mut values) = (0, self.signature.values);
        while let Some(&digit) = digits.get(chain)
            && let Some((mut value, rest)) = values.split_at_checked(level.hash_len())
        {
            let mut step = digit;
            let mut hashed;
            while step < level.steps() {
                let address = (self.key.id, self.signature.leaf, chain as u16);
                hashed = hash::digest::<F>(level.family, address, [&[step], value]);
                (step, value) = (step + 1, &hashed[..level.hash_len()]);
            }
            ends.update(value);
            (chain, values) = (chain + 1, rest);
        }
    }

    fn hash_ends_in_lanes(&self, level: Level, digits: &[u8], ends: &mut impl Update) {
        let mut values = [0; MAX_CHAINS * MAX_N];
        let values = &mut values[..self.signature.values.len()];
        values.copy_from_slice(self.signature.values);
        let key =
            ots::Key { backend: self.backend, level, id: self.key.id, leaf: self.signature.leaf };
        key.walk(digits, ots::Span::ToEnd, values);
        ends.update(values);
    }
}
