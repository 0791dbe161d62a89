//! Secret keys, and where a signature's randomness comes from.

use alloc::vec::Vec;

use rand_core::TryCryptoRng;
use sha2::digest::Update;
use signature::RandomizedMultipartSigner;
use tatu_common::guard;
use tatu_common::merkle::Rows;
use tatu_common::random::secret_bytes;
use tatu_simd_util::valgrind::mark_public;
use tatu_simd_util::wiped::WipedBuffer;
use zeroize::Zeroizing;

use crate::hash::{MessageHash, MessagePrf};
use crate::per_set::Sealed;
use crate::signer::Signer;
use crate::{
    Error, Message, Mode, Options, ParameterSet, Parameters, Signature, VerifyingKey, hypertree,
    internal,
};

/// A set's `PRF_msg`.
pub(crate) type Prf<P> = <<P as Sealed>::MessageHash as MessageHash>::Prf;

/// A secret key. It has no state, and is good for 2^64 signatures.
///
/// The `signature` traits make hedged signatures in the empty context. The
/// [crate's front page](crate) has an example.
#[derive(Clone)]
pub struct SigningKey<P: Parameters = ParameterSet> {
    public: VerifyingKey<P>,
    /// `SK.seed`, and then `SK.prf`.
    secrets: WipedBuffer<u8>,
    top_tree: Option<Rows>,
}

impl<P: Parameters> SigningKey<P> {
    /// Makes a new key: algorithm 21, `slh_keygen`.
    pub fn generate<R: TryCryptoRng + ?Sized>(set: P, rng: &mut R) -> Result<Self, Error> {
        Self::generate_with(set, rng, Options::new())
    }

    /// Like [`generate`](Self::generate), for a key that works as `options` say.
    pub fn generate_with<R: TryCryptoRng + ?Sized>(
        set: P,
        rng: &mut R,
        options: Options,
    ) -> Result<Self, Error> {
        let seeds = draw(rng, 3 * set.parameter_set().seed_len())?;
        Self::from_seeds(set, &seeds, options)
    }

    /// Reads a raw key of `set`, and checks that its root is its own, which takes as long as making
    /// a key. Nothing can show damage to `SK.prf`, its second quarter: signatures stay valid.
    pub fn from_bytes(set: P, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(set, bytes, Options::new())
    }

    /// Like [`from_bytes`](Self::from_bytes), for a key that works as `options` say.
    pub fn from_bytes_with(set: P, bytes: &[u8], options: Options) -> Result<Self, Error> {
        let (n, expected) = (set.parameter_set().seed_len(), set.parameter_set().secret_key_len());
        if bytes.len() != expected {
            return Err(Error::KeyLength { expected, found: bytes.len() });
        }
        let key = Self::from_seeds(set, &bytes[..3 * n], options)?;
        let mut claimed = bytes[2 * n..].to_vec();
        // It is the public key that the bytes come with.
        mark_public(&mut claimed[..]);
        (key.public.as_bytes() == claimed).then_some(key).ok_or(Error::KeyMismatch)
    }

    /// The raw key: `SK.seed`, `SK.prf`, `PK.seed` and `PK.root`.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new([&self.secrets, self.public.as_bytes()].concat())
    }

    /// The public half.
    pub fn verifying_key(&self) -> &VerifyingKey<P> {
        &self.public
    }

    /// The same key for `mode` alone, and under its OID.
    #[must_use]
    pub fn restricted_to(self, mode: Mode) -> Self {
        Self { public: self.public.restricted_to(mode), ..self }
    }

    /// The same key for every kind of [`Message`]. See [`VerifyingKey::unrestricted`].
    #[must_use]
    pub fn unrestricted(self) -> Self {
        Self { public: self.public.unrestricted(), ..self }
    }

    /// Signs `message` with fresh bytes of `rng`, as the standard does by default. A generator that
    /// repeats itself does no more harm than [`sign_deterministic`](Self::sign_deterministic).
    pub fn sign_hedged<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: Message<'_>,
    ) -> Result<Signature<P>, Error> {
        self.sign_parts(&self.fresh_randomness(rng)?, message, &[])
    }

    /// Signs `message` with no generator, so always in the same way. That helps an attacker who can
    /// watch the device's power or cause faults, since the same work can be asked for again and again.
    ///
    /// ```
    /// use tatu_slh_dsa::{Message, Sha2_128f, SigningKey};
    ///
    /// let key = SigningKey::generate(Sha2_128f, &mut getrandom::SysRng)?;
    /// let message = Message::new(b"a reproducible build");
    /// assert_eq!(key.sign_deterministic(message)?, key.sign_deterministic(message)?);
    /// # Ok::<(), tatu_slh_dsa::Error>(())
    /// ```
    pub fn sign_deterministic(&self, message: Message<'_>) -> Result<Signature<P>, Error> {
        self.sign_parts(self.public.public_seed(), message, &[])
    }

    /// Algorithm 18, `slh_keygen_internal`, on `3 * n` bytes.
    pub(crate) fn from_seeds(set: P, seeds: &[u8], options: Options) -> Result<Self, Error> {
        guard::HASH_TREES.run(|| {
            let (secrets, public_seed) = seeds.split_at(2 * set.parameter_set().seed_len());
            let mut public = public_seed.to_vec();
            // It is `PK.seed`, the first half of the public key.
            mark_public(&mut public[..]);
            let top_tree = with_signer(set, options, secrets, &public, hypertree::top_tree);
            public.extend(top_tree.roots());
            // `PK.root` is the other half.
            mark_public(&mut public[..]);
            Ok(Self {
                public: VerifyingKey::from_bytes_with(set, &public, options)?,
                secrets: secrets.into(),
                top_tree: options.keeps_top_tree().then_some(top_tree),
            })
        })
    }

    /// Signs `message` and the `rest` that follows it, with `randomness` as the standard's `opt_rand`.
    pub(crate) fn sign_parts(
        &self,
        randomness: &[u8],
        message: Message<'_>,
        rest: &[&[u8]],
    ) -> Result<Signature<P>, Error> {
        self.public.check_mode(message)?;
        Ok(guard::HASH_TREES.run(|| {
            let randomizer =
                self.randomizer(rest.iter().fold(self.prf(randomness, message), Update::chain));
            let hash = self.public.message_hash(&randomizer, message);
            self.sign_hash(&randomizer, rest.iter().fold(hash, Update::chain))
        }))
    }

    /// `PRF_msg`, which has been given `message` and can take more.
    pub(crate) fn prf(&self, randomness: &[u8], message: Message<'_>) -> Prf<P> {
        let set = self.public.parameter_set();
        let mut prf = Prf::<P>::keyed(set, &self.secrets[set.seed_len()..]).chain(randomness);
        message.write_to(&mut prf);
        prf
    }

    /// `R`, from a `PRF_msg` that has been given the whole message.
    pub(crate) fn randomizer(&self, prf: Prf<P>) -> Vec<u8> {
        let mut randomizer =
            prf.into_randomizer()[..self.public.parameter_set().seed_len()].to_vec();
        // `R` opens the signature, so it and the leaves that it chooses are public.
        mark_public(&mut randomizer[..]);
        randomizer
    }

    /// The signature, from an `H_msg` that has been given the whole message.
    pub(crate) fn sign_hash(&self, randomizer: &[u8], hash: P::MessageHash) -> Signature<P> {
        let (public, public_seed) = (&self.public, self.public.public_seed());
        let digest = hash.into_digest(randomizer, public_seed);
        let bytes = with_signer(public.set, public.options, &self.secrets, public_seed, |signer| {
            internal::sign(signer, self.top_tree.as_ref(), randomizer, &digest)
        });
        Signature::from_signer(bytes)
    }

    pub(crate) fn fresh_randomness<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<WipedBuffer<u8>, Error> {
        draw(rng, self.public.parameter_set().seed_len())
    }
}

fn with_signer<P: Parameters, R>(
    set: P,
    options: Options,
    secrets: &[u8],
    public_seed: &[u8],
    work: impl FnOnce(&Signer<'_>) -> R,
) -> R {
    let (shape, hashes) =
        (set.parameter_set().shape(), set.signing_hashes(options.backend, public_seed));
    work(&Signer {
        shape,
        hashes: &*hashes.0,
        secret_seed: &secrets[..shape.n],
        executor: options.executor,
    })
}

fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R, length: usize) -> Result<WipedBuffer<u8>, Error> {
    guard::HASH_TREES.run(|| secret_bytes(rng, length)).ok_or(Error::Rng)
}

impl<P: Parameters> RandomizedMultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[&[u8]],
    ) -> signature::Result<Signature<P>> {
        let randomness = self.fresh_randomness(rng)?;
        Ok(self
            .public
            .in_own_mode(message, |first, rest| self.sign_parts(&randomness, first, rest))?)
    }
}

#[cfg(all(feature = "std", any(unix, windows)))]
impl<P: Parameters> signature::MultipartSigner<Signature<P>> for SigningKey<P> {
    fn try_multipart_sign(&self, message: &[&[u8]]) -> signature::Result<Signature<P>> {
        self.try_multipart_sign_with_rng(&mut getrandom::SysRng, message)
    }
}

#[cfg(all(feature = "std", any(unix, windows)))]
tatu_common::forward!(impl[P: Parameters] Signer<Signature<P>> for SigningKey<P>);
tatu_common::forward!(impl[P: Parameters] RandomizedSigner<Signature<P>> for SigningKey<P>);
tatu_common::signing_key_traits!([P: Parameters] SigningKey<P>, with the public key VerifyingKey<P>);
