//! Reading the secret keys of Botan, xmss-reference and liboqs.

use alloc::vec::Vec;
use core::fmt;

use spki::AlgorithmIdentifierRef;
use spki::der::asn1::{AnyRef, OctetStringRef};
use spki::der::{Decode, Reader, SliceReader, Tag, Tagged};
use zeroize::Zeroizing;

use crate::hazmat::{Derivation, key_from_seeds};
use crate::public_key_info::{LEGACY_XMSS, RFC_9802_XMSS};
use crate::{Error, Options, ParameterSet, Scheme, SigningKey};

const OID_LEN: usize = 4;

/// Another program's key, whose seeds have been shown to give its public key.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The key.
    pub key: SigningKey,
    /// The first index that the source has not used. It is the capacity if none is left.
    pub next_index: u64,
    /// The rule under which the seeds give the key's root.
    pub derivation: Derivation,
}

/// Why [`import_foreign`] refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImportError {
    /// The bytes are in none of the known formats.
    Unrecognised,
    /// The PKCS#8 key is encrypted.
    Encrypted,
    /// The PKCS#8 key belongs to another algorithm.
    OtherAlgorithm,
    /// The key is too short or too long for its parameter set.
    Length,
    /// The key's OID is not that of the parameter set that the caller named.
    OtherParameterSet,
    /// The source erased the key, or marked it as spent, after its last signature.
    Exhausted,
    /// The key's index is beyond its parameter set's capacity.
    IndexOutOfRange,
    /// Under no derivation do the seeds give the key's root.
    RootMismatch,
    /// The tree could not be built, as when the caller cancels.
    Key(Error),
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unrecognised => {
                "neither a PKCS#8 XMSS key of Botan nor a raw secret key of xmss-reference or liboqs"
            }
            Self::Encrypted => "the key is encrypted; decrypt it first, as with `botan pkcs8`",
            Self::OtherAlgorithm => "the PKCS#8 key is not an RFC 8391 XMSS key",
            Self::Length => "the key's length does not fit its parameter set",
            Self::OtherParameterSet => "the key belongs to another parameter set than the one named",
            Self::Exhausted => "the key is exhausted: its source has erased it or marked it as spent",
            Self::IndexOutOfRange => "the key's index is beyond its last signature",
            Self::RootMismatch => {
                "the key's seeds do not give its root: it is damaged, or in an unknown format"
            }
            Self::Key(error) => return error.fmt(f),
        })
    }
}

impl core::error::Error for ImportError {}

/// Reads a Botan PKCS#8 key (DER), or a raw secret key of xmss-reference or liboqs.
///
/// **The source, and every copy of it, must never sign again.**
///
/// The key's top tree is built to check its root, a second time if the first derivation tried is
/// wrong. A raw key does not say whether it is XMSS or XMSS^MT; `set` does, or else its length or
/// its root.
///
/// ```no_run
/// # #[cfg(feature = "std")] {
/// use tatu_xmss::Options;
/// use tatu_xmss::hazmat::{create_store_at, import_foreign};
///
/// let imported = import_foreign(&std::fs::read("botan.der")?, None, &Options::new())?;
/// create_store_at("release.key", imported.key, imported.next_index, None)?;
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn import_foreign(
    bytes: &[u8],
    set: Option<ParameterSet>,
    options: &Options,
) -> Result<Imported, ImportError> {
    // Every raw key starts with a zero, the top byte of its OID.
    let readings = match bytes.first() {
        Some(0) => read_raw(bytes, set)?,
        _ => Vec::from([read_botan(unwrap_pkcs8(bytes)?, set)?]),
    };
    for reading in &readings {
        let seeds = Zeroizing::new([reading.sk_seed, reading.sk_prf, reading.pub_seed].concat());
        for derivation in reading.derivations {
            let key = key_from_seeds(reading.set, &seeds, derivation, options);
            let key = key.map_err(ImportError::Key)?;
            if key.verifying_key().as_bytes()[OID_LEN..].starts_with(reading.root) {
                return Ok(Imported { key, next_index: reading.next_index, derivation });
            }
        }
    }
    Err(ImportError::RootMismatch)
}

/// Whether `bytes` start as a secret key of xmss-reference or liboqs does: an OID, an index within
/// the key's range, and four hashes. A signature can start alike, but its length gives it away.
///
/// ```
/// use tatu_xmss::hazmat::looks_like_raw_secret_key;
///
/// let key_of = |length: usize| [&[0, 0, 0, 1], &vec![0; length - 4][..]].concat();
/// assert_eq!([134, 136, 2500].map(|n| looks_like_raw_secret_key(&key_of(n))), [false, true, false]);
/// ```
#[doc(hidden)]
pub fn looks_like_raw_secret_key(bytes: &[u8]) -> bool {
    let Some((oid, key)) = bytes.split_first_chunk() else { return false };
    sets_with(u32::from_be_bytes(*oid)).any(|set| read_raw_as(set, key).is_ok())
        && ParameterSet::all().all(|set| set.signature_len() != bytes.len())
}

/// One way to understand the bytes, which the root confirms or refutes.
struct Reading<'a> {
    set: ParameterSet,
    next_index: u64,
    sk_seed: &'a [u8],
    sk_prf: &'a [u8],
    pub_seed: &'a [u8],
    root: &'a [u8],
    /// The likelier first.
    derivations: [Derivation; 2],
}

const CURRENT_FIRST: [Derivation; 2] = [Derivation::Sp800_208, Derivation::Legacy];
const LEGACY_FIRST: [Derivation; 2] = [Derivation::Legacy, Derivation::Sp800_208];

/// The contents of the OCTET STRING that Botan puts inside PKCS#8's own.
fn unwrap_pkcs8(der: &[u8]) -> Result<&[u8], ImportError> {
    let malformed = |_| ImportError::Unrecognised;
    let outer = AnyRef::from_der(der).map_err(malformed)?;
    outer.tag().assert_eq(Tag::Sequence).map_err(|_| ImportError::Unrecognised)?;
    let mut fields = SliceReader::new(outer.value()).map_err(malformed)?;
    match AnyRef::decode(&mut fields).map_err(malformed)?.tag() {
        Tag::Integer => {}
        // A cipher and its output. A public key starts alike, but goes on with a BIT STRING.
        Tag::Sequence if <&OctetStringRef>::decode(&mut fields).is_ok() => {
            return Err(ImportError::Encrypted);
        }
        _ => return Err(ImportError::Unrecognised),
    }
    let algorithm: AlgorithmIdentifierRef<'_> = fields.decode().map_err(malformed)?;
    if ![LEGACY_XMSS, RFC_9802_XMSS].contains(&algorithm.oid) {
        return Err(ImportError::OtherAlgorithm);
    }
    let key = <&OctetStringRef>::decode(&mut fields).map_err(malformed)?.as_bytes();
    Ok(<&OctetStringRef>::from_der(key).map_or(key, OctetStringRef::as_bytes))
}

/// OID, root, PUB_SEED, index, SK_PRF, SK_SEED and, from Botan 3 on, a byte for the derivation.
fn read_botan(mut key: &[u8], named: Option<ParameterSet>) -> Result<Reading<'_>, ImportError> {
    let oid = take_number(&mut key, OID_LEN)? as u32;
    let set = ParameterSet::from_oid(Scheme::Xmss, oid).map_err(ImportError::Key)?;
    if named.is_some_and(|named| named != set) {
        return Err(ImportError::OtherParameterSet);
    }
    let n = set.hash_len();
    let (root, pub_seed) = (take(&mut key, n)?, take(&mut key, n)?);
    let next_index = take_number(&mut key, 4)?;
    let (sk_prf, sk_seed) = (take(&mut key, n)?, take(&mut key, n)?);
    let derivations = match key {
        [] | [1] => LEGACY_FIRST,
        [_] => CURRENT_FIRST,
        _ => return Err(ImportError::Length),
    };
    if next_index > set.capacity() {
        return Err(ImportError::IndexOutOfRange);
    }
    Ok(Reading { set, next_index, sk_seed, sk_prf, pub_seed, root, derivations })
}

/// The readings of a raw key that are worth a tree, the cheapest first.
fn read_raw(bytes: &[u8], named: Option<ParameterSet>) -> Result<Vec<Reading<'_>>, ImportError> {
    let mut key = bytes;
    let oid = take_number(&mut key, OID_LEN).map_err(|_| ImportError::Unrecognised)? as u32;
    let mut sets: Vec<_> = sets_with(oid).collect();
    if sets.is_empty() {
        return Err(ImportError::Unrecognised);
    }
    if named.is_some() {
        sets.retain(|&set| Some(set) == named);
    } else if let Some(&set) = sets.iter().find(|&&set| usual_lengths(set).contains(&bytes.len())) {
        sets = Vec::from([set]);
    }
    sets.sort_by_key(|set| set.tree_height());

    let mut readings = Vec::new();
    let mut refusal = ImportError::OtherParameterSet;
    for set in sets {
        match read_raw_as(set, key) {
            Ok(reading) => readings.push(reading),
            Err(ImportError::Exhausted) => return Err(ImportError::Exhausted),
            Err(error) => refusal = error,
        }
    }
    if readings.is_empty() { Err(refusal) } else { Ok(readings) }
}

/// The schemes number their sets independently, so there may be two.
fn sets_with(oid: u32) -> impl Iterator<Item = ParameterSet> {
    ParameterSet::all().filter(move |set| set.oid() == oid)
}

/// After the OID: index, SK_SEED, SK_PRF, root, PUB_SEED, and traversal state that we do not need.
fn read_raw_as(set: ParameterSet, mut key: &[u8]) -> Result<Reading<'_>, ImportError> {
    let (n, index_len) = (set.hash_len(), set.index_len());
    let next_index = take_number(&mut key, index_len)?;
    let (sk_seed, sk_prf) = (take(&mut key, n)?, take(&mut key, n)?);
    let (root, pub_seed) = (take(&mut key, n)?, take(&mut key, n)?);
    // A spent key has an index of all ones and zeros after it. At height 40 that index is also
    // the last valid one, so the (public) root decides.
    let all_ones = next_index == u64::MAX >> (64 - 8 * index_len);
    if all_ones && (next_index > set.capacity() || root.iter().all(|&byte| byte == 0)) {
        return Err(ImportError::Exhausted);
    }
    if next_index > set.capacity() {
        return Err(ImportError::IndexOutOfRange);
    }
    Ok(Reading { set, next_index, sk_seed, sk_prf, pub_seed, root, derivations: CURRENT_FIRST })
}

/// The length of a raw key without traversal state, and with that of BDS for k = 0: a state for
/// each current and each coming tree, and the upper layers' WOTS+ signatures.
fn usual_lengths(set: ParameterSet) -> [usize; 2] {
    let (n, layers) = (set.hash_len(), set.layers() as usize);
    let height = set.tree_height() as usize;
    let bare = OID_LEN + set.index_len() + 4 * n;
    let nodes = 3 * height + height / 2 + 1;
    let counters = 8 * height + 9;
    [bare, bare + (2 * layers - 1) * (nodes * n + counters) + (layers - 1) * set.chains() * n]
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8], ImportError> {
    rest.split_off(..length).ok_or(ImportError::Length)
}

fn take_number(rest: &mut &[u8], length: usize) -> Result<u64, ImportError> {
    Ok(take(rest, length)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}
