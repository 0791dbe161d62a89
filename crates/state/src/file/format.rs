//! The bytes of a key file, as `docs/key-formats.md` gives them.

use std::fmt;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::FileError;
use super::log_line::Identity;
use crate::StoredKey;

/// A copy fills a sector of the largest common size, so a torn write cannot reach the other.
pub(super) const COPY_LEN: usize = 4096;
pub(super) const FILE_LEN: usize = 2 * COPY_LEN;

const MAGIC_LEN: usize = 16;
const PLAIN_VERSION: u32 = 1;
const ENCRYPTED_VERSION: u32 = 2;
const BODY_LEN: usize = COPY_LEN - 32;
/// A long secret leaves less room than this.
const MAX_PATH_LEN: usize = 3584;

/// Whether a file that starts with these bytes is a key file of any scheme, intact or not. Given
/// 8192 bytes, this also recognises a key whose first copy is destroyed.
#[doc(hidden)]
pub fn is_key_file(first_bytes: &[u8]) -> bool {
    let is_magic = |magic: &[u8; MAGIC_LEN]| {
        magic.starts_with(b"tatu ") && magic.windows(5).any(|part| part == b" key\n")
    };
    first_bytes.chunks(COPY_LEN).take(2).any(|copy| copy.first_chunk().is_some_and(is_magic))
}

/// [`is_key_file`] for the scheme of `K` alone.
#[doc(hidden)]
pub fn is_key_file_of<K: StoredKey>(first_bytes: &[u8]) -> bool {
    Format::of::<K>().recognises(first_bytes)
}

/// What sets one scheme's key files apart. With it, the code that handles files is compiled once.
#[derive(Clone, Copy)]
pub(super) struct Format {
    scheme: &'static str,
    /// Makes a field of a format version and the field's bytes, if those parse.
    read_field: fn(u32, &[u8]) -> Option<SecretField>,
}

impl Format {
    pub(super) fn of<K: StoredKey>() -> Self {
        Self { scheme: K::NAME, read_field: SecretField::read::<K> }
    }

    fn recognises(&self, first_bytes: &[u8]) -> bool {
        first_bytes.chunks(COPY_LEN).take(2).any(|copy| copy.starts_with(&magic(self.scheme)))
    }

    fn version(&self, copy: &[u8]) -> Option<u32> {
        take(&mut copy.strip_prefix(&magic(self.scheme))?).map(u32::from_be_bytes)
    }
}

fn magic(scheme: &str) -> [u8; MAGIC_LEN] {
    let (mut magic, text) = ([0; MAGIC_LEN], format!("tatu {scheme} key\n"));
    magic[..text.len()].copy_from_slice(text.as_bytes());
    magic
}

/// Where a key finds its log.
#[derive(Clone, PartialEq)]
pub(super) enum LogPlace {
    /// Beside the key, or else beside `home`, the key's path when it last had its log beside it.
    Beside { home: Option<PathBuf> },
    /// At this absolute path only.
    Fixed(PathBuf),
}

impl LogPlace {
    /// A home that cannot be stored is left out: the key then signs only next to its log.
    pub(super) fn beside(home: &Path) -> Self {
        Self::Beside { home: path_to_bytes(home).map(|_| home.into()) }
    }

    pub(super) fn fixed(log: &Path) -> Result<Self, FileError> {
        match path_to_bytes(log) {
            Some(_) => Ok(Self::Fixed(log.into())),
            None => Err(FileError::UnstorablePath { path: log.into() }),
        }
    }
}

/// A key's secret as its file holds it: plain in format 1, and in format 2 the public key followed
/// by format 1's field, encrypted.
#[doc(hidden)]
#[derive(Clone)]
pub struct SecretField {
    scheme: &'static str,
    version: u32,
    bytes: Zeroizing<Vec<u8>>,
    pub(super) fingerprint: [u8; 32],
    pub(super) capacity: u64,
}

impl SecretField {
    /// With `ciphertext`, which is the key's exported secret once encrypted, the field holds that.
    pub fn new<K: StoredKey>(key: &K, ciphertext: Option<&[u8]>) -> Self {
        let (version, bytes) = match ciphertext {
            None => (PLAIN_VERSION, key.export_secret()),
            Some(ciphertext) => {
                (ENCRYPTED_VERSION, [&K::encode_public(key.public()), ciphertext].concat().into())
            }
        };
        Self::of_key::<K>(key.public(), version, bytes)
    }

    fn read<K: StoredKey>(version: u32, bytes: &[u8]) -> Option<Self> {
        let public = public_key_in::<K>(version, bytes)?;
        Some(Self::of_key::<K>(&public, version, bytes.to_vec().into()))
    }

    fn of_key<K: StoredKey>(
        key: &K::VerifyingKey,
        version: u32,
        bytes: Zeroizing<Vec<u8>>,
    ) -> Self {
        let (fingerprint, capacity) = (K::fingerprint(key), K::capacity(key));
        Self { scheme: K::NAME, version, bytes, fingerprint, capacity }
    }

    /// `K` must be the type that the field was made with, here and in `open`.
    pub(super) fn public_key<K: StoredKey>(&self) -> K::VerifyingKey {
        public_key_in::<K>(self.version, &self.bytes).expect("the field has parsed before")
    }

    pub(super) fn open<K: StoredKey>(&self) -> Secret<K> {
        let mut rest = &self.bytes[..];
        let secret = match self.version {
            PLAIN_VERSION => K::import_secret(rest).map(Secret::Plain),
            _ => K::decode_public(&mut rest).map(|_| Secret::Encrypted(rest.into())),
        };
        secret.expect("the field has parsed before")
    }
}

impl fmt::Debug for SecretField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretField").field("version", &self.version).finish_non_exhaustive()
    }
}

fn public_key_in<K: StoredKey>(version: u32, mut field: &[u8]) -> Option<K::VerifyingKey> {
    match version {
        PLAIN_VERSION => K::import_secret(field).map(|key| key.public().clone()),
        ENCRYPTED_VERSION => K::decode_public(&mut field),
        _ => None,
    }
}

/// What a key file's secret field comes to.
#[doc(hidden)]
#[derive(Debug)]
pub enum Secret<K> {
    Plain(K),
    /// The DER of an EncryptedPrivateKeyInfo.
    Encrypted(Vec<u8>),
}

/// What one copy holds. Always `first <= next <= end <= capacity`.
pub(super) struct KeyState {
    pub(super) secret: SecretField,
    pub(super) first: u64,
    pub(super) next: u64,
    pub(super) end: u64,
    pub(super) log: LogPlace,
}

impl KeyState {
    pub(super) fn identity(&self) -> Identity {
        Identity::new(self.secret.fingerprint, self.first, self.end)
    }

    /// Fails if an encrypted secret, which is longer, leaves no room for the log's path.
    pub(super) fn encode(&self) -> Result<Zeroizing<Vec<u8>>, FileError> {
        let SecretField { scheme, version, bytes: secret, .. } = &self.secret;
        let mut copy = Zeroizing::new(Vec::with_capacity(COPY_LEN));
        copy.extend(magic(scheme));
        copy.extend(version.to_be_bytes());
        for index in [self.first, self.next, self.end] {
            copy.extend(index.to_be_bytes());
        }
        push_field(&mut copy, secret);
        let room = BODY_LEN.checked_sub(copy.len() + 3).expect("a secret fills no half of a copy");
        let fitting = |path| path_to_bytes(path).filter(|bytes| bytes.len() <= room);
        let (kind, path) = match &self.log {
            LogPlace::Beside { home } => (0, home.as_deref().and_then(fitting).unwrap_or_default()),
            LogPlace::Fixed(log) => {
                (1, fitting(log).ok_or_else(|| FileError::UnstorablePath { path: log.clone() })?)
            }
        };
        copy.push(kind);
        push_field(&mut copy, path);
        copy.resize(BODY_LEN, 0);
        let checksum = Sha256::digest(&copy[..]);
        copy.extend(checksum);
        Ok(copy)
    }

    fn decode(format: &Format, copy: &[u8]) -> Option<Self> {
        let version = format.version(copy).filter(|_| has_checksum(copy))?;
        let mut rest = &copy[MAGIC_LEN + 4..BODY_LEN];
        let mut index = || take(&mut rest).map(u64::from_be_bytes);
        let (first, next, end) = (index()?, index()?, index()?);
        let secret = (format.read_field)(version, take_field(&mut rest)?)?;
        let log = match (take(&mut rest)?, take_field(&mut rest)?) {
            ([0], []) => LogPlace::Beside { home: None },
            ([0], home) => LogPlace::beside(&path_from_bytes(home)),
            ([1], log) => LogPlace::fixed(&path_from_bytes(log)).ok()?,
            _ => return None,
        };
        let capacity = secret.capacity;
        [first, next, end, capacity].is_sorted().then_some(Self { secret, first, next, end, log })
    }
}

/// What a key file's two copies come to.
pub(super) struct Contents {
    /// The intact copy with the higher index, or of two equal ones the second.
    pub(super) state: KeyState,
    /// The copy that can be overwritten without loss: the damaged one, the lower, or the first.
    pub(super) spare: usize,
    pub(super) damaged_copy: bool,
}

impl Contents {
    /// `bytes` are the file's first `FILE_LEN + 1`, or all that it has.
    pub(super) fn decode(format: &Format, bytes: &[u8], path: &Path) -> Result<Self, FileError> {
        let damaged = |cause| FileError::Damaged { path: path.into(), cause };
        if !format.recognises(bytes) {
            return Err(FileError::NotAKey { path: path.into(), scheme: format.scheme });
        }
        let mut chunks = bytes.chunks(COPY_LEN);
        let copies = [(); 2].map(|()| chunks.next().unwrap_or_default());
        let states = copies.map(|copy| KeyState::decode(format, copy));

        // Beside an intact copy, a higher version without its checksum is only damage.
        let none_intact = states.iter().all(Option::is_none);
        for copy in copies {
            if let Some(version) =
                format.version(copy).filter(|&version| version > ENCRYPTED_VERSION)
                && (none_intact || has_checksum(copy))
            {
                return Err(FileError::NewerFormat { path: path.into(), version });
            }
        }
        if bytes.len() > FILE_LEN {
            return Err(damaged("it is larger than the 8192 bytes of a key file"));
        }
        let (state, spare, damaged_copy) = match states {
            [None, None] if bytes.len() < COPY_LEN => return Err(damaged("it is truncated")),
            [None, None] => return Err(damaged("neither copy of the key is intact")),
            [Some(a), Some(b)] if a.identity() != b.identity() => {
                return Err(damaged("its two copies hold different keys"));
            }
            [Some(a), Some(b)] if a.next > b.next => (a, 1, false),
            [Some(_), Some(b)] => (b, 0, false),
            [Some(a), None] => (a, 1, true),
            [None, Some(b)] => (b, 0, true),
        };
        Ok(Self { state, spare, damaged_copy })
    }
}

/// Timing shows only how far two digests in a damaged copy agree.
fn has_checksum(copy: &[u8]) -> bool {
    copy.len() == COPY_LEN && Sha256::digest(&copy[..BODY_LEN])[..] == copy[BODY_LEN..]
}

fn push_field(copy: &mut Vec<u8>, field: &[u8]) {
    copy.extend((field.len() as u16).to_be_bytes());
    copy.extend(field);
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

fn take_field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u16::from_be_bytes(take(rest)?);
    rest.split_off(..usize::from(length))
}

fn path_to_bytes(path: &Path) -> Option<&[u8]> {
    #[cfg(unix)]
    let bytes = std::os::unix::ffi::OsStrExt::as_bytes(path.as_os_str());
    #[cfg(not(unix))]
    let bytes = path.to_str()?.as_bytes();
    (bytes.len() <= MAX_PATH_LEN).then_some(bytes)
}

fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
