//! Hashing a single input of any length.

use tatu_simd_util::hash::stream::{AnyFunction, Hashing, Name};

use super::Domain;
use crate::params::{Family, MAX_N};

/// A family's hash function, after a domain's number.
#[derive(Clone)]
pub(crate) struct Stream<F = AnyFunction>(F);

impl<F: Hashing> Stream<F> {
    #[inline(always)]
    pub(crate) fn new(family: Family, domain: Domain) -> Self {
        let name = match family {
            Family::Sha256N24 | Family::Sha256N32 => Name::Sha256,
            Family::Sha512N64 => Name::Sha512,
            Family::Shake128N32 => Name::Shake128,
            Family::Shake256N24 | Family::Shake256N32 | Family::Shake256N64 => Name::Shake256,
        };
        let (mut stream, n) = (Self(F::named(name)), family.n());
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
        self.0.finish_in_place()
    }
}
