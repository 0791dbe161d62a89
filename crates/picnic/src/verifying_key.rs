//! Public keys.

use alloc::vec::Vec;
use core::fmt;

use tatu_simd_util::sponge::Sponge;

use crate::proof::{has_challenge, replay};
use crate::statement::Statement;
use crate::{Error, Options, ParameterSet, Parameters, Signature};

/// A public key: a block and its encryption. The [crate's front page](crate) has an example.
#[derive(Clone)]
pub struct VerifyingKey<P: Parameters = ParameterSet> {
    pub(crate) set: P,
    pub(crate) options: Options,
    pub(crate) bytes: Vec<u8>,
}

impl<P: Parameters> VerifyingKey<P> {
    /// Reads a key of `set`, which starts with the set's id. Its padding bits must be zero.
    pub fn from_bytes(set: P, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(set, bytes, Options::new())
    }

    /// Like [`from_bytes`](Self::from_bytes), for a key that works as `options` say.
    pub fn from_bytes_with(set: P, bytes: &[u8], options: Options) -> Result<Self, Error> {
        let (shape, id) = (set.parameter_set().shape(), set.parameter_set().id());
        let (expected, found) = (set.parameter_set().public_key_len(), bytes.len());
        if found != expected {
            return Err(Error::KeyLength { expected, found });
        }
        if bytes[0] != id {
            return Err(Error::KeyId { expected: id, found: bytes[0] });
        }
        let last_bytes = bytes[shape.block_len()] | bytes[2 * shape.block_len()];
        if last_bytes & shape.block_padding() != 0 {
            return Err(Error::KeyEncoding);
        }
        Ok(Self { set, options, bytes: bytes.to_vec() })
    }

    /// The encoded key: the set's id, the ciphertext and the plaintext.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The key's set.
    pub fn parameter_set(&self) -> ParameterSet {
        self.set.parameter_set()
    }

    /// Checks that `signature` is this key's signature of `message`, and says why if it is not.
    pub fn verify_message(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify_parts(&[message], signature)
    }

    /// Starts to check `signature` against a message that arrives in parts. Nearly all the work is
    /// done here, since the message is hashed last.
    pub fn verify_stream<'a>(&'a self, signature: &'a [u8]) -> Result<Verification<'a>, Error> {
        let statement = self.statement();
        Ok(Verification { statement, signature, hash: replay(statement, signature)? })
    }

    fn verify_parts(&self, message: &[&[u8]], signature: &[u8]) -> Result<(), Error> {
        let mut verification = self.verify_stream(signature)?;
        message.iter().for_each(|part| verification.update(part));
        verification.finish()
    }

    pub(crate) fn statement(&self) -> Statement<'_> {
        let shape = self.parameter_set().shape();
        let (ciphertext, plaintext) = self.bytes[1..].split_at(shape.block_len());
        Statement { shape, options: self.options, ciphertext, plaintext }
    }
}

tatu_common::verifying_key_traits!([P: Parameters] VerifyingKey<P>, told apart by parameter_set, named by parameter_set);

tatu_common::forward!(impl[P: Parameters] Verifier<Signature<P>> for VerifyingKey<P>);

impl<P: Parameters> signature::MultipartVerifier<Signature<P>> for VerifyingKey<P> {
    fn multipart_verify(&self, parts: &[&[u8]], signature: &Signature<P>) -> signature::Result<()> {
        Ok(self.verify_parts(parts, signature)?)
    }
}

/// A verification that waits for the rest of its message. [`FirstPass`](crate::FirstPass) has an example.
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verification<'a> {
    statement: Statement<'a>,
    signature: &'a [u8],
    hash: Sponge,
}

impl Verification<'_> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.hash.absorb(part);
    }

    /// Gives the verdict.
    pub fn finish(self) -> Result<(), Error> {
        let is_valid = has_challenge(self.statement, self.signature, self.hash);
        is_valid.then_some(()).ok_or(Error::InvalidSignature)
    }
}

impl fmt::Debug for Verification<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verification").finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
tatu_common::forward!(impl[] Write for Verification<'_>);
