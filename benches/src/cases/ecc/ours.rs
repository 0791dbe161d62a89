//! tatu's side.

use std::hint::black_box;

use getrandom::SysRng;
use tatu_ecc::signature::RandomizedSigner;
use tatu_ecc::{Backend, Curve, ecdh, ecdsa};

use super::job::{Job, Keys, signing, signing_key, verifying};
use crate::Work;

pub(super) fn work<C: Curve>(job: Job, backend: Backend) -> Work {
    let Keys { secret, public, other } = Keys::new::<C>(None);
    let read_key = move || {
        let key = ecdsa::VerifyingKey::<C>::from_sec1_bytes(black_box(&public));
        key.expect("a point").with_backend(backend)
    };
    match job {
        Job::Ecdh => {
            let key = ecdh::SecretKey::<C>::from_bytes(&secret).expect("a key");
            let key = key.with_backend(backend);
            Work::repeating(move || {
                let other = ecdh::PublicKey::from_sec1_bytes(black_box(&other)).expect("a point");
                *key.agree(&other).as_bytes()
            })
        }
        Job::Sign => {
            let key = signing_key::<C>(None).with_backend(backend);
            signing::<C, _>(None, move |message| {
                ecdsa::Signature::to_bytes(
                    &key.try_sign_with_rng(&mut SysRng, message).expect("randomness"),
                )
            })
        }
        Job::Verify => {
            verifying::<C>(None, move |message, bytes| is_valid(&read_key(), message, bytes))
        }
        Job::VerifyPrepared => {
            let key = read_key().prepared();
            verifying::<C>(None, move |message, bytes| is_valid(&key, message, bytes))
        }
    }
}

fn is_valid<C: Curve>(key: &ecdsa::VerifyingKey<C>, message: &[u8], signature: &[u8]) -> bool {
    ecdsa::Signature::from_bytes(signature).is_ok_and(|read| key.verify(message, &read).is_ok())
}
