//! The contract that every signature family keeps, and the refusal to sign after a fork.

use tatu_testkit::contract::{check, written};
use tatu_xmss::hazmat::{MemoryStore, key_from_seeds};
use tatu_xmss::{Options, Signature, Signer};

use crate::{SMALL, seeds};

fn signer(seeds: &[u8]) -> Signer<MemoryStore> {
    let key = key_from_seeds(SMALL.parse().unwrap(), seeds, Default::default(), &Options::new());
    Signer::new(key.unwrap(), MemoryStore::new(0..9), Options::new())
}

#[test]
fn the_traits_and_streams_work_as_in_every_family() {
    let (seeds, message) = (seeds(SMALL.parse().unwrap()), b"a message in parts");
    let (signer, other) = (signer(&seeds), signer(&[7; 96]));
    check::<_, Signature>([&signer, &other], &seeds[..64]);

    let signature = written(signer.sign_stream().unwrap(), message).finish().unwrap();
    signer.verifying_key().verify(message, &signature).unwrap();
    written(signer.verifying_key().verify_stream(&signature).unwrap(), message).finish().unwrap();
}

#[cfg(unix)]
#[test]
fn only_the_process_that_took_an_index_signs_at_it() {
    use tatu_testkit::fork::holds_in_child;
    use tatu_xmss::SignError;

    let signer = signer(&[7; 96]);
    let (mut signing, reservation) = (signer.sign_stream().ok(), signer.reserve(1).unwrap());
    let mut finish = || signing.take().unwrap().finish();
    assert!(holds_in_child(|| matches!(finish(), Err(SignError::Forked))));
    assert!(holds_in_child(|| matches!(reservation.sign(b""), Err(SignError::Forked))));
    let indices =
        [finish(), reservation.sign(b""), signer.sign(b"")].map(|signed| signed.unwrap()[2]);
    assert_eq!(indices, [0, 1, 2]);
}
