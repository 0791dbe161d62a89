//! Digests of our own keys and signatures, fixed while the conformance test passed.

use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tatu_picnic::Options;
use tatu_picnic::ParameterSet::{self, L1Fs, L1Full, L1Ur, L3Fs, L3Full, L5Fs, L5Full, Picnic3L1};
use tatu_testkit::backends;

use crate::{MESSAGE, signed};

/// A line for each set: its name, and the start of the SHA-256 of its secret key and signature.
const ANSWERS: &str = include_str!("known_answers.txt");

fn assert_known(set: ParameterSet, options: Options) {
    let (key, signature) = signed(set, options);
    let digest = Sha256::digest([&key.to_bytes()[..], &signature].concat());
    let line = format!("{set} {}\n", hex::encode(&digest[..8]));
    assert!(ANSWERS.contains(&line), "{line}{options:?}");
    assert!(signature.len() <= set.max_signature_len(), "{set}");
    assert_eq!(
        key.verifying_key().verify_message(MESSAGE, &signature),
        Ok(()),
        "{set}, {options:?}"
    );
}

#[test]
fn all_twelve_sets() {
    assert_eq!(ParameterSet::all().count(), 12);
    for set in ParameterSet::all() {
        assert_eq!(set.name().to_uppercase().parse(), Ok(set));
        assert_known(set, Options::new());
    }
}

/// With those of level 1, the sets have every LowMC instance.
#[test]
fn higher_levels_on_every_backend() {
    for backend in backends() {
        for set in [L3Fs, L5Fs, L3Full, L5Full] {
            assert_known(set, Options::new().backend(backend));
        }
    }
}

/// Few enough for an emulator, and still both proofs, and both kinds of circuit.
#[test]
fn level_1_on_every_backend() {
    for backend in backends() {
        for set in [L1Ur, Picnic3L1] {
            assert_known(set, Options::new().backend(backend));
        }
    }
}

#[test]
fn threads_change_no_byte() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sets = [L1Fs, L1Full, Picnic3L1].into_par_iter();
        pool.install(|| sets.for_each(|set| assert_known(set, Options::new().parallel())));
    }
}
