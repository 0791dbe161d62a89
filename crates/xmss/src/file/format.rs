//! The bytes of a key file, as `docs/key-formats.md` gives them.

use std::path::{Path, PathBuf};
use std::vec::Vec;

use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::FileError;
use crate::{SigningKey, hazmat};

/// A copy fills a sector of the largest common size, so a torn write cannot reach the other.
pub(super) const COPY_LEN: usize = 4096;
pub(super) const FILE_LEN: usize = 2 * COPY_LEN;

const MAGIC: &[u8; 16] = b"tatu XMSS key\n\0\0";
const VERSION: u32 = 1;
const BODY_LEN: usize = COPY_LEN - 32;
/// Fits beside the 49 bytes of fixed fields and the longest secret, 262 bytes.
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
#[derive(Clone)]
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

/// What one copy holds. Always `first <= next <= end <= capacity`.
pub(super) struct KeyState {
    pub(super) key: SigningKey,
    pub(super) first: u64,
    pub(super) next: u64,
    pub(super) end: u64,
    pub(super) log: LogPlace,
}

/// Tells apart keys, and the parts of a split key.
pub(super) type Identity = [u8; 32];

impl KeyState {
    pub(super) fn identity(&self) -> Identity {
        Sha256::new()
            .chain_update(self.key.verifying_key().fingerprint())
            .chain_update(self.first.to_be_bytes())
            .chain_update(self.end.to_be_bytes())
            .finalize()
            .into()
    }

    pub(super) fn encode(&self) -> Zeroizing<Vec<u8>> {
        let (kind, path) = match &self.log {
            LogPlace::Beside { home } => (0, home.as_deref()),
            LogPlace::Fixed(log) => (1, Some(log.as_path())),
        };
        let mut copy = Zeroizing::new(Vec::with_capacity(COPY_LEN));
        copy.extend(MAGIC);
        copy.extend(VERSION.to_be_bytes());
        for index in [self.first, self.next, self.end] {
            copy.extend(index.to_be_bytes());
        }
        push_field(&mut copy, &hazmat::export_secret(&self.key));
        copy.push(kind);
        push_field(&mut copy, path.and_then(path_to_bytes).unwrap_or_default());
        copy.resize(BODY_LEN, 0);
        let checksum = Sha256::digest(&copy[..]);
        copy.extend(checksum);
        copy
    }

    fn decode(copy: &[u8]) -> Option<Self> {
        if version(copy)? != VERSION || !has_checksum(copy) {
            return None;
        }
        let mut rest = &copy[MAGIC.len() + 4..BODY_LEN];
        let mut index = || take(&mut rest).map(u64::from_be_bytes);
        let (first, next, end) = (index()?, index()?, index()?);
        let key = hazmat::import_secret(take_field(&mut rest)?).ok()?;
        let log = match (take(&mut rest)?, take_field(&mut rest)?) {
            ([0], []) => LogPlace::Beside { home: None },
            ([0], home) => LogPlace::beside(&path_from_bytes(home)),
            ([1], log) => LogPlace::fixed(&path_from_bytes(log)).ok()?,
            _ => return None,
        };
        let in_order =
            [first, next, end, key.verifying_key().parameter_set().capacity()].is_sorted();
        in_order.then_some(Self { key, first, next, end, log })
    }
}

/// What a key file's two copies come to.
pub(super) struct Contents {
    /// The intact copy with the higher index.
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
            if let Some(version) = version(copy).filter(|&version| version > VERSION)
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
