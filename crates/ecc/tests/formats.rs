//! Key files and DER signatures, against structures that are put together here byte by byte.

use base64ct::{Base64, Encoding};
use num_bigint::BigUint;
use tatu_ecc::ecdsa::{Signature, SigningKey, VerifyingKey};
use tatu_ecc::formats::pkcs8::{DecodePrivateKey, EncodePrivateKey, LineEnding};
use tatu_ecc::formats::sec1::{DecodeEcPrivateKey, EncodeEcPrivateKey};
use tatu_ecc::formats::spki::{self, DecodePublicKey};
use tatu_ecc::formats::{CurveId, NistCurve};
use tatu_ecc::{Error, P256, P384, P521, Point, Scalar};

const EC: &str = "1.2.840.10045.2.1";
const NULL: &[u8] = &[5, 0];

fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let value = parts.concat();
    let [high, low] = u16::try_from(value.len()).unwrap().to_be_bytes();
    let header: &[u8] = match (high, low) {
        (0, ..128) => &[tag, low],
        (0, _) => &[tag, 0x81, low],
        _ => &[tag, 0x82, high, low],
    };
    [header, &value].concat()
}

fn oid(dotted: impl ToString) -> Vec<u8> {
    tlv(6, &[spki::ObjectIdentifier::new(&dotted.to_string()).unwrap().as_bytes()])
}

fn algorithm(parameters: &[u8]) -> Vec<u8> {
    tlv(0x30, &[&oid(EC), parameters])
}

fn spki(algorithm: &[u8], point: &[u8]) -> Vec<u8> {
    tlv(0x30, &[algorithm, &tlv(3, &[&[0], point])])
}

/// Empty `parameters` or `point` are left out.
fn sec1(scalar: &[u8], parameters: &[u8], point: &[u8]) -> Vec<u8> {
    let parameters = if parameters.is_empty() { vec![] } else { tlv(0xa0, &[parameters]) };
    let point = if point.is_empty() { vec![] } else { tlv(0xa1, &[&tlv(3, &[&[0], point])]) };
    tlv(0x30, &[&[2, 1, 1], &tlv(4, &[scalar]), &parameters, &point])
}

fn pkcs8(version: u8, algorithm: &[u8], key: &[u8], rest: &[u8]) -> Vec<u8> {
    tlv(0x30, &[&[2, 1, version], algorithm, &tlv(4, &[key]), rest])
}

fn pem(label: &str, der: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", Base64::encode_string(der))
}

/// Its scalar starts with zeros.
fn key<C: NistCurve>() -> SigningKey<C> {
    SigningKey::from_scalar(Scalar::from_be_bytes(&[0xc5; 30]).unwrap()).unwrap()
}

/// Uncompressed, compressed, hybrid, and as in PKCS#11.
fn point_forms<C: NistCurve>(point: &Point<C>) -> [Vec<u8>; 4] {
    let (long, short) = (point.to_uncompressed_bytes(), point.to_compressed_bytes());
    [long.to_vec(), short.to_vec(), [&[short[0] + 4], &long[1..]].concat(), tlv(4, &[&long])]
}

/// `p`, `a`, `b`, `n` and the cofactor, worked out from the generator and its negative.
fn numbers<C: NistCurve>() -> [BigUint; 5] {
    let read =
        |point: Point<C>| point.coordinates().unwrap().map(|c| BigUint::from_bytes_be(c.as_ref()));
    let ([x, y], [_, minus_y]) = (read(Point::generator()), read(-Point::generator()));
    let p = &y + minus_y;
    let a = &p - 3u8;
    let b = (&y * &y + (&p - &x) * (&x * &x + &a)) % &p;
    let n = BigUint::from_bytes_be((-Scalar::<C>::ONE).to_be_bytes().as_ref()) + 1u8;
    [p, a, b, n, 1u8.into()]
}

fn explicit(numbers: &[BigUint; 5], base: &[u8], has_seed: bool, has_cofactor: bool) -> Vec<u8> {
    let [p, a, b, n, h] = numbers.each_ref().map(BigUint::to_bytes_be);
    let integer = |n: &[u8]| tlv(2, &[if n[0] < 0x80 { &[] } else { &[0] }, n]);
    let seed = if has_seed { tlv(3, &[&[0], &[7; 20]]) } else { vec![] };
    let field = tlv(0x30, &[&oid("1.2.840.10045.1.1"), &integer(&p)]);
    let equation = tlv(0x30, &[&tlv(4, &[&a]), &tlv(4, &[&b]), &seed]);
    let cofactor = if has_cofactor { integer(&h) } else { vec![] };
    tlv(0x30, &[&[2, 1, 1], &field, &equation, &tlv(4, &[base]), &integer(&n), &cofactor])
}

fn parameter_forms<C: NistCurve>() -> Vec<Vec<u8>> {
    let bases = point_forms(&Point::<C>::generator());
    let spelled = (0..4).map(|i| explicit(&numbers::<C>(), &bases[i], i & 1 == 0, i & 2 == 0));
    spelled.chain([oid(C::OID)]).collect()
}

macro_rules! on_each_curve {
    ($($test:ident),+) => {
        mod on_each_curve {$(
            #[test]
            fn $test() {
                super::$test::<super::P256>();
                super::$test::<super::P384>();
                super::$test::<super::P521>();
            }
        )+}
    };
}

on_each_curve!(
    written_files_have_the_standard_bytes,
    every_form_of_a_key_loads,
    another_number_makes_another_curve,
    a_stored_public_key_must_match,
    damage_never_gives_another_key,
    signatures_of_every_length_round_trip
);

fn written_files_have_the_standard_bytes<C: NistCurve>() {
    let (key, name) = (key::<C>(), oid(C::OID));
    let (scalar, public) = (*key.to_bytes(), key.public_key());
    let (scalar, point) = (scalar.as_ref(), public.to_uncompressed_bytes());
    assert_eq!(*key.to_der(), pkcs8(0, &algorithm(&name), &sec1(scalar, &[], &point), &[]));
    assert_eq!(key.to_sec1_der().unwrap().as_bytes(), sec1(scalar, &name, &point));
    assert_eq!(public.to_der(), spki(&algorithm(&name), &point));

    let pkcs8 = SigningKey::<C>::from_pkcs8_pem(&key.to_pkcs8_pem(LineEnding::CRLF).unwrap());
    let sec1 = SigningKey::<C>::from_sec1_pem(&key.to_sec1_pem(LineEnding::LF).unwrap());
    assert_eq!([pkcs8.unwrap().public_key(), sec1.unwrap().public_key()], [public; 2]);
    assert_eq!(&VerifyingKey::from_public_key_pem(&public.to_pem()).unwrap(), public);
}

fn every_form_of_a_key_loads<C: NistCurve>() {
    let key = key::<C>();
    let full = (*key.to_bytes()).as_ref().to_vec();
    let points = point_forms(&key.public_key().to_point());
    let attributes = tlv(0xa0, &[&tlv(0x30, &[&oid("2.5.29.15"), &[0x31, 4, 3, 2, 7, 0x80]])]);
    let mut files = vec![sec1(&full, &[], &points[0])];
    for parameters in parameter_forms::<C>() {
        let named = algorithm(&parameters);
        for scalar in [&full[..], &[0xc5; 30], &[&[0], &full[..]].concat()] {
            let (bare, whole) = (sec1(scalar, &[], &[]), sec1(scalar, &parameters, &points[0]));
            files.extend([
                sec1(scalar, &parameters, &[]),
                pkcs8(0, &named, &bare, &[]),
                pkcs8(1, &named, &bare, &attributes),
                pkcs8(0, &algorithm(NULL), &whole, &[]),
                [pkcs8(0, &named, &whole, &attributes), vec![0; 5]].concat(),
            ]);
        }
        for point in &points {
            let outer = [&attributes[..], &tlv(0x81, &[&[0], point])].concat();
            files.push(pkcs8(1, &named, &sec1(&full, &[], point), &outer));
            let public = VerifyingKey::from_der(&spki(&named, point));
            assert_eq!(public.as_ref(), Ok(key.public_key()));
        }
        let text =
            pem("EC PARAMETERS", &parameters) + &pem("EC PRIVATE KEY", &sec1(&full, &[], &[]));
        assert_eq!(CurveId::of_pem(text), Ok(C::ID));
    }
    for file in files {
        let text =
            format!("Bag Attributes\n{}{}end", pem("CERTIFICATE", NULL), pem("PRIVATE KEY", &file));
        let text = text.replace('\n', " \r\n");
        assert_eq!([CurveId::of_der(&file), CurveId::of_pem(&text)], [Ok(C::ID); 2]);
        for read in [SigningKey::<C>::from_der(&file), SigningKey::from_pem(&text)] {
            assert_eq!(read.unwrap().public_key(), key.public_key());
        }
    }
}

fn another_number_makes_another_curve<C: NistCurve>() {
    let generator = Point::<C>::generator().to_uncompressed_bytes();
    let point = key::<C>().public_key().to_uncompressed_bytes();
    let mut curves = vec![explicit(&numbers::<C>(), &point, true, true)];
    for changed in 0..5 {
        let mut numbers = numbers::<C>();
        numbers[changed] += 1u8;
        curves.push(explicit(&numbers, &generator, true, true));
    }
    for curve in curves {
        let read = VerifyingKey::<C>::from_der(&spki(&algorithm(&curve), &point));
        assert!(matches!(read, Err(Error::OtherCurve { name: None, .. })), "{read:?}");
    }
}

fn a_stored_public_key_must_match<C: NistCurve>() {
    let (own, name) = (key::<C>().public_key().to_point(), oid(C::OID));
    let mut wrong_parity = point_forms(&own)[2].clone();
    wrong_parity[0] ^= 1;
    let inner = sec1(&[0xc5; 30], &name, &own.to_uncompressed_bytes());
    for point in point_forms(&-own).into_iter().chain([wrong_parity, vec![0]]) {
        let outer = pkcs8(1, &algorithm(&name), &inner, &tlv(0x81, &[&[0], &point]));
        assert!(SigningKey::<C>::from_pkcs8_der(&outer).is_err());
        for file in [sec1(&[0xc5; 30], &name, &point), outer] {
            assert_eq!(SigningKey::<C>::from_der(&file).unwrap_err(), Error::KeyMismatch);
        }
    }
    for scalar in [vec![], vec![0], numbers::<C>()[3].to_bytes_be(), vec![1; 67]] {
        let read = SigningKey::<C>::from_der(&sec1(&scalar, &name, &[]));
        assert_eq!(read.unwrap_err(), Error::ScalarOutOfRange);
    }
}

fn damage_never_gives_another_key<C: NistCurve>() {
    let key = key::<C>();
    let spelled = algorithm(&parameter_forms::<C>()[0]);
    let public = spki(&spelled, &key.public_key().to_uncompressed_bytes());
    let read = |file: &[u8]| {
        let secret = SigningKey::<C>::from_der(file).map(|key| key.public_key().clone());
        secret.or_else(|_| VerifyingKey::from_der(file))
    };
    for file in [key.to_der().to_vec(), public] {
        for at in 0..file.len() {
            assert!(read(&file[..at]).is_err());
            for bit in [1, 0x80] {
                let mut damaged = file.clone();
                damaged[at] ^= bit;
                assert!(read(&damaged).ok().is_none_or(|read| read == *key.public_key()));
            }
        }
    }
}

fn signatures_of_every_length_round_trip<C: NistCurve>() {
    let highest = (-Scalar::<C>::ONE).to_be_bytes();
    let highest = highest.as_ref();
    let pair = |r: &[u8], s: &[u8]| tlv(0x30, &[&tlv(2, &[r]), &tlv(2, &[s])]);
    for length in 1..highest.len() {
        let (r, s) = (vec![0x7f; length], vec![0x80; length]);
        let signature = Signature::<C>::from_integers(&r, &s).unwrap();
        let (padded_r, signed_s) = ([&[0], &r[..]].concat(), [&[0], &s[..]].concat());
        assert_eq!(*signature.to_der(), pair(&r, &signed_s));
        assert_eq!(Signature::from_der(&pair(&r, &signed_s)).as_ref(), Ok(&signature));
        assert!(Signature::<C>::from_der(&pair(&padded_r, &signed_s)).is_err());
        assert_eq!(Signature::from_padded_der(&pair(&padded_r, &signed_s)), Ok(signature));
    }
    let longest = Signature::<C>::from_integers(highest, highest).unwrap();
    assert_eq!(Signature::from_der(&longest.to_der()), Ok(longest));
    for bad in [
        pair(&[0], &[1]),
        pair(&[], &[1]),
        pair(&[1], &[0x80]),
        pair(&[1], &[&[0], &numbers::<C>()[3].to_bytes_be()[..]].concat()),
        [pair(&[1], &[1]), vec![0]].concat(),
        vec![0x30, 0x81, 6, 2, 1, 1, 2, 1, 1],
        vec![0x30, 9, 2, 1, 1, 2, 1, 1, 2, 1, 1],
        vec![0x30, 6, 2, 1, 1, 4, 1, 1],
    ] {
        assert_eq!(Signature::<C>::from_padded_der(&bad), Err(Error::SignatureEncoding));
        assert_eq!(Signature::<C>::from_der(&bad), Err(Error::SignatureEncoding));
    }
}

/// The lenient reader and the writer are the crate `der`'s, so they share no code with the strict one.
#[test]
fn strict_der_takes_only_what_is_written() {
    type Signed = Signature<P521>;
    // The pair's length is 127, 128 and more on the way, where its header changes its form.
    for (r, s) in [(1, 1), (2, 3), (61, 61), (61, 62), (65, 65)] {
        let good = Signed::from_integers(&vec![0x7f; r], &vec![0x80; s]).unwrap().to_der().to_vec();
        for place in 0..=good.len() {
            for byte in [0, 1, 2, 0x30, 0x7f, 0x80, 0x81, 0x82, 0xff] {
                let (before, after) = good.split_at(place);
                let changed = [before, &[byte], after.get(1..).unwrap_or_default()].concat();
                for bytes in [before, &changed, &[before, &[byte], after].concat()] {
                    let lenient = Signed::from_padded_der(bytes).ok();
                    let expected = lenient.filter(|signature| *signature.to_der() == *bytes);
                    assert_eq!(Signed::from_der(bytes).ok(), expected, "{bytes:02x?}");
                }
            }
        }
    }
}

#[test]
fn refusals_name_their_cause() {
    let secret = |der: &[u8]| pem("PRIVATE KEY", der);
    let on_curve = |name: &str| secret(&sec1(&[1], &oid(name), &[]));
    let of_algorithm = |name| secret(&pkcs8(0, &tlv(0x30, &[&oid(name)]), &[4, 1, 1], &[]));
    let ours = key::<P256>().to_pem().to_string();
    let headers = "KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n";
    for (text, foreign) in [
        (on_curve("1.3.132.0.10"), ("curve", Some("secp256k1"))),
        (on_curve("1.3.132.0.34"), ("curve", Some("P-384"))),
        (on_curve("1.3.9999.1"), ("curve", None)),
        (of_algorithm("1.3.101.112"), ("algorithm", Some("Ed25519"))),
        (of_algorithm("1.3.9999.1"), ("algorithm", None)),
        (pem("RSA PRIVATE KEY", NULL), ("algorithm", Some("RSA"))),
        (secret(&tlv(0x30, &[&[2, 1, 0][..]; 9])), ("algorithm", Some("RSA"))),
        (secret(&tlv(0x30, &[&tlv(2, &[&[1; 256]]), &[2, 1, 3]])), ("algorithm", Some("RSA"))),
        (pem("OPENSSH PRIVATE KEY", NULL), ("format", Some("OpenSSH"))),
        (r#"{"kty":"EC"}"#.into(), ("format", Some("JWK"))),
    ] {
        let named = match SigningKey::<P256>::from_pem(&text).unwrap_err() {
            Error::OtherCurve { name, .. } => ("curve", name),
            Error::OtherAlgorithm { name, .. } => ("algorithm", name),
            Error::OtherFormat { name, .. } => ("format", Some(name)),
            other => panic!("{other:?}: {text}"),
        };
        assert_eq!(named, foreign, "{text}");
    }
    for (text, error) in [
        (pem("ENCRYPTED PRIVATE KEY", NULL), Error::EncryptedKey),
        (secret(&tlv(0x30, &[&algorithm(NULL), &[4, 1, 9]])), Error::EncryptedKey),
        (ours.replacen("KEY-----\n", headers, 1), Error::EncryptedKey),
        (key::<P256>().public_key().to_pem(), Error::NotSecretKey),
        (ours.clone() + &on_curve("1.2.840.10045.3.1.7"), Error::SeveralKeys),
        (ours[..100].into(), Error::KeyEncoding),
        (
            secret(&pkcs8(0, &algorithm(&oid(P256::OID)), &sec1(&[1], &oid(P384::OID), &[]), &[])),
            Error::KeyEncoding,
        ),
        (String::new(), Error::NoKey),
    ] {
        assert_eq!(SigningKey::<P256>::from_pem(&text).unwrap_err(), error, "{text}");
    }
    assert!(SigningKey::<P256>::from_pem(ours.repeat(2)).is_ok());
    assert_eq!(VerifyingKey::<P256>::from_pem(&ours), Err(Error::NotPublicKey));
    assert_eq!(VerifyingKey::<P256>::from_der(&key::<P256>().to_der()), Err(Error::NotPublicKey));
    assert_eq!(CurveId::of_der(&sec1(&[1; 32], &[], &[])), Err(Error::UnnamedCurve));
    let other = VerifyingKey::<P256>::from_public_key_der(&key::<P384>().public_key().to_der());
    assert_eq!(other, Err(spki::Error::OidUnknown { oid: P384::OID }));
}
