//! Every reader of keys: what one accepts is written back and read again as the same key.

#![no_main]

mod command;
mod ecc;
mod lms;
mod perk;
mod picnic;
mod slh_dsa;
mod xmss;

use libfuzzer_sys::fuzz_target;
use tatu_fuzz::{Family, run_family, write_family_seeds};

const FAMILIES: [Family; 8] = [
    (command::check, command::seeds),
    (ecc::check_files, ecc::files),
    (ecc::check_raw, ecc::raw_seeds),
    (lms::check, lms::seeds),
    (perk::check, perk::seeds),
    (picnic::check, picnic::seeds),
    (slh_dsa::check, slh_dsa::seeds),
    (xmss::check, xmss::seeds),
];

fuzz_target!(init: write_family_seeds(&FAMILIES), |bytes: &[u8]| run_family(&FAMILIES, bytes));
