//! Every record under `$TATU_VECTORS/lowmc`, on every backend.

use sha2::{Digest, Sha256};
use tatu_lowmc::{Instance, Keys, Matrix, Options, Parameters};
use tatu_testkit::bristol::Circuit;
use tatu_testkit::{Record, backends, read_records, vector_files, vector_path};

/// Past twice the widest kernel, which takes 128 blocks.
const LONGEST: usize = 260;

fn parameters(record: &Record) -> Parameters {
    let [n, k, m, r] = ["n", "k", "m", "r"].map(|name| record.parse(name));
    let parameters = Parameters::new(n, k, m, r).unwrap();
    assert_eq!(Parameters::from_name(record.text("instance"), Some(m)), Ok(parameters), "{record}");
    parameters
}

/// Checks both directions on the records as one batch, under the first one's key if `one_key`.
fn check(instance: &Instance, records: &[&Record], one_key: bool, result: &str) {
    let [keys, plaintexts, ciphertexts] = ["key", "plaintext", result]
        .map(|name| Vec::from_iter(records.iter().flat_map(|record| record.bytes(name))));
    let key_len = instance.parameters().key_len();
    let keys = if one_key { Keys::One(&keys[..key_len]) } else { Keys::PerBlock(&keys) };
    let variants = backends().into_iter().map(|backend| Options::new().backend(backend));
    for options in variants.chain([Options::new().parallel()]) {
        let context = format!("{} from {}, {options:?}", records.len(), records[0]);
        let mut blocks = plaintexts.clone();
        instance.encrypt_with(keys, &mut blocks, options).unwrap();
        assert!(blocks == ciphertexts, "encrypting {context}");
        instance.decrypt_with(keys, &mut blocks, options).unwrap();
        assert!(blocks == plaintexts, "decrypting {context}");
    }
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn every_vector() {
    let mut seen = Vec::new();
    for path in vector_files("lowmc", "txt") {
        if path.ends_with("traces.txt") || path.ends_with("constants.txt") {
            continue;
        }
        let records = read_records(&path);
        let instance = Instance::new(parameters(&records[0]));
        let circuit = Circuit::parse(&instance.bristol_fashion().to_string());
        for record in &records {
            assert_eq!(parameters(record), instance.parameters(), "{record}");
            let output = circuit.evaluate(&[&record.bytes("key"), &record.bytes("plaintext")]);
            assert_eq!(output, record.bytes("ciphertext"), "{record}: the exported circuit");
            check(&instance, &[record], false, "ciphertext");
            check(&instance, &[record], true, "ciphertext");
        }
        for size in 2..=LONGEST {
            let batch = Vec::from_iter(records.iter().cycle().skip(size).take(size));
            check(&instance, &batch, false, "ciphertext");
            check(&instance, &vec![batch[0]; size], true, "ciphertext");
        }
        println!("{}: {} records", instance.parameters(), records.len());
        seen.push(instance.parameters());
    }
    for parameters in Parameters::PICNIC {
        assert!(seen.contains(&parameters), "no vectors for {parameters}");
    }
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn the_traces_results() {
    let records = read_records(&vector_path("lowmc/traces.txt"));
    for record in &records {
        let parameters = parameters(record);
        let last_state = format!("state_{}", parameters.rounds());
        check(&Instance::new(parameters), &[record], true, &last_state);
    }
    println!("{} traces", records.len());
}

fn digest(matrices: &[Matrix]) -> Vec<u8> {
    let rows = matrices.iter().flat_map(|matrix| (0..matrix.rows()).map(|row| matrix.row(row)));
    rows.fold(Sha256::new(), Sha256::chain_update).finalize().to_vec()
}

#[test]
#[ignore = "needs TATU_VECTORS"]
fn the_generators_digests() {
    let records = read_records(&vector_path("lowmc/constants.txt"));
    for record in &records {
        let instance = Instance::new(parameters(record));
        let (linear, key) = (instance.linear_layers(), instance.key_matrices());
        let constants = instance.round_constants();
        for (name, found) in [
            ("l1_row0", linear[0].row(0)),
            ("l1_sha256", digest(&linear[..1])),
            ("linear_sha256", digest(linear)),
            ("c1", constants.row(0)),
            ("constants_sha256", digest(std::slice::from_ref(constants))),
            ("k0_row0", key[0].row(0)),
            ("k0_sha256", digest(&key[..1])),
            ("key_matrices_sha256", digest(key)),
            ("inverse_linear_sha256", digest(instance.inverse_linear_layers())),
        ] {
            assert_eq!(hex::encode(found), record.text(name), "{record}: {name}");
        }
    }
    println!("{} sets of digests", records.len());
}
