//! What an XMSS signer reads, against the rules in `docs/key-formats.md`.

#![no_main]

mod cache;
mod import;
mod key_file;
mod log;

use std::ops::ControlFlow;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tatu_fuzz::{Family, noise, run_family, write_family_seeds};
use tatu_xmss::hazmat::{self, Derivation};
use tatu_xmss::{Options, SigningKey};

const FAMILIES: [Family; 4] = [
    (key_file::check, key_file::seeds),
    (log::check, log::seeds),
    (cache::check, cache::seeds),
    (import::check, import::seeds),
];

fuzz_target!(init: write_family_seeds(&FAMILIES), |bytes: &[u8]| run_family(&FAMILIES, bytes));

fn generate(name: &str, derivation: Derivation) -> SigningKey {
    hazmat::key_from_seeds(name.parse().unwrap(), &noise(72), derivation, &Options::new()).unwrap()
}

/// Always the same key, of the cheapest set, with no nodes in memory.
fn key() -> SigningKey {
    static SECRET: LazyLock<Vec<u8>> = LazyLock::new(|| {
        hazmat::export_secret(&generate("XMSSMT-SHA2_20/4_192", Derivation::Sp800_208)).to_vec()
    });
    hazmat::import_secret(&SECRET).unwrap()
}

/// Options that cancel the building of a tree with more than `leaves` leaves.
fn trees_up_to(leaves: u64) -> Options {
    Options::new().progress(move |progress| match progress.total > leaves {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    })
}
