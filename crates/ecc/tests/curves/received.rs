//! Points and keys that come from outside.

use num_bigint::BigUint;
use tatu_ecc::{Curve, Error, Point, Scalar, Ss1536, ecdh, ecdsa};
use tatu_testkit::TestRng;

use crate::model::{Model, affine};
use crate::numbers::{first_point_from, key, lift, padded, random};

on_every_curve!(
    points_survive_both_forms,
    malformed_points_are_refused,
    points_off_the_curve_are_refused,
    secret_keys_are_from_1_to_n_less_1,
);
on_two_curves!(debug_hides_secrets);

/// Every way in must refuse the point, and for this reason.
fn expect_refusal<C: Curve>(both: &[BigUint; 2], error: Error) {
    let [x, y] = both.each_ref().map(BigUint::to_bytes_be);
    assert_eq!(Point::<C>::from_coordinates(&x, &y), Err(error));
    if x.len().max(y.len()) <= size_of::<C::FieldBytes>() {
        let [x, y] = both.each_ref().map(padded::<C::FieldBytes>);
        expect_bytes_refused::<C>(&[vec![4], x, y].concat(), error);
    }
}

fn expect_compressed_refused<C: Curve>(x: &BigUint, error: Error) {
    for tag in [2, 3] {
        expect_bytes_refused::<C>(&[vec![tag], padded::<C::FieldBytes>(x)].concat(), error);
    }
}

fn expect_bytes_refused<C: Curve>(bytes: &[u8], error: Error) {
    assert_eq!(Point::<C>::from_sec1_bytes(bytes), Err(error));
    assert_eq!(ecdh::PublicKey::<C>::from_sec1_bytes(bytes), Err(error));
}

fn points_survive_both_forms<C: Curve>() {
    let point = Point::<C>::mul_generator(&random("point"));
    for point in [-&point, point] {
        let both = affine(&point).unwrap();
        let [x, y] = both.each_ref().map(padded::<C::FieldBytes>);
        let forms =
            [[&[2 + u8::from(both[1].bit(0))], &x[..]].concat(), [&[4], &x[..], &y].concat()];
        assert_eq!(forms, [&point.to_compressed_bytes()[..], &point.to_uncompressed_bytes()]);
        for form in forms {
            assert_eq!(affine(&Point::<C>::from_sec1_bytes(&form).unwrap()), affine(&point));
        }
        assert_eq!(Point::from_coordinates(&[vec![0; 9], x].concat(), &y), Ok(point));
    }
    let identity = Point::<C>::from_sec1_bytes(&[0]).unwrap();
    assert_eq!((affine(&identity), &identity.to_compressed_bytes()[..]), (None, &[0][..]));
    assert_eq!(ecdh::PublicKey::<C>::from_sec1_bytes(&[0]), Err(Error::Identity));
    assert_eq!(ecdh::PublicKey::from_point(&identity), Err(Error::Identity));
}

fn malformed_points_are_refused<C: Curve>() {
    let mut bytes = [&Point::<C>::generator().to_uncompressed_bytes()[..], &[0]].concat();
    let width = size_of::<C::FieldBytes>();
    for (tag, len) in (0..=255).flat_map(|tag| (0..=2 * width + 2).map(move |len| (tag, len))) {
        bytes[0] = tag;
        if ![(0, 1), (2, 1 + width), (3, 1 + width), (4, 1 + 2 * width)].contains(&(tag, len)) {
            expect_bytes_refused::<C>(&bytes[..len], Error::PointEncoding);
        }
    }
}

fn points_off_the_curve_are_refused<C: Curve>() {
    let model = Model::of::<C>();
    let ([x, y], p) = (affine(&Point::<C>::generator()).unwrap(), &model.p);
    // This `x` is so small that `x + p` has no more bytes than `p`.
    let [small, its_y] = first_point_from(&model, &BigUint::ZERO);
    expect_compressed_refused::<C>(&(&small + p), Error::NotOnCurve);
    let wrong = [
        [x.clone(), &y + 1u8],
        [&x + 1u8, y.clone()],
        [x.clone(), BigUint::ZERO],
        [x.clone(), &y + p],
        [&x + p, y],
        [small + p, its_y],
        [p.clone(), p.clone()],
    ];
    wrong.iter().for_each(|both| expect_refusal::<C>(both, Error::NotOnCurve));
    let on_twist = (1u32..).map(BigUint::from).find(|x| lift(&model, x).is_none()).unwrap();
    expect_compressed_refused::<C>(&on_twist, Error::NotOnCurve);
    let error = if model.b == BigUint::ZERO { Error::NotInSubgroup } else { Error::NotOnCurve };
    expect_refusal::<C>(&[BigUint::ZERO, BigUint::ZERO], error);
}

#[test]
fn points_of_other_orders_are_refused() {
    let model = Model::of::<Ss1536>();
    let refuse = |point: &[BigUint; 2]| {
        expect_refusal::<Ss1536>(point, Error::NotInSubgroup);
        expect_compressed_refused::<Ss1536>(&point[0], Error::NotInSubgroup);
    };
    // The three of order 2.
    let root = BigUint::from(3u8).modpow(&((&model.p + 1u8) >> 2), &model.p);
    for x in [BigUint::ZERO, &model.p - &root, root] {
        refuse(&[x, BigUint::ZERO]);
    }

    // The group is `Z/2 x Z/((p + 1) / 2)`. Take its part whose orders have only small factors.
    let (mut smooth, mut primes) = (BigUint::from(1u8), Vec::new());
    for prime in 2u32..1 << 16 {
        while &model.h / &smooth % prime == BigUint::ZERO {
            smooth *= prime;
            primes.push(prime);
        }
    }
    primes.dedup();
    let (mut rng, mut orders) = (TestRng::new("orders"), Vec::new());
    for _ in 0..3 {
        let any = Some(first_point_from(&model, &BigUint::from_bytes_be(&rng.bytes(191))));
        refuse(any.as_ref().unwrap());
        // Its order is `n` times a small one.
        let mixed = model.multiply(&any, &(&model.h / &smooth));
        let small = model.multiply(&mixed, &model.n);
        let Some(point) = &small else { continue };
        refuse(point);
        refuse(mixed.as_ref().unwrap());
        for &prime in &primes {
            let mut others = smooth.clone();
            while &others % prime == BigUint::ZERO {
                others /= prime;
            }
            if let Some(point) = model.multiply(&small, &others) {
                refuse(&point);
                orders.push(prime);
            }
        }
    }
    assert!(primes.iter().all(|prime| orders.contains(prime)), "{orders:?} of {primes:?}");
}

fn secret_keys_are_from_1_to_n_less_1<C: Curve>() {
    let (n, read) = (Model::of::<C>().n, ecdsa::SigningKey::<C>::from_bytes);
    let public = |value: BigUint| {
        read(&padded::<C::ScalarBytes>(&value)).map(|key| key.public_key().to_point())
    };
    assert_eq!(public(1u8.into()), Ok(Point::generator()));
    assert_eq!(public(&n - 1u8), Ok(-Point::generator()));
    for value in [BigUint::ZERO, &n + 1u8, n] {
        assert_eq!(public(value), Err(Error::ScalarOutOfRange));
    }
    let expected = size_of::<C::ScalarBytes>();
    for len in [0, expected - 1, expected + 1] {
        let error = read(&vec![1; len]).unwrap_err();
        assert!(
            matches!(error, Error::KeyLength { expected: named, .. } if named == expected),
            "{error:?}"
        );
    }
}

fn debug_hides_secrets<C: Curve>() {
    let shown = |label: &str| {
        let (key, scalar): (ecdh::SecretKey<C>, Scalar<C>) = (key(label), random(label));
        let (public, shared) = (key.public_key(), key.agree(key.public_key()));
        let all = format!("{key:?} {scalar:?} {:?} {shared:?}", public.to_point());
        all.replace(&format!("{public:?}"), "")
    };
    assert_eq!(shown("one key"), shown("another"));
}
