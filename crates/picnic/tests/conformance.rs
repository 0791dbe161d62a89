//! Every record under `$TATU_VECTORS/picnic`, on every backend.

use sha2::{Digest, Sha256};
use tatu_picnic::hazmat::{key_from_bytes, key_from_seeds, sign_deterministic};
use tatu_picnic::{Options, ParameterSet, VerifyingKey};
use tatu_testkit::{Record, backends, read_records, vector_path};

fn check(record: &Record, set: ParameterSet, options: Options) {
    let (secret, public, message) = (record.bytes("sk"), record.bytes("pk"), record.bytes("msg"));
    let len = secret.len() / 3;
    let seeds = [&secret[1..][..len], &secret[1 + 2 * len..]].concat();
    let key = key_from_seeds(set, &seeds, options).unwrap();
    assert_eq!(key.verifying_key().as_bytes(), public, "{record}, {options:?}");
    assert_eq!(*key.to_bytes(), secret, "{record}, {options:?}");

    let signature = sign_deterministic(&key_from_bytes(set, &secret, options).unwrap(), &message);
    assert_eq!(signature.len(), record.parse::<usize>("sig_len"), "{record}, {options:?}");
    assert_eq!(Sha256::digest(&signature)[..], record.bytes("sig_sha256"), "{record}, {options:?}");
    if record.get("sig").is_some() {
        assert!(*signature == record.bytes("sig"), "{record}, {options:?}");
    }

    let public = VerifyingKey::from_bytes_with(set, &public, options).unwrap();
    assert_eq!(public.verify_message(&message, &signature), Ok(()), "{record}, {options:?}");
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_record() {
    let mut variants = vec![Options::new().parallel()];
    variants.extend(backends().into_iter().map(|backend| Options::new().backend(backend)));
    for set in ParameterSet::all() {
        let records = read_records(&vector_path(&format!("picnic/{set}.txt")));
        for record in &records {
            assert_eq!(record.text("set").parse(), Ok(set), "{record}");
            variants.iter().for_each(|&options| check(record, set, options));
        }
        println!("{set}: {} records", records.len());
    }
}

/// The traces hold intermediate values; those that show in a key or signature are checked.
#[test]
#[ignore = "needs TATU_VECTORS"]
fn the_traces_results() {
    for (set, salt_at) in [(ParameterSet::L1Full, 55), (ParameterSet::Picnic3L1, 32)] {
        let records = read_records(&vector_path(&format!("picnic/trace-{set}.txt")));
        let field = |name| {
            records.iter().find_map(|record| record.get(name).map(|_| record.bytes(name))).unwrap()
        };
        let key = key_from_seeds(set, &["key", "pt"].map(field).concat(), Options::new()).unwrap();
        assert_eq!(key.verifying_key().as_bytes()[1..], ["ct", "pt"].map(field).concat(), "{set}");
        assert!(
            sign_deterministic(&key, &field("msg"))[salt_at..].starts_with(&field("salt")),
            "{set}"
        );
        println!("{set}: 1 trace");
    }
}
