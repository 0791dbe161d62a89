//! Public keys and verification, with no heap.

use core::fmt;

use tatu_simd_util::Backend;

use crate::params::MAX_N;
use crate::verification::{AnyFamily, Pending};
use crate::{Error, ParameterSet, Scheme};
#[cfg(feature = "alloc")]
use crate::{hash::Hasher, verification::Claim};

/// A public key of any set. One of [`fixed`](crate::fixed) links far less code.
///
/// ```
/// use tatu_xmss::{Error, Scheme, VerifyingKey};
///
/// fn is_genuine(raw_key: &[u8], image: &[u8], signature: &[u8]) -> Result<(), Error> {
///     VerifyingKey::from_bytes(Scheme::Xmss, raw_key)?.verify(image, signature)
/// }
/// # assert!(is_genuine(&[], &[], &[]).is_err());
/// ```
#[derive(Clone)]
pub struct VerifyingKey {
    set: ParameterSet,
    bytes: [u8; 4 + 2 * MAX_N],
    backend: Backend,
}

impl VerifyingKey {
    /// Reads a raw key: OID, root and public seed. Those do not say which scheme it is.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self, Error> {
        let wrong_length = Error::KeyLength { found: bytes.len() };
        let (oid, rest) = bytes.split_first_chunk().ok_or(wrong_length)?;
        let set = ParameterSet::from_oid(scheme, u32::from_be_bytes(*oid))?;
        if bytes.len() != set.public_key_len() {
            return Err(wrong_length);
        }
        let (root, public_seed) = rest.split_at(set.hash_len());
        Ok(Self::from_parts(set, root, public_seed))
    }

    pub(crate) fn from_parts(set: ParameterSet, root: &[u8], public_seed: &[u8]) -> Self {
        let (mut bytes, n) = ([0; 4 + 2 * MAX_N], set.hash_len());
        bytes[..4].copy_from_slice(&set.oid().to_be_bytes());
        bytes[4..][..n].copy_from_slice(root);
        bytes[4 + n..][..n].copy_from_slice(public_seed);
        Self { set, bytes, backend: Backend::detect() }
    }

    /// The raw key: OID, root and public seed.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.set.public_key_len()]
    }

    /// The key's parameter set.
    pub fn parameter_set(&self) -> ParameterSet {
        self.set
    }

    /// Verifies with `backend` instead of the fastest one.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Checks that `signature` is this key's signature of `message`.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let mut verification = self.verify_stream(signature)?;
        verification.update(message);
        verification.finish()
    }

    /// Starts to check `signature` against a message that arrives in parts.
    pub fn verify_stream<'a>(&'a self, signature: &'a [u8]) -> Result<Verification<'a>, Error> {
        Pending::start(self.set, self.backend, &self.as_bytes()[4..], signature).map(Verification)
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn root(&self) -> &[u8] {
        &self.bytes[4..][..self.set.hash_len()]
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn public_seed(&self) -> &[u8] {
        &self.as_bytes()[4 + self.set.hash_len()..]
    }

    /// Whether the layers of a signature lead from a message's digest to this key's root.
    #[cfg(feature = "alloc")]
    pub(crate) fn reaches_root(
        &self,
        hasher: &dyn Hasher,
        index: u64,
        digest: &[u8; MAX_N],
        layers: &[u8],
    ) -> bool {
        let Self { set, backend, .. } = *self;
        Claim { set, backend, root_and_seed: &self.as_bytes()[4..], index, layers }
            .holds(hasher, digest)
    }
}

tatu_common::verifying_key_traits!([] VerifyingKey, told apart by parameter_set, named by parameter_set);

// Any bytes serve as the signature, so that this works with no heap.
tatu_common::forward!(impl[S: AsRef<[u8]>] Verifier<S> for VerifyingKey);

impl<S: AsRef<[u8]>> signature::MultipartVerifier<S> for VerifyingKey {
    fn multipart_verify(&self, message: &[&[u8]], signature: &S) -> signature::Result<()> {
        let mut verification = self.verify_stream(signature.as_ref())?;
        message.iter().for_each(|part| verification.update(part));
        Ok(verification.finish()?)
    }
}

/// A verification that waits for the rest of its message.
///
/// ```
/// # use tatu_xmss::{Error, VerifyingKey};
/// fn check(key: &VerifyingKey, pages: &[[u8; 512]], signature: &[u8]) -> Result<(), Error> {
///     let mut verification = key.verify_stream(signature)?;
///     pages.iter().for_each(|page| verification.update(page));
///     verification.finish()
/// }
/// ```
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verification<'a>(Pending<'a, AnyFamily>);

impl Verification<'_> {
    /// The index that the signature claims. It means nothing unless [`finish`](Self::finish) succeeds.
    pub fn index(&self) -> u64 {
        self.0.claim.index
    }

    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.0.message.update(part);
    }

    /// Gives the verdict.
    pub fn finish(mut self) -> Result<(), Error> {
        self.0.finish()
    }
}

impl fmt::Debug for Verification<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verification").field("index", &self.index()).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
tatu_common::forward!(impl[] Write for Verification<'_>);
