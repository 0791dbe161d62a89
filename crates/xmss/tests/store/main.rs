//! XMSS keys in the file store, and the importer, through the public API.
#![cfg(feature = "std")]

mod cache;
mod folder;
mod import;

use tatu_xmss::hazmat::{self, Derivation};
use tatu_xmss::{Options, ParameterSet, SigningKey};

const SET: &str = "XMSSMT-SHA2_20/4_256";

fn seeds(set: ParameterSet, first: u8) -> Vec<u8> {
    (first..).take(3 * set.hash_len()).collect()
}

fn key_of(set: &str, first: u8, derivation: Derivation) -> SigningKey {
    let set = set.parse().unwrap();
    hazmat::key_from_seeds(set, &seeds(set, first), derivation, &Options::new()).unwrap()
}

fn key(first: u8) -> SigningKey {
    key_of(SET, first, Derivation::Sp800_208)
}
