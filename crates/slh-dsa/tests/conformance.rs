//! NIST's ACVP samples, and OpenSSL's key files, under `TATU_VECTORS`.

use sha2::{Digest, Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};
use sha3::{Sha3_224, Sha3_256, Sha3_384, Sha3_512};
use shake::{ExtendableOutput, Shake128, Shake256};
use tatu_slh_dsa::pkcs8::{DecodePrivateKey, EncodePrivateKey};
use tatu_slh_dsa::spki::{DecodePublicKey, EncodePublicKey};
use tatu_slh_dsa::{Message, Options, ParameterSet, PreHash, SigningKey, VerifyingKey, hazmat};
use tatu_testkit::{Record, backends, read_records, vector_path};

/// Checks every record of a file, and says how many there were.
fn for_each_record(file: &str, check: impl Fn(usize, ParameterSet, &Record)) {
    let records = read_records(&vector_path(&format!("slh-dsa/{file}")));
    for (number, record) in records.iter().enumerate() {
        check(number, record.parse("params"), record);
    }
    println!("slh-dsa/{file}: {} records", records.len());
}

fn each_backend() -> impl Iterator<Item = Options> {
    backends().into_iter().map(|backend| Options::new().backend(backend))
}

fn squeeze<X: ExtendableOutput + Default>(message: &[u8], length: usize) -> Vec<u8> {
    let mut digest = vec![0; length];
    X::digest_xof(message, &mut digest);
    digest
}

fn pre_hash(name: &str, message: &[u8]) -> (PreHash, Vec<u8>) {
    match name {
        "SHA2-224" => (PreHash::Sha224, Sha224::digest(message).to_vec()),
        "SHA2-256" => (PreHash::Sha256, Sha256::digest(message).to_vec()),
        "SHA2-384" => (PreHash::Sha384, Sha384::digest(message).to_vec()),
        "SHA2-512" => (PreHash::Sha512, Sha512::digest(message).to_vec()),
        "SHA2-512/224" => (PreHash::Sha512_224, Sha512_224::digest(message).to_vec()),
        "SHA2-512/256" => (PreHash::Sha512_256, Sha512_256::digest(message).to_vec()),
        "SHA3-224" => (PreHash::Sha3_224, Sha3_224::digest(message).to_vec()),
        "SHA3-256" => (PreHash::Sha3_256, Sha3_256::digest(message).to_vec()),
        "SHA3-384" => (PreHash::Sha3_384, Sha3_384::digest(message).to_vec()),
        "SHA3-512" => (PreHash::Sha3_512, Sha3_512::digest(message).to_vec()),
        "SHAKE-128" => (PreHash::Shake128, squeeze::<Shake128>(message, 32)),
        "SHAKE-256" => (PreHash::Shake256, squeeze::<Shake256>(message, 64)),
        _ => panic!("unknown hash {name}"),
    }
}

fn with_message(record: &Record, check: impl FnOnce(Message<'_>)) {
    let bytes = record.bytes("msg");
    match record.text("interface") {
        "internal" => check(hazmat::internal_message(&bytes)),
        "pure" => check(Message::new(&bytes).with_context(&record.bytes("ctx")).unwrap()),
        "prehash" => {
            let (function, digest) = pre_hash(record.text("hash"), &bytes);
            let message = Message::pre_hashed(function, &digest).unwrap();
            check(message.with_context(&record.bytes("ctx")).unwrap());
        }
        other => panic!("{record}: unknown interface {other}"),
    }
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn key_generation() {
    for_each_record("keygen.txt", |_, set, record| {
        let seeds = ["sk_seed", "sk_prf", "pk_seed"].map(|name| record.bytes(name)).concat();
        let key = hazmat::key_from_seeds(set, &seeds, Options::new()).unwrap();
        assert_eq!(key.verifying_key().as_bytes(), record.bytes("pk"), "{record}");
    });
}

/// A small signature takes a slow backend seconds, so the records take the backends in turn.
#[test]
#[ignore = "needs TATU_VECTORS"]
fn signing() {
    for_each_record("siggen.txt", |number, set, record| {
        let plain = each_backend().nth(number % backends().len()).unwrap();
        let options = [plain, plain.keep_top_tree(), plain.parallel()][number % 3];
        let key = SigningKey::from_bytes_with(set, &record.bytes("sk"), options).unwrap();
        with_message(record, |message| {
            let signature = match record.get("addrnd") {
                Some(_) => hazmat::sign_with_randomness(&key, &record.bytes("addrnd"), message),
                None => key.sign_deterministic(message),
            };
            let signature = signature.unwrap();
            assert_eq!(signature[..set.seed_len()], record.bytes("r"), "{record}");
            assert_eq!(Sha256::digest(&signature)[..], record.bytes("sig_sha256"), "{record}");
            assert_eq!(key.verifying_key().verify_message(message, &signature), Ok(()), "{record}");
        });
    });
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn verifying() {
    for_each_record("sigver.txt", |_, set, record| {
        for options in each_backend() {
            let key = VerifyingKey::from_bytes_with(set, &record.bytes("pk"), options).unwrap();
            with_message(record, |message| {
                let verdict = key.verify_message(message, &record.bytes("sig"));
                assert_eq!(verdict.is_ok(), record.text("result") == "P", "{record}, {options:?}");
            });
        }
    });
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn key_files() {
    for_each_record("keys.txt", |_, set, record| {
        let (pkcs8, spki) = (record.bytes("pkcs8"), record.bytes("spki"));
        let key: SigningKey = SigningKey::from_pkcs8_der(&pkcs8).unwrap();
        let public = key.verifying_key();
        assert_eq!(
            (public.parameter_set(), &*key.to_bytes()),
            (set, &record.bytes("sk")),
            "{record}"
        );
        assert_eq!(key.to_pkcs8_der().unwrap().as_bytes(), pkcs8, "{record}");
        assert_eq!(public.to_public_key_der().unwrap().as_bytes(), spki, "{record}");
        assert_eq!(VerifyingKey::from_public_key_der(&spki).as_ref(), Ok(public), "{record}");
    });
}
