//! SLH-DSA key generation, secret-key parsing and every way to sign.

use tatu_slh_dsa::ParameterSet::{Sha2_128f, Sha2_192f, Shake128f};
use tatu_slh_dsa::pkcs8::{DecodePrivateKey, EncodePrivateKey};
use tatu_slh_dsa::{Message, Options, ParameterSet, SigningKey};

use crate::controls::leak_by_branch;
use crate::marks::mark_secret;
use crate::rng::SecretRng;
use crate::{backends, on_every_backend, publish};

const TEXT: &[u8] = b"a public message";

/// A signature with the cheapest set, and a key with each of the other hash functions.
pub(crate) fn smallest() {
    on_every_backend(|backend| {
        let options = Options::new().backend(backend);
        hedged(&generate(Sha2_128f, options));
        generate(Sha2_192f, options);
        generate(Shake128f, options);
    });
}

/// The kernels depend on the hash function and the length of a seed alone, so these have them all.
pub(crate) fn keys() {
    on_every_backend(|backend| {
        let options = Options::new().backend(backend);
        for set in ParameterSet::all().filter(|set| set.name().ends_with('f')) {
            let mut bytes = generate(set, options).to_bytes();
            mark_secret(&mut bytes[..]);
            let parsed = SigningKey::from_bytes_with(set, &bytes, options).expect("its own bytes");
            publish(parsed.verifying_key().as_bytes());
        }
    });
}

/// Signatures with the other hash functions.
pub(crate) fn sign() {
    for set in [Sha2_192f, Shake128f] {
        on_every_backend(|backend| {
            hedged(&generate(set, Options::new().backend(backend)));
        });
    }
}

#[cfg(feature = "std")]
pub(crate) fn threads() {
    hedged(&generate(ParameterSet::Sha2_128s, Options::new().parallel().keep_top_tree()));
}

/// These run the same kernels, and take their key or their randomness from elsewhere.
pub(crate) fn sign_other_ways() {
    let der = generate(Sha2_128f, Options::new()).to_pkcs8_der().expect("a key file");
    let key: SigningKey = SigningKey::from_pkcs8_der(der.as_bytes()).expect("its own file");
    publish(&key.sign_deterministic(Message::new(TEXT)).expect("a signature"));

    let mut first = key.sign_stream(&mut SecretRng(1), b"context").expect("randomness");
    first.update(TEXT);
    let mut second = first.second_pass();
    second.update(TEXT);
    publish(&second.finish().expect("the same message"));
}

/// Leaks `SK.seed`, to show that the library's own declassification has left it marked.
pub(crate) fn control() {
    let key = generate(Sha2_128f, Options::new().backend(backends::best()));
    hedged(&key);
    leak_by_branch(&key.to_bytes()[..Sha2_128f.seed_len()]);
}

fn hedged(key: &SigningKey) {
    publish(&key.sign_hedged(&mut SecretRng(2), Message::new(TEXT)).expect("a signature"));
}

fn generate(set: ParameterSet, options: Options) -> SigningKey {
    let key = SigningKey::generate_with(set, &mut SecretRng(3), options).expect("a key");
    publish(key.verifying_key().as_bytes());
    key
}
