//! Secret keys, and where a signature's randomness comes from.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use rand_core::TryCryptoRng;
use tatu_simd_util::valgrind::mark_public;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::params::MAX_SEED_LEN;
use super::prover::{Prover, Witness};
use super::round::Context;
use super::sponge::{Sponge, Tag};
use super::statement::Statement;
use super::wiping::{SecretBuffer, with_wiped_stack};
use super::{Error, Options, ParameterSet, Parameters, Signature, VerifyingKey, bits, permutation};

/// A secret key, with its matrix and permutation expanded.
///
/// The [crate's front page](crate) has an example. Through [`signature::Signer`], which has no
/// generator, signatures are deterministic: hedged with zeros.
#[derive(Clone)]
pub struct SigningKey<P: Parameters = ParameterSet> {
    public: VerifyingKey<P>,
    seed: Zeroizing<Vec<u8>>,
    /// π, and then its inverse.
    permutations: Zeroizing<Vec<u8>>,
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
        let (public_seed, secret_seed) = (draw(rng, seed_len)?, draw(rng, seed_len)?);
        Self::from_seeds(set, &public_seed, &secret_seed, options)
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
        // It is the public key.
        mark_public(&mut public[..]);
        let key = Self::from_seeds(set, &public[..seed_len], &bytes[..seed_len], options)?;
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
        Ok(self.sign_hedged(&draw(rng, self.randomness_len())?, &[message]))
    }

    /// Starts to sign a message that arrives in parts, and is read only once.
    ///
    /// **This needs a sound generator.** The salt is hashed before the message, so it cannot depend
    /// on it, and if `rng` gives the same bytes for two messages their signatures reveal the key.
    pub fn sign_stream<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<Signing<'_, P>, Error> {
        Ok(self.start(&self.hedge(&draw(rng, self.randomness_len())?, None)))
    }

    pub(super) fn from_seeds(
        set: P,
        public_seed: &[u8],
        seed: &[u8],
        options: Options,
    ) -> Result<Self, Error> {
        let (shape, backend) = (set.parameter_set().shape(), options.kernels());
        let mut bytes = public_seed.to_vec();
        // It is part of the public key.
        mark_public(&mut bytes[..]);
        let mut statement = Statement::expand(shape, backend, &bytes)?;
        let mut outputs = vec![0; shape.t * shape.m];
        let permutations = with_wiped_stack(|| {
            let mut stream = Tag::Prg.stream(Sponge::new(backend, shape.xof()).chain(seed));
            let secret = &permutation::sample(backend, &mut stream, shape.n)[..shape.n];
            for (input, output) in statement.inputs.chunks(shape.n).zip(outputs.chunks_mut(shape.m))
            {
                statement.multiply(
                    backend,
                    &permutation::apply(backend, secret, input)[..shape.n],
                    output,
                );
            }
            Zeroizing::new([secret, &permutation::invert(backend, secret)[..shape.n]].concat())
        });
        // They are the rest of the public key.
        mark_public(&mut outputs[..]);
        bits::pack(outputs.iter().copied(), 10, &mut bytes);
        statement.outputs = outputs;
        let public = VerifyingKey { set, options, bytes, statement };
        Ok(Self { public, seed: Zeroizing::new(seed.to_vec()), permutations })
    }

    /// The bytes of a master seed and a salt.
    pub(super) fn randomness_len(&self) -> usize {
        3 * self.seed.len()
    }

    /// Starts a signature whose master seed and salt are `randomness`.
    pub(super) fn start(&self, randomness: &[u8]) -> Signing<'_, P> {
        let (master_seed, mut salt) =
            (&randomness[..self.seed.len()], randomness[self.seed.len()..].to_vec());
        // It is part of the signature.
        mark_public(&mut salt[..]);
        let hash = self.public.parameter_set().shape().hash();
        let prefix = Sponge::new(self.public.options.kernels(), hash).chain(&salt);
        Signing { key: self, master_seed: Zeroizing::new(master_seed.to_vec()), salt, prefix }
    }

    fn sign_hedged(&self, fresh: &[u8], message: &[&[u8]]) -> Signature<P> {
        let mut signing = self.start(&self.hedge(fresh, Some(message)));
        message.iter().for_each(|part| signing.update(part));
        signing.finish()
    }

    /// The set's XOF of set, version, key, fresh bytes and the message, if there is one. All but the
    /// message have a length that the first bytes fix.
    fn hedge(&self, fresh: &[u8], message: Option<&[&[u8]]>) -> SecretBuffer<u8> {
        let shape = self.public.parameter_set().shape();
        let kind = [shape.n, shape.depth(), shape.version as usize, message.is_some().into()];
        let mut randomness = SecretBuffer::zeroed(self.randomness_len());
        with_wiped_stack(|| {
            let mut sponge = Sponge::new(self.public.options.kernels(), shape.xof());
            let head = [
                b"tatu PERK hedge",
                &kind.map(|field| field as u8)[..],
                &self.seed,
                &self.public.bytes,
                fresh,
            ];
            head.iter().chain(message.unwrap_or_default()).for_each(|part| sponge.absorb(part));
            Tag::Hedge.stream(sponge).read(&mut randomness);
        });
        randomness
    }
}

fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R, length: usize) -> Result<SecretBuffer<u8>, Error> {
    let mut bytes = SecretBuffer::zeroed(length);
    rng.try_fill_bytes(&mut bytes).map_err(|_| Error::Rng)?;
    Ok(bytes)
}

impl<P: Parameters> AsRef<VerifyingKey<P>> for SigningKey<P> {
    fn as_ref(&self) -> &VerifyingKey<P> {
        &self.public
    }
}

impl<P: Parameters> signature::KeypairRef for SigningKey<P> {
    type VerifyingKey = VerifyingKey<P>;
}

impl<P: Parameters> signature::Signer<Signature<P>> for SigningKey<P> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<P>> {
        Ok(self.sign_hedged(&[0; 3 * MAX_SEED_LEN][..self.randomness_len()], &[message]))
    }
}

impl<P: Parameters> signature::RandomizedSigner<Signature<P>> for SigningKey<P> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature<P>> {
        Self::sign(self, rng, message).map_err(signature::Error::from_source)
    }
}

impl<P: Parameters> ZeroizeOnDrop for SigningKey<P> {}

impl<P: Parameters> fmt::Debug for SigningKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}

/// A signature that waits for the rest of its message. It cannot be cloned, since finishing it for
/// two messages would reveal the key.
///
/// ```
/// use getrandom::SysRng;
///
/// let key = tatu_perk::SigningKey::generate(tatu_perk::IFast5, &mut SysRng)?;
/// let mut signing = key.sign_stream(&mut SysRng)?;
/// std::io::copy(&mut &b"a long file"[..], &mut signing)?;
/// let signature = signing.finish();
///
/// let mut verification = key.verifying_key().verify_stream(&signature)?;
/// verification.update(b"a long");
/// verification.update(b" file");
/// verification.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is signed until `finish` is called"]
pub struct Signing<'a, P: Parameters = ParameterSet> {
    key: &'a SigningKey<P>,
    master_seed: Zeroizing<Vec<u8>>,
    salt: Vec<u8>,
    prefix: Sponge,
}

impl<P: Parameters> Signing<'_, P> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.prefix.absorb(part);
    }

    /// Computes the signature.
    pub fn finish(self) -> Signature<P> {
        let VerifyingKey { set, options, bytes, statement } = &self.key.public;
        let context = Context {
            shape: set.parameter_set().shape(),
            backend: options.kernels(),
            salt: &self.salt,
        };
        let (permutation, inverse) = self.key.permutations.split_at(context.shape.n);
        let prover = Prover {
            context,
            options: *options,
            statement,
            witness: Witness { permutation, inverse },
        };
        let prefix = self.prefix.chain(bytes);
        Signature(with_wiped_stack(|| prover.prove(&self.master_seed, prefix)), PhantomData)
    }
}

impl<P: Parameters> fmt::Debug for Signing<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signing").field("key", &self.key).finish_non_exhaustive()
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
