//! Secret keys, and where a signature's randomness comes from.

use alloc::vec::Vec;

use rand_core::TryCryptoRng;
use signature::{MultipartSigner, RandomizedMultipartSigner};
use tatu_common::guard;
use tatu_common::random::secret_bytes;
use tatu_lowmc::shares::Trace;
use tatu_simd_util::sponge::{Sponge, Stream};
use tatu_simd_util::valgrind::{declassify, mark_public};
use tatu_simd_util::wiped::WipedBuffer;
use zeroize::Zeroizing;

use crate::hash::{Digest, digest};
use crate::params::MAX_DIGEST_LEN;
use crate::proof::Prover;
use crate::statement::Witness;
use crate::{Error, Options, ParameterSet, Parameters, Signature, VerifyingKey};

/// A secret key: the LowMC key that takes the public plaintext to the public ciphertext.
///
/// The [crate's front page](crate) has an example. Signing is *hedged*: a signature's randomness is
/// derived from the set, the key, fresh bytes and the message. So neither a generator that repeats
/// itself, nor one key's use in two sets, gives the key away. [`Signer`](signature::Signer) has no generator, and takes
/// zeros for the fresh bytes. Fresh ones also make faults harder to exploit, so prefer
/// [`sign_hedged`](Self::sign_hedged) or [`RandomizedSigner`](signature::RandomizedSigner).
///
/// The picnic3 sets are refused with [`Error::VerifyOnly`].
#[derive(Clone)]
pub struct SigningKey<P: Parameters = ParameterSet> {
    public: VerifyingKey<P>,
    pub(crate) key: WipedBuffer<u8>,
    states: Trace,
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
        check_may_sign(set.parameter_set())?;
        guard::PROOF.run(|| {
            let len = set.parameter_set().shape().block_len();
            let (key, plaintext) = (
                secret_bytes(rng, len).ok_or(Error::Rng)?,
                secret_bytes(rng, len).ok_or(Error::Rng)?,
            );
            Ok(Self::from_parts(set, &key, &plaintext, options))
        })
    }

    /// Reads a key of `set`, and checks that its public half is its own.
    pub fn from_bytes(set: P, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(set, bytes, Options::new())
    }

    /// Like [`from_bytes`](Self::from_bytes), for a key that works as `options` say.
    pub fn from_bytes_with(set: P, bytes: &[u8], options: Options) -> Result<Self, Error> {
        check_may_sign(set.parameter_set())?;
        guard::PROOF.run(|| Self::decode(set, bytes, options))
    }

    /// The encoded key: the set's id, the LowMC key, the ciphertext and the plaintext.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let (id, blocks) = self.public.bytes.split_at(1);
        Zeroizing::new([id, &self.key, blocks].concat())
    }

    /// The public half.
    pub fn verifying_key(&self) -> &VerifyingKey<P> {
        &self.public
    }

    /// Signs `message`, hedged with fresh bytes of `rng`.
    pub fn sign_hedged<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> Result<Signature<P>, Error> {
        guard::PROOF.run(|| {
            self.sign_parts(&secret_bytes(rng, self.fresh_len()).ok_or(Error::Rng)?, &[message])
        })
    }

    /// The key pair of `key` and `plaintext`, without their padding bits.
    pub(crate) fn from_parts(set: P, key: &[u8], plaintext: &[u8], options: Options) -> Self {
        let (shape, id) = (set.parameter_set().shape(), set.parameter_set().id());
        let [key, plaintext] = [key, plaintext].map(|block| {
            let mut block = WipedBuffer::from(block);
            block[shape.block_len() - 1] &= !shape.block_padding();
            block
        });
        let states = Trace::new(shape.instance(), options.backend, &key, &plaintext);
        let mut bytes = [&[id], states.result(), &plaintext].concat();
        // This reveals the plaintext and its encryption, which are the public key.
        mark_public(&mut bytes[..]);
        Self { public: VerifyingKey { set, options, bytes }, key, states }
    }

    pub(crate) fn decode(set: P, bytes: &[u8], options: Options) -> Result<Self, Error> {
        let (shape, expected) = (set.parameter_set().shape(), set.parameter_set().secret_key_len());
        if bytes.len() != expected {
            return Err(Error::KeyLength { expected, found: bytes.len() });
        }
        let (key, blocks) = bytes[1..].split_at(shape.block_len());
        let mut public = [&bytes[..1], blocks].concat();
        // This reveals the id and the two blocks, which are the public key.
        mark_public(&mut public[..]);
        let public = VerifyingKey::from_bytes_with(set, &public, options)?;
        // This reveals the unused bits alone, which are zero in every key that is accepted.
        if declassify(key[key.len() - 1] & shape.block_padding()) != 0 {
            return Err(Error::KeyEncoding);
        }
        let key = Self::from_parts(set, key, public.statement().plaintext, options);
        (key.public == public).then_some(key).ok_or(Error::KeyMismatch)
    }

    fn sign_parts(&self, fresh: &[u8], message: &[&[u8]]) -> Result<Signature<P>, Error> {
        check_may_sign(self.public.parameter_set())?;
        Ok(self.sign_from(self.hedge(fresh, &digest(self.message_hash(message))), message))
    }

    /// Signs with the seeds and the salt that `randomness` gives.
    pub(crate) fn sign_from(&self, randomness: Stream, message: &[&[u8]]) -> Signature<P> {
        let (prover, mut challenge) = self.commit(randomness);
        message.iter().for_each(|part| challenge.absorb(part));
        self.respond(prover, challenge)
    }

    pub(crate) fn commit(&self, randomness: Stream) -> (Prover, Sponge) {
        let witness = Witness { key: &self.key, states: &self.states };
        Prover::commit(self.public.statement(), witness, randomness)
    }

    pub(crate) fn respond(&self, prover: Prover, challenge: Sponge) -> Signature<P> {
        Signature::from_signer(prover.respond(self.public.statement(), challenge))
    }

    /// As many fresh bytes as the specification advises.
    pub(crate) fn fresh_len(&self) -> usize {
        self.public.statement().shape.digest_len()
    }

    /// The hash through which the message enters the hedge. It holds no secret.
    pub(crate) fn message_hash(&self, message: &[&[u8]]) -> Sponge {
        self.public.statement().shake().start(message)
    }

    /// The set's XOF of the public key, which starts with the set's id, of the secret key, of fresh
    /// bytes and of the message's digest.
    pub(crate) fn hedge(&self, fresh: &[u8], message: &Digest) -> Stream {
        let input: [&[u8]; 5] =
            [b"tatu Picnic hedge", &self.public.bytes, &self.key, fresh, message];
        self.public.statement().shake().start(&input).finish()
    }
}

pub(crate) fn check_may_sign(set: ParameterSet) -> Result<(), Error> {
    if set.is_verify_only() { Err(Error::VerifyOnly) } else { Ok(()) }
}

impl<P: Parameters> MultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> signature::Result<Signature<P>> {
        Ok(guard::PROOF.run(|| self.sign_parts(&[0; MAX_DIGEST_LEN][..self.fresh_len()], parts))?)
    }
}

impl<P: Parameters> RandomizedMultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        parts: &[&[u8]],
    ) -> signature::Result<Signature<P>> {
        Ok(guard::PROOF.run(|| {
            self.sign_parts(&secret_bytes(rng, self.fresh_len()).ok_or(Error::Rng)?, parts)
        })?)
    }
}

tatu_common::forward!(impl[P: Parameters] Signer<Signature<P>> for SigningKey<P>);
tatu_common::forward!(impl[P: Parameters] RandomizedSigner<Signature<P>> for SigningKey<P>);
tatu_common::signing_key_traits!([P: Parameters] SigningKey<P>, with the public key VerifyingKey<P>);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hazmat::{key_from_seeds, sign_deterministic};

    /// All of such a proof's hashes are consistent, so only the comparison with the ciphertext can
    /// refuse it. No public call makes one.
    #[test]
    fn a_proof_with_the_wrong_key_is_refused() {
        for set in [ParameterSet::L1Fs, ParameterSet::L1Full, ParameterSet::Picnic3L1] {
            let seeds = &[0x80; 34][..set.public_key_len() - 1];
            let mut key = key_from_seeds(set, seeds, Options::new()).unwrap();
            key.public.bytes[5] ^= 1;
            let verdict = key.public.verify_message(b"", &sign_deterministic(&key, b""));
            assert_eq!(verdict, Err(Error::InvalidSignature), "{set}");
        }
    }
}
