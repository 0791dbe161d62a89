//! Secret keys, and where a signature's randomness comes from.

use alloc::vec;
use alloc::vec::Vec;

use rand_core::TryCryptoRng;
use signature::{MultipartSigner, RandomizedMultipartSigner};
use tatu_common::guard;
use tatu_common::random::secret_bytes;
use tatu_simd_util::valgrind::mark_public;
use tatu_simd_util::wiped::WipedBuffer;
use zeroize::Zeroizing;

use super::params::MAX_SEED_LEN;
use super::prover::{Prover, Witness};
use super::round::Context;
use super::sponge::{Sponge, Tag};
use super::statement::Statement;
use super::verifying_key::for_kernels;
use super::{Error, Options, ParameterSet, Parameters, Signature, VerifyingKey, bits, permutation};

/// A secret key, with its matrix and permutation expanded.
///
/// The [crate's front page](crate) has an example. Through [`signature::Signer`], which has no
/// generator, signatures are deterministic: hedged with zeros.
#[derive(Clone)]
pub struct SigningKey<P: Parameters = ParameterSet> {
    public: VerifyingKey<P>,
    seed: WipedBuffer<u8>,
    /// π, and then its inverse.
    permutations: WipedBuffer<u8>,
}

impl<P: Parameters> SigningKey<P> {
    /// Makes a new key.
    pub fn generate<R: TryCryptoRng + ?Sized>(set: P, rng: &mut R) -> Result<Self, Error> {
        Self::generate_with(set, rng, Options::new())
    }

    /// Like [`generate`](Self::generate), for a key that works as `options` say.
    pub fn generate_with<R: TryCryptoRng + ?Sized>(
        set: P,
        rng: &mut R,
        options: Options,
    ) -> Result<Self, Error> {
        let seed_len = set.parameter_set().seed_len();
        guard::PROOF.run(|| {
            // KeyGen 1, in the order of the official code, which the known answers follow.
            let (public_seed, secret_seed) = (
                secret_bytes(rng, seed_len).ok_or(Error::Rng)?,
                secret_bytes(rng, seed_len).ok_or(Error::Rng)?,
            );
            Self::from_seeds(set, &public_seed, &secret_seed, options)
        })
    }

    /// Reads a key of `set`, and checks that its public half is its own.
    pub fn from_bytes(set: P, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(set, bytes, Options::new())
    }

    /// Like [`from_bytes`](Self::from_bytes), for a key that works as `options` say.
    pub fn from_bytes_with(set: P, bytes: &[u8], options: Options) -> Result<Self, Error> {
        let (seed_len, expected) =
            (set.parameter_set().seed_len(), set.parameter_set().secret_key_len());
        if bytes.len() != expected {
            return Err(Error::KeyLength { expected, found: bytes.len() });
        }
        let mut public = bytes[seed_len..].to_vec();
        // This reveals the half of the bytes that is the public key.
        mark_public(&mut public[..]);
        let key = guard::PROOF
            .run(|| Self::from_seeds(set, &public[..seed_len], &bytes[..seed_len], options))?;
        (key.public.bytes == public).then_some(key).ok_or(Error::KeyMismatch)
    }

    /// The encoded key: the secret seed, and then the public key.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new([&self.seed[..], &self.public.bytes].concat())
    }

    /// The public half.
    pub fn verifying_key(&self) -> &VerifyingKey<P> {
        &self.public
    }

    /// Signs `message`. The signature's randomness is derived from the set, the key, fresh bytes
    /// of `rng` and the message, so a generator that repeats itself does not give the key away.
    pub fn sign<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> Result<Signature<P>, Error> {
        guard::PROOF.run(|| {
            Ok(self.sign_hedged(
                &secret_bytes(rng, self.randomness_len()).ok_or(Error::Rng)?,
                &[message],
            ))
        })
    }

    /// KeyGen 2 to 4, which are also Sign 1 and 2. The caller has the guard.
    pub(super) fn from_seeds(
        set: P,
        public_seed: &[u8],
        seed: &[u8],
        options: Options,
    ) -> Result<Self, Error> {
        let options = for_kernels(options);
        let (shape, backend) = (set.parameter_set().shape(), options.backend);
        let mut bytes = public_seed.to_vec();
        // This reveals `pk_seed`, which is part of the public key.
        mark_public(&mut bytes[..]);
        let mut statement = Statement::expand(shape, backend, &bytes)?;
        let mut outputs = vec![0; shape.t * shape.m];
        let mut stream = Tag::Prg.stream(Sponge::new(backend, shape.xof()).chain(seed));
        let secret = &permutation::sample(backend, &mut stream, shape.n)[..shape.n];
        for (input, output) in statement.inputs.chunks(shape.n).zip(outputs.chunks_mut(shape.m)) {
            let permuted = permutation::apply(backend, secret, input);
            statement.multiply(backend, &permuted[..shape.n], output);
        }
        let mut permutations = WipedBuffer::zeroed(2 * shape.n);
        permutations[..shape.n].copy_from_slice(secret);
        permutations[shape.n..].copy_from_slice(&permutation::invert(backend, secret)[..shape.n]);
        // This reveals the `y_j`, which are the rest of the public key.
        mark_public(&mut outputs[..]);
        bits::pack(outputs.iter().copied(), 10, &mut bytes);
        statement.outputs = outputs;
        let public = VerifyingKey { set, options, bytes, statement };
        Ok(Self { public, seed: seed.into(), permutations })
    }

    /// The bytes of a master seed and a salt.
    pub(super) fn randomness_len(&self) -> usize {
        3 * self.seed.len()
    }

    /// Sign 3: takes `randomness` apart into the master seed and the salt.
    pub(super) fn split<'a>(&self, randomness: &'a [u8]) -> (&'a [u8], Vec<u8>) {
        let (master_seed, salt) = randomness.split_at(self.seed.len());
        let mut salt = salt.to_vec();
        // This reveals the salt, which is part of the signature and says nothing of the master seed.
        mark_public(&mut salt[..]);
        (master_seed, salt)
    }

    /// The start of both challenges' hashes, which the message follows.
    pub(super) fn salted_hash(&self, salt: &[u8]) -> Sponge {
        let hash = self.public.parameter_set().shape().hash();
        Sponge::new(self.public.options.backend, hash).chain(salt)
    }

    /// The rest of Sign, where `prefix` has absorbed the salt and the message.
    pub(super) fn prove(&self, master_seed: &[u8], salt: &[u8], prefix: Sponge) -> Signature<P> {
        let VerifyingKey { set, options, bytes, statement } = &self.public;
        let shape = set.parameter_set().shape();
        let context = Context { shape, backend: options.backend, salt };
        let (permutation, inverse) = self.permutations.split_at(shape.n);
        let witness = Witness { permutation, inverse };
        let prover = Prover { context, executor: options.executor, statement, witness };
        Signature::from_signer(prover.prove(master_seed, prefix.chain(bytes)))
    }

    /// Signs with `randomness` as the master seed and the salt.
    pub(super) fn sign_with(&self, randomness: &[u8], message: &[&[u8]]) -> Signature<P> {
        let (master_seed, salt) = self.split(randomness);
        let prefix = message.iter().fold(self.salted_hash(&salt), |hash, part| hash.chain(part));
        self.prove(master_seed, &salt, prefix)
    }

    fn sign_hedged(&self, fresh: &[u8], message: &[&[u8]]) -> Signature<P> {
        self.sign_with(&self.hedge(fresh, Some(message)), message)
    }

    /// The set's XOF of set, version, key, fresh bytes and the message, if there is one. All but the
    /// message have a length that the first bytes fix.
    pub(super) fn hedge(&self, fresh: &[u8], message: Option<&[&[u8]]>) -> WipedBuffer<u8> {
        let shape = self.public.parameter_set().shape();
        let kind = [shape.n, shape.depth(), shape.version as usize, message.is_some().into()];
        let mut randomness = WipedBuffer::zeroed(self.randomness_len());
        let mut sponge = Sponge::new(self.public.options.backend, shape.xof());
        let kind = kind.map(|field| field as u8);
        let head = [b"tatu PERK hedge", &kind[..], &self.seed, &self.public.bytes, fresh];
        head.iter().chain(message.unwrap_or_default()).for_each(|part| sponge.absorb(part));
        Tag::Hedge.stream(sponge).read(&mut randomness);
        randomness
    }
}

impl<P: Parameters> MultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign(&self, message: &[&[u8]]) -> signature::Result<Signature<P>> {
        Ok(guard::PROOF
            .run(|| self.sign_hedged(&[0; 3 * MAX_SEED_LEN][..self.randomness_len()], message)))
    }
}

impl<P: Parameters> RandomizedMultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[&[u8]],
    ) -> signature::Result<Signature<P>> {
        guard::PROOF.run(|| {
            Ok(self
                .sign_hedged(&secret_bytes(rng, self.randomness_len()).ok_or(Error::Rng)?, message))
        })
    }
}

tatu_common::forward!(impl[P: Parameters] Signer<Signature<P>> for SigningKey<P>);
tatu_common::forward!(impl[P: Parameters] RandomizedSigner<Signature<P>> for SigningKey<P>);
tatu_common::signing_key_traits!([P: Parameters] SigningKey<P>, with the public key VerifyingKey<P>);
