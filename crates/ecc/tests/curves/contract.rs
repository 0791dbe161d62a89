//! The contract that every signature family keeps, and the signature type whose bytes are DER.

use tatu_ecc::ecdsa::{DerSignature, Ecdsa};
use tatu_ecc::ecsdsa::Ecsdsa;
use tatu_ecc::signature::{RandomizedSigner, SignatureEncoding, Signer, Verifier};
use tatu_ecc::{Error, P256, ecdsa, ecsdsa};
use tatu_testkit::TestRng;
use tatu_testkit::contract::{check, check_randomized};

use crate::numbers::key;

#[test]
fn ecdsa_works_as_every_family_does() {
    let [key, other] = ["d", "other"].map(key::<P256, Ecdsa>);
    check::<_, ecdsa::Signature<P256>>([&key, &other], &*key.to_bytes());
    check_randomized::<_, ecdsa::Signature<P256>>(&key);
}

#[test]
fn ecsdsa_works_as_every_family_does() {
    let [key, other] = ["d", "other"].map(key::<P256, Ecsdsa>);
    check::<_, ecsdsa::Signature<P256>>([&key, &other], &*key.to_bytes());
    check_randomized::<_, ecsdsa::Signature<P256>>(&key);
}

#[test]
fn a_der_signature_has_the_bytes_that_p256_gives() {
    let key = key::<P256, Ecdsa>("d");
    let their_key = p256::ecdsa::SigningKey::from_slice(&*key.to_bytes()).unwrap();
    let theirs: p256::ecdsa::DerSignature = their_key.sign(b"message");
    let ours: DerSignature<P256> = key.sign(b"message");
    for bytes in [&ours.to_vec()[..], &ours.to_bytes(), ours.as_bytes(), ours.as_ref()] {
        assert_eq!(bytes, theirs.as_bytes());
    }
    assert_eq!(DerSignature::try_from(theirs.as_bytes()).as_ref(), Ok(&ours));

    let fixed_width = ecdsa::Signature::from(ours.clone());
    assert_eq!(fixed_width, key.sign(b"message"));
    let misread = DerSignature::<P256>::try_from(&*fixed_width.to_bytes());
    assert_eq!(misread, Err(Error::SignatureEncoding));

    let hedged: DerSignature<P256> = key.sign_with_rng(&mut TestRng::new("hedge"), b"message");
    assert_ne!(hedged, ours);
    for signature in [&ours, &hedged] {
        key.public_key().verify(b"message", signature).unwrap();
        Verifier::verify(key.public_key(), b"message", signature).unwrap();
        assert!(Verifier::verify(key.public_key(), b"massage", signature).is_err());
    }
}
