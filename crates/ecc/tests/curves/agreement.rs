//! ECDH, ECMQV and ElGamal against their definitions.

use num_bigint::BigUint;
use tatu_ecc::{Curve, Error, Point, Scalar, ecdh, ecmqv, elgamal, hazmat};
use tatu_testkit::TestRng;

use crate::kernels;
use crate::model::{Model, affine};
use crate::numbers::{key, number, padded, random, scalar, signed, x_of};

on_every_curve!(ecdh_multiplies_by_the_cofactor, mqv_matches_its_definition,);
on_two_curves!(mqv_refuses_the_identity, elgamal_takes_every_point);

/// The bytes of the `x` of `h·factor·G`, by the model.
fn shared_secret<C: Curve>(factor: &Scalar<C>) -> Vec<u8> {
    let model = Model::of::<C>();
    let factor = number(factor.to_be_bytes()) * &model.h % &model.n;
    padded::<C::FieldBytes>(&model.multiply(&affine(&Point::<C>::generator()), &factor).unwrap()[0])
}

fn associate_value<C: Curve>(ephemeral: &Scalar<C>) -> Scalar<C> {
    let bound = BigUint::from(1u8) << Model::of::<C>().n.bits().div_ceil(2);
    scalar(&(x_of(&Point::mul_generator(ephemeral)) % &bound + bound))
}

fn ecdh_multiplies_by_the_cofactor<C: Curve>() {
    let theirs = key::<C, ecdh::Ecdh>("b").public_key().clone();
    let prepared = theirs.clone().prepared();
    for secret in [random("a"), signed(1), signed(-1)] {
        let expected = shared_secret(&(&secret * random("b")));
        for backend in kernels() {
            let ours = ecdh::SecretKey::from_scalar(secret.clone()).unwrap().with_backend(backend);
            assert_eq!(ours.agree(&theirs).as_bytes().as_ref(), expected);
            assert_eq!(hazmat::ephemeral(ours).agree(&prepared).as_bytes().as_ref(), expected);
        }
    }
}

/// The first party's secret on every kernel. Each party is a static and an ephemeral scalar.
fn mqv<C: Curve>(ours: &[Scalar<C>; 2], theirs: &[Scalar<C>; 2]) -> Result<Vec<u8>, Error> {
    let keys =
        |party: &[Scalar<C>; 2]| party.clone().map(|d| ecmqv::SecretKey::from_scalar(d).unwrap());
    let (ours, theirs) = (keys(ours), keys(theirs));
    let on = |backend| {
        let [fixed, ephemeral] = ours.clone().map(|key| key.with_backend(backend));
        let shared = fixed.agree(
            hazmat::ephemeral(ephemeral),
            theirs[0].public_key(),
            theirs[1].public_key(),
        );
        shared.map(|shared| shared.as_bytes().as_ref().to_vec())
    };
    let mut results: Vec<_> = kernels().into_iter().map(on).collect();
    results.dedup();
    assert_eq!(results.len(), 1, "the backends differ");
    results.remove(0)
}

fn mqv_matches_its_definition<C: Curve>() {
    let implicit =
        |[fixed, ephemeral]: &[Scalar<C>; 2]| ephemeral + associate_value(ephemeral) * fixed;
    let (a, once) = ([random("a"), random("a once")], random::<C>("b once"));
    // The second static key makes the two terms of the peer's point equal.
    for fixed in [random("b"), &once * associate_value(&once).invert().unwrap()] {
        let b = [fixed, once.clone()];
        let expected = Ok(shared_secret(&(implicit(&a) * implicit(&b))));
        assert_eq!([&mqv(&a, &b), &mqv(&b, &a)], [&expected; 2]);
    }
}

/// One side's point is the identity, and the other side's scalar is 0.
fn mqv_refuses_the_identity<C: Curve>() {
    let (a, once) = ([random("a"), random("a once")], random::<C>("b once"));
    let b = [-&once * associate_value(&once).invert().unwrap(), once];
    assert_eq!([mqv(&a, &b), mqv(&b, &a)], [Err(Error::Identity), Err(Error::Identity)]);
}

fn elgamal_takes_every_point<C: Curve>() {
    let (k, mut rng) = (random::<C>("k"), TestRng::new("elgamal"));
    for backend in kernels() {
        let key: elgamal::DecryptionKey<C> = key("d").with_backend(backend);
        let (public, mask) = (key.public_key(), Point::mul_generator(&(&k * random("d"))));
        // The mask is doubled, cancelled, left alone, and added to an unrelated point.
        for message in [mask.clone(), -&mask, Point::identity(), Point::generator()] {
            let sent = hazmat::elgamal_encrypt(public, &k, &message).unwrap();
            assert_eq!(affine(&sent.ephemeral), affine(&Point::mul_generator(&k)));
            assert_eq!(affine(&sent.masked), affine(&(&message + &mask)));
            assert_eq!(affine(&key.decrypt(&sent)), affine(&message));
            let sum = public.encrypt(&mut rng, &message).unwrap() + sent;
            assert_eq!(affine(&key.decrypt(&sum)), affine(&(&message + &message)));
        }
        let unmasked = hazmat::elgamal_encrypt(public, &Scalar::ZERO, &mask);
        assert_eq!(unmasked, Err(Error::ScalarOutOfRange));
    }
}
