//! Which signatures are hedged, and with what.

use tatu_slh_dsa::hazmat::sign_with_randomness;
use tatu_slh_dsa::signature::{MultipartSigner, RandomizedSigner, Signer, Verifier};
use tatu_slh_dsa::{Error, Options, SigningKey};
use tatu_testkit::{BrokenRng, TestRng};

use crate::{MESSAGE, SET, TEXT, key, seeds, signed};

#[test]
fn the_plainest_call_is_hedged() {
    let (key, deterministic) = signed(SET, Options::new());
    let [first, second] = [key.sign(TEXT), key.multipart_sign(&[&TEXT[..9], &TEXT[9..]])];
    assert!(first != second && first != deterministic && second != deterministic);
    assert_ne!(first, key.sign(TEXT));
    for signature in [first, second] {
        key.verifying_key().verify(TEXT, &signature).unwrap();
    }
}

#[test]
fn a_generators_bytes_are_the_standards_seeds_and_addrnd() {
    let key = SigningKey::generate(SET, &mut TestRng::new(&SET.to_string())).unwrap();
    assert!(key.to_bytes().starts_with(&seeds(SET)));
    let expected = sign_with_randomness(&key, &TestRng::new("hedge").bytes(16), MESSAGE).unwrap();
    assert_eq!(key.sign_hedged(&mut TestRng::new("hedge"), MESSAGE).unwrap(), expected);
    assert_eq!(key.sign_with_rng(&mut TestRng::new("hedge"), TEXT), expected);
}

#[test]
fn a_failing_generator_is_an_error() {
    let key = key(SET, Options::new());
    assert_eq!(SigningKey::generate(SET, &mut BrokenRng).unwrap_err(), Error::Rng);
    assert_eq!(key.sign_hedged(&mut BrokenRng, MESSAGE), Err(Error::Rng));
    assert_eq!(key.sign_stream(&mut BrokenRng, b"").unwrap_err(), Error::Rng);
    assert!(key.try_sign_with_rng(&mut BrokenRng, TEXT).is_err());
}
