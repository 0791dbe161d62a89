//! Public keys.

use alloc::vec::Vec;
use core::fmt;

use super::encoding::Proof;
use super::field::Q;
use super::round::Context;
use super::sponge::Sponge;
use super::statement::Statement;
use super::verifier::Verifier;
use super::{Error, Options, ParameterSet, Parameters, Signature, bits};

/// A public key, with its matrix expanded. The [crate's front page](crate) has an example.
#[derive(Clone)]
pub struct VerifyingKey<P: Parameters = ParameterSet> {
    pub(super) set: P,
    pub(super) options: Options,
    pub(super) bytes: Vec<u8>,
    pub(super) statement: Statement,
}

impl<P: Parameters> VerifyingKey<P> {
    /// Reads a key of `set`. Each key has one encoding, so padding bits must be zero.
    pub fn from_bytes(set: P, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(set, bytes, Options::new())
    }

    /// Like [`from_bytes`](Self::from_bytes), for a key that works as `options` say.
    pub fn from_bytes_with(set: P, bytes: &[u8], options: Options) -> Result<Self, Error> {
        let (shape, expected) = (set.parameter_set().shape(), set.parameter_set().public_key_len());
        if bytes.len() != expected {
            return Err(Error::KeyLength { expected, found: bytes.len() });
        }
        let (seed, outputs) = bytes.split_at(shape.seed_len);
        let outputs = bits::unpack(outputs, 10, shape.t * shape.m, Q).ok_or(Error::KeyEncoding)?;
        let options = for_kernels(options);
        let mut statement = Statement::expand(shape, options.backend, seed)?;
        statement.outputs = outputs;
        Ok(Self { set, options, bytes: bytes.to_vec(), statement })
    }

    /// The encoded key: its seed and its packed vectors.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The key's set and version.
    pub fn parameter_set(&self) -> ParameterSet {
        self.set.parameter_set()
    }

    /// Checks that `signature` is this key's signature of `message`.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify_parts(&[message], signature)
    }

    /// Starts to check `signature` against a message that arrives in parts.
    pub fn verify_stream<'a>(&'a self, signature: &'a [u8]) -> Result<Verification<'a>, Error> {
        let shape = self.parameter_set().shape();
        let proof = Proof::decode(shape, signature)?;
        let prefix = Sponge::new(self.options.backend, shape.hash()).chain(proof.salt);
        let (set, options) = (self.parameter_set(), self.options);
        Ok(Verification {
            set,
            options,
            key: &self.bytes,
            statement: &self.statement,
            proof,
            prefix,
        })
    }

    fn verify_parts(&self, message: &[&[u8]], signature: &[u8]) -> Result<(), Error> {
        let mut verification = self.verify_stream(signature)?;
        message.iter().for_each(|part| verification.update(part));
        verification.finish()
    }
}

/// The options that a key keeps. PERK's kernels take turns with serial hashes, which makes narrower
/// vectors the faster choice on some CPUs.
pub(super) fn for_kernels(options: Options) -> Options {
    options.backend(options.backend.amid_serial_work())
}

tatu_common::verifying_key_traits!([P: Parameters] VerifyingKey<P>, told apart by parameter_set, named by parameter_set);

tatu_common::forward!(impl[P: Parameters] Verifier<Signature<P>> for VerifyingKey<P>);

impl<P: Parameters> signature::MultipartVerifier<Signature<P>> for VerifyingKey<P> {
    fn multipart_verify(
        &self,
        message: &[&[u8]],
        signature: &Signature<P>,
    ) -> signature::Result<()> {
        Ok(self.verify_parts(message, signature)?)
    }
}

/// A verification that waits for the rest of its message. [`Signing`](crate::Signing) has an example.
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verification<'a> {
    set: ParameterSet,
    options: Options,
    key: &'a [u8],
    statement: &'a Statement,
    proof: Proof<'a>,
    prefix: Sponge,
}

impl Verification<'_> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.prefix.absorb(part);
    }

    /// Gives the verdict.
    pub fn finish(self) -> Result<(), Error> {
        let Self { set, options, key, statement, proof, prefix } = self;
        let context = Context { shape: set.shape(), backend: options.backend, salt: proof.salt };
        let verifier = Verifier { context, executor: options.executor, statement, proof: &proof };
        verifier.accepts(prefix.chain(key)).then_some(()).ok_or(Error::InvalidSignature)
    }
}

impl fmt::Debug for Verification<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verification").field("set", &self.set).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
tatu_common::forward!(impl[] Write for Verification<'_>);
