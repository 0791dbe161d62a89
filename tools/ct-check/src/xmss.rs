//! XMSS key generation, import, signing and the cache.

use std::convert::Infallible;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;

use tatu_simd_util::valgrind::mark_secret;
use tatu_xmss::hazmat::{self, Derivation, export_secret, import_secret, key_from_seeds};
use tatu_xmss::{Options, ParameterSet, Signer, SigningKey, Store, Strategy};

use crate::rng::SecretRng;
use crate::{on_every_backend, publish};

/// Every hash function at every length, with the smallest trees there are.
const SETS: [&str; 7] = [
    "XMSSMT-SHA2_20/4_256",
    "XMSSMT-SHA2_20/4_192",
    "XMSSMT-SHA2_20/4_512",
    "XMSSMT-SHAKE_20/4_256",
    "XMSSMT-SHAKE_20/4_512",
    "XMSSMT-SHAKE256_20/4_256",
    "XMSSMT-SHAKE256_20/4_192",
];
const MESSAGE: &[u8] = b"a public message";

/// The kernels that meet secrets here are those of signing, which has every set.
pub(crate) fn keygen() {
    check_keygen(SETS[0], Derivation::Sp800_208);
}

pub(crate) fn sign() {
    SETS.into_iter().for_each(|set| check_signing(set, Derivation::Sp800_208));
}

/// The derivations differ only in how a chain's start is made, so SHA-2 and SHAKE get a set each.
pub(crate) fn legacy() {
    check_keygen(SETS[3], Derivation::Legacy);
    check_signing(SETS[0], Derivation::Legacy);
}

pub(crate) fn threads() {
    for strategy in [Strategy::Ots, Strategy::Winternitz] {
        on_every_backend(&format!("{} keygen, {strategy:?} parallelism", SETS[0]), |backend| {
            let options = Options::new().backend(backend).parallel(strategy);
            secret_key(SETS[0], Derivation::Sp800_208, &options);
        });
    }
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
    println!("{set} generation, import, reservation and streaming: ran");
}

/// Leaks a key's secret, to show that the library's own declassification has left it marked.
pub(crate) fn control() {
    let secret = export_secret(&secret_key(SETS[0], Derivation::Sp800_208, &Options::new()));
    // The export ends with SK_SEED and SK_PRF, and this is SK_SEED.
    publish(&secret[secret.len() - 64..][..32]);
}

fn check_keygen(set: &str, derivation: Derivation) {
    on_every_backend(&format!("{set} keygen, {derivation:?}"), |backend| {
        secret_key(set, derivation, &Options::new().backend(backend));
    });
}

/// The first signature builds the lower trees, by the code that key generation checks, and saves
/// the cache. Every backend then loads that cache and signs.
fn check_signing(set: &str, derivation: Derivation) {
    let cache = Mutex::new(None);
    let key = secret_key(set, derivation, &Options::new());
    let secret = export_secret(&key);
    sign_once(key, 0, &cache, Options::new());
    on_every_backend(&format!("{set} signing, {derivation:?}"), |backend| {
        // If the cache were not accepted, rebuilding it would be cancelled and signing would fail.
        let options = Options::new().backend(backend).progress(|_| ControlFlow::Break(()));
        sign_once(import_secret(&secret).expect("an exported secret"), 1, &cache, options);
    });
}

fn secret_key(set: &str, derivation: Derivation, options: &Options) -> SigningKey {
    let set: ParameterSet = set.parse().expect("a standard name");
    let mut seeds: Vec<u8> = (0..).take(3 * set.hash_len()).collect();
    mark_secret(&mut seeds[..]);
    let key = key_from_seeds(set, &seeds, derivation, options).expect("three whole seeds");
    publish(key.verifying_key().as_bytes());
    key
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
