//! What must not verify or parse.

use std::collections::HashSet;
use std::sync::LazyLock;

use proptest::prelude::*;
use tatu_xmss::hazmat::{Derivation, export_secret, import_secret, key_from_seeds, sign_at};
use tatu_xmss::{Error, Options, Scheme, Signature, SigningKey, VerifyingKey};

use crate::{SMALL, test_key};

const MESSAGE: &[u8] = &[0x5a; 300];

static SIGNED: LazyLock<(SigningKey, Signature)> = LazyLock::new(|| {
    let key = test_key(SMALL, &Options::new());
    let signature = sign_at(&key, 0x5_a5a5, MESSAGE, &Options::new()).unwrap();
    (key, signature)
});

fn flipped(bytes: &[u8], bit: prop::sample::Index) -> Vec<u8> {
    let (mut bytes, bit) = (bytes.to_vec(), bit.index(8 * bytes.len()));
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

proptest! {
    #![proptest_config(tatu_testkit::seeded(64))]

    #[test]
    fn one_changed_bit_is_refused(bit: prop::sample::Index) {
        let (key, signature) = (SIGNED.0.verifying_key(), &SIGNED.1);
        prop_assert!(key.verify(MESSAGE, &flipped(signature, bit)).is_err());
        prop_assert!(key.verify(&flipped(MESSAGE, bit), signature).is_err());
        let other = VerifyingKey::from_bytes(Scheme::XmssMt, &flipped(key.as_bytes(), bit));
        prop_assert!(other.and_then(|other| other.verify(MESSAGE, signature)).is_err());
        prop_assert_ne!(VerifyingKey::from_spki_der(&flipped(&key.to_spki_der(), bit)), Ok(key.clone()));
    }

    #[test]
    fn a_message_may_be_cut_anywhere(part in 1..MESSAGE.len()) {
        let mut verification = SIGNED.0.verifying_key().verify_stream(&SIGNED.1).unwrap();
        MESSAGE.chunks(part).for_each(|part| verification.update(part));
        prop_assert_eq!(verification.finish(), Ok(()));
    }
}

#[test]
fn lengths_and_indices_are_checked() {
    let (key, signature) = (SIGNED.0.verifying_key(), SIGNED.1.as_bytes());
    let expected = signature.len();
    for found in [0, 2, expected - 1, expected + 1] {
        let refusal = key.verify(MESSAGE, &vec![0; found]).unwrap_err();
        let Error::SignatureLength { expected: needs, found: has, .. } = refusal else {
            panic!("{refusal}");
        };
        assert_eq!((needs, has), (expected, found));
    }
    let beyond = [&[signature[0] | 0x10], &signature[1..]].concat();
    assert_eq!(key.verify(MESSAGE, &beyond), Err(Error::IndexOutOfRange));
    assert_eq!(sign_at(&SIGNED.0, 1 << 20, b"", &Options::new()), Err(Error::IndexOutOfRange));
    let short =
        key_from_seeds(key.parameter_set(), &[0; 95], Derivation::default(), &Options::new());
    assert!(matches!(short, Err(Error::SeedLength { expected: 96, found: 95, .. })));
}

#[test]
fn truncated_keys_are_refused() {
    let (public, secret) = (SIGNED.0.verifying_key(), export_secret(&SIGNED.0));
    let prefixes =
        |bytes: &[u8]| Vec::from_iter((0..bytes.len()).map(|length| bytes[..length].to_vec()));
    assert!(prefixes(&secret).iter().all(|cut| import_secret(cut).is_err()));
    assert!(
        prefixes(public.as_bytes())
            .iter()
            .all(|cut| VerifyingKey::from_bytes(Scheme::XmssMt, cut).is_err())
    );
    assert!(
        prefixes(&public.to_legacy_spki_der())
            .iter()
            .all(|cut| VerifyingKey::from_spki_der(cut).is_err())
    );
}

#[test]
fn seeds_of_another_key_sign_nothing() {
    let mut secret = export_secret(&SIGNED.0);
    secret[1] = Derivation::Legacy as u8;
    let key = import_secret(&secret).unwrap();
    assert_eq!(sign_at(&key, 0, MESSAGE, &Options::new()), Err(Error::KeyMismatch));
}

#[test]
fn debug_hides_the_seeds() {
    let shown = format!("{:?}", SIGNED.0);
    assert_eq!(shown, format!("SigningKey {{ public: {:?}, .. }}", SIGNED.0.verifying_key()));
}

#[test]
fn keys_and_errors_fit_generic_code() {
    let key = SIGNED.0.verifying_key();
    let other = VerifyingKey::from_bytes(key.parameter_set().scheme(), &{
        let mut bytes = key.as_bytes().to_vec();
        bytes[9] ^= 1;
        bytes
    });
    assert_eq!(HashSet::from([key, &other.unwrap(), &key.clone()]).len(), 2);

    let refusal = key.verify(b"another", &SIGNED.1).unwrap_err();
    let converted = tatu_xmss::signature::Error::from(refusal);
    assert_eq!(std::error::Error::source(&converted).unwrap().downcast_ref(), Some(&refusal));
}
