//! A key file opens just if a copy is intact, and gives out no index that an intact copy has spent.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use sha2::{Digest, Sha256};
use tatu_fuzz::Input;
use tatu_xmss::file::FileStore;
use tatu_xmss::{ParameterSet, Scheme, Store, VerifyingKey, hazmat};

use crate::{key, log};

const MAGIC: &[u8] = b"tatu XMSS key\n\0\0";
const COPY_LEN: usize = 4096;
const BODY_LEN: usize = COPY_LEN - 32;

/// The input gives this much of each copy. Zeros follow.
const GIVEN_LEN: usize = 240;

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let plain = hazmat::export_secret(&key()).to_vec();
    let encrypted = [&[1], key().verifying_key().as_bytes(), b"a ciphertext"].concat();
    let copy = |next: u64, kind: u8, path_len: u8| {
        let (version, secret) = if kind == 0 { (1, &plain) } else { (2, &encrypted) };
        let numbers = [2, next, 1 << 20].map(u64::to_be_bytes);
        let (length, place) = ([0, secret.len() as u8], [kind, 0, path_len]);
        let mut copy =
            [MAGIC, &[0, 0, 0, version], numbers.as_flattened(), &length, secret, &place].concat();
        copy.resize(GIVEN_LEN, b'n');
        copy
    };
    let file = |(kind, path_len)| [vec![3, 0, 5], copy(7, kind, path_len), copy(9, kind, path_len)];
    [(0, 0), (0, 80), (1, 80)].map(|place| file(place).concat()).into()
}

pub(crate) fn check(mut input: Input) {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().canonicalize().unwrap();
    let (repairs, cut, count) = (input.byte(), input.below(256), input.below(256) as u64);
    let mut bytes = Vec::new();
    for repair in [repairs & 1, repairs & 2] {
        let mut body = input.bytes(GIVEN_LEN);
        body.resize(BODY_LEN, 0);
        confine(&mut body, &folder);
        bytes.extend(&body);
        bytes.extend(Sha256::digest(if repair == 0 { &[] } else { &body[..] }));
    }
    if cut > 0 {
        bytes.resize(cut * 33, 0);
    }
    let path = folder.join("key");
    fs::write(&path, &bytes).unwrap();

    let (opened, expected) = (FileStore::open(&path), read_file(&bytes));
    assert_eq!(opened.is_ok(), expected.is_some(), "{opened:?}");
    let (Ok(store), Some(State { identity, next, end })) = (opened, expected) else { return };
    let status = store.status().unwrap();
    assert_eq!((status.next_index, status.end_index, status.remaining), (next, end, end - next));
    assert!(status.obstacle.is_some(), "there is no log yet");
    assert!(status.log.starts_with(&folder) || status.log.as_os_str().is_empty());

    let line = log::repair(&identity, b"0 create next=0 check=?\n");
    let has_log = File::create_new(&status.log).and_then(|mut log| log.write_all(&line)).is_ok();
    let taken = count.min(end - next);
    assert_eq!(store.reserve(count).is_ok(), taken == 0, "there is no seal yet");
    assert!(fs::read(&path).unwrap() == bytes, "the file changed, though no index was taken");

    // A long name of a log leaves no room for its seal's.
    if has_log && status.log.as_os_str().len() < 200 {
        store.advance(next, None).unwrap();
        assert_eq!(store.reserve(count).unwrap(), next..next + taken);
        let after = fs::read(&path).unwrap();
        let copies = Vec::from_iter(after.chunks(COPY_LEN).map(read_copy));
        assert_eq!(copies, [Some(State { identity, next: next + taken, end }); 2]);
    }
}

/// Where the path's length stands, and where the path does.
fn path_field(body: &[u8]) -> Option<(usize, std::ops::Range<usize>)> {
    let length = |at: usize| Some(usize::from(u16::from_be_bytes(*body.get(at..)?.first_chunk()?)));
    let at = 47 + length(44)?;
    let path = at + 2..at + 2 + length(at)?;
    (path.end <= body.len()).then_some((at, path))
}

/// The store opens the path that a copy holds, so that is made a name in `folder`, or empty.
fn confine(body: &mut [u8], folder: &Path) {
    let Some((at, path)) = path_field(body) else { return };
    let prefix = folder.join("").into_os_string().into_encoded_bytes();
    match body[path].split_at_mut_checked(prefix.len()) {
        Some((start, name)) => {
            start.copy_from_slice(&prefix);
            name.iter_mut().filter(|byte| b"/\\".contains(byte)).for_each(|byte| *byte = b'_');
        }
        None => body[at..at + 2].fill(0),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    identity: [u8; 32],
    next: u64,
    end: u64,
}

fn read_file(bytes: &[u8]) -> Option<State> {
    let is_newer = |copy| version(copy) > Some(2);
    if bytes.len() > 2 * COPY_LEN || bytes.chunks(COPY_LEN).any(is_newer) {
        return None;
    }
    let intact = Vec::from_iter(bytes.chunks(COPY_LEN).filter_map(read_copy));
    let latest = *intact.iter().max_by_key(|state| state.next)?;
    intact.iter().all(|state| state.identity == latest.identity).then_some(latest)
}

/// The version of a copy whose checksum holds.
fn version(copy: &[u8]) -> Option<u32> {
    let (body, checksum) = copy.split_at_checked(BODY_LEN)?;
    let version = u32::from_be_bytes(*body.strip_prefix(MAGIC)?.first_chunk()?);
    (Sha256::digest(body)[..] == *checksum).then_some(version)
}

fn read_copy(copy: &[u8]) -> Option<State> {
    let (at, path) = path_field(copy.get(..BODY_LEN)?)?;
    let public = match (version(copy)?, &copy[46..at - 1]) {
        (1, secret) => hazmat::import_secret(secret).ok()?.verifying_key().clone(),
        (2, [scheme, rest @ ..]) => {
            let scheme = *[Scheme::Xmss, Scheme::XmssMt].get(usize::from(*scheme))?;
            let set = ParameterSet::from_oid(scheme, u32::from_be_bytes(*rest.first_chunk()?));
            VerifyingKey::from_bytes(scheme, rest.get(..set.ok()?.public_key_len())?).ok()?
        }
        _ => return None,
    };
    let [first, next, end] =
        [20, 28, 36].map(|at| u64::from_be_bytes(*copy[at..].first_chunk().unwrap()));
    let has_place = copy[at - 1] == 0 || copy[at - 1] == 1 && path.len() <= 3584;
    let is_intact = has_place && [first, next, end, public.parameter_set().capacity()].is_sorted();
    is_intact.then(|| State { identity: log::identity(&public, first, end), next, end })
}
