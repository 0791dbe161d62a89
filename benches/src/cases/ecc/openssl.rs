//! The peer `openssl`: the system's libcrypto. Its `EC_KEY` calls reach the same arithmetic as its
//! `EVP` ones, without the cost of finding a provider. Messages are hashed as on tatu's side.

use std::hint::black_box;

use num_bigint::BigUint;
use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcKey, EcPoint, PointConversionForm};
use openssl::ecdsa::EcdsaSig;
use openssl::error::ErrorStack;
use openssl::nid::Nid;
use sha2::{Digest, Sha256, Sha384, Sha512};
use tatu_ecc::{Curve, Point, Scalar, Ss1536};

use super::job::{Item, Job, Keys, signing, verifying};
use crate::Work;

type Fallible<T> = Result<T, ErrorStack>;

/// A job on one of the NIST curves.
pub(super) fn work<C: Curve>(job: Job, item: Item) -> Fallible<Work> {
    type Hash = fn(&[u8]) -> Vec<u8>;
    let (name, hash): (_, Hash) = match C::NAME {
        "P-256" => (Nid::X9_62_PRIME256V1, |message| Sha256::digest(message).to_vec()),
        "P-384" => (Nid::SECP384R1, |message| Sha384::digest(message).to_vec()),
        "P-521" => (Nid::SECP521R1, |message| Sha512::digest(message).to_vec()),
        binary => (binary_curve(binary), |message| Sha256::digest(message).to_vec()),
    };
    let Keys { secret, public, other } = Keys::new::<C>(item);
    let (group, mut pool) = (EcGroup::from_curve_name(name)?, BigNumContext::new()?);
    let (len, mut scalar) = (secret.len(), BigNum::from_slice(&secret)?);
    scalar.set_const_time();
    let point = EcPoint::from_bytes(&group, &public, &mut pool)?;
    let key = EcKey::from_private_components(&group, &scalar, &point)?;
    let parse = move |bytes: &[u8]| {
        let (r, s) = bytes.split_at(len);
        EcdsaSig::from_private_components(BigNum::from_slice(r)?, BigNum::from_slice(s)?)
    };
    Ok(match job {
        Job::Ecdh => {
            // The cofactor goes into the key beforehand, which is the cheapest way to apply it.
            let (mut cofactor, mut order, mut factor) =
                (BigNum::new()?, BigNum::new()?, BigNum::new()?);
            group.cofactor(&mut cofactor, &mut pool)?;
            group.order(&mut order, &mut pool)?;
            factor.mod_mul(&scalar, &cofactor, &order, &mut pool)?;
            factor.set_const_time();
            let mut agree = move || {
                let other = EcPoint::from_bytes(&group, black_box(&other), &mut pool)?;
                multiply(&group, &other, &factor, &mut pool).map(|xy| xy[1..=xy.len() / 2].to_vec())
            };
            Work::repeating(move || agree().expect("a point"))
        }
        Job::Sign => signing::<C, _>(item, move |message| {
            let signature = EcdsaSig::sign(&hash(message), &key).expect("randomness");
            let halves = [signature.r(), signature.s()];
            halves.map(|half| half.to_vec_padded(len as i32).expect("it fits")).concat()
        }),
        Job::Verify => verifying::<C>(item, move |message, bytes| {
            let check = || {
                let point = EcPoint::from_bytes(&group, &public, &mut *BigNumContext::new()?)?;
                parse(bytes)?.verify(&hash(message), &*EcKey::from_public_key(&group, &point)?)
            };
            check().unwrap_or(false)
        }),
        Job::VerifyPrepared => verifying::<C>(item, move |message, bytes| {
            parse(bytes).and_then(|read| read.verify(&hash(message), &key)).unwrap_or(false)
        }),
    })
}

fn binary_curve(name: &str) -> Nid {
    match name {
        "K-233" => Nid::SECT233K1,
        "B-233" => Nid::SECT233R1,
        "K-283" => Nid::SECT283K1,
        "B-283" => Nid::SECT283R1,
        _ => panic!("OpenSSL has no curve {name}"),
    }
}

/// `factor` times `base`, on the 1536-bit curve as given by its parameters.
pub(super) fn supersingular(base: &Point<Ss1536>, factor: [u8; 32]) -> Fallible<Work> {
    let y = |point: &Point<Ss1536>| {
        BigUint::from_bytes_be(&point.coordinates().expect("not the identity")[1])
    };
    let p = y(base) + y(&-base);
    let n = BigUint::from_bytes_be(&(-Scalar::<Ss1536>::ONE).to_be_bytes()) + 1u8;
    let (a, h) = (&p - 3u8, (&p + 1u8) / &n);
    let [p, a, b, n, h] = [p, a, BigUint::ZERO, n, h].map(|x| BigNum::from_slice(&x.to_bytes_be()));
    let mut pool = BigNumContext::new()?;
    let mut group = EcGroup::from_components(p?, a?, b?, &mut pool)?;
    let [generator, base] = [&Point::generator(), base]
        .map(|ours| EcPoint::from_bytes(&group, &ours.to_uncompressed_bytes(), &mut pool));
    group.set_generator(generator?, n?, h?)?;
    let base = base?;
    Ok(Work::repeating(move || {
        BigNum::from_slice(black_box(&factor))
            .and_then(|factor| multiply(&group, &base, &factor, &mut pool))
            .expect("a product")
    }))
}

/// The product, uncompressed.
fn multiply(
    group: &EcGroup,
    point: &EcPoint,
    factor: &BigNum,
    pool: &mut BigNumContext,
) -> Fallible<Vec<u8>> {
    let mut product = EcPoint::new(group)?;
    product.mul2(group, point, factor, pool)?;
    product.to_bytes(group, PointConversionForm::UNCOMPRESSED, pool)
}
