//! Keys whose set is a type.

use tatu_xmss::fixed::{self, Parameters, VerifyingKey};
use tatu_xmss::hazmat::sign_at;
use tatu_xmss::{Error, Options};

use crate::test_key;

fn check<P: Parameters>(set: P) {
    let options = Options::new();
    let secret = test_key(&P::SET.to_string(), &options);
    let signature = sign_at(&secret, 777, b"tatu", &options).unwrap();
    let (raw, signature) = (secret.verifying_key().as_bytes(), signature.as_bytes());

    let key = VerifyingKey::from_bytes(set, raw).unwrap();
    assert_eq!(key.verify(b"tatu", signature), Ok(()));
    assert_eq!(key.verify(b"tat", signature), Err(Error::InvalidSignature));
    let mut verification = key.verify_stream(signature).unwrap();
    assert_eq!(verification.index(), 777);
    b"tatu".chunks(3).for_each(|part| verification.update(part));
    assert_eq!(verification.finish(), Ok(()));

    assert!(matches!(key.verify(b"tatu", &signature[1..]), Err(Error::SignatureLength { .. })));
    for length in [0, 3, raw.len() - 1] {
        let refusal = VerifyingKey::from_bytes(set, &raw[..length]);
        assert!(matches!(refusal, Err(Error::KeyLength { found, .. }) if found == length));
    }
    assert_eq!(VerifyingKey::from_bytes(fixed::Sha2_10_256, raw), Err(Error::OtherSet));
}

#[test]
fn a_fixed_key_accepts_only_its_sets_signature_of_the_message() {
    check(fixed::Sha2_20_4_256);
    check(fixed::Shake256_20_4_192);
}
