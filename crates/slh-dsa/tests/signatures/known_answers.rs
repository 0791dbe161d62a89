//! Digests of our own keys and signatures, fixed while the conformance test passed.

use sha2::{Digest, Sha256};
use tatu_slh_dsa::ParameterSet::{Sha2_128f, Sha2_128s, Sha2_192f, Sha2_256f, Shake128f};
use tatu_slh_dsa::hazmat::key_from_seeds;
use tatu_slh_dsa::{Backend, Options, ParameterSet, Parameters};
use tatu_testkit::backends;

use crate::{MESSAGE, key, seeds};

/// Each line is a set's name, and the start of the SHA-256 of its secret key and signature.
const ANSWERS: &str = include_str!("known_answers.txt");

fn check(parameters: impl Parameters, options: Options) {
    let set = parameters.parameter_set();
    let key = key_from_seeds(parameters, &seeds(set), options).unwrap();
    let signature = key.sign_deterministic(MESSAGE).unwrap();
    assert_eq!(
        (key.to_bytes().len(), signature.len()),
        (set.secret_key_len(), set.signature_len())
    );
    assert_eq!(
        key.verifying_key().verify_message(MESSAGE, &signature),
        Ok(()),
        "{set}, {options:?}"
    );
    let digest = Sha256::new().chain_update(key.to_bytes()).chain_update(signature).finalize();
    let line = format!("{set} {}", hex::encode(&digest[..8]));
    assert!(ANSWERS.lines().any(|known| known == line), "{line}, {options:?}");
}

#[test]
fn every_set() {
    assert_eq!(ParameterSet::all().count(), 12);
    for set in ParameterSet::all() {
        assert_eq!(set.to_string().to_uppercase().parse(), Ok(set));
        check(set, Options::new());
    }
}

/// Between them, these have each length of a value and each hash function.
#[test]
fn fast_sets_on_every_backend() {
    for backend in backends() {
        for set in [Sha2_128f, Sha2_192f, Sha2_256f, Shake128f] {
            check(set, Options::new().backend(backend));
        }
    }
}

/// Every kernel at the least cost, for the slowest emulators.
#[test]
fn three_keys_and_one_signature() {
    for set in [Sha2_128f, Sha2_192f, Shake128f] {
        let expected = key(set, Options::new().backend(Backend::Portable)).to_bytes();
        for backend in backends() {
            assert_eq!(
                key(set, Options::new().backend(backend)).to_bytes(),
                expected,
                "{set}, {backend}"
            );
        }
    }
    check(Sha2_128f, Options::new());
}

#[test]
fn a_type_signs_as_its_set_does() {
    check(tatu_slh_dsa::Sha2_128f, Options::new());
    check(tatu_slh_dsa::Sha2_192f, Options::new());
    check(tatu_slh_dsa::Shake128f, Options::new());
}

#[test]
fn a_kept_tree_changes_nothing() {
    for set in [Sha2_128s, Sha2_128f, Sha2_256f] {
        check(set, Options::new().keep_top_tree());
    }
}

#[test]
fn any_number_of_threads_and_callers() {
    use rayon::prelude::*;
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sets = [Sha2_128f, Sha2_128f, Sha2_128s];
        pool.install(|| sets.into_par_iter().for_each(|set| check(set, Options::new().parallel())));
    }
}
