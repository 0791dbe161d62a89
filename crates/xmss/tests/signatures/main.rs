//! Keys and signatures, with the index in memory.

mod contract;
mod fixed;
mod known_answers;
mod model;
mod refusals;
mod signer;
mod wiping;

use tatu_testkit::TestRng;
use tatu_xmss::hazmat::{Derivation, key_from_seeds};
use tatu_xmss::{Options, ParameterSet, SigningKey};

/// Four layers of 32 leaves.
const SMALL: &str = "XMSSMT-SHA2_20/4_256";

fn seeds(set: ParameterSet) -> Vec<u8> {
    TestRng::new(&set.to_string()).bytes(3 * set.hash_len())
}

fn test_key(name: &str, options: &Options) -> SigningKey {
    let set = name.parse().unwrap();
    key_from_seeds(set, &seeds(set), Derivation::default(), options).unwrap()
}
