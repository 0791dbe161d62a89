//! Picnic key generation, secret-key parsing and every way to sign.

use tatu_picnic::ParameterSet::{L1Full, L1Ur, Picnic3L1};
use tatu_picnic::hazmat::{key_from_seeds, sign_deterministic};
use tatu_picnic::{Options, ParameterSet, SigningKey};

use crate::controls::leak_by_branch;
use crate::marks::{mark_secret, secret};
use crate::rng::SecretRng;
use crate::{backends, on_every_backend, publish};

const TEXT: &[u8] = b"a public message";

pub(crate) fn smallest() {
    zkbpp(L1Full);
}

/// All sets run the same code on other lengths. This one has the other kind of circuit and of proof.
pub(crate) fn unruh() {
    zkbpp(L1Ur);
}

fn zkbpp(set: ParameterSet) {
    on_every_backend(|backend| {
        let options = Options::new().backend(backend);
        let mut bytes = generate(set, options).to_bytes();
        mark_secret(&mut bytes[..]);
        hedged(&SigningKey::from_bytes_with(set, &bytes, options).expect("its own bytes"));
    });
}

pub(crate) fn kkw() {
    on_every_backend(|backend| {
        let key = key_from_seeds(Picnic3L1, &secret([7; 34]), Options::new().backend(backend));
        publish(&sign_deterministic(&key.expect("a key and a plaintext"), TEXT));
    });
}

#[cfg(feature = "std")]
pub(crate) fn streamed_on_threads() {
    let key = generate(ParameterSet::L5Full, Options::new().parallel());
    let mut first = key.sign_stream(&mut SecretRng(1)).expect("randomness");
    first.update(TEXT);
    let mut second = first.second_pass();
    second.update(TEXT);
    publish(&second.finish().expect("the same message"));
}

/// Leaks the LowMC key, to show that the library's own declassification has left it marked.
pub(crate) fn control() {
    let key = generate(L1Full, Options::new().backend(backends::best()));
    hedged(&key);
    leak_by_branch(&key.to_bytes()[1..17]);
}

fn hedged(key: &SigningKey) {
    publish(&key.sign_hedged(&mut SecretRng(2), TEXT).expect("a signature"));
}

fn generate(set: ParameterSet, options: Options) -> SigningKey {
    let key = SigningKey::generate_with(set, &mut SecretRng(3), options).expect("a key");
    publish(key.verifying_key().as_bytes());
    key
}
