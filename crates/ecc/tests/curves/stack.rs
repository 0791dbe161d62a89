//! Every operation on a secret leaves the stack clean.

use std::hint::black_box;
use std::panic::catch_unwind;

use tatu_ecc::batch::{self, Options};
use tatu_ecc::signature::{RandomizedSigner, Signer};
use tatu_ecc::{Curve, P256, Point, Scalar, Table, ecdh, ecdsa, ecmqv, ecsdsa, elgamal, hazmat};
use tatu_testkit::pool::assert_helper_wiped;
use tatu_testkit::stack::{assert_stack_wiped, left_by, shows};
use tatu_testkit::wiping::assert_wiped;
use tatu_testkit::{PanickingRng, TestRng};

use crate::numbers::{key, random};
use crate::wiping::{coordinate_in_memory, in_memory};
use crate::{kernels, multipliers};

on_every_curve!(is_left_clean);

#[test]
fn is_left_clean_on_each_binary_field() {
    is_left_clean::<tatu_ecc::K233>();
    is_left_clean::<tatu_ecc::B283>();
}

/// Big-endian, as plain limbs, and as the field keeps it.
fn forms<C: Curve>(scalar: &Scalar<C>) -> [Vec<u8>; 3] {
    let bytes = scalar.to_be_bytes().as_ref().to_vec();
    [in_memory::<C::Order>(&bytes), bytes.iter().rev().copied().collect(), bytes]
}

fn is_left_clean<C: Curve>() {
    let (secret, nonce, hash) = (random::<C>("key"), random::<C>("nonce"), [7; 32]);
    let signature = hazmat::ecdsa_sign(&key::<C, _>("key"), &nonce, &hash).unwrap();
    let r = Scalar::from_be_bytes(signature.integers()[0].as_ref()).unwrap();
    let scalars = [&secret, &nonce, &nonce.invert().unwrap(), &(r * &secret)];
    let mut secrets: Vec<_> = scalars.into_iter().flat_map(forms).collect();
    let peer = key::<C, ecdh::Ecdh>("peer").public_key().clone();
    let shared = (peer.to_point() * &secret).coordinates().unwrap();
    secrets.extend(shared.map(coordinate_in_memory::<C>));
    let secrets: Vec<_> = secrets.iter().map(Vec::as_slice).collect();

    // A result stays where it was returned, and is wiped there: moving it would leave a copy.
    macro_rules! check {
        ($($operation:expr;)+) => {$(
            println!("{}", stringify!($operation));
            assert_stack_wiped(&secrets, || {
                black_box(&$operation);
            });
        )+};
    }
    let (mut rng, bytes) = (TestRng::new("hedge"), secret.to_be_bytes());
    let (mut key_rng, mut ephemeral_rng) = (TestRng::new("key"), TestRng::new("key"));
    check! {
        ecdh::SecretKey::<C>::generate(&mut key_rng);
        ecdh::EphemeralKey::<C>::generate(&mut ephemeral_rng);
        ecdh::SecretKey::<C>::from_bytes(bytes.as_ref());
        Scalar::<C>::random(&mut rng);
        nonce.invert();
    }
    for backend in kernels() {
        let agreeing = key::<C, ecdh::Ecdh>("key").with_backend(backend);
        let signing = key::<C, ecdsa::Ecdsa>("key").with_backend(backend);
        let schnorr = key::<C, ecsdsa::Ecsdsa>("key").with_backend(backend);
        let decrypting = key::<C, elgamal::ElGamal>("key").with_backend(backend);
        let (mqv, mqv_peer) = (key::<C, ecmqv::Ecmqv>("key").with_backend(backend), key("peer"));
        let mut once = Some(hazmat::ephemeral(key("once")));
        let point = peer.to_point().with_backend(backend);
        let product: Point<C> = &point * &secret;
        let (table, encrypting) =
            (Table::generator().with_backend(backend), decrypting.public_key());
        let ciphertext = encrypting.encrypt(&mut rng, &point).unwrap();
        check! {
            agreeing.agree(&peer);
            agreeing.to_bytes();
            hazmat::ecdsa_sign(&signing, &nonce, &hash);
            Signer::<ecdsa::Signature<C>>::sign(&signing, &hash);
            signing.sign_hash_with_rng(&mut rng, &hash);
            hazmat::ecsdsa_sign::<C, C::Hash>(&schnorr, &nonce, &hash);
            Signer::<ecsdsa::Signature<C>>::try_sign(&schnorr, &hash);
            RandomizedSigner::<ecsdsa::Signature<C>>::try_sign_with_rng(&schnorr, &mut rng, &hash);
            mqv.agree(once.take().unwrap(), mqv_peer.public_key(), mqv_peer.public_key());
            encrypting.encrypt(&mut rng, &product);
            hazmat::elgamal_encrypt(encrypting, &nonce, &product);
            decrypting.decrypt(&ciphertext);
            &point * &secret;
            Point::sum_of_products([(&point, &secret), (&point, &nonce)].repeat(3));
            table.mul(&secret);
            product.coordinates();
            product.to_compressed_bytes();
        }
    }
}

on_nist_curves!(is_left_clean_by_a_batch);

/// Eleven items fill a vector of any width, and leave a rest. One item alone takes the single call.
fn is_left_clean_by_a_batch<C: Curve>() {
    let (agreeing, signing) = (key::<C, ecdh::Ecdh>("key"), key::<C, ecdsa::Ecdsa>("key"));
    let peer = key::<C, ecdh::Ecdh>("peer").public_key().clone();
    let shared = (peer.to_point() * random::<C>("key")).coordinates().unwrap();
    let mut secrets = Vec::from(forms(&random::<C>("key")));
    secrets.extend(shared.map(coordinate_in_memory::<C>));
    let secrets: Vec<_> = secrets.iter().map(Vec::as_slice).collect();
    let on_each_backend = multipliers().into_iter().map(|backend| (backend, 11));
    for (backend, count) in on_each_backend.chain([(tatu_ecc::Backend::detect(), 1)]) {
        let (options, mut rng) = (Options::new().backend(backend), TestRng::new("key"));
        let (peers, messages) = (&[&peer; 11][..count], &["message"; 11][..count]);
        let mut hedge = TestRng::new("hedge");
        let operations: [&mut dyn FnMut(); 4] = [
            &mut || drop(batch::generate::<C, ecdh::Ecdh, _>(count, &mut rng, options)),
            &mut || drop(batch::agree::<C>(&[&agreeing], peers, options)),
            &mut || drop(batch::sign::<C>(&[&signing], messages, options)),
            &mut || drop(batch::sign_with_rng::<C, _>(&[&signing], messages, &mut hedge, options)),
        ];
        for operation in operations {
            assert_stack_wiped(&secrets, &mut *operation);
            assert_wiped(&secrets, operation);
        }
    }

    // Twenty items are a chunk for each of two threads.
    let (options, rng) = (Options::new().parallel(), || TestRng::new("key"));
    let (peers, messages) = (&[&peer; 20][..], &["message"; 20][..]);
    let operations: [&(dyn Fn() + Sync); 4] = [
        &|| drop(batch::generate::<C, ecdh::Ecdh, _>(20, &mut rng(), options)),
        &|| drop(batch::agree::<C>(&[&agreeing], peers, options)),
        &|| drop(batch::sign::<C>(&[&signing], messages, options)),
        &|| drop(batch::sign_with_rng::<C, _>(&[&signing], messages, &mut rng(), options)),
    ];
    operations.into_iter().for_each(|operation| assert_helper_wiped(&secrets, operation));
}

#[test]
fn a_generator_that_panics_leaves_nothing_on_the_stack() {
    let key = key::<P256, ecdsa::Ecdsa>("key");
    let sign = || key.sign_hash_with_rng(&mut PanickingRng, &[7; 32]);
    let stack = left_by(|| assert!(catch_unwind(sign).is_err()));
    assert!(!shows(PanickingRng::STATE, &stack) && !shows(&*key.to_bytes(), &stack));
}
