//! The bytes of a key file, as `docs/key-formats.md` gives them.

use std::path::{Path, PathBuf};
use std::vec::Vec;

use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::FileError;
use super::log_line::Identity;
use crate::{ParameterSet, Scheme, SigningKey, VerifyingKey, hazmat};

/// A copy fills a sector of the largest common size, so a torn write cannot reach the other.
pub(super) const COPY_LEN: usize = 4096;
pub(super) const FILE_LEN: usize = 2 * COPY_LEN;

const MAGIC: &[u8; 16] = b"tatu XMSS key\n\0\0";
const PLAIN_VERSION: u32 = 1;
const ENCRYPTED_VERSION: u32 = 2;
const BODY_LEN: usize = COPY_LEN - 32;
/// Fits beside the 49 bytes of fixed fields and the longest plain secret, 262 bytes.
const MAX_PATH_LEN: usize = 3584;

/// Whether a file that starts with these bytes is a key file, intact or not.
///
/// Given 8192 bytes, it also recognises a key whose first copy is destroyed.
///
/// ```
/// assert!(!tatu_xmss::file::is_key_file(b"-----BEGIN PUBLIC KEY-----"));
/// ```
#[doc(hidden)]
pub fn is_key_file(first_bytes: &[u8]) -> bool {
    first_bytes.chunks(COPY_LEN).take(2).any(|copy| copy.starts_with(MAGIC))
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

/// A key's secret as its file holds it.
#[doc(hidden)]
#[derive(Debug)]
pub enum StoredSecret {
    /// Format 1.
    Plain(SigningKey),
    /// Format 2: what [`hazmat::export_secret`] gives, as the command has encrypted it.
    Encrypted(VerifyingKey, Vec<u8>),
}

impl StoredSecret {
    pub(super) fn verifying_key(&self) -> &VerifyingKey {
        match self {
            Self::Plain(key) => key.verifying_key(),
            Self::Encrypted(public, _) => public,
        }
    }

    /// The format version, and the field.
    fn encode(&self) -> (u32, Zeroizing<Vec<u8>>) {
        match self {
            Self::Plain(key) => (PLAIN_VERSION, hazmat::export_secret(key)),
            Self::Encrypted(public, ciphertext) => {
                let scheme = public.parameter_set().scheme() as u8;
                (ENCRYPTED_VERSION, [&[scheme], public.as_bytes(), ciphertext].concat().into())
            }
        }
    }

    fn decode(version: u32, mut field: &[u8]) -> Option<Self> {
        match version {
            PLAIN_VERSION => hazmat::import_secret(field).ok().map(Self::Plain),
            ENCRYPTED_VERSION => {
                let [scheme] = take(&mut field)?;
                let scheme = *[Scheme::Xmss, Scheme::XmssMt].get(usize::from(scheme))?;
                let set = ParameterSet::from_oid(scheme, u32::from_be_bytes(*field.first_chunk()?));
                let public = field.split_off(..set.ok()?.public_key_len())?;
                Some(Self::Encrypted(VerifyingKey::from_bytes(scheme, public).ok()?, field.into()))
            }
            _ => None,
        }
    }
}

/// What one copy holds. Always `first <= next <= end <= capacity`.
pub(super) struct KeyState {
    pub(super) secret: StoredSecret,
    pub(super) first: u64,
    pub(super) next: u64,
    pub(super) end: u64,
    pub(super) log: LogPlace,
}

impl KeyState {
    pub(super) fn identity(&self) -> Identity {
        Identity::new(self.secret.verifying_key().fingerprint(), self.first, self.end)
    }

    /// Fails if an encrypted secret, which is longer, leaves no room for the log's path.
    pub(super) fn encode(&self) -> Result<Zeroizing<Vec<u8>>, FileError> {
        let (version, secret) = self.secret.encode();
        let mut copy = Zeroizing::new(Vec::with_capacity(COPY_LEN));
        copy.extend(MAGIC);
        copy.extend(version.to_be_bytes());
        for index in [self.first, self.next, self.end] {
            copy.extend(index.to_be_bytes());
        }
        push_field(&mut copy, &secret);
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

    fn decode(copy: &[u8]) -> Option<Self> {
        let version = version(copy).filter(|_| has_checksum(copy))?;
        let mut rest = &copy[MAGIC.len() + 4..BODY_LEN];
        let mut index = || take(&mut rest).map(u64::from_be_bytes);
        let (first, next, end) = (index()?, index()?, index()?);
        let secret = StoredSecret::decode(version, take_field(&mut rest)?)?;
        let log = match (take(&mut rest)?, take_field(&mut rest)?) {
            ([0], []) => LogPlace::Beside { home: None },
            ([0], home) => LogPlace::beside(&path_from_bytes(home)),
            ([1], log) => LogPlace::fixed(&path_from_bytes(log)).ok()?,
            _ => return None,
        };
        let capacity = secret.verifying_key().parameter_set().capacity();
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
    pub(super) fn decode(bytes: &[u8], path: &Path) -> Result<Self, FileError> {
        let damaged = |cause| FileError::Damaged { path: path.into(), cause };
        if !is_key_file(bytes) {
            return Err(FileError::NotAKey { path: path.into() });
        }
        let mut chunks = bytes.chunks(COPY_LEN);
        let copies = [(); 2].map(|()| chunks.next().unwrap_or_default());
        let states = copies.map(KeyState::decode);

        // Beside an intact copy, a higher version without its checksum is only damage.
        let none_intact = states.iter().all(Option::is_none);
        for copy in copies {
            if let Some(version) = version(copy).filter(|&version| version > ENCRYPTED_VERSION)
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

fn version(copy: &[u8]) -> Option<u32> {
    take(&mut copy.strip_prefix(MAGIC)?).map(u32::from_be_bytes)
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
