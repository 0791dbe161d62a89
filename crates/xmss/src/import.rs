//! Reading the secret keys of Botan, xmss-reference, liboqs and wolfSSL.

use alloc::vec::Vec;
use core::fmt;

use pkcs8::PrivateKeyInfoRef;
use spki::der::asn1::{AnyRef, OctetStringRef};
use spki::der::{self, Decode, Reader};
use spki::{AlgorithmIdentifierRef, ObjectIdentifier};
use tatu_simd_util::ct::Mask;
use zeroize::Zeroizing;

use crate::hazmat::{Derivation, key_from_seeds};
use crate::public_key_info::{self, LEGACY_XMSS, RFC_9802_XMSS};
use crate::{Error, Options, ParameterSet, Scheme, SigningKey};

const OID_LEN: usize = 4;

/// Bouncy Castle's own OIDs for XMSS and XMSS^MT.
const BOUNCY_CASTLE: [ObjectIdentifier; 2] = [
    ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.2.2"),
    ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.2.3"),
];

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
    /// The key is Bouncy Castle's. It may be a shard of another, whose limit is only in its Java
    /// state, and would then repeat the other's indices.
    BouncyCastle,
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unrecognised => {
                "neither a PKCS#8 XMSS key of Botan nor a raw secret key of xmss-reference, liboqs or \
                 wolfSSL"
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
            Self::BouncyCastle => {
                "the key is Bouncy Castle's, and is not imported: it may be a shard whose last \
                 index only Bouncy Castle can read, and would then repeat another key's indices"
            }
            Self::Key(error) => return error.fmt(f),
        })
    }
}

impl core::error::Error for ImportError {}

/// Reads a Botan PKCS#8 key (DER), or a raw secret key of xmss-reference, liboqs or wolfSSL.
///
/// **The source, and every copy of it, must never sign again.**
///
/// The key's top tree is built to check its root, and again for each wrong guess at its derivation
/// and layout: four times at most for one parameter set. A raw key does not say whether it is XMSS
/// or XMSS^MT; `set` does, or else its length or its root. wolfSSL's has no OID and needs `set`,
/// unless its public key follows it, as in wolfBoot's files.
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
    let readings = match AnyRef::from_der(bytes) {
        Ok(_) if bytes[0] == 0x30 => Vec::from([read_pkcs8(bytes, set)?]),
        _ => read_raw(bytes, set)?,
    };
    for reading in &readings {
        let seeds = Zeroizing::new([reading.sk_seed, reading.sk_prf, reading.pub_seed].concat());
        for &derivation in reading.derivations {
            let key = key_from_seeds(reading.set, &seeds, derivation, options);
            let key = key.map_err(ImportError::Key)?;
            if key.verifying_key().as_bytes()[OID_LEN..].starts_with(reading.root) {
                return Ok(Imported { key, next_index: reading.next_index, derivation });
            }
        }
    }
    Err(ImportError::RootMismatch)
}

/// Whether some program gives its XMSS or XMSS^MT keys this OID.
#[doc(hidden)]
pub fn is_xmss_algorithm(oid: ObjectIdentifier) -> bool {
    BOUNCY_CASTLE.contains(&oid) || public_key_info::is_known(oid)
}

/// Whether `bytes` start as a secret key of xmss-reference or liboqs does: an OID, an index within
/// the key's range, and four hashes; or are wolfBoot's. A signature can start alike, but its length
/// gives it away.
///
/// ```
/// use tatu_xmss::hazmat::looks_like_raw_secret_key;
///
/// let key_of = |length: usize| [&[0, 0, 0, 1], &[0; 4], &vec![7; length - 8][..]].concat();
/// assert_eq!([134, 136, 2500].map(|n| looks_like_raw_secret_key(&key_of(n))), [false, true, false]);
/// ```
#[doc(hidden)]
pub fn looks_like_raw_secret_key(bytes: &[u8]) -> bool {
    (starts_with_oid(bytes) || wolfboot_set(bytes).is_some())
        && ParameterSet::all().all(|set| set.signature_len() != bytes.len())
}

fn starts_with_oid(bytes: &[u8]) -> bool {
    let Some((oid, key)) = bytes.split_first_chunk() else { return false };
    let fits = |set| matches!(read_raw_as(set, key), Ok(_) | Err(ImportError::Exhausted));
    sets_with(u32::from_be_bytes(*oid)).any(fits)
}

/// One way to understand the bytes, which the root confirms or refutes.
#[derive(Clone, Copy)]
struct Reading<'a> {
    set: ParameterSet,
    next_index: u64,
    sk_seed: &'a [u8],
    sk_prf: &'a [u8],
    pub_seed: &'a [u8],
    root: &'a [u8],
    /// The likelier first.
    derivations: &'static [Derivation],
}

const CURRENT_FIRST: &[Derivation] = &[Derivation::Sp800_208, Derivation::Legacy];
const LEGACY_FIRST: &[Derivation] = &[Derivation::Legacy, Derivation::Sp800_208];

fn read_pkcs8(der: &[u8], named: Option<ParameterSet>) -> Result<Reading<'_>, ImportError> {
    let Ok(PrivateKeyInfoRef { algorithm, private_key, .. }) = der.try_into() else {
        let cipher_and_output = AnyRef::from_der(der).and_then(|both| {
            both.sequence::<_, _, der::Error>(|fields| {
                fields.decode::<AlgorithmIdentifierRef<'_>>()?;
                fields.decode::<&OctetStringRef>()
            })
        });
        return Err(cipher_and_output.map_or(ImportError::Unrecognised, |_| ImportError::Encrypted));
    };
    // Botan puts an OCTET STRING inside PKCS#8's own.
    let key = <&OctetStringRef>::from_der(private_key.as_bytes()).unwrap_or(private_key).as_bytes();
    // Bouncy Castle has used every OID: the older ones with parameters, which Botan never writes.
    let has_parameters = algorithm.parameters.is_some_and(|parameters| !parameters.is_null());
    match algorithm.oid {
        LEGACY_XMSS if !has_parameters => read_botan(key, named),
        RFC_9802_XMSS => read_botan(key, named).map_err(|_| ImportError::BouncyCastle),
        oid if is_xmss_algorithm(oid) => Err(ImportError::BouncyCastle),
        _ => Err(ImportError::OtherAlgorithm),
    }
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
    if let Some(set) = wolfboot_set(bytes) {
        return match named {
            Some(named) if named != set => Err(ImportError::OtherParameterSet),
            _ => Ok(Vec::from([read_raw_as(set, bytes)?])),
        };
    }
    // wolfSSL's key is the same without the OID, and its index may pass for one.
    let has_usual_length = ParameterSet::all().any(|set| {
        bytes.starts_with(&set.oid().to_be_bytes()) && usual_lengths(set).contains(&bytes.len())
    });
    let without_oid = named.filter(|_| !has_usual_length).map(|set| read_raw_as(set, bytes));
    match (read_with_oid(bytes, named), without_oid) {
        (Err(ImportError::Exhausted), _) | (Err(_), Some(Err(ImportError::Exhausted))) => {
            Err(ImportError::Exhausted)
        }
        (readings, Some(Ok(last))) => Ok([readings.unwrap_or_default(), [last].into()].concat()),
        (readings, _) => readings,
    }
}

/// wolfBoot's file is wolfSSL's key, then the public key, whose root and `PUB_SEED` are in both.
fn wolfboot_set(bytes: &[u8]) -> Option<ParameterSet> {
    ParameterSet::all().find(|set| {
        let n = set.hash_len();
        let Some(secret_len) = bytes.len().checked_sub(set.public_key_len()) else { return false };
        let (secret, public) = bytes.split_at(secret_len);
        let Some(root_and_seed) = secret.get(set.index_len() + 2 * n..set.index_len() + 4 * n)
        else {
            return false;
        };
        // In another layout, secret seeds may lie where the public key is looked for.
        let expected = set.oid().to_be_bytes().into_iter().chain(root_and_seed.iter().copied());
        let difference = expected.zip(public).fold(0, |all, (a, b)| all | (a ^ b));
        // This reveals which layout the file has. No seeds match a public key by chance.
        Mask::equal(difference.into(), 0).declassify()
    })
}

fn read_with_oid(
    bytes: &[u8],
    named: Option<ParameterSet>,
) -> Result<Vec<Reading<'_>>, ImportError> {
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
            Ok(reading) => {
                // Until December 2018 xmss-reference had `PUB_SEED` before the root.
                let (root, pub_seed) = (reading.pub_seed, reading.root);
                let older =
                    Reading { root, pub_seed, derivations: &[Derivation::Legacy], ..reading };
                readings.extend([reading, older]);
            }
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
    // A spent key is wiped, and its index is all ones, the capacity or 0. Those can be valid too,
    // so the (public) root decides.
    let all_ones = next_index == u64::MAX >> (64 - 8 * index_len);
    if all_ones && next_index > set.capacity() || root.iter().all(|&byte| byte == 0) {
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
