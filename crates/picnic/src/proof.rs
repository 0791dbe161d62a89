//! One interface to the two proof systems.
//!
//! Both systems commit to their repetitions first, and the message is the last input to the
//! challenge's hash. So the signer and the verifier each do their work without the message, and then
//! return a sponge that is ready to absorb it.

use alloc::vec::Vec;

use tatu_simd_util::Backend;
use tatu_simd_util::sponge::{Sponge, Stream};
use tatu_simd_util::valgrind::mark_public;

use crate::hash::digest;
use crate::params::{Shape, System};
use crate::statement::{Statement, Witness};
use crate::{Error, kkw, zkbpp};

/// A signer that has committed to all its repetitions.
pub(crate) enum Prover {
    Zkbpp(zkbpp::Prover),
    Kkw(kkw::Prover),
}

impl Prover {
    /// Returns the challenge's hash too, up to the message.
    pub(crate) fn commit(
        statement: Statement<'_>,
        witness: Witness<'_>,
        randomness: Stream,
    ) -> (Self, Sponge) {
        if let System::Kkw(_) = statement.shape.system {
            let (prover, hash) = kkw::Prover::commit(statement, witness, randomness);
            (Self::Kkw(prover), hash)
        } else {
            let (prover, hash) = zkbpp::Prover::commit(statement, witness, randomness);
            (Self::Zkbpp(prover), hash)
        }
    }

    /// The signature. It takes the prover, since answers to two challenges reveal the key.
    pub(crate) fn respond(self, statement: Statement<'_>, hash: Sponge) -> Vec<u8> {
        let mut hash = digest(hash);
        // This reveals the challenge's hash, which every verifier computes from the signature.
        mark_public(&mut hash);
        let mut signature = match self {
            Self::Zkbpp(prover) => prover.respond(statement, hash),
            Self::Kkw(prover) => prover.respond(statement, hash),
        };
        // This reveals the signature, which is made to be published.
        mark_public(&mut signature[..]);
        signature
    }
}

/// Checks all that a signature must satisfy whatever the key and message.
pub(crate) fn check_encoding(shape: &Shape, signature: &[u8]) -> Result<(), Error> {
    match shape.system {
        System::Kkw(_) => kkw::Proof::decode(shape, Backend::Portable, signature).map(drop),
        _ => zkbpp::Proof::decode(shape, signature).map(drop),
    }
}

/// Redoes what `signature` opens. Returns the challenge's hash, up to the message.
pub(crate) fn replay(statement: Statement<'_>, signature: &[u8]) -> Result<Sponge, Error> {
    let (shape, backend) = (statement.shape, statement.options.backend);
    match shape.system {
        System::Kkw(_) => kkw::replay(statement, &kkw::Proof::decode(shape, backend, signature)?),
        _ => Ok(zkbpp::replay(statement, &zkbpp::Proof::decode(shape, signature)?)),
    }
}

/// Whether a signature, which [`replay`] has taken, starts with the challenge of `hash`.
pub(crate) fn has_challenge(statement: Statement<'_>, signature: &[u8], hash: Sponge) -> bool {
    let hash = digest(hash);
    match statement.shape.system {
        System::Kkw(_) => signature.starts_with(&hash[..statement.shape.digest_len()]),
        _ => signature.starts_with(&zkbpp::Challenge::expand(statement, hash).encode()),
    }
}
