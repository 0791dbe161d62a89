//! Curves of every kind, their protocols and the methods of multiplication.

#![no_main]

mod batch;
mod binary;
mod custom;
mod protocols;
mod rustcrypto;
mod values;

use libfuzzer_sys::fuzz_target;
use tatu_ecc::{B233, B283, Backend, K233, K283, P256, P384, P521};
use tatu_fuzz::{Input, noise, write_seeds};

type Check = fn(Input, Backend);

fn checks() -> Vec<Check> {
    let others: &[Check] = &[
        binary::products::<K233>,
        binary::products::<B233>,
        binary::products::<K283>,
        binary::products::<B283>,
        binary::tau::<K233>,
        binary::tau::<K283>,
        protocols::mqv::<P256>,
        protocols::mqv::<K283>,
        protocols::encryption::<P521>,
        protocols::encryption::<B233>,
        custom::small_curve,
        batch::equals_single_calls::<P256>,
        batch::equals_single_calls::<P384>,
        batch::equals_single_calls::<P521>,
    ];
    [rustcrypto::CHECKS.as_flattened(), others].concat()
}

fuzz_target!(init: write_seeds(seeds), |bytes: &[u8]| {
    let mut input = Input(bytes);
    let check = input.choose(&checks());
    let backend = input.choose(&[Backend::detect(), Backend::Portable]);
    check(input, backend);
});

fn seeds() -> Vec<Vec<u8>> {
    let seed = |check: u8, length| [&[check, check / 4], &noise(length)[..]].concat();
    let seeds = |check| [seed(check, 30), seed(check, 250), seed(check, 251)];
    (0..checks().len() as u8).flat_map(seeds).collect()
}
