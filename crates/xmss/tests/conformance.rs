//! Every record under `$TATU_VECTORS/xmss`.

use std::path::Path;

use base64ct::{Base64, Encoding};
use tatu_testkit::{Record, backends, read_records, vector_files};
use tatu_xmss::hazmat::{Derivation, key_from_seeds, sign_at};
use tatu_xmss::{Options, ParameterSet, SigningKey, VerifyingKey};

fn verify(record: &Record, set: ParameterSet) {
    let key = VerifyingKey::from_bytes(set.scheme(), &record.bytes("pk")).unwrap();
    assert_eq!(key.parameter_set(), set, "{record}");
    let (message, signature) = (record.bytes("msg"), record.bytes("sig"));
    assert_eq!(key.verify_stream(&signature).unwrap().index(), record.parse("index"), "{record}");
    for backend in backends() {
        let key = key.clone().with_backend(backend);
        assert_eq!(key.verify(&message, &signature), Ok(()), "{record}, {backend}");
        assert!(key.verify(&[&message[..], b"!"].concat(), &signature).is_err(), "{record}");
    }
    if record.get("spki").is_some() {
        assert_eq!(read_public_key_info(&record.bytes("spki")), key, "{record}");
    }
}

/// Reads either form, and checks that we write the same bytes.
fn read_public_key_info(der: &[u8]) -> VerifyingKey {
    let key = VerifyingKey::from_spki_der(der).unwrap();
    assert!(key.to_spki_der() == der || key.to_legacy_spki_der() == der, "{key:?}");
    key
}

fn generate(record: &Record, set: ParameterSet, options: &Options) -> SigningKey {
    let seeds = ["sk_seed", "sk_prf", "pub_seed"].map(|name| record.bytes(name)).concat();
    let derivation = match record.get("derivation") {
        None | Some("sp800-208") => Derivation::Sp800_208,
        Some("legacy") => Derivation::Legacy,
        Some(other) => panic!("{record}: unknown derivation {other}"),
    };
    key_from_seeds(set, &seeds, derivation, options).unwrap()
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found == name)
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_record() {
    let options = Options::new().parallel(tatu_xmss::Strategy::Ots);
    let files = vector_files("xmss", "txt");
    for name in ["xmss_h10", "xmss_h16", "xmssmt", "tall_liboqs", "peers", "rfc9802"] {
        assert!(
            files.iter().any(|path| is_named(path, &format!("{name}.txt"))),
            "{name} is missing"
        );
    }
    for path in files {
        let (records, mut regenerated) = (read_records(&path), 0);
        let mut last_key: Option<SigningKey> = None;
        for record in &records {
            let set: ParameterSet = record.parse("params");
            verify(record, set);
            let is_cheap = set.height() / set.layers() <= 10 || is_named(&path, "xmss_h16.txt");
            if is_cheap && record.get("sk_seed").is_some() {
                let public = VerifyingKey::from_bytes(set.scheme(), &record.bytes("pk")).unwrap();
                let same = last_key.take().filter(|key| *key.verifying_key() == public);
                let key = last_key.insert(same.unwrap_or_else(|| generate(record, set, &options)));
                assert_eq!(*key.verifying_key(), public, "{record}");
                let signature = sign_at(key, record.parse("index"), &record.bytes("msg"), &options);
                assert!(signature.unwrap().as_bytes() == record.bytes("sig"), "{record}");
                regenerated += 1;
            }
        }
        println!(
            "{}: {} records verified, {regenerated} regenerated",
            path.display(),
            records.len()
        );
    }
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_pem_file() {
    let files = vector_files("xmss", "pem");
    let records: Vec<_> =
        vector_files("xmss", "txt").iter().flat_map(|path| read_records(path)).collect();
    for path in &files {
        let text = std::fs::read_to_string(path).unwrap();
        let body: String = text.lines().filter(|line| !line.starts_with("-----")).collect();
        let der = Base64::decode_vec(&body).unwrap();
        if text.contains("BEGIN CERTIFICATE") {
            // The records hold each certificate taken apart, and `every_record` verifies those.
            let holds =
                |part: Vec<u8>| part.len() > 64 && der.windows(part.len()).any(|at| at == part);
            let is_its_record =
                |record: &Record| ["pk", "msg", "sig"].iter().all(|name| holds(record.bytes(name)));
            assert!(records.iter().any(is_its_record), "{}", path.display());
        } else {
            let key = read_public_key_info(&der);
            assert!(records.iter().any(|record| record.bytes("pk") == key.as_bytes()), "{key:?}");
        }
    }
    println!("{} PEM files checked", files.len());
}
