//! RFC 9909: keys in DER, their modes, and certificates.

use std::time::Duration;

use sha2::{Digest, Sha256, Sha512};
use shake::{ExtendableOutput, Shake128, Shake256};
use tatu_slh_dsa::ParameterSet::{Sha2_128f, Sha2_192f, Shake128f, Shake192f};
use tatu_slh_dsa::hazmat::internal_message;
use tatu_slh_dsa::pkcs8::{DecodePrivateKey, EncodePrivateKey, LineEnding, PrivateKeyInfoRef};
use tatu_slh_dsa::signature::{Signer, Verifier};
use tatu_slh_dsa::spki::der::asn1::{AnyRef, BitStringRef, UtcTime};
use tatu_slh_dsa::spki::der::{Decode, Encode};
use tatu_slh_dsa::spki::{DecodePublicKey, EncodePublicKey, SubjectPublicKeyInfoRef};
use tatu_slh_dsa::{
    Error, Message, Mode, Options, ParameterSet, PreHash, Signature, SigningKey, VerifyingKey,
};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::time::Validity;
use x509_cert::{Certificate, SubjectPublicKeyInfo};

use crate::{MESSAGE, SET, TEXT, key, signed};

/// The DER of 2.16.840.1.101.3.4.3, as the start of an algorithm with no parameters.
const ALGORITHM: &str = "300b06096086480165030403";

#[test]
fn keys_are_their_raw_bytes_under_an_oid() {
    let key = key(SET, Options::new());
    let (secret, public) = (hex::encode(key.to_bytes()), hex::encode(key.verifying_key()));
    let der = key.to_pkcs8_der().unwrap();
    assert_eq!(hex::encode(der.as_bytes()), format!("3052020100{ALGORITHM}150440{secret}"));
    let der = key.verifying_key().to_public_key_der().unwrap();
    assert_eq!(hex::encode(der), format!("3030{ALGORITHM}15032100{public}"));

    let read: SigningKey =
        SigningKey::from_pkcs8_pem(&key.to_pkcs8_pem(LineEnding::CRLF).unwrap()).unwrap();
    assert_eq!((read.to_bytes(), read.verifying_key()), (key.to_bytes(), key.verifying_key()));
}

#[test]
fn a_secret_key_may_be_inside_a_second_octet_string() {
    let key = key(SET, Options::new());
    let read = |header: &str| {
        let secret = hex::encode(key.to_bytes());
        let der = hex::decode(format!("3054020100{ALGORITHM}150442{header}{secret}")).unwrap();
        <SigningKey>::from_pkcs8_der(&der).map(|read| read.to_bytes())
    };
    assert_eq!(read("0440"), Ok(key.to_bytes()));
    assert!(read("0340").is_err() && read("043f").is_err());
}

#[test]
fn every_set_and_mode_has_its_oid() {
    for (mode, first) in [(Mode::Pure, 20), (Mode::PreHash, 35)] {
        for (arc, set) in (first..).zip(ParameterSet::all()) {
            let key = VerifyingKey::from_bytes(set, &vec![1; set.public_key_len()]).unwrap();
            let der = key.clone().restricted_to(mode).to_public_key_der().unwrap();
            assert!(hex::encode(&der).contains(&format!("{ALGORITHM}{arc:02x}")), "{set}");
            let read: VerifyingKey = VerifyingKey::from_public_key_der(der.as_bytes()).unwrap();
            assert_eq!((read.parameter_set(), read.mode()), (set, Some(mode)));
            assert_eq!(read == key, mode == Mode::Pure);
        }
    }
    for arc in [19, 32, 34, 47] {
        let oid = format!("2.16.840.1.101.3.4.3.{arc}").parse().unwrap();
        assert_eq!(ParameterSet::from_oid(oid), None);
    }
}

#[test]
fn a_key_with_an_oid_serves_that_mode_alone() {
    let (free, pure_signature) = signed(SET, Options::new());
    let [own, foreign] = [PreHash::Sha256, PreHash::Sha3_256]
        .map(|hash| Message::pre_hashed(hash, &[7; 32]).unwrap());
    for (mode, allowed) in [(Mode::Pure, 0), (Mode::PreHash, 1)] {
        let der = free.clone().restricted_to(mode).to_pkcs8_der().unwrap();
        let key: SigningKey = SigningKey::from_pkcs8_der(der.as_bytes()).unwrap();
        for (number, message) in
            [MESSAGE, own, foreign, internal_message(TEXT)].into_iter().enumerate()
        {
            let signature = free.sign_deterministic(message).unwrap();
            let freed = key.clone().unrestricted();
            assert_eq!(freed.sign_deterministic(message).as_ref(), Ok(&signature));
            let expected = if number == allowed { Ok(()) } else { Err(Error::WrongMode) };
            assert_eq!(key.verifying_key().verify_message(message, &signature), expected);
            assert_eq!(key.sign_deterministic(message), expected.map(|()| signature));
        }
        let is_pure = mode == Mode::Pure;
        assert_eq!(key.sign_stream_deterministic(b"").is_ok(), is_pure);
        assert_eq!(key.verifying_key().verify_stream(b"", &pure_signature).is_ok(), is_pure);
        assert_eq!(key.verifying_key().verify(TEXT, &pure_signature).is_ok(), is_pure);
    }
}

#[test]
fn the_traits_pre_hash_for_a_key_of_that_mode() {
    let (mut shake128, mut shake256) = ([0; 32], [0; 64]);
    Shake128::digest_xof(TEXT, &mut shake128);
    Shake256::digest_xof(TEXT, &mut shake256);
    for (set, function, digest) in [
        (Sha2_128f, PreHash::Sha256, &Sha256::digest(TEXT)[..]),
        (Sha2_192f, PreHash::Sha512, &Sha512::digest(TEXT)),
        (Shake128f, PreHash::Shake128, &shake128),
        (Shake192f, PreHash::Shake256, &shake256),
    ] {
        let key = key(set, Options::new()).restricted_to(Mode::PreHash);
        let (signature, message) = (key.sign(TEXT), Message::pre_hashed(function, digest).unwrap());
        assert_eq!(key.verifying_key().verify_message(message, &signature), Ok(()), "{set}");
        key.verifying_key().verify(TEXT, &signature).unwrap();
    }
}

#[test]
fn faults_in_a_key_file_are_named() {
    let key = key(SET, Options::new());
    let (secret, public) =
        (key.to_pkcs8_der().unwrap(), key.verifying_key().to_public_key_der().unwrap());
    let read_secret = |change: &dyn Fn(&mut PrivateKeyInfoRef<'_>)| {
        let mut info = PrivateKeyInfoRef::from_der(secret.as_bytes()).unwrap();
        change(&mut info);
        SigningKey::<ParameterSet>::from_key_info(info, Options::new()).map(|_| ())
    };
    let own: &[u8] = key.verifying_key().as_bytes().to_vec().leak();
    assert_eq!(read_secret(&|info| info.public_key = BitStringRef::from_bytes(own).ok()), Ok(()));
    assert_eq!(
        read_secret(&|info| info.public_key = BitStringRef::from_bytes(&[0; 32]).ok()),
        Err(Error::KeyMismatch)
    );
    assert_eq!(
        read_secret(&|info| info.algorithm.parameters = Some(AnyRef::NULL)),
        Err(Error::KeyEncoding)
    );
    assert_eq!(
        read_secret(&|info| info.algorithm.oid = "1.3.101.112".parse().unwrap()),
        Err(Error::OtherAlgorithm)
    );

    let mut info = SubjectPublicKeyInfoRef::from_der(public.as_bytes()).unwrap();
    let typed =
        VerifyingKey::<tatu_slh_dsa::Shake128f>::from_key_info(info.clone(), Options::new());
    assert_eq!(typed, Err(Error::OtherAlgorithm));
    info.subject_public_key = BitStringRef::new(1, &[0; 32]).unwrap();
    assert_eq!(
        VerifyingKey::<ParameterSet>::from_key_info(info, Options::new()),
        Err(Error::KeyEncoding)
    );
    for length in 0..secret.len().try_into().unwrap() {
        assert!(SigningKey::<ParameterSet>::from_pkcs8_der(&secret.as_bytes()[..length]).is_err());
    }
}

#[test]
fn the_certificate_builder_takes_a_key_as_it_is() {
    for mode in [Mode::Pure, Mode::PreHash] {
        let key = key(SET, Options::new()).restricted_to(mode);
        let profile = Root::new(false, "CN=Root,O=Armadillos,C=BR".parse().unwrap()).unwrap();
        let [from, to] = [1, 2]
            .map(|days| UtcTime::from_unix_duration(Duration::from_secs(days * 86_400)).unwrap());
        let subject = SubjectPublicKeyInfo::from_key(key.verifying_key()).unwrap();
        let builder = CertificateBuilder::new(
            profile,
            1u32.into(),
            Validity::new(from.into(), to.into()),
            subject,
        );
        let der = builder.unwrap().build::<_, Signature>(&key).unwrap().to_der().unwrap();

        let certificate = Certificate::from_der(&der).unwrap();
        let (signed, algorithm) =
            (certificate.tbs_certificate(), certificate.signature_algorithm());
        assert_eq!(
            (ParameterSet::from_oid(algorithm.oid), &algorithm.parameters),
            (Some((SET, mode)), &None)
        );
        let issuer = signed.subject_public_key_info().to_der().unwrap();
        let issuer: VerifyingKey = VerifyingKey::from_public_key_der(&issuer).unwrap();
        issuer.verify(&signed.to_der().unwrap(), &certificate.signature().raw_bytes()).unwrap();
    }
}

#[test]
fn public_keys_go_into_sets() {
    let public = |byte| VerifyingKey::from_bytes(Sha2_128f, &[byte; 32]).unwrap();
    assert_eq!(std::collections::HashSet::from([0, 1, 0].map(public)).len(), 2);
}
