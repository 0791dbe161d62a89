//! Seeds are made as a target starts, so they keep up with the formats.

use std::path::PathBuf;
use std::{env, fs};

use shake::{ExtendableOutput, Shake128};

/// Writes what `make` returns into the first folder on the command line, which is libFuzzer's
/// corpus. There is none when single inputs are replayed.
pub fn write_seeds(make: impl FnOnce() -> Vec<Vec<u8>>) {
    let Some(corpus) = env::args_os().skip(1).map(PathBuf::from).find(|path| path.is_dir()) else {
        return;
    };
    for (number, seed) in make().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).expect("a writable corpus");
    }
}

/// `length` bytes that look random, and are the same on every run.
pub fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Shake128::digest_xof(length.to_le_bytes(), &mut bytes);
    bytes
}

/// A DER value of fewer than 65,536 bytes, whose contents are `parts`.
pub fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let contents = parts.concat();
    let header = match u16::try_from(contents.len()).unwrap().to_be_bytes() {
        [0, low @ ..0x80] => vec![tag, low],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [header, contents].concat()
}
