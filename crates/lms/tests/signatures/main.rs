//! Keys and signatures, through the public API.

mod contract;
mod fixed;
mod known_answers;
mod model;
mod refusals;
mod state;
mod wiping;

use tatu_lms::hazmat::key_from_seeds;
use tatu_lms::{Options, ParameterSet, SigningKey};
use tatu_testkit::TestRng;

/// Three levels of 32 leaves, each with a width of its own.
const SMALL: &str = "LMS-SHA256_M24_H5_W4/H5_W2/H5_W1";

fn seeds(set: ParameterSet) -> Vec<u8> {
    TestRng::new(&set.to_string()).bytes(set.hash_len() + 16)
}

fn test_key(name: &str, options: &Options) -> SigningKey {
    let set = name.parse().unwrap();
    key_from_seeds(set, &seeds(set), options).unwrap()
}
