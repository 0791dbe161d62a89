//! Secret keys, and where a signature's randomness comes from.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use rand_core::TryCryptoRng;
use signature::{MultipartSigner, RandomizedMultipartSigner, RandomizedSigner, Signer};
use tatu_lowmc::shares::Trace;
use tatu_simd_util::sponge::{Sponge, Stream};
use tatu_simd_util::valgrind::{declassify, mark_public};
use tatu_simd_util::wiped::WipedBuffer;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::options::guarded;
use crate::params::MAX_DIGEST_LEN;
use crate::proof::{Prover, Witness};
use crate::{Error, Options, ParameterSet, Parameters, Signature, VerifyingKey};

/// A secret key: the LowMC key that takes the public plaintext to the public ciphertext.
///
/// The [crate's front page](crate) has an example. Signing is *hedged*: a signature's randomness is
/// derived from the set, the key, fresh bytes and the message. So neither a generator that repeats
/// itself, nor one key's use in two sets, gives the key away. [`Signer`] has no generator, and takes
/// zeros for the fresh bytes; [`RandomizedSigner`] also stands up to faults, so prefer it.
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
        guarded(|| {
            let len = set.parameter_set().shape().block_len();
            let (key, plaintext) = (draw(rng, len)?, draw(rng, len)?);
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
        guarded(|| Self::decode(set, bytes, options))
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

    /// Starts to sign a message that arrives in parts, and is read only once. Nearly all the work
    /// is done here, since the message is hashed last.
    ///
    /// **This needs a sound generator.** The randomness cannot depend on the message, so if `rng`
    /// gives the same bytes for two messages their signatures reveal the key.
    pub fn sign_stream<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<Signing<'_, P>, Error> {
        check_may_sign(self.public.parameter_set())?;
        guarded(|| Ok(self.commit(self.hedge(&draw(rng, self.fresh_len())?, None))))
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

    /// Commits to the repetitions whose seeds and salt are from `randomness`.
    fn commit(&self, randomness: Stream) -> Signing<'_, P> {
        let witness = Witness { key: &self.key, states: &self.states };
        let (prover, hash) = Prover::commit(self.public.statement(), witness, randomness);
        Signing { public: &self.public, prover, hash, process: process() }
    }

    pub(crate) fn sign_from(&self, randomness: Stream, message: &[&[u8]]) -> Signature<P> {
        let mut signing = self.commit(randomness);
        message.iter().for_each(|part| signing.update(part));
        signing.respond()
    }

    /// As many fresh bytes as the specification advises.
    fn fresh_len(&self) -> usize {
        self.public.statement().shape.digest_len()
    }

    /// The set's XOF of the public key, which starts with the set's id, of the secret key, of fresh
    /// bytes and of the message, if there is one. The id fixes the length of all but the message.
    fn hedge(&self, fresh: &[u8], message: Option<&[&[u8]]>) -> Stream {
        let head: [&[u8]; 5] = [
            b"tatu Picnic hedge",
            &[message.is_some().into()],
            &self.public.bytes,
            &self.key,
            fresh,
        ];
        let mut sponge = self.public.statement().shake().start(&head);
        message.unwrap_or_default().iter().for_each(|part| sponge.absorb(part));
        sponge.finish()
    }
}

fn check_may_sign(set: ParameterSet) -> Result<(), Error> {
    if set.is_verify_only() { Err(Error::VerifyOnly) } else { Ok(()) }
}

fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R, len: usize) -> Result<WipedBuffer<u8>, Error> {
    let mut bytes = WipedBuffer::zeroed(len);
    rng.try_fill_bytes(&mut bytes).or(Err(Error::Rng))?;
    Ok(bytes)
}

/// Tells a forked process from its parent, where there is forking.
fn process() -> u32 {
    #[cfg(all(feature = "std", unix))]
    return std::process::id();
    #[cfg(not(all(feature = "std", unix)))]
    0
}

impl<P: Parameters> MultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign(&self, parts: &[&[u8]]) -> signature::Result<Signature<P>> {
        check_may_sign(self.public.parameter_set())?;
        let zeros = &[0; MAX_DIGEST_LEN][..self.fresh_len()];
        Ok(guarded(|| self.sign_from(self.hedge(zeros, Some(parts)), parts)))
    }
}

impl<P: Parameters> RandomizedMultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        parts: &[&[u8]],
    ) -> signature::Result<Signature<P>> {
        check_may_sign(self.public.parameter_set())?;
        guarded(
            || Ok(self.sign_from(self.hedge(&draw(rng, self.fresh_len())?, Some(parts)), parts)),
        )
    }
}

impl<P: Parameters> Signer<Signature<P>> for SigningKey<P> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<P>> {
        self.try_multipart_sign(&[message])
    }
}

impl<P: Parameters> RandomizedSigner<Signature<P>> for SigningKey<P> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature<P>> {
        self.try_multipart_sign_with_rng(rng, &[message])
    }
}

impl<P: Parameters> signature::KeypairRef for SigningKey<P> {
    type VerifyingKey = VerifyingKey<P>;
}

impl<P: Parameters> AsRef<VerifyingKey<P>> for SigningKey<P> {
    fn as_ref(&self) -> &VerifyingKey<P> {
        self.verifying_key()
    }
}

impl<P: Parameters> ZeroizeOnDrop for SigningKey<P> {}

impl<P: Parameters> fmt::Debug for SigningKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

/// A signature that waits for the rest of its message. Finishing it for two messages would reveal
/// the key, so it cannot be cloned, and a forked process cannot finish it.
///
/// ```
/// use getrandom::SysRng;
///
/// let key = tatu_picnic::SigningKey::generate(tatu_picnic::L1Full, &mut SysRng)?;
/// let mut signing = key.sign_stream(&mut SysRng)?;
/// std::io::copy(&mut &b"a long file"[..], &mut signing)?;
/// let signature = signing.finish()?;
///
/// let mut verification = key.verifying_key().verify_stream(&signature)?;
/// verification.update(b"a long");
/// verification.update(b" file");
/// verification.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is signed until `finish` is called"]
pub struct Signing<'a, P: Parameters = ParameterSet> {
    public: &'a VerifyingKey<P>,
    prover: Prover,
    hash: Sponge,
    process: u32,
}

impl<P: Parameters> Signing<'_, P> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.hash.absorb(part);
    }

    /// Gives the signature. The only error is [`Error::Forked`].
    pub fn finish(self) -> Result<Signature<P>, Error> {
        if self.process != process() {
            return Err(Error::Forked);
        }
        Ok(guarded(|| self.respond()))
    }

    fn respond(self) -> Signature<P> {
        Signature(self.prover.respond(self.public.statement(), self.hash), PhantomData)
    }
}

impl<P: Parameters> fmt::Debug for Signing<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signing").field("public", &self.public).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
impl<P: Parameters> std::io::Write for Signing<'_, P> {
    fn write(&mut self, part: &[u8]) -> std::io::Result<usize> {
        self.update(part);
        Ok(part.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
