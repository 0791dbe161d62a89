//! Malformed names, keys and signatures, and the error that each gets.

use tatu_lms::hazmat::{export_secret, import_secret, key_from_seeds, sign_at};
use tatu_lms::{Error, Options, ParameterSet, Signature, SigningKey, VerifyingKey, bare_signature};
use tatu_testkit::BrokenRng;

use crate::{SMALL, test_key};

const ONE_TREE: &str = "LMS-SHA256_M24_H5_W4";

fn signed(name: &str) -> (VerifyingKey, Vec<u8>) {
    let key = test_key(name, &Options::new());
    (key.verifying_key().clone(), sign_at(&key, 5, b"m", &Options::new()).unwrap().into())
}

fn with_word(bytes: &[u8], at: usize, word: u32) -> Vec<u8> {
    [&bytes[..at], &word.to_be_bytes(), &bytes[at + 4..]].concat()
}

#[test]
fn names() {
    let shapes = [
        "",
        "H5",
        "H5_W3",
        "H05_W4",
        "H+5_W4",
        "H30_W4",
        "H5_W4/",
        "H5_W4_",
        "H5_W4/SHAKE_M24_H5_W4",
        "é",
    ];
    for name in shapes.map(|shape| format!("LMS-SHA256_M24_{shape}")).iter().chain([&String::new()])
    {
        assert_eq!(name.parse::<ParameterSet>(), Err(Error::UnknownName), "{name}");
    }
    let of_levels =
        |count: usize| format!("{ONE_TREE}{}", "/H10_W1".repeat(count - 1)).parse::<ParameterSet>();
    assert_eq!(of_levels(300), Err(Error::LevelCount(9)));
    assert_eq!(ParameterSet::new(&[]), Err(Error::LevelCount(0)));
    assert_eq!(of_levels(6).unwrap().capacity(), Some(1 << 55));
    assert_eq!(
        key_from_seeds(of_levels(7).unwrap(), &[0; 40], &Options::new()).unwrap_err(),
        Error::TooTall
    );
}

#[test]
fn public_keys() {
    let public = signed(ONE_TREE).0;
    let raw = public.as_bytes();
    assert_eq!(VerifyingKey::from_bytes(public.as_bare_bytes().unwrap()).as_ref(), Ok(&public));
    for (at, word, error) in [
        (0, 0, Error::LevelCount(0)),
        (0, 257, Error::LevelCount(257)),
        (4, 4, Error::UnknownLmsCode(4)),
        (4, 25, Error::UnknownLmsCode(25)),
        (8, 17, Error::UnknownOtsCode(17)),
        (8, 4, Error::MixedHashes),
    ] {
        assert_eq!(VerifyingKey::from_bytes(&with_word(raw, at, word)), Err(error));
    }
    let padded = [raw, &[0; 12]].concat();
    for length in (0..padded.len()).filter(|length| ![48, 52, 56].contains(length)) {
        let error = VerifyingKey::from_bytes(&padded[..length]).unwrap_err();
        assert!(
            matches!(error, Error::KeyLength { found, .. } if found == length),
            "{length}: {error}"
        );
    }
}

#[test]
fn a_public_key_shows_only_its_top_level() {
    let of_secret = signed(SMALL).0;
    let read = VerifyingKey::from_bytes(of_secret.as_bytes()).unwrap();
    assert_eq!(of_secret.parameter_set(), SMALL.parse().ok());
    assert_eq!((read.parameter_set(), read.levels(), read.as_bare_bytes()), (None, 3, None));
    assert_eq!((read.top_level().to_string(), read), (ONE_TREE.into(), of_secret));
}

#[test]
fn public_key_infos() {
    let public = signed("LMS-SHAKE_M32_H5_W1").0;
    let der = public.to_spki_der();
    let (algorithm, key) = (&der[2..17], &der[20..]);
    let info = |algorithm: &[u8], key: &[u8]| {
        let body = [algorithm, &[3, key.len() as u8 + 1, 0], key].concat();
        VerifyingKey::from_spki_der(&[&[0x30, body.len() as u8], &body[..]].concat())
    };
    assert_eq!(info(algorithm, key).as_ref(), Ok(&public));
    assert_eq!(info(algorithm, &[&[4, 60], key].concat()).as_ref(), Ok(&public));
    assert_eq!(info(&[&algorithm[..14], &[18]].concat(), key), Err(Error::OtherAlgorithm));
    assert_eq!(info(&[&[0x30, 15], &algorithm[2..], &[5, 0]].concat(), key), Err(Error::Encoding));
    assert_eq!(VerifyingKey::from_spki_der(&der[..79]), Err(Error::Encoding));
}

#[test]
fn each_field_of_a_signature() {
    let (public, signature) = signed(SMALL);
    // The top level's signature has 1380 bytes, of which the last 120 are its path.
    let (lms_code, lower_key) = (4 + 1380 - 124, 4 + 1380);
    for (at, word, error) in [
        (0, 1, Error::OtherLevels),
        (0, u32::MAX, Error::OtherLevels),
        (4, 32, Error::IndexOutOfRange),
        (4, 1, Error::InvalidSignature),
        (8, 8, Error::OtherSet),
        (lms_code, 11, Error::OtherSet),
        (lower_key, 99, Error::UnknownLmsCode(99)),
        (lower_key + 4, 2, Error::MixedHashes),
        (lower_key + 8, 0, Error::InvalidSignature),
    ] {
        assert_eq!(public.verify(b"m", &with_word(&signature, at, word)), Err(error), "byte {at}");
    }
    assert_eq!(public.verify(b"m", &signature[..lower_key + 10]), Err(Error::Truncated));
    assert_eq!(bare_signature(&signature), None);
}

#[test]
fn no_changed_or_cut_signature_verifies() {
    for (public, signature) in [signed(ONE_TREE), signed("LMS-SHA256_M24_H5_W4/H5_W4")] {
        for at in (0..signature.len()).filter(|at| *at < 16 || at % 7 == 0) {
            let mut changed = signature.clone();
            changed[at] ^= 1 << (at % 8);
            assert!(public.verify(b"m", &changed).is_err(), "byte {at}");
            assert!(public.verify(b"m", &signature[..at]).is_err(), "{at} bytes");
            assert!(Signature::try_from(&signature[..at]).is_err(), "{at} bytes");
        }
        let error = public.verify(b"m", &[&signature[..], &[0]].concat());
        assert!(
            matches!(error, Err(Error::SignatureLength { expected, .. }) if expected == signature.len())
        );
    }
    let (public, signature) = signed(ONE_TREE);
    assert_eq!(public.verify(b"m", &signature[4..]), Ok(()));
    assert_eq!(bare_signature(&with_word(&signature[4..], 0, 0)), None);
    assert!(matches!(public.verify(b"m", &signature[4..99]), Err(Error::SignatureLength { .. })));
    assert_eq!(public.verify(b"m", &with_word(&signature, 0, 1)), Err(Error::OtherLevels));
}

#[test]
fn secrets() {
    let (key, options) = (test_key(SMALL, &Options::new()), Options::new());
    let (set, mut secret) = (key.parameter_set(), export_secret(&key));
    assert_eq!(SigningKey::generate(set, &mut BrokenRng, &options).unwrap_err(), Error::Rng);
    assert!(matches!(
        key_from_seeds(set, &[0; 48], &options),
        Err(Error::SeedLength { expected: 40, .. })
    ));
    assert_eq!(sign_at(&key, 1 << 15, b"m", &options), Err(Error::IndexOutOfRange));
    for length in 0..secret.len() {
        assert!(
            matches!(import_secret(&secret[..length]), Err(Error::KeyLength { .. })),
            "{length}"
        );
    }
    assert_eq!(
        import_secret(&with_word(&with_word(&secret, 52, 5), 56, 1)).unwrap_err(),
        Error::MixedHashes
    );
    *secret.last_mut().unwrap() ^= 1;
    assert_eq!(
        sign_at(&import_secret(&secret).unwrap(), 0, b"m", &options),
        Err(Error::KeyMismatch)
    );
}
