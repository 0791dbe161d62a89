//! A changed cache is ignored. Even with its tag repaired, it never leads to an invalid signature.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;
use std::sync::LazyLock;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tatu_fuzz::Input;
use tatu_xmss::hazmat::{self, MemoryStore};
use tatu_xmss::{Error, Options, SignError, Signer, Store};

use crate::{key, trees_up_to};

// Of XMSSMT-SHA2_20/4_192.
const NODE_LEN: usize = 24;
const HEIGHT: usize = 5;
const LAYER_LEN: usize = (51 + HEIGHT) * NODE_LEN;

/// Around the ends of the first trees, and the last of all.
const INDICES: [u64; 7] = [31, 32, 48, 0, 1023, 1024, (1 << 20) - 2];

/// The signer's own cache at index 30: the header, each layer's three parts, and the tag.
static PARTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let saved = RefCell::default();
    let signer = Signer::new(key(), Keeper(MemoryStore::new(30..31), &saved), Options::new());
    signer.sign(b"").unwrap();
    drop(signer);
    let bytes: Vec<u8> = saved.take();
    let mut rest = Input(&bytes);
    let mut parts = vec![rest.bytes(17)];
    for part in 0..12 {
        let length = match part % 3 {
            2 => 1 + usize::from(rest.0[0]) * (8 + LAYER_LEN),
            _ => tree_len(rest.0[3]),
        };
        parts.push(rest.bytes(length));
    }
    assert_eq!(rest.0, tag(&parts.concat()), "the tag is as documented");
    parts.push(rest.0.to_vec());
    parts
});

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let edits: [&[u8]; 4] = [&[], &[2, 0, 16, 3], &[4, 1, 1], &[3, 2, 0, 1, 0, 0, 0, 0]];
    let seed = |start: [u8; 3]| edits.map(|edit| [&start, edit].concat());
    [[0, 1, 0], [1, 1, 0], [1, 0, 255]].into_iter().flat_map(seed).collect()
}

pub(crate) fn check(mut input: Input) {
    let (index, is_repaired) = (input.choose(&INDICES), input.below(4) > 0);
    let may_rebuild = input.byte() == 255;
    let mut parts = PARTS.clone();
    while !input.0.is_empty() {
        let part = input.below(parts.len());
        match input.below(3) {
            0 => {
                let (leaves, number) = (input.byte(), u64::from(input.byte()).wrapping_sub(2));
                parts[part] =
                    [&[0, 0, 0, leaves], &number.to_be_bytes()[..], &PARTS[1][12..]].concat();
                parts[part].resize(tree_len(leaves), 0);
            }
            1 => parts[part] = PARTS[input.below(PARTS.len())].clone(),
            _ => input.edit(&mut parts[part]),
        }
    }
    if is_repaired {
        parts.pop();
        parts.push(tag(&parts.concat()));
    }
    let is_genuine = parts.concat() == PARTS.concat();

    let saved = RefCell::new(parts.concat());
    let store = Keeper(MemoryStore::new(index..index + 2), &saved);
    let signer = Signer::new(key(), store, trees_up_to(if may_rebuild { 32 } else { 0 }));
    for _ in 0..2 {
        match signer.sign(b"firmware") {
            Ok(signature) => {
                assert_eq!(signer.verifying_key().verify(b"firmware", &signature), Ok(()));
                assert!(is_genuine || is_repaired || may_rebuild, "a changed cache was used");
            }
            Err(SignError::Key(Error::Cancelled)) => {
                assert!(!(is_genuine && index == 31), "the signer's own cache was not used");
            }
            Err(error) => assert!(is_repaired && !is_genuine, "{error}"),
        }
    }
}

fn tree_len(leaves: u8) -> usize {
    let nodes: usize = (0..=HEIGHT).map(|height| usize::from(leaves) >> height).sum();
    if leaves == 0 { 4 } else { 12 + nodes * NODE_LEN }
}

fn tag(body: &[u8]) -> Vec<u8> {
    let hmac = |key: &[u8], message: &[u8]| {
        let mac = Hmac::<Sha256>::new_from_slice(key).unwrap().chain_update(message);
        mac.finalize().into_bytes().to_vec()
    };
    let secret = hazmat::export_secret(&key());
    let label = [&b"tatu xmss cache key\0"[..], &key().verifying_key().fingerprint()].concat();
    hmac(&hmac(&secret[secret.len() - 2 * NODE_LEN..], &label), body)
}

/// A store in memory that keeps a cache.
struct Keeper<'a>(MemoryStore, &'a RefCell<Vec<u8>>);

impl Store for Keeper<'_> {
    type Error = Infallible;

    fn unused(&self) -> Result<Range<u64>, Infallible> {
        self.0.unused()
    }

    fn reserve(&self, count: u64) -> Result<Range<u64>, Infallible> {
        self.0.reserve(count)
    }

    fn load_cache(&self) -> Option<Vec<u8>> {
        Some(self.1.borrow().clone())
    }

    fn save_cache(&self, bytes: &[u8]) {
        self.1.replace(bytes.to_vec());
    }
}
