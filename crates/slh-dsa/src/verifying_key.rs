//! Public keys and verification, with no heap.

use core::fmt;

use sha2::digest::Update;

use crate::hash::{MessageHash, Output};
use crate::message::Interface;
use crate::params::MAX_N;
use crate::per_set::Verifier;
use crate::{Error, Message, Mode, Options, ParameterSet, Parameters};

/// A public key.
///
/// [`signature::Verifier`] takes any bytes as the signature, and checks it in the empty context.
///
/// ```
/// use tatu_slh_dsa::{Error, Message, Sha2_128s, VerifyingKey};
///
/// fn is_genuine(raw_key: &[u8], image: &[u8], signature: &[u8]) -> Result<(), Error> {
///     VerifyingKey::from_bytes(Sha2_128s, raw_key)?.verify_message(Message::new(image), signature)
/// }
/// # assert!(is_genuine(&[0; 32], &[], &[0; 7856]).is_err());
/// ```
#[derive(Clone)]
pub struct VerifyingKey<P: Parameters = ParameterSet> {
    pub(crate) set: P,
    pub(crate) options: Options,
    pub(crate) mode: Option<Mode>,
    bytes: [u8; 2 * MAX_N],
}

impl<P: Parameters> VerifyingKey<P> {
    /// Reads a raw key of `set`: `PK.seed`, and then `PK.root`.
    #[inline(always)]
    pub fn from_bytes(set: P, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(set, bytes, Options::new())
    }

    /// Like [`from_bytes`](Self::from_bytes), for a key that works as `options` say.
    #[inline(always)]
    pub fn from_bytes_with(set: P, bytes: &[u8], options: Options) -> Result<Self, Error> {
        let expected = set.parameter_set().public_key_len();
        if bytes.len() != expected {
            return Err(Error::KeyLength { expected, found: bytes.len() });
        }
        let mut key = Self { set, options, mode: None, bytes: [0; _] };
        key.bytes.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
        Ok(key)
    }

    /// The raw key.
    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.parameter_set().public_key_len()]
    }

    /// The key's parameter set.
    #[inline(always)]
    pub fn parameter_set(&self) -> ParameterSet {
        self.set.parameter_set()
    }

    /// The one mode that the key serves, if it has an OID or was restricted.
    pub fn mode(&self) -> Option<Mode> {
        self.mode
    }

    /// The same key for `mode` alone, and under its OID.
    #[must_use]
    pub fn restricted_to(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// The same key for every kind of [`Message`], whichever OID it was read with.
    ///
    /// FIPS 205 keeps the modes apart inside the signature, and some programs make pre-hash signatures
    /// with a key that has the pure OID. In certificates, RFC 9909 forbids that.
    ///
    /// ```
    /// use tatu_slh_dsa::{Mode, Sha2_128f, VerifyingKey};
    ///
    /// let key = VerifyingKey::from_bytes(Sha2_128f, &[7; 32])?.restricted_to(Mode::Pure);
    /// assert_eq!(key.unrestricted().mode(), None);
    /// # Ok::<(), tatu_slh_dsa::Error>(())
    /// ```
    #[must_use]
    pub fn unrestricted(self) -> Self {
        Self { mode: None, ..self }
    }

    /// Checks that `signature` is this key's signature of `message`.
    pub fn verify_message(&self, message: Message<'_>, signature: &[u8]) -> Result<(), Error> {
        self.start(message, signature)?.finish()
    }

    /// Starts to check a pure signature against a message that arrives in parts.
    pub fn verify_stream<'a>(
        &'a self,
        context: &[u8],
        signature: &'a [u8],
    ) -> Result<Verification<'a, P>, Error> {
        self.start(Message::new(&[]).with_context(context)?, signature)
    }

    /// Starts to check `signature` against `message` and whatever follows it. It is inlined so that a
    /// bootloader which checks only pure signatures links no code for digests.
    #[inline(always)]
    fn start<'a>(
        &'a self,
        message: Message<'_>,
        signature: &'a [u8],
    ) -> Result<Verification<'a, P>, Error> {
        self.check_mode(message)?;
        let (expected, found) = (self.parameter_set().signature_len(), signature.len());
        match signature.get(..self.public_seed().len()) {
            Some(randomizer) if found == expected => {
                let hash = self.message_hash(randomizer, message);
                Ok(Verification { key: self, randomizer, signature, hash })
            }
            _ => Err(Error::SignatureLength { expected, found }),
        }
    }

    #[inline(always)]
    pub(crate) fn public_seed(&self) -> &[u8] {
        &self.bytes[..self.parameter_set().seed_len()]
    }

    pub(crate) fn oid(&self) -> spki::ObjectIdentifier {
        self.parameter_set().oid(self.mode.unwrap_or_default())
    }

    pub(crate) fn check_mode(&self, message: Message<'_>) -> Result<(), Error> {
        let allowed = match self.mode {
            None => return Ok(()),
            Some(Mode::Pure) => Interface::Pure,
            Some(Mode::PreHash) => Interface::PreHash(self.parameter_set().pre_hash()),
        };
        if message.interface == allowed { Ok(()) } else { Err(Error::WrongMode) }
    }

    /// `H_msg`, which has been given `message` and can take more.
    #[inline(always)]
    pub(crate) fn message_hash(&self, randomizer: &[u8], message: Message<'_>) -> P::MessageHash {
        let mut hash = P::MessageHash::start(self.parameter_set());
        hash.update(randomizer);
        hash.update(self.as_bytes());
        message.write_to(&mut hash);
        hash
    }

    /// Reads `parts` as the `signature` traits and certificates mean them: in the empty context and the
    /// key's mode. `work` gets a message, and the parts that follow it.
    pub(crate) fn in_own_mode<R>(
        &self,
        parts: &[&[u8]],
        work: impl FnOnce(Message<'_>, &[&[u8]]) -> Result<R, Error>,
    ) -> Result<R, Error> {
        if self.mode != Some(Mode::PreHash) {
            return work(Message::new(&[]), parts);
        }
        let function = self.parameter_set().pre_hash();
        let digest: Output = P::MessageHash::pre_hash(self.parameter_set(), parts);
        work(Message::pre_hashed(function, &digest[..function.digest_len()])?, &[])
    }
}

// Keys are equal if their `SubjectPublicKeyInfo` is.
tatu_common::verifying_key_traits!([P: Parameters] VerifyingKey<P>, told apart by oid, named by parameter_set);

tatu_common::forward!(impl[P: Parameters, S: AsRef<[u8]>] Verifier<S> for VerifyingKey<P>);

impl<P: Parameters, S: AsRef<[u8]>> signature::MultipartVerifier<S> for VerifyingKey<P> {
    fn multipart_verify(&self, message: &[&[u8]], signature: &S) -> signature::Result<()> {
        Ok(self.in_own_mode(message, |message, rest| {
            let mut verification = self.start(message, signature.as_ref())?;
            rest.iter().for_each(|part| verification.update(part));
            verification.finish()
        })?)
    }
}

/// A verification that waits for the rest of its message.
///
/// ```
/// # use tatu_slh_dsa::{Error, VerifyingKey};
/// fn check(key: &VerifyingKey, pages: &[[u8; 512]], signature: &[u8]) -> Result<(), Error> {
///     let mut verification = key.verify_stream(b"firmware", signature)?;
///     pages.iter().for_each(|page| verification.update(page));
///     verification.finish()
/// }
/// ```
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verification<'a, P: Parameters = ParameterSet> {
    key: &'a VerifyingKey<P>,
    randomizer: &'a [u8],
    signature: &'a [u8],
    hash: P::MessageHash,
}

impl<P: Parameters> Verification<'_, P> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.hash.update(part);
    }

    /// Gives the verdict.
    #[inline(always)]
    pub fn finish(self) -> Result<(), Error> {
        let Self { key, randomizer, signature, hash } = self;
        let digest = &hash.into_digest(randomizer, key.public_seed());
        let (backend, public_key) = (key.options.backend, key.as_bytes());
        let is_valid = key.set.accepts(Verifier { backend, public_key, digest, signature });
        if is_valid { Ok(()) } else { Err(Error::InvalidSignature) }
    }
}

impl<P: Parameters> fmt::Debug for Verification<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verification").field("key", self.key).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
tatu_common::forward!(impl[P: Parameters] Write for Verification<'_, P>);
