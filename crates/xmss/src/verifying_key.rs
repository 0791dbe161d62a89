//! Public keys and verification, with no heap.

use core::fmt;

use tatu_simd_util::Backend;

use crate::address::TreeId;
use crate::hash::{Hasher, Stream, with_hasher};
use crate::leaf::reduce_l_trees;
use crate::params::MAX_N;
use crate::{Error, ParameterSet, Scheme, wots};

/// A public key.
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
        let (expected, found) = (self.set.signature_len(), signature.len());
        if found != expected {
            return Err(Error::SignatureLength { expected, found });
        }
        let (index, rest) = signature.split_at(self.set.index_len());
        let index = index.iter().fold(0, |high, &byte| high << 8 | u64::from(byte));
        if index >= self.set.capacity() {
            return Err(Error::IndexOutOfRange);
        }
        let (randomizer, layers) = rest.split_at(self.set.hash_len());
        let message = Stream::for_message(self.set.family, randomizer, self.root(), index);
        Ok(Verification { key: self, index, layers, message })
    }

    pub(crate) fn root(&self) -> &[u8] {
        &self.bytes[4..][..self.set.hash_len()]
    }

    pub(crate) fn public_seed(&self) -> &[u8] {
        &self.as_bytes()[4 + self.set.hash_len()..]
    }

    /// Whether the layers of a signature lead from a message's digest to this key's root.
    pub(crate) fn reaches_root(
        &self,
        hasher: &dyn Hasher,
        index: u64,
        digest: &[u8],
        layers: &[u8],
    ) -> bool {
        // Each size has its own stack frame, so a small set does not pay for a large one.
        let climb = match self.set.hash_len() {
            64 => climb::<{ 131 * 64 }>,
            _ => climb::<{ 67 * 32 }>,
        };
        let mut node = [0; MAX_N];
        let node = &mut node[..digest.len()];
        node.copy_from_slice(digest);
        for (layer, signature) in (0..).zip(layers.chunks_exact(self.set.layer_len())) {
            let (tree, leaf) = TreeId::locate(self.set, index, layer);
            let (one_time, path) = signature.split_at(self.set.chains() * node.len());
            climb(hasher, tree, leaf, one_time, path, node);
        }
        node == self.root()
    }
}

/// Replaces `node`, which `one_time` signs, with the root that the signature and its path imply.
fn climb<const ROOM: usize>(
    hasher: &dyn Hasher,
    tree: TreeId,
    leaf: u32,
    one_time: &[u8],
    path: &[u8],
    node: &mut [u8],
) {
    let (mut values, n) = ([0; ROOM], node.len());
    let values = &mut values[..one_time.len()];
    values.copy_from_slice(one_time);
    wots::recover(hasher, tree, leaf, node, values);
    reduce_l_trees(values, n, |height, row| {
        hasher.pair_up(1, &|_, position| tree.l_tree(leaf, height, position), row);
    });
    let pair = &mut values[..2 * n];
    for (height, sibling) in (0..).zip(path.chunks_exact(n)) {
        let position = leaf as usize >> height;
        pair.copy_within(..n, position % 2 * n);
        pair[(position + 1) % 2 * n..][..n].copy_from_slice(sibling);
        hasher.pair_up(1, &|_, _| tree.node(height, position / 2), pair);
    }
    node.copy_from_slice(&pair[..n]);
}

impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        self.set == other.set && self.bytes == other.bytes
    }
}

impl Eq for VerifyingKey {}

impl core::hash::Hash for VerifyingKey {
    fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
        core::hash::Hash::hash(self.as_bytes(), state);
    }
}

impl AsRef<[u8]> for VerifyingKey {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKey({}, ", self.set)?;
        self.as_bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}

/// Any bytes serve as the signature, so that this works with no heap.
impl<S: AsRef<[u8]>> signature::Verifier<S> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &S) -> signature::Result<()> {
        signature::MultipartVerifier::multipart_verify(self, &[message], signature)
    }
}

impl<S: AsRef<[u8]>> signature::MultipartVerifier<S> for VerifyingKey {
    fn multipart_verify(&self, message: &[&[u8]], signature: &S) -> signature::Result<()> {
        let verdict = self.verify_stream(signature.as_ref()).and_then(|mut verification| {
            message.iter().for_each(|part| verification.update(part));
            verification.finish()
        });
        verdict.map_err(|_| signature::Error::new())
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
pub struct Verification<'a> {
    key: &'a VerifyingKey,
    index: u64,
    layers: &'a [u8],
    message: Stream,
}

impl Verification<'_> {
    /// The index that the signature claims. It means nothing unless [`finish`](Self::finish) succeeds.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.message.update(part);
    }

    /// Gives the verdict.
    pub fn finish(self) -> Result<(), Error> {
        let Self { key, index, layers, message } = self;
        let digest = &message.finish()[..key.set.hash_len()];
        let is_valid = with_hasher(key.backend, key.set.family, key.public_seed(), |hasher| {
            key.reaches_root(hasher, index, digest, layers)
        });
        is_valid.then_some(()).ok_or(Error::InvalidSignature)
    }
}

impl fmt::Debug for Verification<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verification").field("index", &self.index).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
impl std::io::Write for Verification<'_> {
    fn write(&mut self, part: &[u8]) -> std::io::Result<usize> {
        self.update(part);
        Ok(part.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
