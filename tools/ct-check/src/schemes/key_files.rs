//! Secret curve keys in DER.
//!
//! PEM is left to `ct-timing`. Its code compares digits with characters that are none, such as a
//! line feed, and valgrind cannot know that the answer is the same for every digit.

use tatu_ecc::ecdsa::SigningKey;
use tatu_ecc::formats::NistCurve;
use tatu_ecc::formats::pkcs8::DecodePrivateKey;
use tatu_ecc::formats::sec1::{DecodeEcPrivateKey, EncodeEcPrivateKey};
use tatu_ecc::{P256, P384, P521};

use crate::controls::leak_by_branch;
use crate::rng::SecretRng;

pub(crate) fn p256() {
    round_trips::<P256>();
}

pub(crate) fn larger() {
    round_trips::<P384>();
    round_trips::<P521>();
}

/// Leaks a key that was read, to show that the marks survive both ways.
pub(crate) fn control() {
    let read = SigningKey::<P256>::from_der(&key::<P256>().to_der()).expect("its own file");
    leak_by_branch(&*read.to_bytes());
}

fn round_trips<C: NistCurve>() {
    let key = key::<C>();
    let (pkcs8, sec1) = (key.to_der(), key.to_sec1_der().expect("it is short"));
    let all = [
        SigningKey::from_der(&pkcs8).ok(),
        SigningKey::from_pkcs8_der(&pkcs8).ok(),
        SigningKey::from_sec1_der(sec1.as_bytes()).ok(),
    ];
    assert!(
        all.iter().all(|read| read.as_ref().is_some_and(|k| k.public_key() == key.public_key()))
    );
}

fn key<C: NistCurve>() -> SigningKey<C> {
    SigningKey::generate(&mut SecretRng(0)).expect("randomness")
}
