//! Picnic's keys and signatures, against those of the portable backend.

use tatu_fuzz::Input;
use tatu_picnic::{Backend, Options, ParameterSet, hazmat};

pub(crate) fn check(mut input: Input) {
    let set = input.choose(&Vec::from_iter(ParameterSet::all()));
    let options = Options::new().backend(input.choose(&Vec::from_iter(Backend::all())));
    let options = input.choose(&[options, options.parallel()]);
    let (seeds, message) = (input.bytes(set.public_key_len() - 1), input.0);
    let [found, expected] = [options, Options::new().backend(Backend::Portable)].map(|options| {
        let key = hazmat::key_from_seeds(set, &seeds, options).unwrap();
        (key.verifying_key().clone(), hazmat::sign_deterministic(&key, message))
    });
    assert!(found == expected, "{set} with {options:?}");
    assert_eq!(found.0.verify_message(message, &found.1), Ok(()), "{set} with {options:?}");
}
