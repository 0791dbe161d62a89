//! SLH-DSA's keys and signatures, against those of the fastest backend.

use tatu_fuzz::Input;
use tatu_slh_dsa::ParameterSet::{Sha2_128f, Sha2_192f, Shake128f};
use tatu_slh_dsa::{Backend, Message, Options, hazmat};

pub(crate) fn check(mut input: Input) {
    // The other sets run the same kernels for many times as long.
    let set = input.choose(&[Sha2_128f, Sha2_192f, Shake128f]);
    let options = Options::new().backend(input.choose(&Vec::from_iter(Backend::all())));
    let options = input.choose(&[options, options.keep_top_tree(), options.parallel()]);
    let (seeds, randomness) = (input.bytes(3 * set.seed_len()), input.bytes(set.seed_len()));
    let context_len = input.below(256);
    let context = input.up_to(context_len);
    let message = Message::new(input.0).with_context(context).unwrap();
    let [found, expected] = [options, Options::new()].map(|options| {
        let key = hazmat::key_from_seeds(set, &seeds, options).unwrap();
        let signature = hazmat::sign_with_randomness(&key, &randomness, message).unwrap();
        (key.verifying_key().clone(), signature)
    });
    assert!(found == expected, "{set} with {options:?}");
    assert_eq!(found.0.verify_message(message, &found.1), Ok(()), "{set} with {options:?}");
}
