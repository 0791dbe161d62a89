//! Public keys and verification, with no heap.

use core::fmt;

use tatu_simd_util::Backend;

use crate::encoding::{AnyCodes, COUNT_LEN, TreeKey};
use crate::level::{ID_LEN, MAX_N};
use crate::verification::Pending;
use crate::{Error, Level, ParameterSet};

/// A public key of any set. It also verifies HSS signatures whose levels have different hashes. One of
/// [`fixed`](crate::fixed) links far less code.
///
/// ```
/// use tatu_lms::{Error, VerifyingKey};
///
/// fn is_genuine(raw_key: &[u8], image: &[u8], signature: &[u8]) -> Result<(), Error> {
///     VerifyingKey::from_bytes(raw_key)?.verify(image, signature)
/// }
/// # assert!(is_genuine(&[], &[], &[]).is_err());
/// ```
#[derive(Clone)]
pub struct VerifyingKey {
    /// The top level, and the lower ones too if the key came with its secret.
    pub(crate) known: ParameterSet,
    /// In HSS's framing.
    bytes: [u8; COUNT_LEN + 8 + ID_LEN + MAX_N],
    backend: Backend,
}

impl VerifyingKey {
    /// Reads a raw key in [either framing](crate#the-two-framings).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (key, levels) = TreeKey::of_either_framing::<AnyCodes>(bytes)?;
        Ok(Self::from_parts(key.level::<AnyCodes>().into(), levels, key.id, key.root))
    }

    pub(crate) fn from_parts(
        known: ParameterSet,
        levels: u32,
        id: &[u8; ID_LEN],
        root: &[u8],
    ) -> Self {
        let mut bytes = [0; _];
        let parts = [&levels.to_be_bytes()[..], &known.top().codes(), id, root];
        parts.into_iter().fold(0, |at, part| {
            bytes[at..][..part.len()].copy_from_slice(part);
            at + part.len()
        });
        Self { known, bytes, backend: Backend::detect() }
    }

    /// The raw key in HSS's framing: the number of levels, the top tree's two codes, its `I` and its root.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.known.public_key_len()]
    }

    /// The raw key without HSS's count in front. It is `None` if the key has several levels.
    pub fn as_bare_bytes(&self) -> Option<&[u8]> {
        (self.levels() == 1).then(|| &self.as_bytes()[COUNT_LEN..])
    }

    /// How many levels the key has, `L`.
    pub fn levels(&self) -> u32 {
        self.bytes[COUNT_LEN - 1].into()
    }

    /// The parameters of the top tree.
    pub fn top_level(&self) -> Level {
        self.known.top()
    }

    /// The parameters of all levels, where they are known. A public key shows only its top level, so
    /// this is `None` for a key of several levels unless it came from a secret key or its store.
    pub fn parameter_set(&self) -> Option<ParameterSet> {
        (self.known.levels().len() == self.levels() as usize).then_some(self.known)
    }

    /// Verifies with `backend` instead of the fastest one.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Checks that `signature`, in either framing, is this key's signature of `message`.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let mut verification = self.verify_stream(signature)?;
        verification.update(message);
        verification.finish()
    }

    /// Starts to check `signature` against a message that arrives in parts. The levels above the lowest
    /// do not depend on the message, and are verified here.
    pub fn verify_stream<'a>(&'a self, signature: &'a [u8]) -> Result<Verification<'a>, Error> {
        self.start(self.backend, signature).map(Verification)
    }

    pub(crate) fn start<'a>(
        &'a self,
        backend: Backend,
        signature: &'a [u8],
    ) -> Result<Pending<'a, AnyCodes>, Error> {
        Pending::start(backend, self.as_bytes(), signature)
    }

    /// The top tree's `I` and root.
    #[cfg(feature = "alloc")]
    pub(crate) fn id_and_root(&self) -> (&[u8; ID_LEN], &[u8]) {
        self.as_bytes()[COUNT_LEN + 8..].split_first_chunk().expect("a key has both")
    }
}

tatu_common::verifying_key_traits!([] VerifyingKey, told apart by levels, named by top_level);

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
/// # use tatu_lms::{Error, VerifyingKey};
/// fn check(key: &VerifyingKey, pages: &[[u8; 512]], signature: &[u8]) -> Result<(), Error> {
///     let mut verification = key.verify_stream(signature)?;
///     pages.iter().for_each(|page| verification.update(page));
///     verification.finish()
/// }
/// ```
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct Verification<'a>(Pending<'a, AnyCodes>);

impl<'a> Verification<'a> {
    /// [`VerifyingKey::verify_stream`] for the C API, whose keys stay in the caller's memory.
    #[doc(hidden)]
    pub fn with_raw_key(key: &'a [u8], signature: &'a [u8]) -> Result<Self, Error> {
        Pending::start(Backend::detect(), key, signature).map(Self)
    }

    /// The index that the signature claims, unless it needs more than 64 bits. It means nothing unless
    /// [`finish`](Self::finish) succeeds.
    pub fn index(&self) -> Option<u64> {
        self.0.index
    }

    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.0.update(part);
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
