//! The signatures through their public interface.

mod contract;
mod known_answers;
mod limits;
mod model;
mod randomness;
mod refusals;
mod wiping;

use tatu_picnic::hazmat::{key_from_seeds, sign_deterministic};
use tatu_picnic::{Options, ParameterSet, Signature, SigningKey};
use tatu_testkit::TestRng;

const MESSAGE: &[u8] = b"an armadillo at a picnic";

/// The bytes in a LowMC key or block.
fn block_len(set: ParameterSet) -> usize {
    set.secret_key_len() - set.public_key_len()
}

/// A set's key and plaintext, with random padding.
fn seeds(set: ParameterSet) -> Vec<u8> {
    TestRng::new(set.name()).bytes(2 * block_len(set))
}

fn key(set: ParameterSet, options: Options) -> SigningKey {
    key_from_seeds(set, &seeds(set), options).unwrap()
}

fn signed(set: ParameterSet, options: Options) -> (SigningKey, Signature) {
    let key = key(set, options);
    let signature = sign_deterministic(&key, MESSAGE);
    (key, signature)
}
