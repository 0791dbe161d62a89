//! What a signature's randomness depends on, and the ways to sign.

use std::collections::HashSet;

use tatu_picnic::ParameterSet::{L1Fs, L1Full, L1Ur};
use tatu_picnic::hazmat::{key_from_seeds, sign_deterministic};
use tatu_picnic::signature::{
    Keypair, MultipartSigner, MultipartVerifier, RandomizedMultipartSigner, RandomizedSigner,
    Signer, Verifier,
};
use tatu_picnic::{Error, Options, Signature, SigningKey};
use tatu_testkit::{BrokenRng, TestRng};

use crate::{MESSAGE, key, seeds};

/// At level 1 it follows 55 bytes of challenge.
fn salt(signature: &[u8]) -> Vec<u8> {
    signature[55..][..32].to_vec()
}

#[test]
fn the_hedge_takes_set_key_generator_and_message() {
    let hedged = |set, seeds: &[u8], label, message| {
        let key = key_from_seeds(set, seeds, Options::new()).unwrap();
        salt(&key.sign_hedged(&mut TestRng::new(label), message).unwrap())
    };
    let same = seeds(L1Fs);
    let [fs, ur] = [L1Fs, L1Ur].map(|set| key_from_seeds(set, &same, Options::new()).unwrap());
    let salts = [
        hedged(L1Fs, &same, "one", MESSAGE),
        hedged(L1Ur, &same, "one", MESSAGE),
        hedged(L1Fs, &[&[9; 16], &same[16..]].concat(), "one", MESSAGE),
        hedged(L1Fs, &same, "two", MESSAGE),
        hedged(L1Fs, &same, "one", b""),
        salt(&fs.sign(MESSAGE)),
        salt(&ur.sign(MESSAGE)),
        salt(&sign_deterministic(&fs, MESSAGE)),
    ];
    assert_eq!(HashSet::from(salts.clone()).len(), salts.len());
    assert_eq!(hedged(L1Fs, &same, "one", MESSAGE), salts[0]);
    // The control: the specification's own randomness ignores the set.
    assert_eq!(salt(&sign_deterministic(&ur, MESSAGE)), salts[7]);
}

#[test]
fn every_way_to_sign_agrees() {
    let (key, rng) = (key(L1Full, Options::new()), || TestRng::new("ways"));
    let (expected, parts) =
        (key.sign_hedged(&mut rng(), MESSAGE).unwrap(), [&MESSAGE[..5], &MESSAGE[5..]]);
    assert!(key.sign_with_rng(&mut rng(), MESSAGE) == expected);
    assert!(key.try_multipart_sign_with_rng(&mut rng(), &parts).unwrap() == expected);
    assert!(key.multipart_sign(&parts) == key.sign(MESSAGE));

    let mut first = key.sign_stream(&mut rng()).unwrap();
    parts.iter().for_each(|part| first.update(part));
    let mut second = first.second_pass();
    MESSAGE.chunks(1).for_each(|part| second.update(part));
    assert!(second.finish().unwrap() == expected);

    let (public, decoded) =
        (Keypair::verifying_key(&key), Signature::try_from(&expected[..]).unwrap());
    assert!(public.verify(MESSAGE, &decoded).is_ok() && public.verify(b"", &decoded).is_err());
    assert!(public.multipart_verify(&parts, &decoded).is_ok());
    assert!(public.multipart_verify(&parts[..1], &decoded).is_err());
}

#[test]
fn a_message_that_changes_between_passes_is_not_signed() {
    let key = key(L1Fs, Options::new());
    for changed in [&b""[..], b"messagE", b"message\0"] {
        let mut first = key.sign_stream(&mut TestRng::new("passes")).unwrap();
        first.update(b"message");
        let mut second = first.second_pass();
        second.update(changed);
        assert_eq!(second.finish(), Err(Error::MessageChanged));
    }
}

#[test]
fn a_new_key_is_drawn_before_its_plaintext() {
    let generated = SigningKey::generate(L1Full, &mut TestRng::new(L1Full.name())).unwrap();
    assert_eq!(generated.to_bytes(), key(L1Full, Options::new()).to_bytes());
}

#[test]
fn a_generator_that_fails_gives_an_error() {
    let key = key(L1Fs, Options::new());
    assert_eq!(SigningKey::generate(L1Fs, &mut BrokenRng).err(), Some(Error::Rng));
    assert_eq!(key.sign_hedged(&mut BrokenRng, MESSAGE), Err(Error::Rng));
    assert_eq!(key.sign_stream(&mut BrokenRng).err(), Some(Error::Rng));
}
