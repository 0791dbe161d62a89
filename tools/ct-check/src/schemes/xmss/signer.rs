//! XMSS import, signing and the cache.

use alloc::vec::Vec;
use core::convert::Infallible;
use core::ops::{ControlFlow, Range};
use std::sync::Mutex;

use tatu_xmss::hazmat::{self, Derivation, export_secret, import_secret};
use tatu_xmss::{Options, Signer, SigningKey, Store};

use super::{SETS, check_keygen, secret_key};
use crate::rng::SecretRng;
use crate::{on_every_backend, publish};

const MESSAGE: &[u8] = b"a public message";

pub(crate) fn sign() {
    SETS.into_iter().for_each(|set| check_signing(set, Derivation::Sp800_208));
}

/// The derivations differ only in how a chain's start is made, so SHA-2 and SHAKE get a set each.
pub(crate) fn legacy() {
    check_keygen(SETS[3], Derivation::Legacy);
    check_signing(SETS[0], Derivation::Legacy);
}

/// The other ways to a key and to a signature. They reach the same kernels, so one backend will do.
pub(crate) fn other_ways() {
    let options = Options::new();
    let set = SETS[1].parse().expect("a standard name");
    let key = SigningKey::generate(set, &mut SecretRng(0), &options).expect("randomness");
    publish(&hazmat::sign_at(&key, 0, MESSAGE, &options).expect("a signature"));

    let (oid, root_and_seed) = key.verifying_key().as_bytes().split_at(4);
    let exported = export_secret(&key);
    let raw = [oid, &[0; 3], &exported[exported.len() - 48..], root_and_seed].concat();
    let imported = hazmat::import_foreign(&raw, Some(set), &options).expect("a raw key");
    publish(imported.key.verifying_key().as_bytes());

    let signer = Signer::new(key, hazmat::MemoryStore::new(1..3), options);
    publish(&signer.reserve(1).expect("an index").sign(MESSAGE).expect("a signature"));
    let mut signing = signer.sign_stream().expect("an index");
    signing.update(MESSAGE);
    publish(&signing.finish().expect("a signature"));
}

/// The first signature builds the lower trees, by the code that key generation checks, and saves
/// the cache. Every backend then loads that cache and signs.
fn check_signing(set: &str, derivation: Derivation) {
    let cache = Mutex::new(None);
    let key = secret_key(set, derivation, &Options::new());
    let secret = export_secret(&key);
    sign_once(key, 0, &cache, Options::new());
    on_every_backend(|backend| {
        // If the cache were not accepted, rebuilding it would be cancelled and signing would fail.
        let options = Options::new().backend(backend).progress(|_| ControlFlow::Break(()));
        sign_once(import_secret(&secret).expect("an exported secret"), 1, &cache, options);
    });
}

fn sign_once(key: SigningKey, index: u64, cache: &Mutex<Option<Vec<u8>>>, options: Options) {
    let signer = Signer::new(key, OneIndex { index, cache }, options);
    publish(signer.sign(MESSAGE).expect("a signature").as_bytes());
}

/// A store for a single signature, whose cache outlives it.
struct OneIndex<'a> {
    index: u64,
    cache: &'a Mutex<Option<Vec<u8>>>,
}

impl Store for OneIndex<'_> {
    type Error = Infallible;

    fn unused(&self) -> Result<Range<u64>, Infallible> {
        Ok(self.index..self.index + 1)
    }

    fn reserve(&self, _count: u64) -> Result<Range<u64>, Infallible> {
        self.unused()
    }

    fn load_cache(&self) -> Option<Vec<u8>> {
        self.cache.lock().expect("no holder panics").clone()
    }

    fn save_cache(&self, bytes: &[u8]) {
        publish(bytes);
        *self.cache.lock().expect("no holder panics") = Some(bytes.to_vec());
    }
}
