//! PERK's keys and signatures, against those of the portable backend.

use tatu_fuzz::Input;
use tatu_perk::{Backend, Options, ParameterSet, hazmat};

/// The other sets run the same kernels for many times as long.
const SETS: [&str; 3] = ["PERK-I-fast3", "PERK-I-fast5", "PERK-v1.0-I-fast3"];

pub(crate) fn check(mut input: Input) {
    let set: ParameterSet = input.choose(&SETS).parse().unwrap();
    let backend = input.choose(&Vec::from_iter(Backend::all()));
    let (seeds, randomness) = (input.bytes(2 * set.seed_len()), input.bytes(3 * set.seed_len()));
    let [found, expected] = [backend, Backend::Portable].map(|backend| {
        let key = hazmat::key_from_seeds(set, &seeds, Options::new().backend(backend)).unwrap();
        let signature = hazmat::sign_with_randomness(&key, &randomness, input.0).unwrap();
        (key.verifying_key().clone(), signature)
    });
    assert!(found == expected, "{set} on {backend}");
    assert_eq!(found.0.verify(input.0, &found.1), Ok(()), "{set} on {backend}");
}
