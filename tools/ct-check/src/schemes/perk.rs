//! PERK key generation, secret-key parsing and every way to sign.

use alloc::vec;

use tatu_perk::hazmat::{key_from_seeds, sign_with_randomness};
use tatu_perk::{Options, ParameterSet, SigningKey};

use crate::controls::leak_by_branch;
use crate::marks::{mark_secret, secret};
use crate::rng::SecretRng;
use crate::{backends, on_every_backend, publish};

const SMALLEST: &str = "PERK-I-fast3";
const MESSAGE: &[u8] = b"a public message";

pub(crate) fn keys() {
    on_every_backend(|backend| {
        let options = Options::new().backend(backend);
        for set in ParameterSet::all() {
            let mut bytes = generate(set, options).to_bytes();
            mark_secret(&mut bytes[..set.seed_len()]);
            let parsed = SigningKey::from_bytes_with(set, &bytes, options).expect("its own bytes");
            publish(parsed.verifying_key().as_bytes());
            let seeded = key_from_seeds(set, &secret(vec![4; 2 * set.seed_len()]), options);
            publish(seeded.expect("two whole seeds").verifying_key().as_bytes());
        }
    });
}

pub(crate) fn sign_smallest() {
    check_signing(SMALLEST, Options::new(), hedged);
}

/// With the smallest, these sets have both versions, every hash function, and both values of t.
pub(crate) fn sign_larger() {
    for name in ["PERK-v1.0-III-fast5", "PERK-V-fast3", "PERK-I-short3"] {
        check_signing(name, Options::new(), hedged);
    }
}

#[cfg(feature = "std")]
pub(crate) fn threads() {
    check_signing(SMALLEST, Options::new().parallel(), hedged);
}

/// These differ from hedged signing only in where the randomness comes from.
pub(crate) fn sign_other_ways() {
    check_signing(SMALLEST, Options::new(), |key| {
        let mut signing = key.sign_stream(&mut SecretRng(1)).expect("randomness");
        signing.update(MESSAGE);
        publish(signing.finish().expect("the same process").as_bytes());
    });
    check_signing(SMALLEST, Options::new(), |key| {
        publish(&tatu_perk::signature::Signer::sign(key, MESSAGE));
    });
    check_signing(SMALLEST, Options::new(), |key| {
        let randomness = secret(vec![4; 3 * key.verifying_key().parameter_set().seed_len()]);
        publish(sign_with_randomness(key, &randomness, MESSAGE).expect("a signature").as_bytes());
    });
}

/// Leaks sk_seed, to show that the library's own declassification has left it marked.
pub(crate) fn control() {
    let set: ParameterSet = SMALLEST.parse().expect("a set's name");
    leak_by_branch(
        &generate(set, Options::new().backend(backends::best())).to_bytes()[..set.seed_len()],
    );
}

fn check_signing(name: &str, options: Options, sign: impl Fn(&SigningKey)) {
    on_every_backend(|backend| {
        sign(&generate(name.parse().expect("a set's name"), options.backend(backend)));
    });
}

fn hedged(key: &SigningKey) {
    publish(key.sign(&mut SecretRng(2), MESSAGE).expect("a signature").as_bytes());
}

fn generate(set: ParameterSet, options: Options) -> SigningKey {
    let key = SigningKey::generate_with(set, &mut SecretRng(3), options).expect("a key");
    publish(key.verifying_key().as_bytes());
    key
}
