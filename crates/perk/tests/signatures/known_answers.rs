//! Digests of our own keys and signatures, fixed while the conformance test passed.

use sha3::{Digest, Sha3_256};
use tatu_perk::{Options, ParameterSet};
use tatu_testkit::backends;

use crate::{MESSAGE, signed};

/// Each line is a set's name, and the start of the SHA3-256 of its secret key and signature.
const ANSWERS: &str = include_str!("known_answers.txt");

fn check(set: ParameterSet, options: Options) {
    let (key, signature) = signed(set, options);
    assert_eq!(
        (key.to_bytes().len(), signature.len()),
        (set.secret_key_len(), set.signature_len())
    );
    assert_eq!(key.verifying_key().verify(MESSAGE, &signature), Ok(()), "{set}, {options:?}");
    let digest = Sha3_256::new().chain_update(key.to_bytes()).chain_update(signature).finalize();
    let line = format!("{set} {}", hex::encode(&digest[..8]));
    assert!(ANSWERS.lines().any(|known| known == line), "{line}, {options:?}");
}

#[test]
fn every_set_and_version() {
    assert_eq!(ParameterSet::all().count(), 24);
    for set in ParameterSet::all() {
        assert_eq!(set.to_string().to_uppercase().parse(), Ok(set));
        check(set, Options::new());
    }
}

#[test]
fn every_backend() {
    for backend in backends() {
        for set in [ParameterSet::IShort5, ParameterSet::IiiFast3, ParameterSet::VFast5V1_0] {
            check(set, Options::new().backend(backend));
        }
    }
}

#[test]
fn any_number_of_threads_and_callers() {
    use rayon::prelude::*;
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let check = |_| check(ParameterSet::IFast3, Options::new().parallel());
        pool.install(|| (0..4).into_par_iter().for_each(check));
    }
}
