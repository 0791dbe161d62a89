//! PERK through its public API.

mod contract;
mod known_answers;
mod limits;
mod model;
mod randomness;
mod refusals;
mod wiping;

use tatu_perk::hazmat::{key_from_seeds, sign_with_randomness};
use tatu_perk::{Options, ParameterSet, Signature, SigningKey};
use tatu_testkit::TestRng;

const MESSAGE: &[u8] = b"an armadillo is armoured, and quick";

/// The key's seeds, and the signature's randomness.
fn random_bytes(set: ParameterSet) -> (Vec<u8>, Vec<u8>) {
    let mut rng = TestRng::new(&set.to_string());
    (rng.bytes(2 * set.seed_len()), rng.bytes(3 * set.seed_len()))
}

fn signed(set: ParameterSet, options: Options) -> (SigningKey, Signature) {
    let (seeds, randomness) = random_bytes(set);
    let key = key_from_seeds(set, &seeds, options).unwrap();
    let signature = sign_with_randomness(&key, &randomness, MESSAGE).unwrap();
    (key, signature)
}
