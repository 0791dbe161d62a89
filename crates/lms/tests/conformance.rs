//! Every record under `$TATU_VECTORS/lms`.

use sha2::{Digest, Sha256};
use tatu_lms::hazmat::{key_from_seeds, sign_at};
use tatu_lms::{Options, ParameterSet, SigningKey, Strategy, VerifyingKey, bare_signature};
use tatu_testkit::{Record, backends, read_records, vector_files};
use x509_cert::Certificate;
use x509_cert::der::{DecodePem, Encode};

fn verify(record: &Record) {
    let (message, signature) = (record.bytes("msg"), record.bytes("sig"));
    let key = VerifyingKey::from_bytes(&record.bytes("pk")).unwrap();
    if record.get("params").is_some() {
        assert_eq!(key.top_level(), record.parse::<ParameterSet>("params").top(), "{record}");
    }
    for backend in backends() {
        let key = key.clone().with_backend(backend);
        let is_valid = key.verify(&message, &signature).is_ok();
        assert_eq!(is_valid, record.text("result") == "P", "{record}, {backend}");
        assert!(key.verify(&[&message[..], b"!"].concat(), &signature).is_err(), "{record}");
    }
}

/// Checks the public key and the signature, as far as the record has them.
fn sign(record: &Record, key: &SigningKey, is_bare: bool, options: &Options) {
    let public = key.verifying_key();
    assert!(record.get("pk").or(record.get("sig_sha256")).is_some(), "{record} has no result");
    if record.get("pk").is_some() {
        let bytes = if is_bare { public.as_bare_bytes().unwrap() } else { public.as_bytes() };
        assert_eq!(bytes, record.bytes("pk"), "{record}");
    }
    if record.get("sig_sha256").is_some() {
        let signature = sign_at(key, record.parse("index"), &record.bytes("msg"), options).unwrap();
        let bytes = if is_bare { bare_signature(&signature).unwrap() } else { &signature };
        assert_eq!(Sha256::digest(bytes)[..], record.bytes("sig_sha256"), "{record}");
    }
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_record() {
    let (options, files) = (Options::new().parallel(Strategy::Ots), vector_files("lms", "txt"));
    for name in ["keygen", "siggen", "sigver", "hss-siggen", "hss-sigver"] {
        assert!(files.iter().any(|path| path.file_stem().unwrap() == name), "{name} is missing");
    }
    for path in files {
        let is_bare = !path.file_name().unwrap().to_string_lossy().starts_with("hss-");
        let (records, mut last_key) = (read_records(&path), None);
        for record in &records {
            if record.get("seed").is_none() {
                verify(record);
                continue;
            }
            let set: ParameterSet = record.parse("params");
            let origin = (set, [record.bytes("seed"), record.bytes("i")].concat());
            last_key.take_if(|(last, _)| *last != origin);
            let make = || (origin.clone(), key_from_seeds(set, &origin.1, &options).unwrap());
            sign(record, &last_key.get_or_insert_with(make).1, is_bare, &options);
        }
        println!("{}: {} records checked", path.display(), records.len());
    }
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_certificate() {
    let files = vector_files("lms", "pem");
    for path in &files {
        let certificate = Certificate::from_pem(std::fs::read(path).unwrap()).unwrap();
        let signed = certificate.tbs_certificate();
        let der = signed.subject_public_key_info().to_der().unwrap();
        let key = VerifyingKey::from_spki_der(&der).unwrap();
        assert_eq!(key.to_spki_der(), der);
        assert_eq!(certificate.signature_algorithm().oid, tatu_lms::OID);
        key.verify(&signed.to_der().unwrap(), certificate.signature().raw_bytes()).unwrap();
    }
    println!("{} self-signed certificates checked", files.len());
}
