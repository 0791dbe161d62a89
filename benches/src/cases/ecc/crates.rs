//! The peers `aws-lc-rs`, `graviola`, `ring` and `rustcrypto`. None has tables for a public key, so
//! in `verify-prepared` each keeps the key as far parsed as it can.

use std::hint::black_box;

use tatu_ecc::Curve;

use super::job::{Item, Job, Keys, signing, verifying};
use crate::{Case, Work};

/// `run` makes a peer's work out of its work for one item.
pub(super) fn with_peers<C: Curve>(
    mut case: Case,
    job: Job,
    run: fn(&dyn Fn(Item) -> Work) -> Work,
) -> Case {
    let mut add = |name, work: fn(Job, Item) -> Work| {
        case.add_peer(name, move || run(&|item| work(job, item)));
    };
    add("aws-lc-rs", aws_lc::<C>);
    if C::NAME != "P-521" {
        add("graviola", graviola::<C>);
        add("ring", ring::<C>);
    }
    add("openssl", |job, item| super::openssl::work::<C>(job, item).expect("a key"));
    add("rustcrypto", rustcrypto::<C>);
    case
}

fn aws_lc<C: Curve>(job: Job, item: Item) -> Work {
    use aws_lc_rs::{agreement as dh, rand::SystemRandom, signature as dsa};

    let (agreement, signer, verifier) = match C::NAME {
        "P-256" => {
            (&dh::ECDH_P256, &dsa::ECDSA_P256_SHA256_FIXED_SIGNING, &dsa::ECDSA_P256_SHA256_FIXED)
        }
        "P-384" => {
            (&dh::ECDH_P384, &dsa::ECDSA_P384_SHA384_FIXED_SIGNING, &dsa::ECDSA_P384_SHA384_FIXED)
        }
        _ => (&dh::ECDH_P521, &dsa::ECDSA_P521_SHA512_FIXED_SIGNING, &dsa::ECDSA_P521_SHA512_FIXED),
    };
    let Keys { secret, public, other } = Keys::new::<C>(item);
    match job {
        Job::Ecdh => {
            let key = dh::PrivateKey::from_private_key(agreement, &secret).expect("a key");
            Work::repeating(move || {
                let other = dh::UnparsedPublicKey::new(agreement, black_box(&other));
                dh::agree(&key, other, (), |shared| Ok(shared.to_vec())).expect("a point")
            })
        }
        Job::Sign => {
            let key = dsa::EcdsaKeyPair::from_private_key_and_public_key(signer, &secret, &public);
            let (key, rng) = (key.expect("a key"), SystemRandom::new());
            signing::<C, _>(item, move |message| key.sign(&rng, message).expect("randomness"))
        }
        Job::Verify => verifying::<C>(item, move |message, signature| {
            let key = dsa::UnparsedPublicKey::new(verifier, black_box(&public));
            key.verify(message, signature).is_ok()
        }),
        Job::VerifyPrepared => {
            let key = dsa::ParsedPublicKey::new(verifier, public).expect("a point");
            verifying::<C>(item, move |message, signature| {
                key.verify_sig(message, signature).is_ok()
            })
        }
    }
}

fn graviola<C: Curve>(job: Job, item: Item) -> Work {
    use graviola::signing::ecdsa;
    use graviola::{hashing, key_agreement};

    let Keys { secret, public, other } = Keys::new::<C>(item);
    macro_rules! work {
        ($module:ident, $curve:ident, $hash:ident, $signature_len:literal) => {{
            use key_agreement::$module::{PublicKey, StaticPrivateKey};
            type VerifyingKey = ecdsa::VerifyingKey<ecdsa::$curve>;

            let private_key = StaticPrivateKey::from_bytes(&secret).expect("a key");
            let read_key =
                move || VerifyingKey::from_x962_uncompressed(black_box(&public)).expect("a point");
            let is_valid = |key: &VerifyingKey, message: &[u8], signature: &[u8]| {
                key.verify::<hashing::$hash>(&[message], signature).is_ok()
            };
            match job {
                Job::Ecdh => Work::repeating(move || {
                    let other = PublicKey::from_x962_uncompressed(black_box(&other));
                    private_key.diffie_hellman(&other.expect("a point")).expect("a secret").0
                }),
                Job::Sign => {
                    let key = ecdsa::SigningKey::<ecdsa::$curve> { private_key };
                    signing::<C, _>(item, move |message| {
                        let mut signature = [0; $signature_len];
                        key.sign::<hashing::$hash>(&[message], &mut signature).expect("randomness");
                        signature
                    })
                }
                Job::Verify => verifying::<C>(item, move |message, bytes| {
                    is_valid(&read_key(), message, bytes)
                }),
                Job::VerifyPrepared => {
                    let key = read_key();
                    verifying::<C>(item, move |message, bytes| is_valid(&key, message, bytes))
                }
            }
        }};
    }
    match C::NAME {
        "P-256" => work!(p256, P256, Sha256, 64),
        _ => work!(p384, P384, Sha384, 96),
    }
}

fn ring<C: Curve>(job: Job, item: Item) -> Work {
    use ring::{agreement as dh, rand::SystemRandom, signature as dsa};

    let (agreement, signer, verifier) = match C::NAME {
        "P-256" => {
            (&dh::ECDH_P256, &dsa::ECDSA_P256_SHA256_FIXED_SIGNING, &dsa::ECDSA_P256_SHA256_FIXED)
        }
        _ => (&dh::ECDH_P384, &dsa::ECDSA_P384_SHA384_FIXED_SIGNING, &dsa::ECDSA_P384_SHA384_FIXED),
    };
    let (Keys { secret, public, other }, rng) = (Keys::new::<C>(item), SystemRandom::new());
    match job {
        // An agreement uses up ring's key.
        Job::Ecdh => Work::with_fresh_state(
            move || {
                #[allow(deprecated, reason = "ring has no other way to load a chosen key")]
                let source = ring::test::rand::FixedSliceRandom { bytes: &secret };
                dh::EphemeralPrivateKey::generate(agreement, &source).ok()
            },
            move |key| {
                let other = dh::UnparsedPublicKey::new(agreement, black_box(&other));
                let key = key.take().expect("a key");
                dh::agree_ephemeral(key, &other, <[u8]>::to_vec).expect("a point")
            },
        ),
        Job::Sign => {
            let key =
                dsa::EcdsaKeyPair::from_private_key_and_public_key(signer, &secret, &public, &rng);
            let key = key.expect("a key");
            signing::<C, _>(item, move |message| key.sign(&rng, message).expect("randomness"))
        }
        Job::Verify | Job::VerifyPrepared => verifying::<C>(item, move |message, signature| {
            let key = dsa::UnparsedPublicKey::new(verifier, black_box(&public));
            key.verify(message, signature).is_ok()
        }),
    }
}

fn rustcrypto<C: Curve>(job: Job, item: Item) -> Work {
    use tatu_ecc::signature::{RandomizedSigner, Verifier};

    let Keys { secret, public, other } = Keys::new::<C>(item);
    macro_rules! work {
        ($curve:ident) => {{
            use $curve::ecdsa::{Signature, SigningKey, VerifyingKey};

            let read_key =
                move || VerifyingKey::from_sec1_bytes(black_box(&public)).expect("a point");
            let is_valid = |key: &VerifyingKey, message: &[u8], bytes: &[u8]| {
                Signature::from_slice(bytes).is_ok_and(|read| key.verify(message, &read).is_ok())
            };
            match job {
                Job::Ecdh => {
                    let key = $curve::SecretKey::from_slice(&secret).expect("a key");
                    let key = key.to_nonzero_scalar();
                    Work::repeating(move || {
                        let other = $curve::PublicKey::from_sec1_bytes(black_box(&other));
                        let other = other.expect("a point");
                        *$curve::ecdh::diffie_hellman(&key, other.as_affine()).raw_secret_bytes()
                    })
                }
                Job::Sign => {
                    let key = SigningKey::from_slice(&secret).expect("a key");
                    signing::<C, _>(item, move |message| {
                        let signature = key.try_sign_with_rng(&mut getrandom::SysRng, message);
                        Signature::to_bytes(&signature.expect("randomness"))
                    })
                }
                Job::Verify => verifying::<C>(item, move |message, bytes| {
                    is_valid(&read_key(), message, bytes)
                }),
                Job::VerifyPrepared => {
                    let key = read_key();
                    verifying::<C>(item, move |message, bytes| is_valid(&key, message, bytes))
                }
            }
        }};
    }
    match C::NAME {
        "P-256" => work!(p256),
        "P-384" => work!(p384),
        _ => work!(p521),
    }
}
