//! SLH-DSA through its public API.

mod contract;
mod key_files;
mod known_answers;
mod limits;
mod model;
mod randomness;
mod refusals;
mod streams;
mod wiping;

use tatu_slh_dsa::hazmat::key_from_seeds;
use tatu_slh_dsa::{Message, Options, ParameterSet, Signature, SigningKey};
use tatu_testkit::TestRng;

/// The cheapest set.
const SET: ParameterSet = ParameterSet::Sha2_128f;
const TEXT: &[u8] = b"an armadillo is armoured, and quick";
const MESSAGE: Message<'_> = Message::new(TEXT);

fn seeds(set: ParameterSet) -> Vec<u8> {
    TestRng::new(&set.to_string()).bytes(3 * set.seed_len())
}

fn key(set: ParameterSet, options: Options) -> SigningKey {
    key_from_seeds(set, &seeds(set), options).unwrap()
}

fn signed(set: ParameterSet, options: Options) -> (SigningKey, Signature) {
    let key = key(set, options);
    let signature = key.sign_deterministic(MESSAGE).unwrap();
    (key, signature)
}
