//! Hashing a single input of any length.

#![allow(
    missing_debug_implementations,
    unreachable_pub,
    reason = "these are public only for a sealed trait"
)]

use tatu_simd_util::hash::stream::{Function, Sha256, Sha512, Shake128, Shake256, Update};

use super::Domain;
use crate::params::{Family, MAX_N};

/// The hash function of one family, or [`AnyFunction`].
pub trait FamilyFunction: Update + Clone + Send + Sync {
    fn of(family: Family) -> Self;

    /// Ends the stream. The digest is in the first `n` bytes.
    fn digest(&mut self) -> [u8; MAX_N];
}

impl<F: Function> FamilyFunction for F {
    #[inline(always)]
    fn of(_: Family) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn digest(&mut self) -> [u8; MAX_N] {
        self.finish_in_place()
    }
}

/// The function of a family that is chosen at run time.
#[derive(Clone)]
pub enum AnyFunction {
    Sha256(Sha256),
    Sha512(Sha512),
    Shake128(Shake128),
    Shake256(Shake256),
}

impl Update for AnyFunction {
    fn update(&mut self, bytes: &[u8]) {
        match self {
            Self::Sha256(hash) => hash.update(bytes),
            Self::Sha512(hash) => hash.update(bytes),
            Self::Shake128(hash) => hash.update(bytes),
            Self::Shake256(hash) => hash.update(bytes),
        }
    }
}

impl FamilyFunction for AnyFunction {
    fn of(family: Family) -> Self {
        match family {
            Family::Sha256N24 | Family::Sha256N32 => Self::Sha256(Sha256::default()),
            Family::Sha512N64 => Self::Sha512(Sha512::default()),
            Family::Shake128N32 => Self::Shake128(Shake128::default()),
            Family::Shake256N24 | Family::Shake256N32 | Family::Shake256N64 => {
                Self::Shake256(Shake256::default())
            }
        }
    }

    fn digest(&mut self) -> [u8; MAX_N] {
        match self {
            Self::Sha256(hash) => hash.finish_in_place(),
            Self::Sha512(hash) => hash.finish_in_place(),
            Self::Shake128(hash) => hash.finish_in_place(),
            Self::Shake256(hash) => hash.finish_in_place(),
        }
    }
}

/// A family's hash function, after a domain's number.
#[derive(Clone)]
pub(crate) struct Stream<F = AnyFunction>(F);

impl<F: FamilyFunction> Stream<F> {
    #[inline(always)]
    pub(crate) fn new(family: Family, domain: Domain) -> Self {
        let (mut stream, n) = (Self(F::of(family)), family.n());
        stream.update(&domain.encode(n)[..Domain::length(n)]);
        stream
    }

    /// `H_msg`, ready for the message.
    #[inline(always)]
    pub(crate) fn for_message(family: Family, randomizer: &[u8], root: &[u8], index: u64) -> Self {
        let mut stream = Self::new(family, Domain::Message);
        stream.update(randomizer);
        stream.update(root);
        stream.update(&[0; MAX_N - 8][..family.n() - 8]);
        stream.update(&index.to_be_bytes());
        stream
    }

    #[inline(always)]
    pub(crate) fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub(crate) fn chain(mut self, bytes: &[u8]) -> Self {
        self.update(bytes);
        self
    }

    /// Ends the stream. The digest is in the first `n` bytes.
    #[inline(always)]
    pub(crate) fn finish(&mut self) -> [u8; MAX_N] {
        self.0.digest()
    }
}
