//! Curve keys and points. Key files are read more leniently than by RustCrypto, never differently.

use p256::elliptic_curve::sec1::ToSec1Point;
use p256::pkcs8::{DecodePrivateKey, DecodePublicKey};
use tatu_ecc::ecdsa::{SigningKey, VerifyingKey};
use tatu_ecc::formats::sec1::{DecodeEcPrivateKey, EncodeEcPrivateKey, LineEnding};
use tatu_ecc::formats::{CurveId, NistCurve};
use tatu_ecc::tatu_modmul::{Dynamic, Montgomery};
use tatu_ecc::{Curve, P256, P384, P521, Point, Scalar, Ss1536, custom};
use tatu_fuzz::{Input, der, noise};

fn key<C: Curve>() -> SigningKey<C> {
    SigningKey::from_scalar(Scalar::reduce(&noise(80))).unwrap()
}

pub(crate) fn files() -> Vec<Vec<u8>> {
    fn on<C: NistCurve>() -> Vec<Vec<u8>> {
        let key = key::<C>();
        let (public, sec1) = (key.public_key(), key.to_sec1_der().unwrap().to_bytes());
        let bare = der(0x30, &[&[2, 1, 1], &der(4, &[(*key.to_bytes()).as_ref()])]);
        vec![key.to_der().to_vec(), sec1.to_vec(), bare, public.to_der()]
    }
    let key = key::<P256>();
    let parameters =
        "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";
    let sec1 = parameters.to_owned() + &key.to_sec1_pem(LineEnding::CRLF).unwrap();
    let texts = [key.to_pem().to_string(), key.public_key().to_pem(), sec1].map(String::into_bytes);
    [on::<P256>(), on::<P384>(), on::<P521>(), texts.into(), vec![with_spelled_out_curve()]]
        .concat()
}

/// A public key on P-256 that gives the curve's numbers in place of its name.
fn with_spelled_out_curve() -> Vec<u8> {
    use p256::elliptic_curve::bigint::Encoding;
    use tatu_ecc::tatu_modmul::Multiplier;

    let field = Montgomery::new(custom::prime_of::<P256, Dynamic>().unwrap()).unwrap();
    let (generator, three) = (Point::<P256>::generator(), field.reduce(&[3]));
    let [x, y] = generator.coordinates().unwrap().map(|bytes| field.reduce(&bytes));
    let b = y.square() - (x.square() - &three) * x;
    let integer = |bytes: &[u8]| der(2, &[&[0], bytes]);
    let x962 = |arc| der(6, &[&[0x2a, 0x86, 0x48, 0xce, 0x3d, arc, 1]]);
    let order = <p256::NistP256 as p256::elliptic_curve::Curve>::ORDER.get();
    let domain = [
        vec![2, 1, 1],
        der(0x30, &[&x962(1), &integer(&field.modulus().to_biguint().to_bytes_be())]),
        der(0x30, &[&der(4, &[&(-three).to_be_bytes()]), &der(4, &[&b.to_be_bytes()])]),
        der(4, &[&generator.to_uncompressed_bytes()]),
        integer(Encoding::to_be_bytes(&order).as_ref()),
        vec![2, 1, 1],
    ];
    let algorithm = der(0x30, &[&x962(2), &der(0x30, &[&domain.concat()])]);
    let file = der(0x30, &[&algorithm, &der(3, &[&[0], &generator.to_compressed_bytes()])]);
    assert!(VerifyingKey::<P256>::from_der(&file).is_ok());
    file
}

pub(crate) fn check_files(Input(bytes): Input) {
    macro_rules! compare {
        ($($theirs:ident $ours:ident),+) => {$(
            let (secret, public) = read::<$ours>(bytes);
            let pkcs8 = $theirs::SecretKey::from_pkcs8_der(bytes).ok();
            if let Some((ours, theirs)) = secret.zip(pkcs8.or($theirs::SecretKey::from_sec1_der(bytes).ok())) {
                assert_eq!(ours.to_bytes()[..], theirs.to_bytes()[..]);
            }
            // Tag 5, which RustCrypto takes, is in no standard.
            if let Ok(theirs) = $theirs::PublicKey::from_public_key_der(bytes)
                && bytes[bytes.len() - size_of::<<$ours as Curve>::FieldBytes>() - 1] != 5
            {
                assert_eq!(*public.unwrap().to_uncompressed_bytes(), *theirs.to_sec1_point(false).as_bytes());
            }
        )+};
    }
    compare!(p256 P256, p384 P384, p521 P521);
}

/// The keys that `bytes` hold on the curve `C`, in DER or PEM.
fn read<C: NistCurve>(bytes: &[u8]) -> (Option<SigningKey<C>>, Option<VerifyingKey<C>>) {
    let secret = SigningKey::<C>::from_der(bytes).or_else(|_| SigningKey::from_pem(bytes)).ok();
    if let Some(key) = &secret {
        assert_eq!(SigningKey::<C>::from_pem(&*key.to_pem()).unwrap().to_bytes(), key.to_bytes());
    }
    let by_traits =
        [SigningKey::<C>::from_pkcs8_der(bytes).ok(), SigningKey::from_sec1_der(bytes).ok()];
    for (key, same) in by_traits.iter().flatten().zip(&secret) {
        assert_eq!(key.public_key(), same.public_key());
    }

    let public = VerifyingKey::<C>::from_der(bytes).ok();
    if public.is_some() {
        assert_eq!(CurveId::of_der(bytes), Ok(C::ID));
    }
    if let Ok(key) = VerifyingKey::<C>::from_public_key_der(bytes) {
        assert_eq!(public, Some(key));
    }
    let public = public.or_else(|| VerifyingKey::from_pem(bytes).ok());
    if let Some(key) = &public {
        assert_eq!(VerifyingKey::from_pem(key.to_pem()).as_ref(), Ok(key));
    }
    (secret, public)
}

pub(crate) fn raw_seeds() -> Vec<Vec<u8>> {
    fn on<C: Curve>() -> Vec<Vec<u8>> {
        let key = key::<C>();
        let (public, scalar) = (key.public_key(), (*key.to_bytes()).as_ref().to_vec());
        vec![public.to_compressed_bytes().to_vec(), public.to_uncompressed_bytes().to_vec(), scalar]
    }
    [on::<P256>(), on::<P384>(), on::<P521>(), on::<Ss1536>()].concat()
}

pub(crate) fn check_raw(Input(bytes): Input) {
    macro_rules! compare {
        ($($theirs:ident $ours:ident),+) => {$(
            let theirs = $theirs::PublicKey::from_sec1_bytes(bytes).ok().filter(|_| bytes[0] != 5);
            assert_eq!(point::<$ours>(bytes), theirs.map(|key| key.to_sec1_point(false).as_bytes().to_vec()));
            let theirs = bytes.try_into().ok().and_then(|bytes| $theirs::SecretKey::from_bytes(bytes).ok());
            assert_eq!(SigningKey::<$ours>::from_bytes(bytes).is_ok(), theirs.is_some());
        )+};
    }
    compare!(p256 P256, p384 P384, p521 P521);
    point::<Ss1536>(bytes);
}

/// The uncompressed form of a public key, which must be written back as it was read.
fn point<C: Curve>(bytes: &[u8]) -> Option<Vec<u8>> {
    let key = VerifyingKey::<C>::from_sec1_bytes(bytes).ok()?;
    let forms = [key.to_compressed_bytes().to_vec(), key.to_uncompressed_bytes().to_vec()];
    assert!(forms.iter().any(|form| form == bytes));
    assert!(forms.iter().all(|form| VerifyingKey::from_sec1_bytes(form).as_ref() == Ok(&key)));
    Some(forms[1].clone())
}
