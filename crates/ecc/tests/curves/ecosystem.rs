//! Other crates' generic code on these types.

use std::collections::HashSet;
use std::time::Duration;

use num_bigint::BigUint;
use tatu_ecc::ecdsa::{DerSignature, Ecdsa, VerifyingKey};
use tatu_ecc::formats::NistCurve;
use tatu_ecc::signature::Keypair;
use tatu_ecc::unwiped::ff::{Field, PrimeField};
use tatu_ecc::unwiped::group::{self, Group, GroupEncoding};
use tatu_ecc::unwiped::{GroupCurve, Point, Scalar};
use tatu_ecc::{P256, P384, P521};
use tatu_testkit::TestRng;
use vsss_rs::{
    DefaultShare, FeldmanVerifierSet, IdentifierPrimeField, ReadableShareSet, ValueGroup, feldman,
};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::Encode;
use x509_cert::spki::SubjectPublicKeyInfo;
use x509_cert::time::Validity;

use crate::model::Model;
use crate::numbers::{key, number, padded, random};

/// Its thousands of products take too long on the larger curves.
#[test]
#[ignore = "slow"]
fn the_tests_of_the_crate_group() {
    group::tests::curve_tests::<Point<P256>>();
}

#[test]
fn verifiable_secret_sharing_by_vsss_rs() {
    type Value = IdentifierPrimeField<Scalar<P384>>;
    let secret = IdentifierPrimeField(random::<P384>("secret").into());
    let (mut shares, commitments) = feldman::split_secret::<
        DefaultShare<Value, Value>,
        ValueGroup<Point<P384>>,
    >(3, 5, &secret, None, TestRng::new("shares"))
    .unwrap();
    assert!(shares.iter().all(|share| commitments.verify_share(share).is_ok()));
    assert_eq!(shares[1..4].to_vec().combine().unwrap(), secret);
    shares[0].value.0 += Scalar::ONE;
    assert!(commitments.verify_share(&shares[0]).is_err());
}

#[test]
fn scalars_have_the_constants_and_roots_of_their_order() {
    fn check<C: GroupCurve>() {
        let (n, value) = (Model::of::<C>().n, |scalar: Scalar<C>| number(scalar.to_repr()));
        let (generator, s) = (value(Scalar::MULTIPLICATIVE_GENERATOR), Scalar::<C>::S);
        assert_eq!(Scalar::<C>::MODULUS, format!("{n:#x}"));
        assert_eq!(u64::from(Scalar::<C>::NUM_BITS), n.bits());
        assert_eq!(Some(s.into()), (&n - 1u8).trailing_zeros());
        assert_eq!(generator.modpow(&(&n >> 1), &n), &n - 1u8, "it is no square");
        assert_eq!(value(Scalar::ROOT_OF_UNITY), generator.modpow(&(&n >> s), &n));
        assert_eq!(value(Scalar::DELTA), generator.modpow(&(BigUint::from(1u8) << s), &n));
        assert_eq!(Scalar::<C>::ROOT_OF_UNITY * Scalar::ROOT_OF_UNITY_INV, Scalar::ONE);
        assert_eq!(Scalar::<C>::TWO_INV.double(), Scalar::ONE);

        for k in ["a", "b", "c"].map(|label| Scalar::<C>::from(random(label))) {
            assert_eq!(k.square().sqrt().unwrap().square(), k.square());
            assert!((k.square() * Scalar::MULTIPLICATIVE_GENERATOR).sqrt().into_option().is_none());
            assert_eq!(k.invert().unwrap() * k, Scalar::ONE);
            assert_eq!(Scalar::from_repr(k.to_repr()).unwrap(), k);
            assert_eq!(bool::from(k.is_odd()), value(k).bit(0));
        }
        let mut order = Scalar::<C>::ZERO.to_repr();
        order.as_mut().copy_from_slice(&padded::<C::ScalarBytes>(&n));
        assert!(Scalar::<C>::from_repr(order).into_option().is_none());
        assert!(Scalar::<C>::ZERO.invert().into_option().is_none());
    }
    [check::<P256>, check::<P384>, check::<P521>].iter().for_each(|check| check());
}

#[test]
fn points_agree_with_the_wiped_ones() {
    fn check<C: GroupCurve>() {
        let (k, wiped) = (random::<C>("k"), tatu_ecc::Point::mul_generator(&random("point")));
        let point = Point::<C>::from(&wiped);
        let expected = &wiped * &k + &wiped + &wiped;
        let found = point * Scalar::from(&k) + point.double();
        assert_eq!(found.to_bytes().as_ref(), &*expected.to_compressed_bytes());
        assert_eq!(tatu_ecc::Point::from(Point::from_bytes(&found.to_bytes()).unwrap()), expected);

        let mut bytes = (point - point).to_bytes();
        assert_eq!(Point::<C>::from_bytes(&bytes).unwrap(), Point::identity());
        bytes.as_mut()[1..].fill(0xff);
        for tag in 0..=5 {
            bytes.as_mut()[0] = tag;
            assert!(Point::<C>::from_bytes(&bytes).into_option().is_none());
        }
    }
    [check::<P256>, check::<P384>, check::<P521>].iter().for_each(|check| check());
}

#[test]
fn the_certificate_builder_takes_a_key_as_it_is() {
    fn check<C: NistCurve>(algorithm: &str) {
        let key = key::<C, Ecdsa>("root");
        let builder = CertificateBuilder::new(
            Root::new(false, "CN=Root,O=Example,C=BR".parse().unwrap()).unwrap(),
            1u32.into(),
            Validity::from_now(Duration::from_secs(60)).unwrap(),
            SubjectPublicKeyInfo::from_key(key.as_ref()).unwrap(),
        );
        let certificate = builder.unwrap().build::<_, DerSignature<C>>(&key).unwrap();
        let (signed, named) = (certificate.tbs_certificate(), certificate.signature_algorithm());
        assert_eq!((&*named.oid.to_string(), &named.parameters), (algorithm, &None));
        let issuer = VerifyingKey::from_der(&signed.subject_public_key_info().to_der().unwrap());
        let signature = DerSignature::<C>::from_der(certificate.signature().raw_bytes()).unwrap();
        issuer.unwrap().verify(&signed.to_der().unwrap(), &signature).unwrap();
    }
    check::<P256>("1.2.840.10045.4.3.2");
    check::<P384>("1.2.840.10045.4.3.3");
    check::<P521>("1.2.840.10045.4.3.4");
}

#[test]
fn equal_public_keys_hash_alike() {
    let [a, b] = ["a", "b"].map(|label| key::<P256, Ecdsa>(label).verifying_key());
    assert_eq!(HashSet::from([a.clone().prepared(), b, a]).len(), 2);
}
