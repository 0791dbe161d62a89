//! Every record under `$TATU_VECTORS/perk`, on every backend.

use tatu_perk::hazmat::{key_from_seeds, sign_with_randomness};
use tatu_perk::{Options, ParameterSet, SigningKey, VerifyingKey, Version};
use tatu_testkit::{Record, backends, read_records, vector_path};

fn folder(version: Version) -> &'static str {
    if version == Version::V1_0 { "perk/v1.0" } else { "perk/v1.1" }
}

fn check(record: &Record, set: ParameterSet, options: Options) {
    let (message, expected) = (record.bytes("msg"), record.bytes("sig"));
    let key = key_from_seeds(set, &record.bytes("keygen_random"), options).unwrap();
    assert_eq!(key.verifying_key().as_bytes(), record.bytes("pk"), "{record}, {options:?}");
    assert_eq!(*key.to_bytes(), record.bytes("sk"), "{record}, {options:?}");

    let key = SigningKey::from_bytes_with(set, &record.bytes("sk"), options).unwrap();
    let signature = sign_with_randomness(&key, &record.bytes("sign_random"), &message).unwrap();
    assert!(*signature == expected, "{record}, {options:?}");

    let public = VerifyingKey::from_bytes_with(set, &record.bytes("pk"), options).unwrap();
    assert_eq!(public.verify(&message, &expected), Ok(()), "{record}, {options:?}");
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_record() {
    let variants = backends().into_iter().map(|backend| Options::new().backend(backend));
    let variants = Vec::from_iter(variants.chain([Options::new().parallel()]));
    for set in ParameterSet::all() {
        let records =
            read_records(&vector_path(&format!("{}/{}.txt", folder(set.version()), set.name())));
        for record in &records {
            let name = format!("PERK-{}-{}", record.text("version"), record.text("set"));
            assert_eq!(name.parse(), Ok(set), "{record}");
            variants.iter().for_each(|&options| check(record, set, options));
        }
        println!("{set}: {} records", records.len());
    }
}

/// The traces hold intermediate values; those that show in a signature are checked.
#[test]
#[ignore = "needs TATU_VECTORS"]
fn the_traces_results() {
    for set in [ParameterSet::IFast3, ParameterSet::IFast3V1_0] {
        let records =
            read_records(&vector_path(&format!("{}/trace-I-fast3.txt", folder(set.version()))));
        let field =
            |name| records.iter().find(|record| record.get(name).is_some()).unwrap().bytes(name);
        let key = key_from_seeds(set, &["pk_seed", "sk_seed"].map(field).concat(), Options::new())
            .unwrap();
        let signature =
            sign_with_randomness(&key, &["mseed", "salt"].map(field).concat(), &field("msg"));
        assert!(signature.unwrap().starts_with(&["salt", "h1", "h2"].map(field).concat()), "{set}");
        println!("{set}: 1 trace");
    }
}
