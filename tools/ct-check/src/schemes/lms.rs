//! LMS key generation and signing. Its cache and its signer are XMSS's, which `xmss` checks.

use alloc::vec::Vec;

use tatu_lms::hazmat::{export_secret, import_secret, key_from_seeds, sign_at};
use tatu_lms::{Options, ParameterSet, SigningKey};

use crate::controls::leak_by_branch;
use crate::marks::secret;
use crate::rng::SecretRng;
use crate::{backends, on_every_backend, publish};

/// Its second level derives a lower tree's secrets, and signs that tree's key.
const SMALLEST: &str = "LMS-SHA256_M24_H5_W2/H5_W1";

pub(crate) fn smallest() {
    on_every_backend(|backend| sign(SMALLEST, &Options::new().backend(backend)));
}

/// The kernels of the other three hashes. A width changes only how often their loops turn.
pub(crate) fn other_hashes() {
    for name in ["LMS-SHA256_M32_H5_W4", "LMS-SHAKE_M32_H5_W1", "LMS-SHAKE_M24_H5_W2"] {
        on_every_backend(|backend| sign(name, &Options::new().backend(backend)));
    }
}

/// A key from a generator, and one from its exported secret.
pub(crate) fn other_ways() {
    let (set, options) = (SMALLEST.parse().expect("a standard name"), Options::new());
    let key = SigningKey::generate(set, &mut SecretRng(0), &options).expect("randomness");
    let copy = import_secret(&export_secret(&key)).expect("an exported secret");
    publish(&sign_at(&copy, 0, b"a public message", &options).expect("a signature"));
}

#[cfg(feature = "std")]
pub(crate) fn threads() {
    for strategy in [tatu_lms::Strategy::Ots, tatu_lms::Strategy::Winternitz] {
        sign(SMALLEST, &Options::new().backend(backends::best()).parallel(strategy));
    }
}

/// Leaks a key's seed, to show that the library's own declassification has left it marked.
pub(crate) fn control() {
    let secret = export_secret(&secret_key(SMALLEST, &Options::new().backend(backends::best())));
    leak_by_branch(&secret[secret.len() - 24..]);
}

fn sign(name: &str, options: &Options) {
    publish(
        &sign_at(&secret_key(name, options), 21, b"a public message", options)
            .expect("a signature"),
    );
}

fn secret_key(name: &str, options: &Options) -> SigningKey {
    let set: ParameterSet = name.parse().expect("a standard name");
    let seeds = secret(Vec::from_iter((0..).take(set.hash_len() + 16)));
    let key = key_from_seeds(set, &seeds, options).expect("a whole SEED and I");
    publish(key.verifying_key().as_bytes());
    key
}
