//! What a signature's randomness depends on.

use std::collections::HashSet;

use tatu_perk::hazmat::key_from_seeds;
use tatu_perk::signature::{self, Keypair, MultipartSigner, RandomizedMultipartSigner};
use tatu_perk::{Error, IFast3, Options, ParameterSet, SigningKey};
use tatu_testkit::{BrokenRng, TestRng};

use crate::MESSAGE;

#[test]
fn a_repeating_generator_still_gives_new_salts() {
    let salt = |set: ParameterSet, seed: u8, rng: &str, message: &[u8]| {
        let key = key_from_seeds(set, &[seed; 32], Options::new()).unwrap();
        key.sign(&mut TestRng::new(rng), message).unwrap()[..32].to_vec()
    };
    let salts = [
        salt(ParameterSet::IFast3, 0, "stuck", b"a"),
        salt(ParameterSet::IFast3, 0, "stuck", b"b"),
        salt(ParameterSet::IFast3, 0, "fresh", b"a"),
        salt(ParameterSet::IFast3, 1, "stuck", b"a"),
        salt(ParameterSet::IFast3V1_0, 0, "stuck", b"a"),
        // This set has the very same keys.
        salt(ParameterSet::IShort3, 0, "stuck", b"a"),
    ];
    assert_eq!(HashSet::<_>::from_iter(&salts).len(), salts.len());
    assert_eq!(salt(ParameterSet::IFast3, 0, "stuck", b"a"), salts[0]);
}

#[test]
fn two_copies_of_a_stream_open_no_seed_in_common() {
    let key = key_from_seeds(IFast3, &[0; 32], Options::new()).unwrap();
    let [first, second] = [b"a", b"b"].map(|message| {
        let mut signing = key.sign_stream(&mut TestRng::new("restored snapshot")).unwrap();
        signing.update(message);
        signing.finish().unwrap()
    });
    assert_eq!(first[..32], second[..32], "the salts show that the streams were copies");
    // From one master seed, half of all rounds would open the same child of their root.
    let nodes: HashSet<_> = first[32..].chunks(16).collect();
    assert!(!second[32..].chunks(16).take(4 + 30 * 7).any(|node| nodes.contains(node)));
}

#[test]
fn streams_and_traits_interoperate() {
    let mut rng = TestRng::new("streams");
    let (key, message) = (SigningKey::generate(IFast3, &mut rng).unwrap(), rng.bytes(1000));
    let mut signing = key.sign_stream(&mut rng).unwrap();
    message.chunks(7).for_each(|part| signing.update(part));
    let deterministic = signature::Signer::sign(&key, &message);
    assert_eq!(signature::Signer::sign(&key, &message), deterministic);
    for signature in [
        signing.finish().unwrap(),
        deterministic,
        signature::RandomizedSigner::sign_with_rng(&key, &mut rng, &message),
    ] {
        signature::Verifier::verify(&Keypair::verifying_key(&key), &message, &signature).unwrap();
        let mut verification = key.verifying_key().verify_stream(&signature).unwrap();
        message.chunks(137).for_each(|part| verification.update(part));
        assert_eq!(verification.finish(), Ok(()));
    }
}

#[test]
fn a_message_in_parts_is_signed_as_the_whole() {
    let key = key_from_seeds(IFast3, &[0; 32], Options::new()).unwrap();
    let parts: [&[u8]; 3] = [b"he", b"", b"llo"];
    assert_eq!(key.multipart_sign(&parts), signature::Signer::sign(&key, b"hello"));
    assert_eq!(
        Ok(key.multipart_sign_with_rng(&mut TestRng::new("parts"), &parts)),
        key.sign(&mut TestRng::new("parts"), b"hello")
    );
}

#[test]
fn a_failing_generator_is_an_error() {
    assert_eq!(SigningKey::generate(IFast3, &mut BrokenRng).unwrap_err(), Error::Rng);
    let key = key_from_seeds(IFast3, &[0; 32], Options::new()).unwrap();
    assert_eq!(key.sign(&mut BrokenRng, MESSAGE), Err(Error::Rng));
    assert_eq!(key.sign_stream(&mut BrokenRng).unwrap_err(), Error::Rng);
    let refusal = signature::RandomizedSigner::try_sign_with_rng(&key, &mut BrokenRng, MESSAGE);
    let refusal = refusal.unwrap_err();
    assert_eq!(std::error::Error::source(&refusal).unwrap().downcast_ref(), Some(&Error::Rng));
}

#[cfg(unix)]
#[test]
fn only_the_process_that_began_a_signature_finishes_it() {
    let key = key_from_seeds(IFast3, &[0; 32], Options::new()).unwrap();
    let mut signing = key.sign_stream(&mut TestRng::new("fork")).ok();
    let mut finish = || signing.take().unwrap().finish();
    assert!(tatu_testkit::fork::holds_in_child(|| finish() == Err(Error::Forked)));
    assert!(finish().is_ok());
}
