//! Picnic key generation, secret-key parsing and every way to sign.

use tatu_picnic::ParameterSet::{L1Full, L1Ur, L5Full, Picnic3L1};
use tatu_picnic::hazmat::{key_from_seeds, sign_deterministic};
use tatu_picnic::{Options, ParameterSet, SigningKey};
use tatu_simd_util::valgrind::mark_secret;

use crate::rng::SecretRng;
use crate::{on_every_backend, publish};

const TEXT: &[u8] = b"a public message";

/// All sets run the same code on other lengths. These have both kinds of circuit, and every hash.
pub(crate) fn zkbpp() {
    for set in [L1Ur, L1Full] {
        on_every_backend(&format!("{set} keygen, parsing and signing"), |backend| {
            let options = Options::new().backend(backend);
            let mut bytes = generate(set, options).to_bytes();
            mark_secret(&mut bytes[..]);
            hedged(&SigningKey::from_bytes_with(set, &bytes, options).expect("its own bytes"));
        });
    }
}

pub(crate) fn kkw() {
    on_every_backend("picnic3-L1 signing", |backend| {
        let mut seeds = [7; 34];
        mark_secret(&mut seeds);
        let key = key_from_seeds(Picnic3L1, &seeds, Options::new().backend(backend));
        publish(&sign_deterministic(&key.expect("a key and a plaintext"), TEXT));
    });
}

pub(crate) fn other_ways() {
    let key = generate(L5Full, Options::new().parallel());
    let mut first = key.sign_stream(&mut SecretRng(1)).expect("randomness");
    first.update(TEXT);
    let mut second = first.second_pass();
    second.update(TEXT);
    publish(&second.finish().expect("the same message"));
    println!("picnic-L5-full signing, streamed and on threads: ran");
}

/// Leaks the LowMC key, to show that the library's own declassification has left it marked.
pub(crate) fn control() {
    let key = generate(L1Full, Options::new());
    hedged(&key);
    publish(&key.to_bytes()[1..17]);
}

fn hedged(key: &SigningKey) {
    publish(&key.sign_hedged(&mut SecretRng(2), TEXT).expect("a signature"));
}

fn generate(set: ParameterSet, options: Options) -> SigningKey {
    let key = SigningKey::generate_with(set, &mut SecretRng(3), options).expect("a key");
    publish(key.verifying_key().as_bytes());
    key
}
