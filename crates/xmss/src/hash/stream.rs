//! One hash input of any length.

use sha2::digest::{FixedOutput, Update};
use sha2::{Sha256, Sha512};
use shake::{ExtendableOutput, Shake128, Shake256};

use super::Domain;
use crate::params::{Family, MAX_N};

#[derive(Clone)]
enum Function {
    Sha256(Sha256),
    Sha512(Sha512),
    Shake128(Shake128),
    Shake256(Shake256),
}

/// A family's hash function, after a domain's number.
#[derive(Clone)]
pub(crate) struct Stream {
    function: Function,
    n: usize,
}

impl Stream {
    pub(crate) fn new(family: Family, domain: Domain) -> Self {
        let function = match family {
            Family::Sha256N24 | Family::Sha256N32 => Function::Sha256(Sha256::default()),
            Family::Sha512N64 => Function::Sha512(Sha512::default()),
            Family::Shake128N32 => Function::Shake128(Shake128::default()),
            Family::Shake256N24 | Family::Shake256N32 | Family::Shake256N64 => {
                Function::Shake256(Shake256::default())
            }
        };
        let n = family.n();
        Self { function, n }.chain(&domain.encode(n)[..Domain::length(n)])
    }

    /// `H_msg`, ready for the message.
    pub(crate) fn for_message(family: Family, randomizer: &[u8], root: &[u8], index: u64) -> Self {
        let stream = Self::new(family, Domain::Message).chain(randomizer).chain(root);
        stream.chain(&[0; MAX_N][..family.n() - 8]).chain(&index.to_be_bytes())
    }

    pub(crate) fn update(&mut self, bytes: &[u8]) {
        match &mut self.function {
            Function::Sha256(hash) => hash.update(bytes),
            Function::Sha512(hash) => hash.update(bytes),
            Function::Shake128(hash) => hash.update(bytes),
            Function::Shake256(hash) => hash.update(bytes),
        }
    }

    pub(crate) fn chain(mut self, bytes: &[u8]) -> Self {
        self.update(bytes);
        self
    }

    /// The digest, in the first `n` bytes.
    pub(crate) fn finish(self) -> [u8; MAX_N] {
        let mut digest = [0; MAX_N];
        let value = &mut digest[..self.n];
        match self.function {
            Function::Sha256(hash) => value.copy_from_slice(&hash.finalize_fixed()[..self.n]),
            Function::Sha512(hash) => value.copy_from_slice(&hash.finalize_fixed()),
            Function::Shake128(hash) => hash.finalize_xof_into(value),
            Function::Shake256(hash) => hash.finalize_xof_into(value),
        }
        digest
    }
}
