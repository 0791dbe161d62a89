//! What the two proof systems have in common.
//!
//! Both commit to their repetitions first, and the message comes last in the challenge's hash. So
//! signer and verifier each do their work, and then hand over a sponge that waits for the message.

use alloc::vec::Vec;

use tatu_lowmc::shares::Trace;
use tatu_simd_util::Backend;
use tatu_simd_util::sponge::{Sponge, Stream};
use tatu_simd_util::valgrind::mark_public;

use crate::gates::{self, Gates};
use crate::hash::{Shake, digest};
use crate::params::{SALT_LEN, Shape, System, padding_after};
use crate::{Error, Options, kkw, zkbpp};

/// What is proved: that the signer knows a key that takes `plaintext` to `ciphertext`.
#[derive(Clone, Copy)]
pub(crate) struct Statement<'a> {
    pub(crate) shape: &'static Shape,
    pub(crate) options: Options,
    pub(crate) ciphertext: &'a [u8],
    pub(crate) plaintext: &'a [u8],
}

impl Statement<'_> {
    pub(crate) fn shake(&self) -> Shake {
        Shake::new(self.shape, self.options.backend)
    }

    /// What the plaintext and the constants add to each round's state.
    pub(crate) fn offsets(&self) -> Trace {
        Trace::offsets(self.shape.instance(), self.options.backend, self.plaintext)
    }

    /// Applies `gates` to one round in the first `count` lanes.
    pub(crate) fn run_gates(&self, count: usize, gates: impl Gates) {
        gates::run(self.options.backend, self.shape.round_gates(), count, gates);
    }
}

/// The signer's key, and the states of its encryption.
#[derive(Clone, Copy)]
pub(crate) struct Witness<'a> {
    pub(crate) key: &'a [u8],
    pub(crate) states: &'a Trace,
}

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

/// The salt that `randomness` gives next.
pub(crate) fn draw_salt(randomness: &mut Stream) -> [u8; SALT_LEN] {
    let mut salt = [0; SALT_LEN];
    randomness.read(&mut salt);
    // This reveals the salt, which is part of the signature.
    mark_public(&mut salt);
    salt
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

/// The part of a signature that is still to be decoded.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn bytes(&mut self, len: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..len).ok_or(Error::SignatureLength)
    }

    /// A string of `bits` bits, filled to whole bytes with zeros.
    pub(crate) fn bits(&mut self, bits: usize) -> Result<&'a [u8], Error> {
        let bytes = self.bytes(bits.div_ceil(8))?;
        let is_clean = bytes.last().is_none_or(|last| last & padding_after(bits) == 0);
        is_clean.then_some(bytes).ok_or(Error::SignatureEncoding)
    }

    /// Checks that exactly `len` bytes are left.
    pub(crate) fn expect_len(&self, len: usize) -> Result<(), Error> {
        (self.0.len() == len).then_some(()).ok_or(Error::SignatureLength)
    }
}
