//! What is not valid is refused, with its cause.

use proptest::prelude::*;
use tatu_slh_dsa::hazmat::{internal_message, key_from_seeds, sign_with_randomness};
use tatu_slh_dsa::{Error, Message, Options, ParameterSet, PreHash, SigningKey, VerifyingKey};
use tatu_testkit::{TestRng, seeded};

use crate::{MESSAGE, SET, TEXT, key, seeds, signed};

#[test]
fn a_changed_bit_in_any_value_is_refused() {
    let (key, signature) = signed(SET, Options::new());
    let mut rng = TestRng::new("bits");
    for value in (0..signature.len()).step_by(SET.seed_len()) {
        let mut changed = signature.to_vec();
        changed[value + rng.below(SET.seed_len())] ^= 1 << rng.below(8);
        let verdict = key.verifying_key().verify_message(MESSAGE, &changed);
        assert_eq!(verdict, Err(Error::InvalidSignature), "at byte {value}");
    }
    for byte in 0..SET.public_key_len() {
        let mut public = key.verifying_key().as_bytes().to_vec();
        public[byte] ^= 1;
        let verdict =
            VerifyingKey::from_bytes(SET, &public).unwrap().verify_message(MESSAGE, &signature);
        assert_eq!(verdict, Err(Error::InvalidSignature), "at byte {byte} of the key");
    }
}

#[test]
fn every_other_length_is_refused() {
    let zeros = vec![0; 50_000];
    for set in ParameterSet::all() {
        let key = VerifyingKey::from_bytes(set, &zeros[..set.public_key_len()]).unwrap();
        let expected = set.signature_len();
        for found in (0..zeros.len()).filter(|&length| length != expected) {
            let verdict = key.verify_message(MESSAGE, &zeros[..found]);
            assert_eq!(verdict, Err(Error::SignatureLength { expected, found }));
        }
    }
}

#[test]
fn the_same_key_bytes_in_another_set_accept_nothing() {
    let (key, signature) = signed(SET, Options::new());
    for set in ParameterSet::all().filter(|&set| set != SET) {
        let verdict = VerifyingKey::from_bytes(set, key.verifying_key().as_bytes())
            .and_then(|other| other.verify_message(MESSAGE, &signature));
        assert!(verdict.is_err(), "{set}");
    }
    let twin = SigningKey::from_bytes(ParameterSet::Shake128f, &key.to_bytes());
    assert_eq!(twin.unwrap_err(), Error::KeyMismatch);
}

#[test]
fn no_context_or_interface_passes_for_another() {
    let (key, digest) = (key(SET, Options::new()), [7; 32]);
    let messages = [
        Message::new(&digest),
        Message::new(&digest).with_context(&[0]).unwrap(),
        Message::new(&digest).with_context(&[7]).unwrap(),
        Message::new(&digest[1..]).with_context(&[7]).unwrap(),
        Message::new(&digest).with_context(&[7; 255]).unwrap(),
        Message::pre_hashed(PreHash::Sha256, &digest).unwrap(),
        Message::pre_hashed(PreHash::Sha256, &digest).unwrap().with_context(&[7]).unwrap(),
        Message::pre_hashed(PreHash::Sha3_256, &digest).unwrap(),
        internal_message(&digest),
    ];
    for (signed, message) in messages.iter().enumerate() {
        let signature = key.sign_deterministic(*message).unwrap();
        for (checked, message) in messages.iter().enumerate() {
            let verdict = key.verifying_key().verify_message(*message, &signature);
            assert_eq!(verdict.is_ok(), signed == checked, "{signed} as {checked}");
        }
    }
}

#[test]
fn wrong_lengths_are_named() {
    let (key, signature) = signed(SET, Options::new());
    let too_long = Error::ContextLength { found: 256 };
    assert_eq!(MESSAGE.with_context(&[0; 256]).unwrap_err(), too_long);
    assert_eq!(key.verifying_key().verify_stream(&[0; 256], &signature).unwrap_err(), too_long);
    assert_eq!(key.sign_stream_deterministic(&[0; 256]).unwrap_err(), too_long);
    assert_eq!(
        Message::pre_hashed(PreHash::Sha512, TEXT).unwrap_err(),
        Error::DigestLength { expected: 64, found: TEXT.len() }
    );
    assert_eq!(
        SigningKey::from_bytes(SET, &[0; 63]).unwrap_err(),
        Error::KeyLength { expected: 64, found: 63 }
    );
    assert_eq!(
        key_from_seeds(SET, &[0; 64], Options::new()).unwrap_err(),
        Error::SeedLength { expected: 48, found: 64 }
    );
    assert_eq!(
        sign_with_randomness(&key, &[], MESSAGE),
        Err(Error::SeedLength { expected: 16, found: 0 })
    );
}

#[test]
fn a_secret_keys_root_is_checked() {
    let bytes = key(SET, Options::new()).to_bytes();
    assert_eq!(SigningKey::from_bytes(SET, &bytes).unwrap().to_bytes(), bytes);
    // The root does not depend on `SK.prf`.
    for byte in (0..16).chain(32..64) {
        let mut damaged = bytes.clone();
        damaged[byte] ^= 0x10;
        assert_eq!(
            SigningKey::from_bytes(SET, &damaged).unwrap_err(),
            Error::KeyMismatch,
            "{byte}"
        );
    }
}

#[test]
fn only_whole_names_are_read() {
    for name in
        ["", "SLH-DSA-", "SHA2-128s", "SLH-DSA-SHA2-128", "SLH-DSA-SHA2-128s ", "SLH-DSA–SHA2-128s"]
    {
        assert_eq!(name.parse::<ParameterSet>(), Err(Error::UnknownName), "{name}");
    }
}

#[test]
fn debug_hides_the_seeds() {
    let (key, seeds) = (key(SET, Options::new().keep_top_tree()), seeds(SET));
    let pass = key.sign_stream_deterministic(b"").unwrap();
    let shown = format!("{key:?} {pass:?}") + &format!("{:?}", pass.second_pass());
    assert!(shown.contains(&hex::encode(&seeds[32..])));
    for secret in seeds[..32].chunks(4) {
        let decimal = format!("{secret:?}");
        assert!(
            !shown.contains(&hex::encode(secret))
                && !shown.contains(decimal.trim_matches(['[', ']']))
        );
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn bytes_of_the_right_length_are_refused(set in 0..12usize, label: String, fill: Option<bool>) {
        let (set, mut rng) = (ParameterSet::all().nth(set).unwrap(), TestRng::new(&label));
        let key = VerifyingKey::from_bytes(set, &rng.bytes(set.public_key_len())).unwrap();
        let mut signature = rng.bytes(set.signature_len());
        if let Some(is_set) = fill {
            signature.fill(if is_set { 0xff } else { 0 });
        }
        prop_assert_eq!(key.verify_message(MESSAGE, &signature), Err(Error::InvalidSignature));
    }
}
