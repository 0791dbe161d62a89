//! Verifying with the type codes as a type.

use tatu_lms::fixed::{self, Parameters, VerifyingKey};
use tatu_lms::hazmat::sign_at;
use tatu_lms::{Error, Options, bare_signature};

use crate::{SMALL, test_key};

fn check<P: Parameters>(set: P, name: &str) {
    assert_eq!(P::LEVEL.to_string(), name.split('/').next().unwrap());
    let key = test_key(name, &Options::new());
    let (public, signature) =
        (key.verifying_key(), sign_at(&key, 21, b"image", &Options::new()).unwrap());
    for raw in [Some(public.as_bytes()), public.as_bare_bytes()].into_iter().flatten() {
        let key = VerifyingKey::from_bytes(set, raw).unwrap();
        for signature in [Some(&*signature), bare_signature(&signature)].into_iter().flatten() {
            assert_eq!(key.verify(b"image", signature), Ok(()));
            assert_eq!(key.verify(b"imagE", signature), Err(Error::InvalidSignature));
            assert!(matches!(
                key.verify(b"image", &signature[..signature.len() - 1]),
                Err(Error::SignatureLength { .. })
            ));

            let mut verification = key.verify_stream(signature).unwrap();
            b"image".chunks(2).for_each(|part| verification.update(part));
            assert_eq!((verification.index(), verification.finish()), (Some(21), Ok(())));
        }
        assert_eq!(VerifyingKey::from_bytes(fixed::Shake_M32_H25_W8, raw), Err(Error::OtherSet));
        assert!(matches!(VerifyingKey::from_bytes(set, &raw[1..]), Err(Error::KeyLength { .. })));
    }
}

#[test]
fn each_hash_and_width_in_both_framings() {
    check(fixed::Sha256_M32_H5_W8, "LMS-SHA256_M32_H5_W8");
    check(fixed::Sha256_M24_H5_W4, "LMS-SHA256_M24_H5_W4/H5_W4");
    check(fixed::Shake_M32_H5_W1, "LMS-SHAKE_M32_H5_W1");
    check(fixed::Shake_M24_H5_W2, "LMS-SHAKE_M24_H5_W2");
}

#[test]
fn a_lower_level_with_other_codes_is_refused() {
    let key = test_key(SMALL, &Options::new());
    let public = VerifyingKey::from_bytes(fixed::Sha256_M24_H5_W4, key.verifying_key().as_bytes());
    let signature = sign_at(&key, 0, b"image", &Options::new()).unwrap();
    assert_eq!(public.unwrap().verify(b"image", &signature), Err(Error::OtherSet));
}
