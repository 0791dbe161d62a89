//! The command's text input: hex, base64, PEM, names, and the lines of `tatu lowmc`.

#![no_main]

mod encodings;
mod lowmc;
mod names;

use libfuzzer_sys::fuzz_target;
use tatu_fuzz::{Family, Input, run_family, write_family_seeds};

const FAMILIES: [Family; 5] = [
    (encodings::check_any, encodings::any_seeds),
    (encodings::check_written, encodings::written_seeds),
    (lowmc::check_any, lowmc::any_seeds),
    (lowmc::check_written, lowmc::written_seeds),
    (names::check, names::seeds),
];

fuzz_target!(init: write_family_seeds(&FAMILIES), |bytes: &[u8]| run_family(&FAMILIES, bytes));

/// `text` as an editor may save it: in UTF-8, or with a byte-order mark in UTF-8 or UTF-16.
fn save(text: &str, input: &mut Input) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match input.below(4) {
        0 => text.into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}
