//! Every backend of this CPU, against the portable one or an independent crate.

#![no_main]

mod hashes;
mod lowmc;
mod perk;
mod picnic;
mod slh_dsa;

use libfuzzer_sys::fuzz_target;
use tatu_fuzz::{Input, noise, write_seeds};

const CHECKS: [fn(Input); 6] = [
    hashes::check,
    lowmc::check_picnic,
    lowmc::check_generated,
    perk::check,
    picnic::check,
    slh_dsa::check,
];

fuzz_target!(init: write_seeds(seeds), |bytes: &[u8]| {
    let mut input = Input(bytes);
    input.choose(&CHECKS)(input);
});

fn seeds() -> Vec<Vec<u8>> {
    let seed = |check, choice| [&[check, choice], &noise(200 + usize::from(choice))[..]].concat();
    (0..CHECKS.len() as u8)
        .flat_map(|check| (0..6).map(move |choice| seed(check, choice)))
        .collect()
}
