//! What is signed: the pure and pre-hash interfaces (FIPS 205, section 10).

use sha2::digest::Update;

use crate::Error;

/// A message and its context, which is empty unless one is given.
///
/// A signature is valid only in the context it was made in, so one key can serve several purposes.
/// Pure and pre-hash signatures never pass for each other.
///
/// ```
/// use sha2::{Digest, Sha256};
/// use tatu_slh_dsa::{Message, PreHash, Sha2_128f, SigningKey};
///
/// let key = SigningKey::generate(Sha2_128f, &mut getrandom::SysRng)?;
/// let digest = Sha256::digest(b"an image that was hashed elsewhere");
/// let message = Message::pre_hashed(PreHash::Sha256, &digest)?.with_context(b"firmware")?;
/// let signature = key.sign_hedged(&mut getrandom::SysRng, message)?;
///
/// let public = key.verifying_key();
/// assert!(public.verify_message(message, &signature).is_ok());
/// assert!(public.verify_message(message.with_context(b"mail")?, &signature).is_err());
/// # Ok::<(), tatu_slh_dsa::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    pub(crate) interface: Interface,
    /// At most 255 bytes.
    context: &'a [u8],
    bytes: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Interface {
    Pure,
    PreHash(PreHash),
    /// The bytes are `M'` itself.
    #[cfg(feature = "alloc")]
    Internal,
}

impl<'a> Message<'a> {
    /// A message for the pure interface, which is the usual one: algorithms 22 and 24.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { interface: Interface::Pure, context: &[], bytes }
    }

    /// The message that has this `digest`, for HashSLH-DSA: algorithms 23 and 25.
    ///
    /// Whoever finds a collision of `function` can forge. To keep the set's strength, its digest
    /// should be twice as long as [`seed_len`](crate::ParameterSet::seed_len).
    pub const fn pre_hashed(function: PreHash, digest: &'a [u8]) -> Result<Self, Error> {
        let (expected, found) = (function.digest_len(), digest.len());
        if found != expected {
            return Err(Error::DigestLength { expected, found });
        }
        Ok(Self { interface: Interface::PreHash(function), context: &[], bytes: digest })
    }

    /// The same message in `context`, which may have 255 bytes at most.
    pub const fn with_context(self, context: &'a [u8]) -> Result<Self, Error> {
        if context.len() > u8::MAX as usize {
            return Err(Error::ContextLength { found: context.len() });
        }
        Ok(Self { context, ..self })
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn internal(bytes: &'a [u8]) -> Self {
        Self { interface: Interface::Internal, context: &[], bytes }
    }

    /// Gives `hash` the standard's `M'`.
    #[inline(always)]
    pub(crate) fn write_to(self, hash: &mut impl Update) {
        /// The DER of 2.16.840.1.101.3.4.2, with room in its length for one more arc.
        const NIST_HASHES: [u8; 10] = [0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02];

        let mut open = |domain| {
            hash.update(&[domain, self.context.len() as u8]);
            hash.update(self.context);
        };
        match self.interface {
            Interface::Pure => open(0),
            Interface::PreHash(function) => {
                open(1);
                hash.update(&NIST_HASHES);
                hash.update(&[function as u8]);
            }
            #[cfg(feature = "alloc")]
            Interface::Internal => {}
        }
        hash.update(self.bytes);
    }
}

/// The function that made the digest of a pre-hashed [`Message`]. Each one's number ends its OID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PreHash {
    /// SHA-256.
    Sha256 = 1,
    /// SHA-384.
    Sha384 = 2,
    /// SHA-512.
    Sha512 = 3,
    /// SHA-224.
    Sha224 = 4,
    /// SHA-512/224.
    Sha512_224 = 5,
    /// SHA-512/256.
    Sha512_256 = 6,
    /// SHA3-224.
    Sha3_224 = 7,
    /// SHA3-256.
    Sha3_256 = 8,
    /// SHA3-384.
    Sha3_384 = 9,
    /// SHA3-512.
    Sha3_512 = 10,
    /// SHAKE128, with 32 bytes of output.
    Shake128 = 11,
    /// SHAKE256, with 64 bytes of output.
    Shake256 = 12,
}

impl PreHash {
    /// The bytes in a digest.
    #[inline(always)]
    pub const fn digest_len(self) -> usize {
        match self {
            Self::Sha224 | Self::Sha512_224 | Self::Sha3_224 => 28,
            Self::Sha256 | Self::Sha512_256 | Self::Sha3_256 | Self::Shake128 => 32,
            Self::Sha384 | Self::Sha3_384 => 48,
            Self::Sha512 | Self::Sha3_512 | Self::Shake256 => 64,
        }
    }
}
